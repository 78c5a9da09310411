/** Small pieces of DuckDB SQL. Each gives text that is safe as an operand. */
import { duckType, fieldName } from "../../runtime/physical";
import type { DataType } from "../../types/data-type";
import type { Namer } from "./share";

export type Branch = [condition: string, result: string];

export function choose(branches: Branch[], otherwise = "NULL"): string {
  if (branches.length === 0) return otherwise;
  const whens = branches.map(([condition, result]) => `WHEN ${condition} THEN ${result}`);
  return `(CASE ${whens.join(" ")} ELSE ${otherwise} END)`;
}

export const when = (condition: string, result: string, otherwise?: string): string =>
  choose([[condition, result]], otherwise);

export const anyNull = (...values: string[]): string => values.map((value) => `${value} IS NULL`).join(" OR ");

export const present = (...values: string[]): string => values.map((value) => `${value} IS NOT NULL`).join(" AND ");

export const unlessNull = (values: string[], result: string): string => when(anyNull(...values), "NULL", result);

/** DuckDB's own cast, for values that it converts as Spark does. */
export const typed = (sql: string, type: DataType): string => `CAST(${sql} AS ${duckType(type)})`;

/** Null when the value does not fit. */
export const typedIfFits = (sql: string, type: DataType): string => `TRY_CAST(${sql} AS ${duckType(type)})`;

export const asInt = (sql: string): string => `CAST(${sql} AS INTEGER)`;
export const asLong = (sql: string): string => `CAST(${sql} AS BIGINT)`;
export const asHuge = (sql: string): string => `CAST(${sql} AS HUGEINT)`;
export const asDouble = (sql: string): string => `CAST(${sql} AS DOUBLE)`;
export const asText = (sql: string): string => `CAST(${sql} AS VARCHAR)`;

export const NAN = "CAST('NaN' AS DOUBLE)";

/** A call of the DuckDB function that already behaves as Spark's does. */
export const native =
  (name: string) =>
  (args: string[]): string =>
    `${name}(${args.join(", ")})`;

/** Uses `sql` twice. */
export const floorDiv = (sql: string, divisor: number | bigint): string =>
  `(${sql} // ${divisor} - ${asInt(`${sql} % ${divisor} < 0`)})`;

export const fieldOf = (struct: string, index: number): string => `struct_extract(${struct}, '${fieldName(index)}')`;

export const structSql = (fields: string[]): string =>
  `{${fields.map((sql, i) => `${fieldName(i)}: ${sql}`).join(", ")}}`;

/** The body gets each element, and its position from 1 if it asks for it. */
type ElementBody = (element: string, position: string) => string;

function overList(name: string, emit: Namer, list: string, body: ElementBody): string {
  const [element, position] = [emit.freshName(), emit.freshName()];
  const parameters = body.length > 1 ? `${element}, ${position}` : element;
  return `${name}(${list}, lambda ${parameters}: ${body(element, position)})`;
}

export const mapList = (emit: Namer, list: string, body: ElementBody): string =>
  overList("list_transform", emit, list, body);

export const filterList = (emit: Namer, list: string, body: ElementBody): string =>
  overList("list_filter", emit, list, body);

/** Folds a list into a value of any type. DuckDB wants both of one type, so each travels in a pair with the other. */
export function foldList(
  emit: Namer,
  list: string,
  initial: string,
  step: (total: string, element: string) => string,
): string {
  const [total, next] = [emit.freshName(), emit.freshName()];
  const pairs = mapList(emit, list, (element) => structSql(["NULL", element]));
  const folded = structSql([step(fieldOf(total, 0), fieldOf(next, 1)), fieldOf(next, 1)]);
  const start = structSql([initial, "NULL"]);
  return fieldOf(`list_reduce(list_concat([${start}], ${pairs}), lambda ${total}, ${next}: ${folded})`, 0);
}

export const keyOf = (entry: string): string => `struct_extract(${entry}, 'key')`;
export const valueOf = (entry: string): string => `struct_extract(${entry}, 'value')`;
export const entrySql = (key: string, value: string): string => `{'key': ${key}, 'value': ${value}}`;

export const mapEntries = (emit: Namer, map: string, body: (key: string, value: string) => string): string =>
  mapList(emit, `map_entries(${map})`, (entry) => body(keyOf(entry), valueOf(entry)));

/** Joins a list of strings that holds no null. Uses `list` more than once. */
export function joinList(emit: Namer, list: string, separator: string): string {
  const pieces = mapList(emit, list, (piece, position) => when(`${position} = 1`, piece, `${separator} || ${piece}`));
  return when(`len(${list}) = 0`, "''", `list_aggregate(${pieces}, 'string_agg', '')`);
}
