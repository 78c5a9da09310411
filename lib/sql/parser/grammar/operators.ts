/** Logic, predicates and arithmetic, from the loosest binding to the tightest. */
import { call } from "../../plan/build";
import type { Expression } from "../../plan/expression";
import type { Relation } from "../../plan/relation";
import { BOOLEAN } from "../../types/data-type";
import { parseError } from "../errors";
import { Numeral } from "../lexer";
import { literal, textLiteral } from "../literals";
import { TypeGrammar } from "./types";

const COMPARISON = 1;
const SHIFT = 5;

/** Each operator's name in the registry, and how tightly it binds. */
const BINARY_OPERATORS = new Map<string, [name: string, strength: number]>(
  Object.entries({
    "=": ["=", COMPARISON],
    "==": ["=", COMPARISON],
    "!=": ["!=", COMPARISON],
    "<>": ["!=", COMPARISON],
    "<=>": ["<=>", COMPARISON],
    "<": ["<", COMPARISON],
    "<=": ["<=", COMPARISON],
    "!>": ["<=", COMPARISON],
    ">": [">", COMPARISON],
    ">=": [">=", COMPARISON],
    "!<": [">=", COMPARISON],
    "|": ["|", 2],
    "^": ["^", 3],
    "&": ["&", 4],
    "<<": ["<<", SHIFT],
    ">>": [">>", SHIFT],
    ">>>": [">>>", SHIFT],
    "+": ["+", 6],
    "-": ["-", 6],
    "||": ["concat", 6],
    "*": ["*", 7],
    "/": ["/", 7],
    "%": ["%", 7],
    DIV: ["div", 7],
  }),
);
const UNARY_OPERATORS = new Map(Object.entries({ "-": "unary-", "+": "positive", "~": "~" }));
const QUANTIFIERS = new Set(["ANY", "SOME", "ALL"]);
const NEGATABLE = new Set(["BETWEEN", "IN", "LIKE", "ILIKE", "RLIKE", "REGEXP"]);

/** Spark balances a run of ANDs or ORs, which shows in column names and keeps long runs shallow. */
function balanced(name: string, operands: Expression[]): Expression {
  if (operands.length === 1) return operands[0];
  const half = Math.ceil(operands.length / 2);
  const joined = call(name, balanced(name, operands.slice(0, half)), balanced(name, operands.slice(half)));
  return { ...joined, position: operands[0].position };
}

/** The members of `(a, b)`, or a lone value. */
export function membersOf(row: Expression): Expression[] {
  return row.kind === "call" && row.name === "struct" ? row.args : [row];
}

export abstract class OperatorGrammar extends TypeGrammar {
  protected abstract primary(): Expression;
  abstract query(): Relation;
  protected abstract atQueryInParentheses(distance?: number): boolean;

  private predicate = this.choice<Expression, [Expression]>("predicate", (value) => [
    this.on("BETWEEN", () =>
      call(
        "between",
        value,
        this.value(),
        this.required("AND", () => this.value()),
      ),
    ),
    this.on("IN", () => this.membership(value)),
    this.on("LIKE", () => this.like("like", value)),
    this.on("ILIKE", () => this.like("ilike", value)),
    this.on("RLIKE", () => call("rlike", value, this.value())),
    this.on("REGEXP", () => call("rlike", value, this.value())),
    this.on("IS", () => this.test(value, this.accept("NOT"))),
  ]);

  expression(): Expression {
    const conjunction = (): Expression =>
      balanced(
        "and",
        this.list(() => this.negation(), "AND"),
      );
    return this.nested(() => balanced("or", this.list(conjunction, "OR")));
  }

  protected expressions(): Expression[] {
    return this.list(() => this.expression());
  }

