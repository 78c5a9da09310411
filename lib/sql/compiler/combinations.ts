/** Set operations and common tables, whose columns bind by position. */
import { notSupported, sparkError } from "@/lib/common/errors";
import type { Output, PlanOf } from "../analyzer/typed-plan";
import type { Block, Demand } from "./block";
import type { Compilation } from "./compilation";
import { compileOutput } from "./compile";
import { positional } from "./leaves";

const MAX_RECURSION_ROWS = 1_000_000;

const narrowed = ({ plan, columns }: Output, isKept: boolean[]): Output => ({
  plan,
  columns: columns.filter((_, i) => isKept[i]),
});

/** DuckDB recurses over the branches of a union, so many are nested as a balanced tree. */
function combine(queries: string[], operator: string): string {
  if (queries.length === 1) return `(${queries[0]})`;
  const half = Math.ceil(queries.length / 2);
  return `(${combine(queries.slice(0, half), operator)} ${operator} ${combine(queries.slice(half), operator)})`;
}

/**
 * DuckDB runs the branches of a union in any order unless a step above counts rows, and even then
 * aggregates each by itself, which `last` does not survive.
 */
function inBranchOrder(union: string, { isOrdered, limit }: Demand, compilation: Compilation): string {
  if (!isOrdered || compilation.correlations > 0) return union;
  const name = compilation.freshName();
  return `(WITH ${name} AS MATERIALIZED (FROM ${union} ${limit === undefined ? "OFFSET 0" : `LIMIT ${limit}`}) FROM ${name})`;
}

export async function compileSetOperation(
  plan: PlanOf<"setOperation">,
  demand: Demand,
  compilation: Compilation,
): Promise<Block> {
  const isUnion = plan.operator === "UNION ALL";
  const isKept = plan.output.map(({ id }) => !isUnion || demand.needed.has(id));
  const parts: { sql: string; depth: number }[] = [];
  for (const input of plan.inputs) {
    parts.push(await compileOutput(narrowed(input, isKept), isUnion ? demand : { isOrdered: false }, compilation));
  }
  const rows = combine(
    parts.map(({ sql }) => sql),
    plan.operator,
  );
  const from = isUnion ? inBranchOrder(rows, demand, compilation) : rows;
  const depth = Math.max(...parts.map((part) => part.depth)) + 1;
  return positional(
    from,
    plan.output.filter((_, i) => isKept[i]),
    demand.needed,
    depth,
  );
}

export async function compileCommonTable(
  plan: PlanOf<"commonTable">,
  demand: Demand,
  compilation: Compilation,
): Promise<Block> {
  if (plan.isVolatile && compilation.correlations === 0) {
    const table =
      compilation.sharedTables.get(plan.table) ??
      compilation.store((await compileOutput(plan.table, { isOrdered: true }, compilation)).sql);
    compilation.sharedTables.set(plan.table, table);
    return positional(table, plan.output, demand.needed);
  }
  const isKept = plan.output.map(({ id }) => demand.needed.has(id));
  const { sql, depth } = await compileOutput(narrowed(plan.table, isKept), demand, compilation);
  return positional(
    `(${sql})`,
    plan.output.filter((_, i) => isKept[i]),
    demand.needed,
    depth,
  );
}

/** Runs level by level, so that Spark's limits apply and Stop is heard. */
export async function compileRecursion(
  plan: PlanOf<"recursion">,
  demand: Demand,
  compilation: Compilation,
): Promise<Block> {
  const { db } = compilation.context;
  const levels: string[] = [];
  let total = 0;
  for (let output = plan.anchor; total < (demand.limit ?? Infinity); output = plan.step) {
    const table = compilation.store((await compileOutput(output, { isOrdered: true }, compilation)).sql);
    const count = db.count(table);
    levels.push(`FROM ${table}`);
    if (count === 0) break;
    total += count;
    if (levels.length > plan.maxLevels && plan.maxLevels >= 0) throw recursionLimit("LEVEL", plan.maxLevels);
    if (total > MAX_RECURSION_ROWS) throw recursionLimit("ROW", MAX_RECURSION_ROWS);
    compilation.levels.set(plan.output[0].id, table);
  }
  if (levels.length === 0) levels.push((await compileOutput(plan.anchor, { isOrdered: false }, compilation)).sql);
  return positional(inBranchOrder(combine(levels, "UNION ALL"), demand, compilation), plan.output, demand.needed);
}

function recursionLimit(kind: "LEVEL" | "ROW", limit: number): Error {
  return sparkError(
    `RECURSION_${kind}_LIMIT_EXCEEDED`,
    `Recursion ${kind.toLowerCase()} limit ${limit} reached but query has not exhausted.`,
    { exception: "SparkException", sqlState: "42836" },
  );
}

export function compilePreviousLevel(
  plan: PlanOf<"previousLevel">,
  { needed }: Demand,
  { levels }: Compilation,
): Block {
  const table = levels.get(plan.key);
  if (table === undefined) throw notSupported("a recursive reference that must be read before the recursion runs");
  return positional(table, plan.output, needed);
}
