/** Reads intervals: `2 hours 30 minutes`, or `'1-6' YEAR TO MONTH`, with or without `INTERVAL` in front. */
import { sparkError, type SparkError } from "@/lib/common/errors";
import type { DataType, DayTimeIntervalType, DayTimeUnit, YearMonthIntervalType } from "../types/data-type";
import { MICROS_PER_DAY } from "./calendar";
import { fractionToMicros } from "./datetime";
import { DAY_TIME_UNITS, MICROS_PER, unitsOf } from "./interval-text";
import type { Value } from "./value";

export interface Interval {
  type: DataType;
  value: Value;
}

export interface IntervalParts {
  months: number;
  days: number;
  micros: bigint;
  /** The units that the text named; weeks count as days, and fractions of a second as seconds. */
  units: Set<string>;
}

type FieldsType = YearMonthIntervalType | DayTimeIntervalType;

const FIELDS_FORM = /^([+-]?)\s*'([^']*)'\s+([a-z]+)(?:\s+to\s+([a-z]+))?$/;
const AMOUNT_AND_UNIT = /([+-]?)\s*(?=\.?\d)(\d*)(?:\.(\d{0,9}))?\s+([a-z]+?)s?(?:\s+|$)/y;
const SMALL_UNITS = new Map([
  ["millisecond", 1000n],
  ["microsecond", 1n],
]);

const withoutKeyword = (text: string): string =>
  text
    .trim()
    .toLowerCase()
    .replace(/^interval\s+/, "");
const isDayTimeUnit = (unit: string): unit is DayTimeUnit => DAY_TIME_UNITS.some((each) => each === unit);
const fitsInt = (value: number): boolean => (value | 0) === value;
const fitsLong = (value: bigint): boolean => BigInt.asIntN(64, value) === value;

export function parseInterval(text: string): Interval {
  const interval = parseFieldsLiteral(text) ?? intervalOfParts(parseIntervalParts(text.replaceAll("'", "")));
  const [, fractionalUnit] = /\.\d*'?\s+(?!second|\w+\s+to\b)([a-z]+)\b(?!')/i.exec(text) ?? [];
  if (!interval && fractionalUnit) {
    const reason = `Error parsing '${text}' to interval. ${fractionalUnit} cannot have fractional part.`;
    throw sparkError("INVALID_INTERVAL_FORMAT.INVALID_FRACTION", reason, {
      exception: "IllegalArgumentException",
      sqlState: "22006",
    });
  }
  if (!interval) throw invalidInterval(text);
  return interval;
}

function invalidInterval(text: string): SparkError {
  return sparkError("INVALID_TYPED_LITERAL", `The value of the typed literal "INTERVAL" is invalid: '${text}'.`, {
    exception: "ParseException",
    sqlState: "42604",
  });
}

/** Reads a list of amounts and units, as in `1 day 2.5 seconds`. */
export function parseIntervalParts(text: string): IntervalParts | undefined {
  const list = withoutKeyword(text);
  const parts: IntervalParts = { months: 0, days: 0, micros: 0n, units: new Set() };
  AMOUNT_AND_UNIT.lastIndex = 0;
  do {
    const match = AMOUNT_AND_UNIT.exec(list);
    if (!match) return undefined;
    const [, signText, whole, fraction, unit] = match;
    if (fraction !== undefined && unit !== "second") return undefined;
    const sign = signText === "-" ? -1n : 1n;
    const amount = sign * BigInt(whole);
    const micros = isDayTimeUnit(unit) ? MICROS_PER[unit] : SMALL_UNITS.get(unit);
    if (unit === "year" || unit === "month") parts.months += Number(amount) * (unit === "year" ? 12 : 1);
    else if (unit === "week" || unit === "day") parts.days += Number(amount) * (unit === "week" ? 7 : 1);
    else if (micros) parts.micros += amount * micros + sign * BigInt(fractionToMicros(fraction));
    else return undefined;
    parts.units.add(unit === "week" ? "day" : SMALL_UNITS.has(unit) ? "second" : unit);
  } while (AMOUNT_AND_UNIT.lastIndex < list.length);
  return fitsInt(parts.months) && fitsInt(parts.days) && fitsLong(parts.micros) ? parts : undefined;
}