  private negation(): Expression {
    const position = this.position();
    if (this.acceptAny("NOT", "!")) {
      const operand = this.nested(() => this.negation());
      return { ...call("not", operand), position };
    }
    const value = this.value();
    if (this.at("!") && NEGATABLE.has(this.peek(2))) {
      const text = "`!` stands for NOT only before a whole condition. Write NOT here.";
      throw parseError("SYNTAX_DISCONTINUED.BANG_EQUALS_NOT", text, "42601", this.position());
    }
    const isNegated = NEGATABLE.has(this.peek(2)) && this.accept("NOT");
    if (!NEGATABLE.has(this.peek()) && !this.at("IS")) return value;
    if (this.at("(", 3) && /^I?LIKE$/.test(this.peek()) && QUANTIFIERS.has(this.peek(2))) {
      return this.quantifiedLike(value, isNegated);
    }
    const predicate = { ...this.predicate(value), position };
    return isNegated ? { ...call("not", predicate), position } : predicate;
  }

  private membership(value: Expression): Expression {
    if (this.atQueryInParentheses()) {
      return { kind: "inSubquery", values: membersOf(value), query: this.inParentheses(() => this.query()) };
    }
    return { kind: "call", name: "in", args: [value, ...this.listInParentheses(() => this.expression())] };
  }

  /** In `NOT LIKE ANY (…)` the NOT belongs to each pattern. */
  private quantifiedLike(value: Expression, isNegated: boolean): Expression {
    const name = this.next().payload.toLowerCase();
    const joiner = this.next().payload === "ALL" ? "and" : "or";
    if (this.at("( )")) throw parseError("_LEGACY_ERROR_TEMP_0064", "Expected something between '(' and ')'.", "42601");
    const patterns = this.listInParentheses(() => this.expression());
    const tests = patterns.map((pattern) => call(name, value, pattern));
    const joined = balanced(joiner, isNegated ? tests.map((test) => call("not", test)) : tests);
    const isAllText = patterns.every((pattern) => pattern.kind === "literal" && pattern.type.kind === "string");
    if (!isAllText || joined.kind !== "call") return joined;
    const shownName = `${isNegated ? "not" : ""}like${joiner === "and" ? "all" : "any"}`;
    return { ...joined, shownAs: { name: shownName, value: name === "ilike" ? call("lower", value) : value } };
  }

  private like(name: string, value: Expression): Expression {
    const pattern = this.value();
    const escape = this.after("ESCAPE", () => this.text());
    if (escape === undefined) return call(name, value, pattern);
    if (escape.length === 1) return call(name, value, pattern, textLiteral(escape));
    const text = `Found an invalid escape string: '${escape}'. The escape string must contain only one character.`;
    throw parseError("INVALID_ESC", text, "42604", this.position());
  }

  private test(value: Expression, isNegated: boolean): Expression {
    if (this.acceptAny("NULL", "UNKNOWN")) return call(isNegated ? "isnotnull" : "isnull", value);
    const truth = this.acceptAny("TRUE", "FALSE");
    const other = truth ? literal(truth === "TRUE", BOOLEAN) : this.required("DISTINCT FROM", () => this.value());
    const same = call("<=>", value, other);
    return isNegated === Boolean(truth) ? call("not", same) : same;
  }

  /** An expression without predicates or logic, whose operators bind at least as tightly as `strength`. */
  protected value(strength = COMPARISON): Expression {
    const position = this.position();
    let left = this.unary();
    for (;;) {
      const signs = this.operatorSigns();
      const operator = BINARY_OPERATORS.get(signs.join(""));
      if (!operator || operator[1] < strength) return left;
      signs.forEach(() => this.next());
      left = { ...call(operator[0], left, this.value(operator[1] + 1)), position };
    }
  }

  private operatorSigns(): string[] {
    const signs = [this.peek()];
    while (signs[0] === ">" && signs.length < 3 && this.at(">", signs.length + 1) && this.isJoined(signs.length + 1)) {
      signs.push(">");
    }
    return signs;
  }

  private unary(): Expression {
    const name = UNARY_OPERATORS.get(this.peek());
    const isNegativeNumber = name === "unary-" && this.atToken(Numeral, 2);
    if (!name || isNegativeNumber) return this.primary();
    return this.placed<Expression>(() => {
      this.next();
      return call(
        name,
        this.nested(() => this.unary()),
      );
    });
  }
}
