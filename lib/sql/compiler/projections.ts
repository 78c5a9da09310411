import { addColumnsOf, isVolatile, type ColumnId } from "../analyzer/typed";
import type { Definition, Plan, PlanOf } from "../analyzer/typed-plan";
import { fieldName } from "../runtime/physical";
import { select, settled, type Block, type Demand, type Step } from "./block";
import type { Compilation } from "./compilation";
import { compilePlan, neededWith } from "./compile";
import { requireValidConstants } from "./constants";
import { compileExpression } from "./expressions";
import { withLazyColumns } from "./guards";
import { withShallowCalls } from "./rewrites";

/** A run of projections becomes as few SELECTs as the dependencies between their columns allow. */
export async function compileExtend(plan: PlanOf<"extend">, demand: Demand, compilation: Compilation): Promise<Block> {
  const needed = new Set(demand.needed);
  const used: Definition[] = [];
  let input: Plan = plan;
  for (; input.kind === "extend"; input = input.input) {
    for (const definition of input.definitions.toReversed()) {
      if (!needed.has(definition.id)) continue;
      used.push(definition);
      addColumnsOf(definition.value, needed);
    }
  }
  requireValidConstants(
    used.map(({ value }) => value),
    demand,
    compilation,
  );
  const definitions = withLazyColumns(used.toReversed(), demand.needed);
  const layers = inLayers(definitions.flatMap((definition) => withShallowCalls(definition, compilation.newId)));
  const neededAfter = [demand.needed];
  for (const layer of layers.slice(1).toReversed()) {
    neededAfter.unshift(
      neededWith(
        neededAfter[0],
        layer.map(({ value }) => value),
      ),
    );
  }
  let block = await compilePlan(input, { ...demand, needed }, compilation);
  for (const [i, layer] of layers.entries()) {
    const added: Step["added"] = layer.map(({ id, value }) => [id, compileExpression(value, compilation)]);
    // OFFSET keeps later filters from moving below, where they would change which row gets which random value.
    const clauses = layer.some(({ value }) => isVolatile(value) && value.type.kind !== "null") ? "OFFSET 0" : "";
    block = compilation.shallow(select(block, neededAfter[i], { added, clauses }));
  }
  return block;
}

function inLayers(definitions: Definition[]): Definition[][] {
  const layers: Definition[][] = [];
  const layerOf = new Map<ColumnId, number>();
  for (const definition of definitions) {
    const below = [...addColumnsOf(definition.value, new Set())].map((id) => layerOf.get(id) ?? -1);
    const layer = Math.max(-1, ...below) + 1;
    layerOf.set(definition.id, layer);
    (layers[layer] ??= []).push(definition);
  }
  return layers;
}

export async function compileGenerate(
  plan: PlanOf<"generate">,
  demand: Demand,
  compilation: Compilation,
): Promise<Block> {
  const { needed, isOrdered } = demand;
  const input = settled(
    await compilePlan(plan.input, { isOrdered, needed: neededWith(needed, [plan.list]) }, compilation),
  );
  const [list, row] = [compilation.freshName(), compilation.freshName()];
  const listed = select(input, needed, { extra: [`${compileExpression(plan.list, compilation)} AS ${list}`] });
  const rows = plan.isOuter ? `CASE WHEN len(${list}) > 0 THEN ${list} ELSE [NULL] END` : list;
  const unnested = select(listed, needed, { extra: [`unnest(${rows}) AS ${row}`] });
  const added: Step["added"] = plan.output.map(({ id }, i) => [id, `struct_extract(${row}, '${fieldName(i)}')`]);
  return select(unnested, needed, { added });
}

export async function compileExpand(
  plan: PlanOf<"expand">,
  { needed, isOrdered }: Demand,
  compilation: Compilation,
): Promise<Block> {
  // The first column is always made, as it is what multiplies the rows.
  const columns = plan.output.flatMap(({ id }, i) =>
    i === 0 || needed.has(id) ? [{ id, values: plan.rows.map((row) => row[i]) }] : [],
  );
  const reads = neededWith(
    needed,
    columns.flatMap(({ values }) => values),
  );
  const input = settled(await compilePlan(plan.input, { isOrdered, needed: reads }, compilation));
  const added: Step["added"] = columns.map(({ id, values }) => [
    id,
    `unnest([${values.map((value) => compileExpression(value, compilation)).join(", ")}])`,
  ]);
  return select(input, needed, { added });
}
