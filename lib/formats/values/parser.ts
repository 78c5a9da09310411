/** One value's text into a column. CSV and JSON share these rules; a bad value is a `false`, never an exception. */
import { notSupported } from "@/lib/common/errors";
import { encodeText } from "@/lib/common/text";
import type { BytesBuilder, ColumnBuilder, NumberBuilder, WideBuilder } from "@/lib/sql/runtime/arrow-builder";
import type { DataType, DecimalType } from "@/lib/sql/types/data-type";
import { sqlTypeName } from "@/lib/sql/types/text";
import { toEpochDays } from "@/lib/sql/values/calendar";
import { parseIntervalOfType } from "@/lib/sql/values/interval";
import { hasDigit, textAt } from "../bytes";
import type { OptionSet } from "../options";
import { DateReader } from "./dates";
import {
  decimalMarks,
  fitDecimal,
  mayBeInOtherScript,
  readDecimal,
  readDouble,
  readInteger,
  scanDecimal,
} from "./numbers";
import type { Decimal, DecimalMarks } from "./numbers";

/** Appends the value to its column and returns true, or leaves the column alone and returns false. */
export type ValueParser = (bytes: Uint8Array, start: number, end: number) => boolean;

export interface ValueRules {
  dates: DateReader;
  marks: DecimalMarks;
  /** Texts that stand for NaN and the infinities. */
  nonFinite: Map<string, number>;
}

/** Hears of values that were stored although they are odd. */
export interface OddValueWatcher {
  /** It had a group mark, or was rounded. */
  decimal(text: string, value: Decimal): void;
  /** Its year has more than four digits. */
  farDate(text: string): void;
}

export function valueRules(options: OptionSet, nonFinite: [string, number][]): ValueRules {
  const marks = decimalMarks(options.text("locale") ?? "en-US");
  return { dates: new DateReader(options), marks, nonFinite: new Map(nonFinite) };
}

const [TRUE, FALSE] = [encodeText("true"), encodeText("false")];
const LOWER_CASE_BIT = 0x20;

export function readBoolean(bytes: Uint8Array, start: number, end: number): boolean | undefined {
  const word = end - start === TRUE.length ? TRUE : FALSE;
  if (end - start !== word.length) return undefined;
  for (let i = 0; i < word.length; i++) if ((bytes[start + i] | LOWER_CASE_BIT) !== word[i]) return undefined;
  return word === TRUE;
}

export function readFloating(bytes: Uint8Array, start: number, end: number, rules: ValueRules): number | undefined {
  return readDouble(bytes, start, end) ?? rules.nonFinite.get(textAt(bytes, start, end));
}

function appendNumber(builder: ColumnBuilder, value: number | undefined): boolean {
  if (value !== undefined) (builder as NumberBuilder).appendNumber(value);
  return value !== undefined;
}

export function appendWide(builder: ColumnBuilder, value: number | bigint | undefined): boolean {
  if (typeof value === "number") (builder as WideBuilder).appendNumber(value);
  else if (value !== undefined) builder.append(value);
  return value !== undefined;
}

const LAST_USUAL_DAY = toEpochDays(9999, 12, 31);
const INTEGER_LIMITS = { byte: 2 ** 7, short: 2 ** 15, int: 2 ** 31 };

export function valueParser(
  type: DataType,
  builder: ColumnBuilder,
  rules: ValueRules,
  watcher?: OddValueWatcher,
): ValueParser {
  const { dates } = rules;
  switch (type.kind) {
    case "string":
    case "binary":
      return (bytes, start, end) => {
        (builder as BytesBuilder).appendBytes(bytes, start, end);
        return true;
      };
    case "byte":
    case "short":
    case "int": {
      const limit = INTEGER_LIMITS[type.kind];
      return (bytes, start, end) => {
        const value = readInteger(bytes, start, end);
        return typeof value === "number" && value >= -limit && value < limit && appendNumber(builder, value);
      };
    }
    case "long":
      return (bytes, start, end) => appendWide(builder, readInteger(bytes, start, end));
    case "float":
    case "double":
      return (bytes, start, end) => appendNumber(builder, readFloating(bytes, start, end, rules));
    case "decimal":
      return decimalParser(type, builder, rules.marks, watcher);
    case "boolean":
      return (bytes, start, end) => {
        const value = readBoolean(bytes, start, end);
        return value !== undefined && appendNumber(builder, Number(value));
      };
    case "date":
      return (bytes, start, end) => {
        const days = dates.date(bytes, start, end);
        if (days !== undefined && days > LAST_USUAL_DAY) watcher?.farDate(textAt(bytes, start, end));
        return appendNumber(builder, days);
      };
    case "timestamp":
      return (bytes, start, end) => appendWide(builder, dates.timestamp(bytes, start, end));
    case "timestampNtz":
      return (bytes, start, end) => appendWide(builder, dates.localTimestamp(bytes, start, end));
    case "yearMonthInterval":
    case "dayTimeInterval":
      return (bytes, start, end) => {
        const value = parseIntervalOfType(textAt(bytes, start, end), type);
        if (value !== undefined) builder.append(value);
        return value !== undefined;
      };
    case "null":
      return () => {
        builder.appendNull();
        return true;
      };
    default:
      throw notSupported(`reading ${sqlTypeName(type)} from text`, "Read it as STRING, then convert it.");
  }
}

export function decimalParser(
  type: DecimalType,
  builder: ColumnBuilder,
  marks: DecimalMarks,
  watcher?: OddValueWatcher,
): ValueParser {
  const usesPoint = marks.point === ".";
  return (bytes, start, end) => {
    const unscaled = usesPoint ? scanDecimal(bytes, start, end, type) : NaN;
    if (!Number.isNaN(unscaled)) return appendWide(builder, unscaled);
    if (!hasDigit(bytes, start, end) && !mayBeInOtherScript(bytes, end)) return false;
    const text = textAt(bytes, start, end);
    const value = readDecimal(text, marks);
    if (!value || !appendWide(builder, fitDecimal(value, type))) return false;
    if (value.scale > type.scale || text.includes(marks.group)) watcher?.decimal(text, value);
    return true;
  };
}
