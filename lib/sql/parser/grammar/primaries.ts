/** The operands of expressions: literals, columns, CASE, subqueries, and what may follow them. */
import { call } from "../../plan/build";
import type { Expression, JsonPathStep } from "../../plan/expression";
import { BOOLEAN, NULL } from "../../types/data-type";
import { Numeral, Text, Word } from "../lexer";
import { intervalLiteral, literal, numberLiteral, textLiteral, typedLiteral } from "../literals";
import { OperatorGrammar } from "./operators";

/** Words that begin the next part of a statement, and so are never read as an alias without AS. */
const CLAUSE_WORDS = new Set(
  "FROM WHERE HAVING QUALIFY WINDOW LIMIT OFFSET UNION INTERSECT EXCEPT MINUS SELECT WHEN THEN ON USING JOIN FOR LATERAL".split(
    " ",
  ),
);
/** Words that cannot start an operand, so that a missing one is reported where it is missing. */
const NEVER_COLUMNS = new Set(["FROM", "WHERE", "SELECT"]);
const INTERVAL_UNIT = /^(YEAR|MONTH|WEEK|DAY|HOUR|MINUTE|(MILLI|MICRO|NANO)?SECOND)S?$/;

export abstract class PrimaryGrammar extends OperatorGrammar {
  protected abstract functionCall(name: string[]): Expression;
  protected abstract specialCall(): Expression | undefined;

  private operand = this.choice<Expression>("operand", () => [
    this.on("NULL", () => literal(null, NULL)),
    this.on("TRUE", () => literal(true, BOOLEAN)),
    this.on("FALSE", () => literal(false, BOOLEAN)),
    this.on("-", () => numberLiteral(`-${this.next(Numeral).image}`)),
    this.on("*", () => this.star()),
    this.on(
      "CASE",
      () => this.caseExpression(),
      () => !this.atOperandEnd(2),
    ),
    this.on(
      "INTERVAL",
      () => this.interval(),
      () => this.atIntervalAmount(2),
    ),
    this.otherwise(() => this.named()),
  ]);

  protected primary(): Expression {
    let value = this.placed(() => this.bareOperand());
    for (let longer = this.suffixed(value); longer; longer = this.suffixed(value)) {
      value = { ...longer, position: value.position };
    }
    return value;
  }

  private bareOperand(): Expression {
    if (this.atToken(Numeral)) return numberLiteral(this.next().image);
    if (this.atToken(Text)) return textLiteral(this.text());
    if (this.atParameter()) return this.parameter();
    return this.at("(") ? this.parenthesized() : this.operand();
  }

  private suffixed(child: Expression): Expression | undefined {
    if (this.accept("::")) return { kind: "cast", child, type: this.dataType(), isTry: false };
    if (this.accept(":")) return { kind: "jsonPath", child, steps: this.jsonPath() };
    if (this.accept(".")) return { kind: "extract", child, key: textLiteral(this.identifier()) };
    if (this.at("COLLATE") && this.atIdentifier(2)) this.refuse("collations");
    if (!this.accept("[")) return undefined;
    const key = this.value();
    this.expect("]");
    return { kind: "extract", child, key };
  }

  private jsonPath(): JsonPathStep[] {
    const steps: JsonPathStep[] = [];
    const field = (): JsonPathStep => ({ kind: "field", name: this.identifier(), caseSensitive: false });
    if (!this.at("[")) steps.push(field());
    for (;;) {
      if (this.accept("[")) {
        if (this.accept("*")) steps.push({ kind: "every" });
        else if (this.atToken(Text)) steps.push({ kind: "field", name: this.text(), caseSensitive: true });
        else steps.push({ kind: "index", index: this.integer() });
        this.expect("]");
      } else if (this.acceptAny(".", ":")) steps.push(field());
      else return steps;
    }
  }

  private parenthesized(): Expression {
    if (this.at("->", this.pastCloser(1))) return this.lambda(this.identifierList());
    if (this.atQueryInParentheses()) return { kind: "scalarSubquery", query: this.inParentheses(() => this.query()) };
    const members = this.listInParentheses(() => this.namedExpression());
    if (members.length > 1) return { ...call("struct"), args: members, isRow: true };
    return members[0].kind === "alias" ? this.fail() : members[0];
  }

