/** Casts among numbers, booleans, times and intervals. */
import { isAnsiInterval } from "../../types/coercion";
import { decimal, INT, isFloating, isIntegral, LONG } from "../../types/data-type";
import type { DataType, DecimalType } from "../../types/data-type";
import { MICROS_PER } from "../../values/interval-text";
import { message, quotedType, raise, shown } from "../declare/errors";
import { share } from "../declare/share";
import { beyondTimeLimit } from "../declare/sizes";
import {
  asDouble,
  asHuge,
  asLong,
  asText,
  choose,
  floorDiv,
  typed,
  typedIfFits,
  when,
  type Branch,
} from "../declare/sql";
import { alwaysFits } from "./can-cast";
import { raisesErrors, orFail, type Conversion } from "./conversion";
import { invalidInput, textToDecimal } from "./from-text";
import { bitsOf, doubleToFloat, outOfRange, wrapped } from "./numbers";
import { doubleDigits, textSql } from "./to-text";

/** Up to this many digits, DuckDB turns a decimal into the nearest double. */
const EXACT_DIGITS = 15;
const SUFFIXES: Partial<Record<DataType["kind"], string>> = { short: "S", long: "L", double: "D", decimal: "BD" };

function overflow({ sql, from, to, mode, emit }: Conversion): string {
  const types = `of the type ${quotedType(from)} cannot be cast to ${quotedType(to)} due to an overflow.`;
  const advice = "Use `try_cast` to tolerate overflow and return NULL instead.";
  const text = message`The value ${shown(textSql(sql, from, emit))}${SUFFIXES[from.kind] ?? ""} ${types} ${advice}`;
  return raise(mode === "assignment" ? "CAST_OVERFLOW_IN_TABLE_INSERT" : "CAST_OVERFLOW", text);
}

/** How many months or microseconds make the last unit of an interval type. */
function unitSize(type: DataType): bigint {
  if (type.kind === "dayTimeInterval") return MICROS_PER[type.end];
  return type.kind === "yearMonthInterval" && type.end === "year" ? 12n : 1n;
}

function fitting(whole: string, conversion: Conversion): string {
  return orFail(conversion.mode, typedIfFits(whole, conversion.to), conversion.sql, overflow(conversion));
}

const fittingInEveryMode = (whole: string, conversion: Conversion): string =>
  fitting(whole, { ...conversion, mode: conversion.mode === "legacy" ? "ansi" : conversion.mode });

export function toIntegral(conversion: Conversion): string {
  const { sql, from, to, mode } = conversion;
  if (from.kind === "timestamp") return fitting(floorDiv(`epoch_us(${sql})`, 1_000_000), conversion);
  if (isAnsiInterval(from)) return fittingInEveryMode(`${sql} // ${unitSize(from)}`, conversion);
  if (from.kind === "boolean" || (isIntegral(from) && bitsOf(from) <= bitsOf(to))) return typed(sql, to);
  const whole = isIntegral(from) ? sql : `trunc(${sql})`;
  if (mode !== "legacy") {
    const fitted = fitting(whole, conversion);
    // Spark compares with the largest BIGINT as a double, which rounds up to 2^63.
    const largest = asLong(`${2n ** 63n - 1n}`);
    return isFloating(from) && to.kind === "long" ? when(`${sql} = ${asDouble(largest)}`, largest, fitted) : fitted;
  }
  if (!isFloating(from)) return wrapped(whole, to);
  return wrapped(saturated(whole, to.kind === "long" ? LONG : INT), to);
}

/** Java's cast of a whole double: it stops at the ends of the type. Uses `sql` more than once. */
export function saturated(sql: string, to: DataType): string {
  const half = 2n ** BigInt(bitsOf(to) - 1);
  const end = choose([
    [`isnan(${sql})`, "0"],
    [`${sql} > 0`, `${half - 1n}`],
    [`${sql} < 0`, `-${half}`],
  ]);
  return `coalesce(${typedIfFits(sql, to)}, ${typed(end, to)})`;
}

export function toFloating({ sql, from, to }: Conversion): string {
  if (from.kind === "timestamp") return typed(`epoch_us(${sql}) / 1e6`, to);
  if (from.kind === "double") return doubleToFloat(sql);
  const needsDigits = from.kind === "decimal" && (from.precision > EXACT_DIGITS || to.kind === "float");
  return typed(needsDigits ? asText(sql) : sql, to);
}

export function toDecimal(conversion: Conversion, to: DecimalType): string {
  const { sql, from, mode, emit } = conversion;
  const via = (value: string, type: DataType): string =>
    share(emit, [value], (held) =>
      toDecimal(
        { ...conversion, sql: held, from: type, mode: isAnsiInterval(from) && mode === "legacy" ? "ansi" : mode },
        to,
      ),
    );
  if (from.kind === "boolean") return via(typed(sql, decimal(1, 0)), decimal(1, 0));
  if (from.kind === "timestamp" || (from.kind === "dayTimeInterval" && from.end === "second")) {
    const micros = from.kind === "timestamp" ? `epoch_us(${sql})` : sql;
    return via(`(${typed(micros, decimal(20, 0))} * 0.000001)`, decimal(20, 6));
  }
  if (isAnsiInterval(from)) return via(asLong(`${sql} // ${unitSize(from)}`), LONG);
  if (alwaysFits(from, to)) return typed(sql, to);
  const failure = mode === "assignment" ? overflow(conversion) : outOfRange(textSql(sql, from, emit), to);
  if (!isFloating(from)) return orFail(mode, typedIfFits(sql, to), sql, failure);
  // Spark rounds the digits that a double prints as, not its exact binary value.
  return when(`isfinite(${sql})`, orFail(mode, textToDecimal(doubleDigits(asDouble(sql)), to), sql, failure));
}

export function toInterval(conversion: Conversion): string {
  const { sql, from, to } = conversion;
  if (isAnsiInterval(from)) {
    return to.kind === "dayTimeInterval" && to.end === "second" ? sql : typed(`${sql} - ${sql} % ${unitSize(to)}`, to);
  }
  if (from.kind !== "decimal") return fittingInEveryMode(`${asHuge(sql)} * ${unitSize(to)}`, conversion);
  return fittingInEveryMode(`${typedIfFits(sql, decimal(26, Math.min(from.scale, 12)))} * ${unitSize(to)}`, conversion);
}

/** Spark wraps or clamps a count of seconds that is too large, to years that DuckDB cannot hold. */
export function numberToTimestamp(conversion: Conversion): string {
  const { sql, from, to, mode, emit } = conversion;
  if (from.kind === "boolean") return `make_timestamp(${asLong(sql)})`;
  const exact = from.kind === "decimal" ? typedIfFits(sql, decimal(30, 12)) : asHuge(sql);
  const micros = typedIfFits(`trunc(${isFloating(from) ? asDouble(sql) : exact} * 1000000)`, LONG);
  const branches: Branch[] = [[`${sql} IS NULL`, "NULL"]];
  if (isFloating(from)) {
    branches.push([
      `NOT isfinite(${sql})`,
      raisesErrors(mode) ? invalidInput(textSql(sql, from, emit), from, to) : "NULL",
    ]);
    if (mode !== "legacy") branches.push(["TRUE", raisesErrors(mode) ? overflow(conversion) : "NULL"]);
  }
  return `coalesce(make_timestamp(${micros}), ${choose(branches, beyondTimeLimit())})`;
}
