/**
 * Copying a value into DuckDB and out again costs more than parsing it. So where a query keeps every
 * row of a source that holds Arrow, only the columns that it computes from each row go through DuckDB.
 */
import type { Data } from "apache-arrow";
import { addColumnsOf, isVolatile, type ColumnId } from "./analyzer/typed";
import { addColumnsBehind, type Definition, type Plan, type ScanPlan } from "./analyzer/typed-plan";
import { replacing, toArrow, withSql, type Query } from "./query";
import { readRows } from "./runtime/arrow-reader";
import { spreader } from "./runtime/arrow-spread";
import { batchesOf, resultOf, type ResultRows } from "./runtime/result-rows";
import type { HeldRows, QueryContext, Source } from "./source";
import { structOf, type Field } from "./types/data-type";
import type { Value } from "./values/value";

/** Where the values of a column come from: a column of the source, one result for each part, or each row. */
type Origin = { kind: "held"; column: number } | { kind: "part" | "row" };

export interface Split {
  query: Query;
  source: Source;
  /** The source's columns that the query reads. */
  needed: Set<number>;
  /** For each wanted column. `given` is its position in the query, or -1. */
  columns: (Origin & { given: number })[];
}

/** `wanted` has a position in the query for each column, or -1 for one that the caller computes. */
export function splitColumns(query: Query, wanted: number[]): Split | undefined {
  const definitions: Definition[] = [];
  let plan: Plan = query.plan;
  for (; plan.kind === "extend"; plan = plan.input) definitions.unshift(...plan.definitions);
  if (plan.kind !== "scan" || !plan.source.hold) return undefined;
  const origins = originsOf(plan, definitions);
  const columns = wanted.map((given) => ({
    ...(origins.get(query.columns[given]) ?? { kind: "row" as const }),
    given,
  }));
  if (columns.every(({ kind }) => kind === "row")) return undefined;

  const read = addColumnsBehind(new Set(query.columns), definitions);
  const needed = new Set(plan.output.flatMap(({ id }, column) => (read.has(id) ? column : [])));
  return { query, source: plan.source, needed, columns };
}

function originsOf({ source, output, fields }: ScanPlan, definitions: Definition[]): Map<ColumnId, Origin> {
  const origins = new Map<ColumnId, Origin>();
  const isOfPart = (column: number): boolean => source.partColumns?.includes(column) ?? false;
  output.forEach(({ id }, column) => origins.set(id, isOfPart(column) ? { kind: "part" } : { kind: "held", column }));
  for (const { id, column } of fields) origins.set(id, { kind: isOfPart(column) ? "part" : "row" });
  for (const { id, value } of definitions) {
    const inputs = [...addColumnsOf(value, new Set())].map((input) => origins.get(input));
    const isSame = !isVolatile(value) && inputs.every((input) => input?.kind === "part");
    origins.set(id, (value.kind === "reference" && inputs[0]) || { kind: isSame ? "part" : "row" });
  }
  return origins;
}

export interface Wanted {
  fields: Field[];
  /** SQL for the wanted `columns` that are left to DuckDB, given `sql` for the rest of the query. */
  conform?(sql: string, rest: Query, columns: number[]): string;
}

/** Hands `use` the wanted columns. */
export async function withHeldColumns<T>(
  context: QueryContext,
  split: Split,
  { fields, conform = (sql) => sql }: Wanted,
  use: (rows: ResultRows) => Promise<T>,
): Promise<T> {
  const { query, columns } = split;
  const held = await split.source.hold?.(split.needed);
  if (!held) throw new Error("The source holds no rows.");
  try {
    const batches = outsideDuckDb(held, await partValues(context, split, held), split, fields);
    const computed = columns.flatMap(({ kind }, i) => (kind === "row" ? i : []));
    if (computed.length === 0) return await use({ batches: batches as Iterable<Data[]> });

    const outside = new Set(columns.flatMap(({ kind, given }) => (kind === "row" ? [] : given)));
    const rest = narrowed(
      query,
      [...query.columns.keys()].filter((i) => !outside.has(i)),
      held.scan,
    );
    const computedFields = computed.map((column) => fields[column]);
    return await withSql(context, rest, (sql) => {
      const results = resultOf(context.db, conform(sql, rest, computed), computedFields);
      return use({ batches: sideBySide(batches, batchesOf(results)) });
    });
  } finally {
    held.release?.();
  }
}

/** Some columns of `query`, with its one source read by `scan`. */
function narrowed(query: Query, positions: number[], scan: Source["scan"]): Query {
  const columns = positions.map((i) => query.columns[i]);
  const schema = structOf(positions.map((i) => query.schema.fields[i]));
  return replacing({ ...query, columns, schema }, (node) =>
    node.kind === "scan" ? { ...node, source: { ...node.source, scan } } : undefined,
  );
}

/** By wanted column, then by part. A part without rows is left out, as no row could fail on its values. */
async function partValues(
  context: QueryContext,
  split: Split,
  held: HeldRows,
): Promise<Map<number, Map<number, Value>>> {
  const wanted = split.columns.flatMap(({ kind, given }, column) => (kind === "part" ? { column, given } : []));
  if (wanted.length === 0 || held.batches.length === 0) return new Map();
  const parts: number[] = [];
  for (const batch of held.batches) {
    const distinct = batch.parts[0] === batch.parts.at(-1) ? [batch.parts[0]] : new Set(batch.parts);
    for (const part of distinct) if (part !== parts.at(-1)) parts.push(part);
  }
  const query = narrowed(
    split.query,
    wanted.map(({ given }) => given),
    (...demand) => held.scanParts(parts, ...demand),
  );
  const rows = readRows(await toArrow(context, query), query.schema);
  return new Map(wanted.map(({ column }, i) => [column, new Map(parts.map((part, row) => [part, rows[row][i]]))]));
}

/** The wanted columns, with a gap for each that DuckDB computes. */
function* outsideDuckDb(
  held: HeldRows,
  values: Map<number, Map<number, Value>>,
  { columns }: Split,
  fields: Field[],
): Generator<(Data | undefined)[]> {
  const spreaders = new Map([...values].map(([column, byPart]) => [column, spreader(fields[column].type, byPart)]));
  for (const batch of held.batches) {
    yield columns.map((origin, i) =>
      origin.kind === "held" ? batch.columns[origin.column] : spreaders.get(i)?.(batch.parts),
    );
  }
}

/** Fills the gaps in `batches` with the columns of a query that gives the same rows in the same order. */
function* sideBySide(batches: Iterable<(Data | undefined)[]>, results: Generator<Data[]>): Generator<Data[]> {
  let result: Data[] = [];
  let used = 0;
  for (const columns of batches) {
    const length = columns.find((column) => column)?.length ?? 0;
    for (let start = 0; start < length;) {
      if (used === (result[0]?.length ?? 0)) [result, used] = [results.next().value, 0];
      const count = Math.min(length - start, result[0].length - used);
      let next = 0;
      yield columns.map((column) => (column ? column.slice(start, count) : result[next++].slice(used, count)));
      start += count;
      used += count;
    }
  }
  // This lets DuckDB finish the query.
  while (!results.next().done);
}
