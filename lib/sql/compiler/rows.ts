import { LIMITS } from "@/lib/common/limits";
import { conjunctsOf, type Typed } from "../analyzer/typed";
import type { PlanOf } from "../analyzer/typed-plan";
import { hasJvm } from "../session";
import { numbered, orderClause, select, settled, type Block, type Demand, type OrderColumn } from "./block";
import type { Compilation } from "./compilation";
import { compilePlan, neededWith } from "./compile";
import { requireValidConstants } from "./constants";
import { compileExpression } from "./expressions";
import { oneByOne } from "./filter-order";
import { inGuardedRuns } from "./guards";
import { filterEarly, withoutSort } from "./rewrites";
import { inSorterOrder } from "./sorter-order";

/** Written as separate conjuncts, which DuckDB can push down and turn into join keys. */
export function conditionSql(conditions: Typed[], compilation: Compilation): string {
  const parts = conditions.flatMap(conjunctsOf).map((condition) => compileExpression(condition, compilation));
  return parts.length > 0 ? parts.join(" AND ") : "TRUE";
}

export async function compileFilter(plan: PlanOf<"filter">, demand: Demand, compilation: Compilation): Promise<Block> {
  const { needed, isOrdered } = demand;
  const isFree = !plan.staysInPlace && compilation.correlations === 0;
  const ordered = isFree && hasJvm(compilation.context.session) && oneByOne(plan, demand.limit);
  if (ordered) return compilePlan(ordered, demand, compilation);
  requireValidConstants([plan.condition], demand, compilation);
  const { input, conditions } = filterEarly(plan);
  const rows = await compilePlan(
    input,
    { isOrdered, isFiltered: true, needed: neededWith(needed, conditions) },
    compilation,
  );
  const runs = compilation.correlations > 0 ? [conditions] : inGuardedRuns(conditions, input);
  return runs.reduce((block, run, i) => {
    const later = runs.slice(i + 1);
    // OFFSET keeps the later conditions from moving below.
    const clauses = `WHERE ${conditionSql(run, compilation)}${later.length > 0 || plan.staysInPlace ? " OFFSET 0" : ""}`;
    return select(block, neededWith(needed, later.flat()), { clauses });
  }, rows);
}

export async function compileSort(
  plan: PlanOf<"sort">,
  { needed, isOrdered, limit = Infinity }: Demand,
  compilation: Compilation,
): Promise<Block> {
  const values = plan.keys.map(({ value }) => value);
  const unsorted = withoutSort(plan.input);
  const rows = await compilePlan(unsorted, { isOrdered, needed: neededWith(needed, values) }, compilation);
  const sorted = values.map((value) => ({ name: compileExpression(value, compilation), type: value.type }));
  // Under a limit Spark picks the first rows from a heap, which keeps ties as they came.
  const isWhole = isOrdered && limit > LIMITS.collectRows && values[0].nullable;
  const arrived = isWhole ? inSorterOrder(rows, unsorted, sorted, compilation) : rows;
  // Spark's sort is stable and DuckDB's is not.
  const input = isOrdered ? numbered(arrived, compilation.freshName()) : arrived;
  const keys = plan.keys.map(({ value, ...direction }): OrderColumn => ({
    name: compilation.freshName(),
    type: value.type,
    ...direction,
  }));
  const extra = sorted.map(({ name }, i) => `${name} AS ${keys[i].name}`);
  return settled({ ...select(input, needed, { extra }), order: [...keys, ...(input.order ?? [])] });
}

async function slice(
  plan: PlanOf<"limit" | "offset">,
  clause: string,
  demand: Demand,
  compilation: Compilation,
): Promise<Block> {
  const input = await compilePlan(plan.input, { ...demand, isOrdered: true, isFiltered: false }, compilation);
  return select({ ...input, order: undefined }, demand.needed, { clauses: `${orderClause(input.order)} ${clause}` });
}

export function compileLimit(plan: PlanOf<"limit">, demand: Demand, compilation: Compilation): Promise<Block> {
  const limit = Math.min(plan.count, demand.limit ?? Infinity);
  return slice(plan, `LIMIT ${limit}`, { ...demand, limit }, compilation);
}

export function compileOffset(plan: PlanOf<"offset">, demand: Demand, compilation: Compilation): Promise<Block> {
  const limit = demand.limit === undefined ? undefined : demand.limit + plan.count;
  return slice(plan, `OFFSET ${plan.count}`, { ...demand, limit }, compilation);
}

export async function compileTail(plan: PlanOf<"tail">, { needed }: Demand, compilation: Compilation): Promise<Block> {
  const name = compilation.freshName();
  const input = numbered(settled(await compilePlan(plan.input, { needed, isOrdered: true }, compilation)), name);
  return settled(select(input, needed, { clauses: `ORDER BY ${name} DESC LIMIT ${plan.count}` }));
}

export async function compileRowIds(plan: PlanOf<"rowIds">, demand: Demand, compilation: Compilation): Promise<Block> {
  const input = settled(await compilePlan(plan.input, { ...demand, isOrdered: true }, compilation));
  return select(input, demand.needed, { added: [[plan.output[0].id, "row_number() OVER () - 1"]] });
}
