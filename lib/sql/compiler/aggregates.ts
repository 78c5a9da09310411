import type { ColumnId, Typed } from "../analyzer/typed";
import { slotsOf, type PlanOf, type Slot } from "../analyzer/typed-plan";
import { sqlLiteral } from "../runtime/literal";
import { duckType } from "../runtime/physical";
import { isFloating } from "../types/data-type";
import { Applications, dependsOnOrder } from "./applications";
import {
  ascending,
  columnSql,
  numbered,
  select,
  selectSql,
  settled,
  type Block,
  type Demand,
  type Step,
} from "./block";
import type { Compilation } from "./compilation";
import { compilePlan, neededWith } from "./compile";
import { requireValidConstants } from "./constants";
import { inDistinctOrder } from "./distinct-order";
import { withoutSort } from "./rewrites";
import { inSorterOrder } from "./sorter-order";
import { aggregationOf, variesInSize } from "./spark-aggregation";

interface Grouping {
  keys: Slot[];
  sets?: ColumnId[][];
  /** The aggregates. */
  items: string[];
  isOrdered: boolean;
}

function keysOf({ input, keys }: PlanOf<"aggregate" | "deduplicate">): Slot[] {
  const wanted = new Set(keys);
  return wanted.size === 0 ? [] : slotsOf(input).filter(({ id }) => wanted.delete(id));
}

const sortKeysOf = (keys: Slot[]) => keys.map(({ id, type }) => ({ name: columnSql(id), type }));

function keyItem({ id, type }: Slot, sets: ColumnId[][] | undefined): string {
  const name = columnSql(id);
  if (sets && !sets.flat().includes(id)) return `${sqlLiteral(null, type)} AS ${name}`;
  if (type.kind === "map" && !sets) return `first(${name}) AS ${name}`;
  // Adding zero turns -0.0 into 0.0.
  return isFloating(type) ? `${name} + ${sqlLiteral(0, type)} AS ${name}` : name;
}

function groupByClause({ keys, sets }: Grouping): string {
  if (sets) {
    const lists = sets.map((set) => `(${set.map(columnSql).join(", ")})`);
    // Unlike DuckDB, Spark gives no grand total of no rows.
    return `GROUP BY GROUPING SETS (${lists.join(", ")}) HAVING count(*) > 0`;
  }
  const terms = keys.map(({ id, type }) =>
    type.kind === "map" ? `list_sort(map_entries(${columnSql(id)}))` : columnSql(id),
  );
  return keys.length > 0 ? `GROUP BY ${terms.join(", ")}` : "";
}

/** When order shows, groups come in the order of their first rows, as on one partition of Spark. */
function group(rows: Block, grouping: Grouping, compilation: Compilation): Block {
  const { keys, sets, isOrdered } = grouping;
  const [position, first] = [compilation.freshName(), compilation.freshName()];
  const input = isOrdered ? numbered(settled(rows), position) : settled(rows);
  const items = [...keys.map((key) => keyItem(key, sets)), ...grouping.items];
  if (isOrdered) items.push(`min(${position}) AS ${first}`);
  return {
    from: `(${selectSql(items, input.from, groupByClause(grouping))})`,
    columns: keys.map(({ id }) => id),
    order: isOrdered ? [ascending(first)] : undefined,
    depth: input.depth + 1,
  };
}

export async function compileAggregate(
  plan: PlanOf<"aggregate">,
  demand: Demand,
  compilation: Compilation,
): Promise<Block> {
  const { sets } = plan;
  const keys = keysOf(plan);
  const results = plan.results.filter(({ id }) => demand.needed.has(id));
  const values = results.map(({ value }) => value);
  const isOrdered = values.some((value) => value.kind === "aggregate" && dependsOnOrder(value));
  const needed = neededWith(plan.keys, values);
  const rows = await compilePlan(isOrdered ? plan.input : withoutSort(plan.input), { needed, isOrdered }, compilation);
  requireValidConstants(values, demand, compilation);
  const aggregates = values.filter((value) => value.kind === "aggregate");
  const isSorted =
    isOrdered && !sets && !aggregates.some((each) => each.distinct) && aggregationOf(aggregates) === "sort";
  const arrived = isSorted ? inSorterOrder(rows, plan.input, sortKeysOf(keys), compilation) : rows;
  const { rows: input, part } = inDistinctOrder(arrived, plan, values, compilation);

  const applications = new Applications(compilation);
  const added: Step["added"] = results.map(({ id, value }) => [
    id,
    value.kind === "aggregate"
      ? applications.compile(value, "", { part })
      : applications.column(groupingSql(value, sets ?? [])),
  ]);
  // Without a key or an aggregate, DuckDB would not group at all.
  if (keys.length === 0 && applications.items.length === 0) applications.column("count(*)");
  const grouping = { keys, sets, items: applications.items, isOrdered: demand.isOrdered && keys.length > 0 };
  return select(group(input, grouping, compilation), demand.needed, { added });
}

function groupingSql({ children, type }: Typed, sets: ColumnId[][]): string {
  const bits = children.map((key) =>
    key.kind === "reference" && sets.flat().includes(key.id) ? `GROUPING(${columnSql(key.id)})` : "1",
  );
  return `CAST(${bits.reduce((number, bit) => `(${number}) * 2 + ${bit}`, "0")} AS ${duckType(type)})`;
}

export async function compileDeduplicate(
  plan: PlanOf<"deduplicate">,
  { needed, isOrdered }: Demand,
  compilation: Compilation,
): Promise<Block> {
  const keys = keysOf(plan);
  const kept = slotsOf(plan).filter(({ id }) => needed.has(id) && !plan.keys.includes(id));
  const rows = await compilePlan(
    plan.input,
    { needed: new Set([...needed, ...plan.keys]), isOrdered: isOrdered || kept.length > 0 },
    compilation,
  );
  if (keys.length === 0) return select(settled(rows), needed, { clauses: "LIMIT 1" });
  const isSorted = !plan.isStreaming && kept.some(({ type }) => variesInSize(type));
  const input = isSorted ? inSorterOrder(rows, plan.input, sortKeysOf(keys), compilation) : rows;
  const others = input.columns.filter((id) => needed.has(id) && !plan.keys.includes(id));
  const items = others.map((id) => `first(${columnSql(id)}) AS ${columnSql(id)}`);
  const block = group(input, { keys, items, isOrdered }, compilation);
  return { ...block, columns: [...block.columns, ...others] };
}
