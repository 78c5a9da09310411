/** SQL text to plans. */
import { LIMITS } from "@/lib/common/limits";
import type { Expression, TypeSpec } from "../plan/expression";
import type { Name, Relation } from "../plan/relation";
import type { Statement } from "../plan/statement";
import type { DataType, StructType } from "../types/data-type";
import { parseError, tooDeep } from "./errors";
import type { Parameters } from "./grammar/base";
import { Grammar } from "./grammar/statements";

export type { Parameters };

/** Grammars that are not in the middle of a parse. IDENTIFIER starts one parse inside another. */
const idle: Grammar[] = [];

function parse<T>(text: string, read: (grammar: Grammar) => T, parameters: Parameters = {}): T {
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

export function parseStatement(text: string, parameters?: Parameters): Statement {
  const [statement] = parse(text, (grammar) => grammar.statements(1), parameters);
  if (!statement) throw parseError("PARSE_EMPTY_STATEMENT", "Syntax error, unexpected empty statement.", "42617");
  return statement;
}

export function parseQuery(text: string, parameters?: Parameters): Relation {
  return parse(text, (grammar) => grammar.query(), parameters);
}

/** An expression, which may have an alias or be a star. */
export function parseExpression(text: string): Expression {
  return parse(text, (grammar) => grammar.namedExpression());
}

/** `array<int>`, or `a int, b string` for a struct. */
export function parseDataType(text: string): DataType {
  return parse(text, (grammar) => grammar.typeOrFields());
}

/** `a int, b string` or `struct<a: int, b: string>`. */
export function parseSchema(text: string): StructType {
  return resolveSchemaSpec(text);
}

export function parseName(name: Name): string[] {
  return typeof name === "string" ? parse(name, (grammar) => grammar.name()) : name;
}

export function resolveTypeSpec(spec: TypeSpec): DataType {
  return typeof spec === "string" ? parseDataType(spec) : spec;
}

export function resolveSchemaSpec(spec: TypeSpec): StructType {
  const type = resolveTypeSpec(spec);
  if (type.kind === "struct") return type;
  throw parseError("PARSE_SYNTAX_ERROR", "Syntax error at or near end of input.", "42601");
}
