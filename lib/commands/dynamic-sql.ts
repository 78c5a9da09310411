/** SQL that is not fully known until it runs: `IDENTIFIER(…)` and EXECUTE IMMEDIATE. */
import { sparkError } from "@/lib/common/errors";
import { limitExceeded, LIMITS } from "@/lib/common/limits";
import type { Context } from "@/lib/session/context";
import { parseStatement, type Parameters } from "@/lib/sql/parser/parse";
import type { Expression } from "@/lib/sql/plan/expression";
import type { Statement, StatementOf } from "@/lib/sql/plan/statement";
import { sqlTypeName } from "@/lib/sql/types/text";
import { evaluate, hasSubquery } from "./variables";

class UnknownName extends Error {
  constructor(readonly argument: Expression) {
    super("IDENTIFIER has not been evaluated.");
  }
}

/** The parser cannot wait for a query, so it starts again after each name that had to be computed. */
export async function parseInSession(context: Context, text: string, parameters: Parameters): Promise<Statement> {
  const names = new Map<string, string>();
  const evaluateName = (argument: Expression): string => {
    const name = names.get(JSON.stringify(argument));
    if (name === undefined) throw new UnknownName(argument);
    return name;
  };
  for (;;) {
    try {
      return parseStatement(text, { ...parameters, evaluateName });
    } catch (error) {
      if (!(error instanceof UnknownName)) throw error;
      names.set(JSON.stringify(error.argument), await nameOf(context, error.argument));
    }
  }
}

async function nameOf(context: Context, argument: Expression): Promise<string> {
  const invalid = (subclass: string, reason: string): Error =>
    sparkError(`NOT_A_CONSTANT_STRING.${subclass}`, `The argument of IDENTIFIER ${reason}.`, { sqlState: "42601" });
  if (hasSubquery(argument)) throw invalid("NOT_CONSTANT", "must be a constant, without a subquery");
  const { type, value } = await evaluate(context, argument);
  if (type.kind !== "string") throw invalid("WRONG_TYPE", `must be a STRING, but is "${sqlTypeName(type)}"`);
  if (value === null) throw invalid("NULL", "is NULL");
  return String(value);
}

/** The statement that EXECUTE IMMEDIATE stands for. Any other is returned as it is. */
export async function immediateStatement(context: Context, statement: Statement, depth = 0): Promise<Statement> {
  if (statement.kind !== "executeImmediate") return statement;
  if (depth > LIMITS.sqlDepth) throw limitExceeded("The nesting of EXECUTE IMMEDIATE", `${LIMITS.sqlDepth} levels`);
  const text = await statementText(context, statement.text);
  const parsed = await parseInSession(context, text, await argumentsOf(context, statement));
  const inner = await immediateStatement(context, parsed, depth + 1);
  if (!statement.into) return inner;
  if (inner.kind === "query") return { kind: "selectInto", names: statement.into, query: inner.query };
  throw sparkError(
    "INVALID_STATEMENT_FOR_EXECUTE_INTO",
    `The INTO clause of EXECUTE IMMEDIATE is only valid for queries but the given statement is not a query: ${text}.`,
    { sqlState: "07501" },
  );
}

async function statementText(context: Context, expression: Expression): Promise<string> {
  const { type, value } = await evaluate(context, expression);
  if (type.kind !== "string") {
    const text = `Expression type must be string type but got "${sqlTypeName(type)}".`;
    throw sparkError("INVALID_EXPR_TYPE_FOR_QUERY_EXECUTE_IMMEDIATE", text, { sqlState: "42K09" });
  }
  if (value !== null) return String(value);
  const text = "Execute immediate requires a non-null variable as the query string.";
  throw sparkError("NULL_QUERY_STRING_EXECUTE_IMMEDIATE", text, { sqlState: "22004" });
}

async function argumentsOf(context: Context, { using }: StatementOf<"executeImmediate">): Promise<Parameters> {
  if (using.some(hasSubquery)) {
    const text = "A query parameter contains unsupported expression. Parameters can either be variables or literals.";
    throw sparkError("UNSUPPORTED_EXPR_FOR_PARAMETER", text, { sqlState: "42K0E" });
  }
  const positional: Expression[] = [];
  for (const argument of using) positional.push(await evaluate(context, argument));
  const named = using.flatMap((argument, i) => {
    const names = argument.kind === "alias" ? argument.names : argument.kind === "column" ? argument.parts : [];
    return names.slice(-1).map((name) => [name, positional[i]] as const);
  });
  return { positional, named: Object.fromEntries(named), hasUnnamed: named.length < using.length };
}