function intervalOfParts(parts: IntervalParts | undefined): Interval | undefined {
  if (!parts) return undefined;
  const { months, days, micros, units } = parts;
  const dayTime = DAY_TIME_UNITS.filter((unit) => units.has(unit));
  if (dayTime.length === 0) {
    const [start, end] = [units.has("year") ? "year" : "month", units.has("month") ? "month" : "year"] as const;
    return { type: { kind: "yearMonthInterval", start, end }, value: months };
  }
  if (dayTime.length < units.size) return { type: { kind: "calendarInterval" }, value: [months, days, micros] };
  const value = BigInt(days) * MICROS_PER_DAY + micros;
  const type: DataType = { kind: "dayTimeInterval", start: dayTime[0], end: dayTime[dayTime.length - 1] };
  return fitsLong(value) ? { type, value } : undefined;
}

/** Reads the form that intervals print in. */
function parseFieldsLiteral(text: string): { type: FieldsType; value: number | bigint } | undefined {
  const match = FIELDS_FORM.exec(withoutKeyword(text));
  if (!match) return undefined;
  const [, sign, body, start, end = start] = match;
  const type = fieldsType(start, end);
  const value = type && parseIntervalFields(body, type);
  if (!type || value === undefined) return undefined;
  return { type, value: sign === "-" && value ? -value : value };
}

/** Reads a value of `type`, either as it prints or as its bare fields. */
export function parseIntervalOfType(text: string, type: FieldsType): number | bigint | undefined {
  const literal = parseFieldsLiteral(text);
  const isSameForm = literal?.type.start === type.start && literal.type.end === type.end;
  return isSameForm ? literal.value : parseIntervalFields(text, type);
}

function fieldsType(start: string, end: string): FieldsType | undefined {
  if (isDayTimeUnit(start) && isDayTimeUnit(end)) {
    return unitsOf({ start, end }).length > 0 ? { kind: "dayTimeInterval", start, end } : undefined;
  }
  const isValid = (start === "year" && (end === "year" || end === "month")) || (start === "month" && end === "month");
  return isValid ? { kind: "yearMonthInterval", start, end } : undefined;
}

/** Reads what stands between the quotes, such as `-1 02:30` for DAY TO MINUTE. */
function parseIntervalFields(text: string, type: FieldsType): number | bigint | undefined {
  const trimmed = text.trim();
  const body = trimmed.replace(/^[+-]/, "");
  const size = type.kind === "yearMonthInterval" ? monthsOf(body, type) : microsOf(body, type);
  return trimmed.startsWith("-") && size ? -size : size;
}

function monthsOf(body: string, { start, end }: YearMonthIntervalType): number | undefined {
  const match = (start === end ? /^(\d+)$/ : /^(\d+)-(\d+)$/).exec(body);
  if (!match || Number(match[2] ?? 0) > 11) return undefined;
  const months = Number(match[1]) * (start === "year" ? 12 : 1) + Number(match[2] ?? 0);
  return fitsInt(months) ? months : undefined;
}

function microsOf(body: string, type: DayTimeIntervalType): bigint | undefined {
  const units = unitsOf(type);
  const fields = units.map((unit, i) => (i === 0 ? "(\\d+)" : `${unit === "hour" ? " " : ":"}(\\d\\d?)`));
  const match = new RegExp(`^${fields.join("")}${type.end === "second" ? "(?:\\.(\\d{1,9}))?" : ""}$`).exec(body);
  if (!match) return undefined;
  let micros = BigInt(fractionToMicros(match[units.length + 1]));
  for (const [i, unit] of units.entries()) {
    const amount = BigInt(match[i + 1]) * MICROS_PER[unit];
    if (i > 0 && amount >= MICROS_PER[units[i - 1]]) return undefined;
    micros += amount;
  }
  return fitsLong(micros) ? micros : undefined;
}
