/** CAST and TRY_CAST as DuckDB SQL. */
import { duckType } from "../../runtime/physical";
import { isAnsiInterval, isDatetime } from "../../types/coercion";
import { isFloating, isIntegral, isNested, isNumeric, sameType, type DataType } from "../../types/data-type";
import { mismatch, quotedType } from "../declare/errors";
import { share, type Namer } from "../declare/share";
import { entrySql, fieldOf, mapEntries, mapList, structSql, typed, unlessNull } from "../declare/sql";
import { canCast, type CastMode } from "./can-cast";
import type { Conversion } from "./conversion";
import { fromText } from "./from-text";
import { bitsOf } from "./numbers";
import { numberToTimestamp, toDecimal, toFloating, toIntegral, toInterval } from "./to-number";
import { textSql } from "./to-text";
import { fromVariant, toVariant } from "./variant";

export { canCast, castIsNullable, type CastMode } from "./can-cast";

/** Throws Spark's error for a cast that it refuses. `label` is the whole cast, as Spark prints it. */
export function requireCast(from: DataType, to: DataType, mode: CastMode, label: string): void {
  if (canCast(from, to, mode)) return;
  const text = `cannot cast ${quotedType(from)} to ${quotedType(to)}`;
  if (mode !== "legacy" && (from.kind === "date" ? isNumeric(to) : to.kind === "date" && isNumeric(from))) {
    const helper = from.kind === "date" ? "UNIX_DATE" : "DATE_FROM_UNIX_DATE";
    throw mismatch({ label }, "CAST_WITH_FUNC_SUGGESTION", `${text}. To convert, use the function \`${helper}\`.`);
  }
  if (mode === "ansi" && canCast(from, to, "legacy")) {
    const advice = "If you have to cast, you can set \"spark.sql.ansi.enabled\" as 'false'.";
    throw mismatch({ label }, "CAST_WITH_CONF_SUGGESTION", `${text} with ANSI mode on. ${advice}`);
  }
  throw mismatch({ label }, "CAST_WITHOUT_SUGGESTION", `${text}.`);
}

export function castSql(sql: string, from: DataType, to: DataType, mode: CastMode, emit: Namer): string {
  if (sameType(from, to)) return sql;
  if (from.kind === "null") return typed(`CASE WHEN ${sql} IS NULL THEN NULL END`, to);
  if (from.kind === "variant") return fromVariant({ sql, from, to, mode, emit });
  if (to.kind === "variant") return toVariant({ sql, from, to, mode, emit });
  if (to.kind === "string") return typed(textSql(sql, from, emit, mode === "legacy"), to);
  const operand = /^\w+$/.test(sql) ? sql : `(${sql})`;
  return share(emit, [operand], (value) => convert({ sql: value, from, to, mode, emit }));
}

function convert(conversion: Conversion): string {
  const { sql, from, to } = conversion;
  if (from.kind === "string") return fromText(conversion);
  if (isNested(from)) return typed(convertNested(conversion), to);
  if (isDatetime(from) && isDatetime(to)) return typed(sql, to);
  if (from.kind === "date") return typed("NULL", to);
  if (isIntegral(to)) return toIntegral(conversion);
  if (isFloating(to)) return toFloating(conversion);
  if (isAnsiInterval(to)) return toInterval(conversion);
  if (to.kind === "decimal") return toDecimal(conversion, to);
  if (to.kind === "timestamp") return numberToTimestamp(conversion);
  if (to.kind === "boolean") return `(${from.kind === "timestamp" ? `epoch_us(${sql})` : sql} <> 0)`;
  if (to.kind === "binary")
    return `unhex(right(lpad(hex(${typed(sql, { kind: "long" })}), 16, '0'), ${bitsOf(from) / 4}))`;
  throw new Error(`No cast from ${duckType(from)} to ${duckType(to)}.`);
}

function convertNested({ sql, from, to, mode, emit }: Conversion): string {
  const inner = (value: string, a: DataType, b: DataType): string => castSql(value, a, b, mode, emit);
  if (from.kind === "array" && to.kind === "array") {
    return mapList(emit, sql, (element) => inner(element, from.element, to.element));
  }
  if (from.kind === "map" && to.kind === "map") {
    const entry = (key: string, value: string): string =>
      entrySql(inner(key, from.key, to.key), inner(value, from.value, to.value));
    return `map_from_entries(${mapEntries(emit, sql, entry)})`;
  }
  if (from.kind !== "struct" || to.kind !== "struct") throw new Error(`No cast from ${from.kind} to ${to.kind}.`);
  const fields = from.fields.map((field, i) => inner(fieldOf(sql, i), field.type, to.fields[i].type));
  return unlessNull([sql], structSql(fields));
}
