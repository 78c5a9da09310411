/** Writes the DuckDB SQL of a typed plan, by the rule for its kind. */
import { addColumnsOf, type ColumnId, type Typed } from "../analyzer/typed";
import type { Output, Plan, PlanOf } from "../analyzer/typed-plan";
import { columnName } from "../runtime/physical";
import { compileAggregate, compileDeduplicate } from "./aggregates";
import { columnSql, orderClause, selectSql, type Block, type Demand } from "./block";
import { compileCache } from "./cache";
import { compileCommonTable, compilePreviousLevel, compileRecursion, compileSetOperation } from "./combinations";
import type { Compilation } from "./compilation";
import { compileJoin, compileSubquery } from "./joins";
import { compileLocal, compileRange, compileScan, compileStaged, compileValues } from "./leaves";
import { compileObserve } from "./observe";
import { compileExpand, compileExtend, compileGenerate } from "./projections";
import { compilePythonUdf } from "./python-udf";
import { compileFilter, compileLimit, compileOffset, compileRowIds, compileSort, compileTail } from "./rows";
import { compileWindow } from "./windows";

type Handler<Node> = (plan: Node, demand: Demand, compilation: Compilation) => Block | Promise<Block>;

const HANDLERS: { [Kind in Plan["kind"]]: Handler<PlanOf<Kind>> } = {
  scan: compileScan,
  staged: compileStaged,
  local: compileLocal,
  values: compileValues,
  range: compileRange,
  commonTable: compileCommonTable,
  recursion: compileRecursion,
  previousLevel: compilePreviousLevel,
  setOperation: compileSetOperation,
  join: compileJoin,
  subquery: compileSubquery,
  aggregate: compileAggregate,
  deduplicate: compileDeduplicate,
  extend: compileExtend,
  generate: compileGenerate,
  expand: compileExpand,
  window: compileWindow,
  pythonUdf: compilePythonUdf,
  rowIds: compileRowIds,
  cache: compileCache,
  observe: compileObserve,
  filter: compileFilter,
  sort: compileSort,
  limit: compileLimit,
  offset: compileOffset,
  tail: compileTail,
};

export async function compilePlan(plan: Plan, demand: Demand, compilation: Compilation): Promise<Block> {
  // Yielding first keeps a long plan off the call stack.
  await undefined;
  return compilation.shallow(await (HANDLERS[plan.kind] as Handler<Plan>)(plan, demand, compilation));
}

/** A whole SELECT with the columns `c0, c1…`. */
export async function compileOutput(
  { plan, columns }: Output,
  demand: Omit<Demand, "needed">,
  compilation: Compilation,
): Promise<{ sql: string; depth: number }> {
  const block = await compilePlan(plan, { ...demand, needed: new Set(columns) }, compilation);
  const items = columns.map((id, i) => `${columnSql(id)} AS ${columnName(i)}`);
  return { sql: selectSql(items, block.from, orderClause(block.order)), depth: block.depth + 1 };
}

/** `needed`, and the columns that `values` read. */
export function neededWith(needed: Iterable<ColumnId>, values: Typed[]): Set<ColumnId> {
  return values.reduce((ids, value) => addColumnsOf(value, ids), new Set(needed));
}
