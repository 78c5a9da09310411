/** The few rewrites of Spark's optimizer that show in results, and one that DuckDB's planner needs. */
import {
  addColumnsOf,
  conjunctsOf,
  isConstant,
  isVolatile,
  referenceTo,
  type ColumnId,
  type Typed,
  type TypedOf,
} from "../analyzer/typed";
import { extendedBy, type Definition, type Plan, type PlanOf } from "../analyzer/typed-plan";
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

function keepsPartitionsWhole({ definitions }: PlanOf<"window">, reads: Set<ColumnId>): boolean {
  const isKeyOf = (window: TypedOf<"window">, id: ColumnId): boolean =>
    partitionKeys(window).some((key) => key.kind === "reference" && key.id === id);
  return definitions.every(({ value }) => [...reads].every((id) => isKeyOf(value, id)));
}

function pushedDown(plan: Plan, condition: Typed, reads: Set<ColumnId>): Plan | undefined {
  // Spark filters before it sorts, which shows in how ties fall.
  if (plan.kind === "sort" || (plan.kind === "window" && keepsPartitionsWhole(plan, reads)))
    return { ...plan, input: { kind: "filter", input: plan.input, condition } };
  if (plan.kind !== "extend" && plan.kind !== "pythonUdf") return undefined;
  const defined = plan.kind === "extend" ? plan.definitions : [plan];
  if (defined.some(({ id }) => reads.has(id)) || isVolatileStep(plan)) return undefined;
  const deeper = pushedDown(plan.input, condition, reads);
  if (deeper) return { ...plan, input: deeper };
  const isWary = plan.kind === "pythonUdf" || plan.definitions.some(({ value }) => isStrict(value));
  return isWary ? { ...plan, input: { kind: "filter", input: plan.input, condition } } : undefined;
}

const partitionKeys = ({ children, directions }: TypedOf<"window">): Typed[] =>
  children.slice(1, children.length - directions.length);

const partitionIds = (window: TypedOf<"window">): ColumnId[] =>
  partitionKeys(window).flatMap((key) => [...addColumnsOf(key, new Set())]);

/** Spark computes a window before its neighbour if it is partitioned by only some of that one's keys. */
export function isCoarser(window: TypedOf<"window">, other: TypedOf<"window">): boolean {
  const [own, others] = [window, other].map(partitionIds);
  return own.length < others.length && own.every((id) => others.includes(id));
}

/** Joins a step of windows to the one before it, where Spark would swap the two. */
export function withEarlierWindows(plan: PlanOf<"window">): Plan {
  const between: Definition[] = [];
  let earlier = plan.input;
  for (; earlier.kind === "extend" && !isVolatileStep(earlier); earlier = earlier.input)
    between.unshift(...earlier.definitions);
  const last = earlier.kind === "window" && earlier.definitions.at(-1);
  if (earlier.kind !== "window" || !last || !isCoarser(plan.definitions[0].value, last.value)) return plan;

  const results = new Set(earlier.definitions.map(({ id }) => id));
  const readsResult = ({ value }: Definition): boolean =>
    [...addColumnsOf(value, new Set())].some((id) => results.has(id));
  for (const definition of between) if (readsResult(definition)) results.add(definition.id);
  if (plan.definitions.some(readsResult)) return plan;
  const extended = (input: Plan, isLate: boolean): Plan => {
    const definitions = between.filter(({ id }) => results.has(id) === isLate);
    return extendedBy(input, definitions);
  };
  const definitions = [...earlier.definitions, ...plan.definitions];
  return extended({ kind: "window", input: extended(earlier.input, false), definitions }, true);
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
