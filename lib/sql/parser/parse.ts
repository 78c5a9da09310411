/** SQL text to plans. */
import type { IToken } from "chevrotain";
import { SparkError } from "@/lib/common/errors";
import { LIMITS } from "@/lib/common/limits";
import type { Expression, TypeSpec } from "../plan/expression";
import type { Name, Relation, TableRelation } from "../plan/relation";
import type { Statement } from "../plan/statement";
import type { DataType, StructType } from "../types/data-type";
import { fromSparkJson } from "../types/spark-json";
import { parseError, tooDeep } from "./errors";
import type { Bindings, Parameters } from "./grammar/base";
import { Grammar } from "./grammar/statements";
import { endOf, positionOf, tokenize } from "./lexer";

export type { Parameters };

/** Grammars that are not in the middle of a parse. IDENTIFIER starts one parse inside another. */
const idle: Grammar[] = [];

function parse<T>(text: string, read: (grammar: Grammar) => T, parameters: Bindings = {}): T {
  const grammar = idle.pop() ?? new Grammar(parseName);
  try {
    const result = grammar.parse(text, parameters, () => read(grammar));
    checkDepth(result, 0);
    return result;
  } catch (error) {
    // A worker's stack may run out a little before the stated depth.
    throw error instanceof RangeError && /stack/i.test(error.message) ? tooDeep() : error;
  } finally {
    idle.push(grammar);
  }
}

/** `a + b + c…` is read in a loop, yet gives a plan as deep as it is long. */
function checkDepth(node: unknown, depth: number): void {
  if (typeof node !== "object" || node === null) return;
  const inner = "kind" in node && node.kind !== "literal" ? depth + 1 : depth;
  if (inner > LIMITS.sqlDepth) throw tooDeep();
  for (const child of Object.values(node)) checkDepth(child, inner);
}

export function parseStatements(text: string, parameters?: Parameters): Statement[] {
  return parse(text, (grammar) => grammar.statements(), parameters);
}

/** The text of each statement, indented so that its lines and columns are those of `text`. */
export function splitStatements(text: string): string[] {
  const groups: IToken[][] = [[]];
  for (const token of tokenize(text).tokens) {
    if (token.payload === ";") groups.push([]);
    else groups[groups.length - 1].push(token);
  }
  return groups
    .filter((tokens) => tokens.length > 0)
    .map((tokens) => {
      const { line, column } = positionOf(tokens[0], text);
      return (
        "\n".repeat(line - 1) + " ".repeat(column) + text.slice(tokens[0].startOffset, endOf(tokens[tokens.length - 1]))
      );
    });
}

export function parseStatement(text: string, parameters?: Bindings): Statement {
  const [statement] = parse(text, (grammar) => grammar.statements(1), parameters);
  if (!statement) throw emptyStatement();
  return statement;
}

const emptyStatement = (): SparkError =>
  parseError("PARSE_EMPTY_STATEMENT", "Syntax error, unexpected empty statement.", "42617");

export function parseQuery(text: string, parameters?: Parameters): Relation {
  return parse(text, (grammar) => grammar.query(), parameters);
}

/** An expression, which may have an alias or be a star. */
export function parseExpression(text: string): Expression {
  if (text.trim() === "") throw emptyStatement();
  return parse(text, (grammar) => grammar.namedExpression());
}

/** `array<int>`, `a int, b string` for a struct, or the JSON of a nested type. */
export function parseDataType(text: string, bindings?: Bindings): DataType {
  if (!text.startsWith("{")) return parse(text, (grammar) => grammar.typeOrFields(), bindings);
  try {
    return fromSparkJson(JSON.parse(text));
  } catch (error) {
    throw error instanceof SparkError
      ? error
      : parseError("PARSE_SYNTAX_ERROR", "Syntax error at or near '{'.", "42601");
  }
}

/** As PySpark reads a schema's text: a lone word that is no type is a column which lacks its type. */
export function parseSchemaOrType(text: string): DataType {
  try {
    return parseDataType(text, { keepsSizes: true });
  } catch (error) {
    const isName =
      error instanceof SparkError && error.condition === "UNSUPPORTED_DATATYPE" && /^\s*\w+\s*$/.test(text);
    throw isName ? parseError("PARSE_SYNTAX_ERROR", "Syntax error at or near end of input.", "42601") : error;
  }
}

/** `a int, b string` or `struct<a: int, b: string>`. */
export function parseSchema(text: string): StructType {
  return resolveSchemaSpec(text);
}

export function parseName(name: Name): string[] {
  return typeof name === "string" ? parse(name, (grammar) => grammar.name()) : name;
}

/** A table's name, which may end in a version or a time: `orders@v3`. */
export function parseTable(text: string): TableRelation {
  return parse(text, (grammar) => grammar.table(grammar.name()));
}

export function resolveTypeSpec(spec: TypeSpec): DataType {
  return typeof spec === "string" ? parseDataType(spec) : spec;
}

export function resolveSchemaSpec(spec: TypeSpec): StructType {
  const type = resolveTypeSpec(spec);
  if (type.kind === "struct") return type;
  throw parseError("PARSE_SYNTAX_ERROR", "Syntax error at or near end of input.", "42601");
}
