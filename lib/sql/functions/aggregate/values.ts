/** A group's values as one list, for the aggregates that go through them in Spark's way. */
import { sparkError, SparkError } from "@/lib/common/errors";
import type { Writer } from "../declare/define";
import { asText, fieldOf, mapList, present, structSql } from "../declare/sql";
import type { CallSite, OrderingKey } from "../definition";

/** Past this size Spark splits a group among tasks, and its own last digits depend on the split. */
export const MAX_REPLAYED_ROWS = 100_000;

/** In the order of the rows, without nulls. Null when there are none. */
export function valuesOf(x: string, { emit, distinct }: Writer, orderBy?: string): string {
  if (!distinct || !emit.part || orderBy) return emit.aggregate("list", [x], { filter: present(x), orderBy });
  // DuckDB's DISTINCT loses the order.
  const pairs = emit.aggregate("list", [structSql([emit.part, x])], { filter: present(x) });
  return mapList(emit, `list_sort(${pairs})`, (pair) => fieldOf(pair, 1));
}

/** A list for each row of a window takes quadratic time, so only a small input can afford it. */
export const canReplay = ({ emit }: Writer): boolean => !emit.isWindowed || emit.isSmall === true;

/** Reads DuckDB's text of a list of numbers. */
export const itemsOf = (list: string): string[] => list.slice(1, -1).split(", ");

export const numbersOf = (list: string): number[] =>
  itemsOf(list).map((text) => Number(text.endsWith("inf") ? text.replace("inf", "Infinity") : text));

export function withinGroupLabel({ withinGroup = [] }: CallSite, direction: (key: OrderingKey) => string): string {
  const keys = withinGroup.map((key) => key.value.label + direction(key));
  return keys.length > 0 ? ` WITHIN GROUP (ORDER BY ${keys.join(", ")})` : "";
}

export function invalidWithinGroup({ name }: CallSite, subclass: string, reason: string): SparkError {
  const text = `Invalid function \`${name}\` with WITHIN GROUP. ${reason}`;
  return sparkError(`INVALID_WITHIN_GROUP_EXPRESSION.${subclass}`, text, { sqlState: "42K0K" });
}

/** The key of a function that takes its values from WITHIN GROUP. */
export function onlyKey(call: CallSite): OrderingKey {
  const { withinGroup: keys = [], distinct } = call;
  if (distinct) throw invalidWithinGroup(call, "DISTINCT_UNSUPPORTED", "It does not support DISTINCT.");
  if (keys.length === 0) throw invalidWithinGroup(call, "WITHIN_GROUP_MISSING", "WITHIN GROUP is required.");
  if (keys.length === 1) return keys[0];
  throw invalidWithinGroup(call, "WRONG_NUM_ORDERINGS", `It requires 1 ordering but got ${keys.length}.`);
}

/** The text of the part that each value of `filter`'s rows is in, or of an empty list when there is only one. */
export const partsSql = (filter: string, { emit, distinct }: Writer): string =>
  emit.part && !distinct ? asText(emit.aggregate("list", [emit.part], { filter })) : "'[]'";

/** Where each part starts and ends among `count` values. */
export function runsOf(partList: string, count: number): [start: number, end: number][] {
  const starts = itemsOf(partList).flatMap((part, i, parts) => (part === parts[i - 1] ? [] : i));
  return starts.map((start, i) => [start, starts[i + 1] ?? count]);
}
