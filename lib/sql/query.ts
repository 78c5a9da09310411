/** The way in to the SQL engine: analyze a relation, then run the query in the form that suits. */
import type { Table } from "apache-arrow";
import { notSupported, sparkError, SparkError } from "@/lib/common/errors";
import { limitExceeded, LIMITS } from "@/lib/common/limits";
import { countOf } from "@/lib/common/text";
import type { Environment, Evaluator } from "./analyzer/environment";
import { analyzeRelation } from "./analyzer/relations/analyze";
import { fieldOf, GENERATED_NAME, idsOf, outputOf, type Analyzed } from "./analyzer/scope";
import { mapInputs, readsStream, slotsOf, type Output, type Plan } from "./analyzer/typed-plan";
import { Compilation } from "./compiler/compilation";
import { compileOutput } from "./compiler/compile";
import { compileExpression } from "./compiler/expressions";
import type { ColumnOrigin, Relation, StagedRelation } from "./plan/relation";
import { noteFailure, noteLostNulls } from "./query-notes";
import { readRows } from "./runtime/arrow-reader";
import { duckColumns } from "./runtime/physical";
import { isAnsi, type Session } from "./session";
import type { QueryContext } from "./source";
import type { TableData } from "./table-data";
import { field, structOf, type DataType, type Field, type StructType } from "./types/data-type";
import type { Row } from "./values/value";
import { toWire } from "./values/wire";

export interface Query extends Output {
  schema: StructType;
  isStreaming: boolean;
}

const unnamed = (types: DataType[]): StructType => structOf(types.map((type) => field("", type)));

function queryOf(output: Output, schema: StructType): Query {
  return { ...output, schema, isStreaming: readsStream(output.plan) };
}

function newEnvironment(context: QueryContext, now = Date.now()): Environment {
  let ids = 0;
  return {
    context,
    evaluate: evaluatorFor(context),
    ansi: isAnsi(context.session),
    now: BigInt(now) * 1000n,
    newId: () => ++ids,
    commonTables: new Map(),
    expanding: [],
    variables: context.session.variables,
    views: [],
    depth: 0,
    frames: new Map(),
    tally: { volatileCalls: 0 },
  };
}

function storableField(column: Field): Field {
  const metadata = Object.entries(column.metadata ?? {}).filter(([key]) => key !== GENERATED_NAME);
  return fieldOf({ ...column, metadata: Object.fromEntries(metadata) });
}

/** `now` is the query's clock, in milliseconds since 1970. */
export async function analyze(context: QueryContext, relation: Relation, now?: number): Promise<Query> {
  const analyzed = await analyzeRelation(relation, newEnvironment(context, now));
  return queryOf(outputOf(analyzed), structOf(analyzed.scope.columns.map(storableField)));
}

/** Whether a relation calls `rand()` or its like. */
export async function isRandom(context: QueryContext, relation: Relation): Promise<boolean> {
  const env = newEnvironment(context);
  await analyzeRelation(relation, env);
  return env.tally.volatileCalls > 0;
}

export async function columnOrigins(context: QueryContext, relation: Relation): Promise<ColumnOrigin[]> {
  const { scope } = await analyzeRelation(relation, newEnvironment(context));
  return scope.columns.map(({ qualifier, lineage }) => ({ qualifier, lineage }));
}

const CHAINED_KINDS = new Set<Relation["kind"]>(["withColumns", "renameColumns", "drop", "project", "filter"]);
const lastDescribed = new WeakMap<Session, { step: string; analyzed: Analyzed; env: Environment }>();

/** Identifies one DataFrame call, without the calls before it. */
function stepOf(relation: Relation): string | undefined {
  if (relation.id === undefined || !("input" in relation) || !CHAINED_KINDS.has(relation.kind)) return undefined;
  return JSON.stringify({ ...relation, input: relation.input.id, variables: undefined });
}

/**
 * Checks a relation without making it ready to run. Python does so at each DataFrame call, so
 * a call on the DataFrame described last carries on from there, and a long chain stays linear.
 */
