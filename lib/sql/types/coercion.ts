/** The type in which two types meet, as in UNION, CASE and `coalesce`. */
import { DAY_TIME_UNITS } from "../values/interval-text";
import {
  arrayOf,
  DAY_TO_SECOND,
  decimal,
  DOUBLE,
  isFloating,
  isIntegral,
  isNested,
  isNumeric,
  LONG,
  mapOf,
  YEAR_TO_MONTH,
} from "./data-type";
import { sameName, sameType, STRING, structOf, type DataType, type DecimalType, type Field } from "./data-type";

export const MAX_PRECISION = 38;
/** Every number of this many digits fits 64 bits. */
export const LONG_DIGITS = 18;

const NUMERIC_ORDER = ["byte", "short", "int", "long", "float", "double"];
const DATETIME_ORDER = ["date", "timestampNtz", "timestamp"];
const INTEGRAL_DIGITS: Partial<Record<DataType["kind"], number>> = { byte: 3, short: 5, int: 10, long: 20 };

export const isDatetime = ({ kind }: DataType): boolean => DATETIME_ORDER.includes(kind);
export const isTimestamp = ({ kind }: DataType): boolean => kind === "timestamp" || kind === "timestampNtz";
export const isAnsiInterval = ({ kind }: DataType): boolean =>
  kind === "yearMonthInterval" || kind === "dayTimeInterval";
export const isInterval = (type: DataType): boolean => isAnsiInterval(type) || type.kind === "calendarInterval";
export const isAtomic = (type: DataType): boolean =>
  !isNested(type) && type.kind !== "null" && type.kind !== "calendarInterval";

/** The type with all the fields of this interval's family. */
export const fullInterval = ({ kind }: DataType): DataType =>
  kind === "yearMonthInterval" ? YEAR_TO_MONTH : DAY_TO_SECOND;

/** The decimal type that Spark uses for a number of this type. */
export function asDecimal(type: DataType): DecimalType {
  if (type.kind === "decimal") return type;
  if (isFloating(type)) return type.kind === "float" ? decimal(14, 7) : decimal(30, 15);
  return decimal(INTEGRAL_DIGITS[type.kind] ?? MAX_PRECISION, 0);
}

export const boundedDecimal = (precision: number, scale: number): DecimalType =>
  decimal(Math.min(precision, MAX_PRECISION), Math.min(scale, MAX_PRECISION));

/** Holds both; past 38 digits, the fraction gives way. */
function widerDecimal(a: DecimalType, b: DecimalType): DecimalType {
  const wholeDigits = Math.max(a.precision - a.scale, b.precision - b.scale);
  const scale = Math.min(Math.max(a.scale, b.scale), MAX_PRECISION - wholeDigits);
  return decimal(wholeDigits + scale, scale);
}

export const widerType = (a: DataType, b: DataType, ansi: boolean): DataType | undefined => widen(a, b, ansi, true);

/** As `widerType`, but a string meets only a string. */
export const widerTypeWithoutStrings = (a: DataType, b: DataType, ansi: boolean): DataType | undefined =>
  widen(a, b, ansi, false);

/** As `widerTypeWithoutStrings`, but a decimal meets only itself and the integers that it holds. */
export function tightestType(a: DataType, b: DataType, ansi: boolean): DataType | undefined {
  if (isNested(a) && isNested(b)) return widerNested(a, b, (x, y) => tightestType(x, y, ansi));
  const wide = widen(a, b, ansi, false);
  if (!wide || ![a, b].some(({ kind }) => kind === "decimal")) return wide;
  return [a, b].every((type) => type.kind !== "decimal" || sameType(type, wide)) ? wide : undefined;
}

export function widerTypeOf(types: DataType[], ansi: boolean, meet = widerType): DataType | undefined {
  // With ANSI off, two types that do not meet each other may both meet a string.
  const ordered = ansi ? types : types.toSorted((a, b) => Number(b.kind === "string") - Number(a.kind === "string"));
  return ordered.reduce<DataType | undefined>((wide, type) => wide && meet(wide, type, ansi), { kind: "null" });
}

