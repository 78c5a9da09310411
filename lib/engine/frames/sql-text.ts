/** Runs SQL text: a cell, a call of `spark.sql`, or a query of the page's own. */
import { immediateStatement, parseInSession } from "@/lib/commands/dynamic-sql";
import { SparkError, sparkError } from "@/lib/common/errors";
import { LIMITS } from "@/lib/common/limits";
import type { Context } from "@/lib/session/context";
import { parsed } from "@/lib/sql/analyzer/expressions/analyze";
import { textLiteral } from "@/lib/sql/parser/literals";
import { parseStatement, splitStatements, type Parameters } from "@/lib/sql/parser/parse";
import type { Expression } from "@/lib/sql/plan/expression";
import type { Relation } from "@/lib/sql/plan/relation";
import type { Statement } from "@/lib/sql/plan/statement";
import { analyze, toTableData } from "@/lib/sql/query";
import { newSeed } from "@/lib/sql/seeds";
import { lookUp } from "@/lib/sql/session";
import type { TableData } from "@/lib/sql/table-data";
import { execute } from "../execute";
import { displayStream } from "../requests/streams";
import { bindNames } from "./bind";
import { openResult, withVariables, type OpenedFrame } from "./open";

const READ_ONLY: Statement["kind"][] = [
  "query",
  "describe",
  "describeHistory",
  "describeDetail",
  "describeColumn",
  "describeQuery",
  "show",
  "showTable",
  "list",
];

/** `${name}` is replaced as text, by a widget's value or a setting's, or else by nothing. */
function substituted(text: string, { session: { widgets, settings }, note }: Context): string {
  return text.replace(/\$\{(?:(?:spark|sparkconf|hivevar|hiveconf):)?([^\s{}:]+)\}/g, (whole, name: string) => {
    const value = widgets.find((widget) => widget.name === name)?.value ?? lookUp(settings, name);
    if (value === undefined) {
      note({
        id: "unknown-substitution",
        text: `No widget or setting is called \`${name}\`, so \`${whole}\` was replaced by nothing.`,
      });
    }
    return value ?? "";
  });
}

async function readStatement(context: Context, text: string, parameters: Parameters): Promise<Statement> {
  return immediateStatement(context, await parseInSession(context, substituted(text, context), parameters));
}

/** Gives the last statement's rows. Each statement is parsed in its turn, as it may use a widget made by the one before. */
export async function runSqlCell(context: Context, { text }: { text: string }): Promise<TableData | null> {
  const { session } = context;
  let result: { relation: Relation; table: TableData | null } | undefined;
  const sources = splitStatements(text);
  for (const source of sources) {
    context.checkStopped();
    const named = Object.fromEntries(session.widgets.map(({ name, value }) => [name, textLiteral(value)]));
    const statement = await readStatement(context, source, { named });
    try {
      const rows = await execute(context, statement);
      // `_sqldf` is a DataFrame, so it keeps the random values and the variables that the cell showed.
      const relation = rows && withVariables(context, { frameSeed: newSeed(), ...rows });
      result = relation && { relation, table: await shownRows(context, relation) };
    } catch (error) {
      // Among several statements, even an error with no place of its own must say which one failed.
      throw error instanceof SparkError && sources.length > 1 ? error.at(statement.position) : error;
    }
  }
  if (result) session.temporaryViews._sqldf = bindNames(session, result.relation);
  return result?.table ?? null;
}

async function shownRows(context: Context, relation: Relation): Promise<TableData | null> {
  const query = await analyze(context, relation);
  if (!query.isStreaming) return toTableData(context, query, LIMITS.gridRows);
  await displayStream(context, { input: relation, options: {} });
  return null;
}

const CONSTRUCTORS = ["array", "map", "map_from_arrays", "map_from_entries", "named_struct", "struct"];

function isConstructed(argument: Expression): boolean {
  const node = parsed(argument);
  if (node.kind === "alias") return isConstructed(node.child);
  return (
    node.kind === "literal" ||
    (node.kind === "call" && CONSTRUCTORS.includes(node.name) && node.args.every(isConstructed))
  );
}

function requireConstantArguments({ named = {}, positional = [] }: Parameters): void {
  const all = [...Object.entries(named), ...positional.map((value, i) => [`_pos_${i}`, value] as const)];
  const [name] = all.find(([, value]) => !isConstructed(value)) ?? [];
  if (name === undefined) return;
  const text = `The argument ${name} of \`sql()\` is invalid. Give a literal, or a \`map()\`, \`array()\` or \`struct()\` of literals.`;
  throw sparkError("INVALID_SQL_ARG", text, { sqlState: "42K08" });
}

/** `frames` are DataFrames that the text names, and that only this statement can see. */
export async function runSql(
  context: Context,
  { text, frames = {}, ...parameters }: { text: string; frames?: Record<string, Relation> } & Parameters,
): Promise<OpenedFrame> {
  const { session } = context;
  requireConstantArguments(parameters);
  const statement = await readStatement(context, text, parameters);
  const tables = Object.entries(frames).map(([name, query]) => ({ name, query }));
  if (tables.length === 0) return openResult(context, statement);
  if (statement.kind === "query")
    return openResult(context, { kind: "query", query: { kind: "with", tables, body: statement.query } });
  Object.assign(session.temporaryViews, frames);
  try {
    return await openResult(context, statement);
  } finally {
    for (const { name } of tables) Reflect.deleteProperty(session.temporaryViews, name);
  }
}

export async function queryTable(
  context: Context,
  { sql, limit = LIMITS.gridRows }: { sql: string; limit?: number },
): Promise<TableData> {
  const statement = parseStatement(sql);
  const relation = READ_ONLY.includes(statement.kind) && (await execute(context, statement));
  if (!relation) throw sparkError("LAB_READ_ONLY", "Only a query, DESCRIBE, SHOW or LIST can run here.");
  return toTableData(context, await analyze(context, relation), limit);
}
