/**
 * Over rows from Python nothing is pushed into a reader, so Spark tests the conditions one by one in a known order.
 * That order decides whether a bad value is met, and so whether the query fails.
 */
import { addColumnsOf, conjunctsOf, isConstant, isVolatile, type ColumnId, type Typed } from "../analyzer/typed";
import { addColumnsBehind, extendedBy, type Definition, type Plan, type PlanOf } from "../analyzer/typed-plan";
import { isStrict } from "./guards";

interface Steps {
  rows: Plan;
  definitions: Definition[];
  conditions: Typed[];
}

function stepsOf(plan: Plan): Steps {
  if (plan.kind !== "extend" && plan.kind !== "filter") return { rows: plan, definitions: [], conditions: [] };
  const steps = stepsOf(plan.input);
  if (plan.kind === "extend") steps.definitions.push(...plan.definitions);
  else steps.conditions.push(...conjunctsOf(plan.condition));
  return steps;
}

/** The columns that `value` reads, directly or through others. */
function columnsBehind(value: Typed, definitions: Definition[]): Set<ColumnId> {
  return addColumnsBehind(addColumnsOf(value, new Set()), definitions);
}

const isCall = (node: Typed, name: string): boolean => node.kind === "call" && node.function === name;

const PARSES_AS_CAST = /^(?:try_)?to_(?:date|timestamp)$/;

const isCast = (node: Typed): boolean =>
  node.kind === "cast" || (node.kind === "call" && PARSES_AS_CAST.test(node.function) && node.children.length === 1);

/** The `a` of `a IS NOT NULL`. */
function testedForNull(condition: Typed): Typed | undefined {
  const [operand] = condition.children;
  if (isCall(condition, "not") && isCall(operand, "isnull")) return operand.children[0];
  return isCall(condition, "isnotnull") ? operand : undefined;
}

/** The `a` of `a = 1`. */
function pinned(condition: Typed): Typed | undefined {
  const { children } = condition;
  const isEquality = (isCall(condition, "=") || isCall(condition, "in")) && children.length === 2;
  return isEquality && children.some(isConstant) ? children.find((child) => !isConstant(child)) : undefined;
}

/** Tests for null come last. They and `a = 1` come before any other condition that reads their column. */
function inTestedOrder({ conditions, definitions }: Steps): Typed[] {
  const inlined = (node: Typed): Typed => {
    const definition = node.kind === "reference" && definitions.find(({ id }) => id === node.id);
    return definition ? inlined(definition.value) : node;
  };
  const isCastColumn = (node: Typed): boolean =>
    node.kind === "reference" || (isCast(node) && isCastColumn(inlined(node.children[0])));
  const isNullTest = (condition: Typed): boolean => {
    const operand = testedForNull(condition);
    return operand !== undefined && isCastColumn(inlined(operand));
  };
  const placeOf = (condition: Typed, written: number): number => {
    const operand = testedForNull(condition) ?? pinned(condition);
    const column = operand && inlined(operand);
    const reader = conditions.findIndex(
      (other) => column?.kind === "reference" && !isNullTest(other) && columnsBehind(other, definitions).has(column.id),
    );
    if (reader >= 0) return reader - 0.5;
    return isNullTest(condition) ? conditions.length : written;
  };
  return conditions
    .map((condition, i) => ({ condition, place: placeOf(condition, i) }))
    .sort((a, b) => a.place - b.place)
    .map(({ condition }) => condition);
}

/** `plan` as one filter for each condition, each column computed only when it is read. Nothing if order cannot matter. */
export function oneByOne(plan: PlanOf<"filter">, limit = Infinity): Plan | undefined {
  const steps = stepsOf(plan);
  const values = [...steps.conditions, ...steps.definitions.map(({ value }) => value)];
  if (steps.rows.kind !== "local" || steps.conditions.length < 2) return undefined;
  // Under a limit, Spark may stop before it comes to the bad value.
  if (limit < steps.rows.rows.length) return undefined;
  if (values.some(isVolatile) || !values.some((value) => isStrict(value))) return undefined;

  let rows: Plan = steps.rows;
  let waiting = steps.definitions;
  for (const condition of inTestedOrder(steps)) {
    const read = columnsBehind(condition, waiting);
    const due = waiting.filter(({ id }) => read.has(id));
    waiting = waiting.filter(({ id }) => !read.has(id));
    rows = { kind: "filter", input: extendedBy(rows, due), condition, staysInPlace: true };
  }
  return extendedBy(rows, waiting);
}