  private lambda(parameters: string[]): Expression {
    return { kind: "lambda", parameters, body: this.required("->", () => this.expression()) };
  }

  /** A column, a qualified star, a call, a lambda or a typed literal. */
  private named(): Expression {
    // Spark reads `SELECT FROM t` as the column FROM under the alias t.
    const isFirstItem = this.at("FROM") && ["SELECT", "ALL", "DISTINCT"].includes(this.LA(0).payload);
    if (NEVER_COLUMNS.has(this.peek()) && !this.atOperandEnd(2) && !isFirstItem && !this.atToken(Text, 2)) this.fail();
    if (this.at("->", 2)) return this.lambda([this.identifier()]);
    if (this.atToken(Word) && this.atToken(Text, 2)) {
      if (this.at("TIME")) this.refuse("the TIME type");
      return typedLiteral(this.next().payload, this.text());
    }
    const special = this.at("(", 2) && this.specialCall();
    if (special) return special;

    const parts = this.at("IDENTIFIER (") ? this.identifierClause() : [this.identifier()];
    while (this.accept(".")) {
      if (this.accept("*")) return this.star(parts);
      parts.push(this.identifier());
    }
    return this.at("(") ? this.functionCall(parts) : { kind: "column", parts };
  }

  private atOperandEnd(distance: number): boolean {
    return this.atEnd(distance) || [",", ")", ".", "=", "AS", "FROM", "IS"].includes(this.peek(distance));
  }

  private star(qualifier?: string[]): Expression {
    const hasExceptions = this.at("EXCEPT (") && !this.at("SELECT", 3) && this.accept("EXCEPT");
    return { kind: "star", qualifier, except: hasExceptions ? this.listInParentheses(() => this.name()) : undefined };
  }

  private caseExpression(): Expression {
    const operand = this.at("WHEN") ? undefined : this.expression();
    const branches = this.required("WHEN", () =>
      this.list(() => ({ when: this.expression(), then: this.required("THEN", () => this.expression()) }), "WHEN"),
    );
    const otherwise = this.after("ELSE", () => this.expression());
    this.expect("END");
    return { kind: "case", operand, branches, otherwise };
  }

  private atIntervalAmount(distance: number): boolean {
    const amount = ["+", "-"].includes(this.peek(distance)) ? distance + 1 : distance;
    const hasUnit = INTERVAL_UNIT.test(this.peek(amount + 1));
    return this.atToken(Text, amount) ? hasUnit || amount === distance : this.atToken(Numeral, amount) && hasUnit;
  }

  private interval(): Expression {
    if (this.atToken(Text) && !INTERVAL_UNIT.test(this.peek(2))) return intervalLiteral(`'${this.text()}'`);
    const parts: string[] = [];
    do {
      const sign = this.acceptAny("-", "+") ?? "";
      const amount = this.atToken(Text) ? `'${this.text()}'` : this.next(Numeral).image;
      parts.push(sign + amount, this.next(Word).image);
      if (this.accept("TO")) parts.push("TO", this.next(Word).image);
    } while (this.atIntervalAmount(1));
    return intervalLiteral(parts.join(" "));
  }

  protected atImplicitAlias(): boolean {
    const isClause =
      CLAUSE_WORDS.has(this.peek()) &&
      !this.at(",", 2) &&
      !(this.at("FROM", 2) && ["LIMIT", "OFFSET", "WINDOW"].includes(this.peek()));
    return this.atIdentifier() && !isClause && !this.at("BY", 2) && !this.at("WITH ROLLUP") && !this.at("WITH CUBE");
  }

  /** An expression with an optional alias. */
  namedExpression(): Expression {
    const child = this.expression();
    if (!this.accept("AS") && !this.atImplicitAlias()) return child;
    const names = this.at("(")
      ? this.identifierList()
      : this.at("IDENTIFIER (")
        ? this.identifierClause()
        : [this.strictIdentifier()];
    return { kind: "alias", child, names, position: child.position };
  }

  protected namedExpressions(): Expression[] {
    return this.list(() => this.namedExpression());
  }
}
