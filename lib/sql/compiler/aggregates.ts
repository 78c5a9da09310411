import type { ColumnId } from "../analyzer/typed";
import type { PlanOf } from "../analyzer/typed-plan";
import { duckType } from "../runtime/physical";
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
import { compileExpression } from "./expressions";

const listOf = (ids: ColumnId[]): string => ids.map(columnSql).join(", ");

interface Grouping {
  columns: ColumnId[];
  items: string[];
  clauses: string;
}

/** When order shows, groups come in the order of their first rows, as on one partition of Spark. */
function group(
  rows: Block,
  { columns, items, clauses }: Grouping,
  isOrdered: boolean,
  compilation: Compilation,
): Block {
  const [position, first] = [compilation.freshName(), compilation.freshName()];
  const input = isOrdered ? numbered(settled(rows), position) : settled(rows);
  const all = isOrdered ? [...items, `min(${position}) AS ${first}`] : items;
  const order = isOrdered ? [ascending(first)] : undefined;
  return { from: `(${selectSql(all, input.from, clauses)})`, columns, order, depth: input.depth + 1 };
}

export async function compileAggregate(
  plan: PlanOf<"aggregate">,
  demand: Demand,
  compilation: Compilation,
): Promise<Block> {
  const { keys, sets } = plan;
  const results = plan.results.filter(({ id }) => demand.needed.has(id));
  const values = results.map(({ value }) => value);
  const isOrdered = values.some((value) => value.kind === "aggregate" && dependsOnOrder(value));
  const input = await compilePlan(plan.input, { needed: neededWith(keys, values), isOrdered }, compilation);

  const applications = new Applications(compilation);
  const inSets = new Set(sets?.flat() ?? keys);
  const added: Step["added"] = results.map(({ id, value }) => {
    if (value.kind === "aggregate") return [id, applications.compile(value)];
    const bits = value.children.map((key) =>
      key.kind === "reference" && inSets.has(key.id) ? `GROUPING(${compileExpression(key, compilation)})` : "1",
    );
    const number = bits.reduce((sum, bit) => `(${sum}) * 2 + ${bit}`, "0");
    return [id, applications.column(`CAST(${number} AS ${duckType(value.type)})`)];
  });
  // Without a key or an aggregate, DuckDB would not group at all.
  if (keys.length === 0 && applications.items.length === 0) applications.column("count(*)");
  const keyItems = keys.map((id) =>
    inSets.has(id) ? columnSql(id) : `first(${columnSql(id)}) FILTER (WHERE FALSE) AS ${columnSql(id)}`,
  );
  const clauses = sets
    ? `GROUP BY GROUPING SETS (${sets.map((set) => `(${listOf(set)})`).join(", ")}) HAVING count(*) > 0`
    : keys.length > 0
      ? `GROUP BY ${listOf(keys)}`
      : "";
  const grouping = { columns: keys, items: [...keyItems, ...applications.items], clauses };
  return select(group(input, grouping, demand.isOrdered && keys.length > 0, compilation), demand.needed, { added });
}

export async function compileDeduplicate(
  plan: PlanOf<"deduplicate">,
  { needed, isOrdered }: Demand,
  compilation: Compilation,
): Promise<Block> {
  const keys = [...new Set(plan.keys)];
  const input = await compilePlan(plan.input, { needed: new Set([...needed, ...keys]), isOrdered }, compilation);
  if (keys.length === 0) return select(settled(input), needed, { clauses: "LIMIT 1" });
  const others = input.columns.filter((id) => needed.has(id) && !keys.includes(id));
  const items = [...keys.map(columnSql), ...others.map((id) => `first(${columnSql(id)}) AS ${columnSql(id)}`)];
  return group(
    input,
    { columns: [...keys, ...others], items, clauses: `GROUP BY ${listOf(keys)}` },
    isOrdered,
    compilation,
  );
}
