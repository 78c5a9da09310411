/**
 * Spark computes a value only for the rows that reach it, so a test can guard a cast that would
 * fail. DuckDB reorders conditions and computes whole columns, and has to be kept from both.
 */
import { findNode, isConstant, isVolatile, mapChildren, type ColumnId, type Typed } from "../analyzer/typed";
import { nodesOf, type Definition, type Plan } from "../analyzer/typed-plan";

const STRICT_FUNCTIONS = new Set(
  "/ % div pmod [] element_at to_date to_timestamp unix_timestamp make_date to_number parse_json raise_error assert_true".split(
    " ",
  ),
);

/** Whether ordinary dirty data can make it fail. `strictColumns` are those whose own values can. */
export function isStrict(value: Typed, strictColumns?: ReadonlySet<ColumnId>): boolean {
  const fails = (node: Typed): boolean => {
    if (node.kind === "reference") return strictColumns?.has(node.id) ?? false;
    if (node.kind === "call") return STRICT_FUNCTIONS.has(node.function);
    return node.kind === "cast" && node.mode === "ansi" && node.children[0].type.kind === "string" && !isConstant(node);
  };
  return findNode(value, fails) !== undefined;
}

/** The conditions in runs, each of which must see only the rows that passed the runs before it. The first may be empty. */
export function inGuardedRuns(conditions: Typed[], input: Plan): Typed[][] {
  const steps = nodesOf(input);
  // These conditions may be the keys of that join, and have to reach it.
  if (steps.some((step) => step.kind === "join" && step.conditions.length === 0)) return [conditions];
  const strictColumns = new Set<ColumnId>();
  for (const { id, value } of steps.toReversed().flatMap((step) => (step.kind === "extend" ? step.definitions : []))) {
    if (isStrict(value, strictColumns)) strictColumns.add(id);
  }
  const isFiltered = steps.some(({ kind }) => kind === "filter");
  const runs: Typed[][] = [[]];
  for (const [i, condition] of conditions.entries()) {
    if ((i > 0 || isFiltered) && isStrict(condition, strictColumns)) runs.push([]);
    runs[runs.length - 1].push(condition);
  }
  return runs;
}

/** Writes a column that may fail into the one place that reads it, which may be a branch that few rows take. */
export function withLazyColumns(definitions: Definition[], needed: ReadonlySet<ColumnId>): Definition[] {
  const isLazy = ({ id, value }: Definition): boolean => !needed.has(id) && isStrict(value) && !isVolatile(value);
  const candidates = new Set(definitions.filter(isLazy).map(({ id }) => id));
  if (candidates.size === 0) return definitions;
  const reads = new Map<ColumnId, number>();
  const count = (node: Typed, weight: number): void => {
    if (node.kind === "reference") reads.set(node.id, (reads.get(node.id) ?? 0) + weight);
    // A lambda reads it once for each element.
    node.children.forEach((child) => count(child, node.kind === "lambda" ? Infinity : weight));
  };
  definitions.forEach(({ value }) => count(value, 1));
  const inlined = new Map<ColumnId, Typed>();
  const inline = (node: Typed): Typed =>
    (node.kind === "reference" && inlined.get(node.id)) || mapChildren(node, inline);
  return definitions.flatMap(({ id, value }) => {
    if (!candidates.has(id) || reads.get(id) !== 1) return [{ id, value: inline(value) }];
    inlined.set(id, inline(value));
    return [];
  });
}
