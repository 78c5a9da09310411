/** The few rewrites of Spark's optimizer that show in results, and that DuckDB would not make. */
import { addColumnsOf, conjunctsOf, isVolatile, type Typed } from "../analyzer/typed";
import type { Plan, PlanOf } from "../analyzer/typed-plan";

/** Spark drops a sort under another sort or an aggregate that ignores order, so it breaks no ties there. */
export function withoutSort(plan: Plan): Plan {
  if (plan.kind === "sort") return withoutSort(plan.input);
  if (plan.kind !== "extend" && plan.kind !== "filter") return plan;
  const input = withoutSort(plan.input);
  return input === plan.input || isVolatileStep(plan) ? plan : { ...plan, input };
}

function isVolatileStep(plan: PlanOf<"extend" | "filter" | "pythonUdf">): boolean {
  if (plan.kind === "extend") return plan.definitions.some(({ value }) => isVolatile(value));
  return isVolatile(plan.kind === "filter" ? plan.condition : plan.value);
}

/** A UDF never sees the rows that a later filter would reject without its result. */
export function filterBeforeUdfs({ input, condition }: PlanOf<"filter">): { input: Plan; conditions: Typed[] } {
  const conditions: Typed[] = [];
  for (const conjunct of conjunctsOf(condition)) {
    const pushed = belowUdf(input, conjunct, addColumnsOf(conjunct, new Set()));
    if (pushed) input = pushed;
    else conditions.push(conjunct);
  }
  return { input, conditions };
}

function belowUdf(plan: Plan, condition: Typed, reads: Set<number>): Plan | undefined {
  if (plan.kind !== "extend" && plan.kind !== "pythonUdf") return undefined;
  const defined = plan.kind === "extend" ? plan.definitions : [plan];
  if (defined.some(({ id }) => reads.has(id)) || isVolatileStep(plan)) return undefined;
  const deeper = belowUdf(plan.input, condition, reads);
  if (deeper) return { ...plan, input: deeper };
  return plan.kind === "pythonUdf" ? { ...plan, input: { kind: "filter", input: plan.input, condition } } : undefined;
}