function widen(a: DataType, b: DataType, ansi: boolean, strings: boolean): DataType | undefined {
  if (a.kind === "null") return b;
  if (b.kind === "null") return a;
  if (isNested(a) || isNested(b)) return widerNested(a, b, (x, y) => widen(x, y, ansi, strings));
  if (isNumeric(a) && isNumeric(b)) return widerNumeric(a, b, ansi);
  if (isDatetime(a) && isDatetime(b)) return later(DATETIME_ORDER, a, b);
  if (a.kind === "yearMonthInterval" && b.kind === "yearMonthInterval") {
    return { ...a, start: a.start === "year" ? "year" : b.start, end: a.end === "month" ? "month" : b.end };
  }
  if (a.kind === "dayTimeInterval" && b.kind === "dayTimeInterval") {
    const start = DAY_TIME_UNITS.find((unit) => unit === a.start || unit === b.start) ?? "day";
    return { ...a, start, end: DAY_TIME_UNITS.findLast((unit) => unit === a.end || unit === b.end) ?? "second" };
  }
  if (a.kind === b.kind) return a;
  if (!strings || (a.kind !== "string" && b.kind !== "string")) return undefined;
  return widerWithString(a.kind === "string" ? b : a, ansi);
}

const later = (order: string[], a: DataType, b: DataType): DataType =>
  order.indexOf(a.kind) >= order.indexOf(b.kind) ? a : b;

function widerNumeric(a: DataType, b: DataType, ansi: boolean): DataType {
  if (a.kind === "decimal" || b.kind === "decimal") {
    return isFloating(a) || isFloating(b) ? DOUBLE : widerDecimal(asDecimal(a), asDecimal(b));
  }
  const wide = later(NUMERIC_ORDER, a, b);
  return ansi && wide.kind === "float" && a.kind !== b.kind ? DOUBLE : wide;
}

function widerWithString(other: DataType, ansi: boolean): DataType | undefined {
  if (!isAtomic(other)) return undefined;
  if (!ansi) return other.kind === "boolean" || other.kind === "binary" ? undefined : STRING;
  if (isNumeric(other)) return isIntegral(other) ? LONG : DOUBLE;
  return isAnsiInterval(other) ? undefined : other;
}

type Meet = (a: DataType, b: DataType) => DataType | undefined;

function widerNested(a: DataType, b: DataType, meet: Meet): DataType | undefined {
  // Reading a string as another type may give null.
  const mayFail = (wide: DataType, ...types: DataType[]): boolean =>
    wide.kind !== "string" && wide.kind !== "binary" && types.some(({ kind }) => kind === "string");
  if (a.kind === "array" && b.kind === "array") {
    const element = meet(a.element, b.element);
    return element && arrayOf(element, a.containsNull || b.containsNull || mayFail(element, a.element, b.element));
  }
  if (a.kind === "map" && b.kind === "map") {
    const [key, value] = [meet(a.key, b.key), meet(a.value, b.value)];
    if (!key || !value || mayFail(key, a.key, b.key)) return undefined;
    return mapOf(key, value, a.valueContainsNull || b.valueContainsNull || mayFail(value, a.value, b.value));
  }
  if (a.kind !== "struct" || b.kind !== "struct" || a.fields.length !== b.fields.length) return undefined;
  const fields: Field[] = [];
  for (const [i, left] of a.fields.entries()) {
    const right = b.fields[i];
    const type = sameName(left.name, right.name) ? meet(left.type, right.type) : undefined;
    if (!type) return undefined;
    const nullable = left.nullable || right.nullable || mayFail(type, left.type, right.type);
    fields.push({ name: left.name, type, nullable });
  }
  return structOf(fields);
}
