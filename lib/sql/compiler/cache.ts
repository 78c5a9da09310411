/** The rows of cached DataFrames. The session says which those are, so rows that are lost are only computed again. */
import { nodesOf, slotsOf, type Plan, type PlanOf } from "../analyzer/typed-plan";
import type { Database } from "../runtime/database";
import type { Block, Demand } from "./block";
import type { Compilation } from "./compilation";
import { compileOutput, compilePlan } from "./compile";
import { positional } from "./leaves";

/** Past this many values, the rows that were read longest ago are let go. */
const CACHED_VALUES = 24_000_000;

interface CachedRows {
  table: string;
  /** What the rows were computed from. */
  version: string;
  values: number;
  /** The running queries that read the table, and the cache itself. */
  users: number;
}

/** By the DataFrame's seed, least recently read first. */
const rowsByDatabase = new WeakMap<Database, Map<number, CachedRows>>();

function rowsIn(db: Database): Map<number, CachedRows> {
  const all = rowsByDatabase.get(db) ?? new Map<number, CachedRows>();
  rowsByDatabase.set(db, all);
  return all;
}

function release(db: Database, rows: CachedRows): void {
  if (--rows.users === 0) db.drop(rows.table);
}

export function dropCachedRows(db: Database, frameSeed: number): void {
  const rows = rowsIn(db).get(frameSeed);
  rowsIn(db).delete(frameSeed);
  if (rows) release(db, rows);
}

/** Undefined when a source cannot tell whether its rows have changed. */
function sourceVersions(plan: Plan): string[] | undefined {
  const versions = nodesOf(plan).flatMap((node) => (node.kind === "scan" ? [node.source.version?.()] : []));
  return versions.every((version) => version !== undefined) ? versions : undefined;
}

export async function compileCache(plan: PlanOf<"cache">, demand: Demand, compilation: Compilation): Promise<Block> {
  const { db } = compilation.context;
  const needed = new Set([...plan.columns, ...demand.needed]);
  const columns = new Set(plan.columns);
  const versions = sourceVersions(plan);
  // A hidden column, such as `_metadata`, is not among the cached ones.
  if (!versions || needed.size > columns.size) return compilePlan(plan.input, { ...demand, needed }, compilation);

  const slots = slotsOf(plan);
  const output = [...columns].flatMap((id) => slots.find((slot) => slot.id === id) ?? []);
  const version = JSON.stringify([versions, plan.views, output.map(({ type }) => type)]);
  const known = rowsIn(db).get(plan.frameSeed);
  const rows = known?.version === version ? known : await compute(plan.input, [...columns], version, compilation);
  rows.users += 2;
  compilation.onRelease(() => release(db, rows));
  dropCachedRows(db, plan.frameSeed);
  makeRoom(db, rows.values);
  rowsIn(db).set(plan.frameSeed, rows);
  return positional(rows.table, output, demand.needed);
}

async function compute(plan: Plan, columns: number[], version: string, compilation: Compilation): Promise<CachedRows> {
  const { db } = compilation.context;
  const { sql } = await compileOutput({ plan, columns }, { isOrdered: true }, compilation);
  const table = db.freshName("persisted");
  db.execute(`CREATE TABLE ${table} AS ${sql}`);
  const count = db.count(table);
  return { table, version, values: count * columns.length, users: 0 };
}

function makeRoom(db: Database, values: number): void {
  for (const [frameSeed, rows] of [...rowsIn(db)].toReversed()) {
    values += rows.values;
    if (values > CACHED_VALUES) dropCachedRows(db, frameSeed);
  }
}
