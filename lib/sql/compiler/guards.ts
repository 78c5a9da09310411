/**
 * Spark computes a value only for the rows that reach it, so a test can guard a cast that would
 * fail. DuckDB reorders conditions and computes whole columns, and has to be kept from both.
 */
import { findNode, isConstant, isVolatile, mapChildren, type ColumnId, type Typed } from "../analyzer/typed";
import { nodesOf, type Definition, type Plan } from "../analyzer/typed-plan";
import { present } from "../functions/declare/sql";
import type { Resolution } from "../functions/definition";
import { BOOLEAN, containsKind, sameType } from "../types/data-type";

function failsOnBadValue(node: Typed): boolean {
  if (node.kind === "call") return !node.resolution.takesAnyValue;
  if (node.kind !== "cast" || node.mode === "try" || node.type.kind === "string" || isConstant(node)) return false;
  const from = node.children[0].type;
  if (sameType(from, node.type)) return false;
  return containsKind(from, "variant") || (node.mode !== "legacy" && containsKind(from, "string"));
}

/** Whether dirty data can make it fail. `strictColumns` are those whose own values can. */
export function isStrict(value: Typed, strictColumns?: ReadonlySet<ColumnId>): boolean {
  const fails = (node: Typed): boolean =>
    node.kind === "reference" ? (strictColumns?.has(node.id) ?? false) : failsOnBadValue(node);
  return findNode(value, fails) !== undefined;
}

/** The columns whose null makes `node` null. */
function decidingColumns(node: Typed): Typed[] {
  if (node.kind === "reference") return node.nullable ? [node] : [];
  if (node.kind === "cast") return decidingColumns(node.children[0]);
  const stops = node.kind === "call" ? (node.resolution.stopsAtNull ?? []) : [];
  return stops.flatMap((index) => decidingColumns(node.children[index]));
}

const ALL_PRESENT: Resolution = { type: BOOLEAN, nullable: false, sql: (columns) => present(...columns) };

function unlessAnyNull(columns: Typed[], value: Typed): Typed {
  const test: Typed = {
    ...{ kind: "call", function: "isnotnull", resolution: ALL_PRESENT, argumentCount: columns.length },
    ...{ type: BOOLEAN, nullable: false, label: "", children: columns },
  };
  return { kind: "case", type: value.type, nullable: true, label: value.label, children: [test, value] };
}

/** Keeps an argument that may fail from the rows in which an earlier one is null, as Spark never reads it there. */
function skippingAfterNull(value: Typed): Typed {
  const node = mapChildren(value, skippingAfterNull);
  if (node.kind !== "call" || node.children.length < 2) return node;
  const { stopsAtNull = [] } = node.resolution;
  const children = node.children.map((child, i) => {
    const earlier = stopsAtNull.includes(i) ? stopsAtNull.slice(0, stopsAtNull.indexOf(i)) : stopsAtNull;
    if (earlier.length === 0 || child.kind === "lambda" || isConstant(child) || !isStrict(child)) return child;
    const columns = earlier.flatMap((index) => decidingColumns(node.children[index]));
    return columns.length > 0 ? unlessAnyNull(columns, child) : child;
  });
  return { ...node, children };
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
  // A condition over both sides of a join is a key of it only while it stays a plain comparison.
  const isJoined = steps.some(({ kind }) => kind === "join");
  const runs: Typed[][] = [[]];
  for (const [i, condition] of conditions.entries()) {
    if ((i > 0 || isFiltered) && isStrict(condition, strictColumns)) runs.push([]);
    runs[runs.length - 1].push(isJoined ? condition : skippingAfterNull(condition));
  }
  return runs;
}

/** The definitions, with what may fail computed only for the rows that need it. */
export function withLazyColumns(definitions: Definition[], needed: ReadonlySet<ColumnId>): Definition[] {
  return inlinedWhereRead(definitions, needed).map(({ id, value }) => ({ id, value: skippingAfterNull(value) }));
}

/** Writes a column that may fail into the one place that reads it, which may be a branch that few rows take. */
function inlinedWhereRead(definitions: Definition[], needed: ReadonlySet<ColumnId>): Definition[] {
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