export async function describe(
  context: QueryContext,
  relation: Relation,
): Promise<Pick<Query, "schema" | "isStreaming">> {
  const step = stepOf(relation);
  const last = lastDescribed.get(context.session);
  const env = newEnvironment(context);
  if (step && last && "input" in relation && stepOf(relation.input) === last.step) {
    env.known = { relation: relation.input, analyzed: last.analyzed };
    env.newId = last.env.newId;
    env.frames = new Map(last.env.frames);
  }
  const analyzed = await analyzeRelation(relation, env);
  if (step) lastDescribed.set(context.session, { step, analyzed, env });
  return { schema: structOf(analyzed.scope.columns.map(fieldOf)), isStreaming: readsStream(analyzed.plan) };
}

function evaluatorFor(context: QueryContext): Evaluator {
  return {
    constant(expression) {
      const table = context.db.query(`SELECT ${compileExpression(expression, new Compilation(context))} AS c0`);
      return readRows(table, unnamed([expression.type]))[0][0];
    },
    rows: (output, types) => collect(context, queryOf(output, unnamed(types))),
  };
}

export function requireBatch({ isStreaming }: Query): void {
  if (!isStreaming) return;
  throw sparkError(
    "_LEGACY_ERROR_TEMP_3102",
    "Queries with streaming sources must be executed with writeStream.start()",
  );
}

/**
 * Hands `use` a SELECT of the query's rows, with the columns `c0, c1…`, valid until it returns.
 * `isOrdered` also fixes the order that no sort asked for, as after a join or a GROUP BY.
 */
export async function withSql<T>(
  context: QueryContext,
  query: Query,
  use: (sql: string) => T | Promise<T>,
  isOrdered = false,
): Promise<T> {
  requireBatch(query);
  const compilation = new Compilation(context);
  try {
    const { sql } = await compileOutput(query, { isOrdered }, compilation);
    context.checkStopped();
    const result = await use(sql);
    await noteLostNulls(context, query.plan);
    return result;
  } catch (error) {
    noteFailure(context, error);
    // DuckDB cannot turn every correlated subquery into a join.
    const isUnplanned = error instanceof SparkError && /(Binder|Not implemented) Error/.test(error.text);
    if (isUnplanned && compilation.hasCorrelation)
      throw notSupported("this form of correlated subquery", "Write it as a join.");
    throw error;
  } finally {
    compilation.release();
  }
}

export function toArrow(context: QueryContext, query: Query): Promise<Table> {
  return withSql(context, query, (sql) => context.db.query(sql));
}

export async function collect(context: QueryContext, query: Query, limit?: number): Promise<Row[]> {
  const limited: Query =
    limit === undefined ? query : { ...query, plan: { kind: "limit", input: query.plan, count: limit } };
  const bounded = (sql: string): string => (limit === undefined ? `${sql} LIMIT ${LIMITS.collectRows + 1}` : sql);
  const table = await withSql(context, limited, (sql) => context.db.query(bounded(sql)), true);
  if (table.numRows > LIMITS.collectRows)
    throw limitExceeded("The result to collect", countOf(LIMITS.collectRows, "row"));
  return readRows(table, query.schema);
}

/** Runs the query into a DuckDB table, which the caller drops. */
export function stage(context: QueryContext, query: Query): Promise<StagedRelation> {
  const { db } = context;
  return withSql(context, query, (sql) => {
    const table = db.freshName("staged");
    try {
      db.execute(`CREATE TABLE ${table} (${duckColumns(query.schema)}); INSERT INTO ${table} ${sql}`);
    } catch (error) {
      db.drop(table);
      throw error;
    }
    return { kind: "staged", table, schema: query.schema };
  });
}

export async function toTableData(context: QueryContext, query: Query, limit?: number): Promise<TableData> {
  const { schema } = query;
  const all = await collect(context, query, limit === undefined ? undefined : limit + 1);
  const rows = all.slice(0, limit).map((row) => row.map((value, i) => toWire(value, schema.fields[i].type)));
  return { schema, rows, isTruncated: all.length > rows.length };
}

/** The query of one node of a plan, with the given columns of it or else all. */
export function partOf(node: Plan, slots = slotsOf(node)): Query {
  return queryOf({ plan: node, columns: idsOf(slots) }, unnamed(slots.map(({ type }) => type)));
}

/** `query` with some nodes of its plan replaced. `replacement` sees parents first. */
export function replacing(query: Query, replacement: (node: Plan) => Plan | undefined): Query {
  const visit = (node: Plan): Plan => replacement(node) ?? mapInputs(node, visit);
  return queryOf({ plan: visit(query.plan), columns: query.columns }, query.schema);
}
