/** The few rewrites of Spark's optimizer that show in results, and one that DuckDB's planner needs. */
import {
  addColumnsOf,
  conjunctsOf,
  isConstant,
  isVolatile,
  referenceTo,
  type ColumnId,
  type Typed,
} from "../analyzer/typed";
import type { Definition, Plan, PlanOf } from "../analyzer/typed-plan";
import { isStrict } from "./guards";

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

/** A UDF, or a column that may fail, never sees the rows that a later filter would reject without its result. */
export function filterEarly({ input, condition }: PlanOf<"filter">): { input: Plan; conditions: Typed[] } {
  const conditions: Typed[] = [];
  for (const conjunct of conjunctsOf(condition)) {
    const pushed = !isVolatile(conjunct) && pushedDown(input, conjunct, addColumnsOf(conjunct, new Set()));
    if (pushed) input = pushed;
    else conditions.push(conjunct);
  }
  return { input, conditions };
}

function pushedDown(plan: Plan, condition: Typed, reads: Set<ColumnId>): Plan | undefined {
  if (plan.kind !== "extend" && plan.kind !== "pythonUdf") return undefined;
  const defined = plan.kind === "extend" ? plan.definitions : [plan];
  if (defined.some(({ id }) => reads.has(id)) || isVolatileStep(plan)) return undefined;
  const deeper = pushedDown(plan.input, condition, reads);
  if (deeper) return { ...plan, input: deeper };
  const isWary = plan.kind === "pythonUdf" || plan.definitions.some(({ value }) => isStrict(value));
  return isWary ? { ...plan, input: { kind: "filter", input: plan.input, condition } } : undefined;
}

const MAX_NESTED_CALLS = 6;
/** These compute their later arguments only for some rows. */
const LAZY_FUNCTIONS = new Set(["and", "or", "if", "coalesce", "nvl", "ifnull", "nvl2", "nanvl", "decode", "elt"]);

/** Cuts deeply nested calls into several columns, as DuckDB takes far more than linear time to plan them. */
export function withShallowCalls({ id, value }: Definition, newId: () => ColumnId): Definition[] {
  const parts: Definition[] = [];
  const cut = (node: Typed, depth: number): Typed => {
    if (node.kind !== "call" && node.kind !== "cast" && node.kind !== "case") return node;
    if (depth > MAX_NESTED_CALLS && !isConstant(node)) {
      const part = { id: newId(), value: cut(node, 1) };
      parts.push(part);
      return referenceTo(part.id, node);
    }
    const isLazy = node.kind === "case" || (node.kind === "call" && LAZY_FUNCTIONS.has(node.function));
    return { ...node, children: node.children.map((child, i) => (isLazy && i > 0 ? child : cut(child, depth + 1))) };
  };
  const whole = cut(value, 1);
  return [...parts, { id, value: whole }];
}
