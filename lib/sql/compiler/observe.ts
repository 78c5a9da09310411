import { mapInputs, type Plan, type PlanOf } from "../analyzer/typed-plan";
import { localRelation } from "../plan/build";
import { readRows } from "../runtime/arrow-reader";
import type { Block, Demand } from "./block";
import type { Compilation } from "./compilation";
import { compileOutput, compilePlan } from "./compile";

/** An observation keeps the metrics of its DataFrame's first action, over the rows which that action reads. */
export async function compileObserve(
  plan: PlanOf<"observe">,
  demand: Demand,
  compilation: Compilation,
): Promise<Block> {
  const { input, observation, metrics, schema } = plan;
  const { db, session } = compilation.context;
  if (observation !== undefined && !Object.hasOwn(session.observations, observation)) {
    const read: Plan = demand.limit === undefined ? input : { kind: "limit", input, count: demand.limit };
    const overRead = (node: Plan): Plan => (node === input ? read : mapInputs(node, overRead));
    const { sql } = await compileOutput(
      { ...metrics, plan: overRead(metrics.plan) },
      { isOrdered: false },
      compilation,
    );
    session.observations[observation] = localRelation(schema, readRows(db.query(sql), schema));
  }
  return compilePlan(input, demand, compilation);
}
