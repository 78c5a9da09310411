/** Which JSON tokens each scalar type accepts. Spark converts little: `"2"` is no INT, and neither is `2.0`. */
import { encodeText } from "@/lib/common/text";
import type { BytesBuilder, ColumnBuilder } from "@/lib/sql/runtime/arrow-builder";
import type { DataType } from "@/lib/sql/types/data-type";
import { fromWire } from "@/lib/sql/values/wire";
import { MINUS } from "../bytes";
import { ENGLISH_MARKS, fitsBits, readInteger } from "../values/numbers";
import { appendWide, decimalParser, valueParser } from "../values/parser";
import type { OddValueWatcher, ValueParser, ValueRules } from "../values/parser";
import { compactJson } from "./compact";
import { ESCAPED_STRING, FALSE, FRACTION, INTEGER, NON_FINITE, STRING, TRUE, type Tape } from "./tape";
import { variantJson } from "./variant";

/** Appends the token, which is not null, to its column and returns true, or returns false. */
export type TokenConverter = (token: number) => boolean;

export interface ScalarContext {
  tape: Tape;
  rules: ValueRules;
  /** A file's objects and numbers become STRING as written; `from_json` writes them afresh. */
  keepsSpelling: boolean;
  rescues: boolean;
}

const BASE64 = /^(?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;

export function scalarConverter(
  type: DataType,
  builder: ColumnBuilder,
  { tape, rules, keepsSpelling, rescues }: ScalarContext,
  watcher?: OddValueWatcher,
): TokenConverter {
  const from = (parse: ValueParser, ...kinds: number[]): TokenConverter => {
    const accepted = kinds.reduce((bits, kind) => bits | (1 << kind), 0);
    return (token) =>
      ((1 << tape.kind(token)) & accepted) !== 0 && parse(tape.bytes, tape.start(token), tape.end(token));
  };
  const fromString = (parse: ValueParser): TokenConverter => {
    const fromPlain = from(parse, STRING);
    return (token) => {
      if (tape.kind(token) !== ESCAPED_STRING) return fromPlain(token);
      const bytes = encodeText(tape.text(token));
      return parse(bytes, 0, bytes.length);
    };
  };
  const fromText =
    (textOf: (token: number) => string | undefined): TokenConverter =>
    (token) => {
      const text = textOf(token);
      if (text !== undefined) (builder as BytesBuilder).appendText(text);
      return text !== undefined;
    };
  const either =
    (first: TokenConverter, second: TokenConverter): TokenConverter =>
    (token) =>
      first(token) || second(token);

  if (type.kind === "variant") return fromText((token) => variantJson(tape, token));
  const parse = valueParser(type, builder, rules, watcher);
  switch (type.kind) {
    case "string": {
      const rewrite = fromText((token) =>
        tape.isString(token) ? tape.text(token) : compactJson(tape, token, "asDoubles"),
      );
      return (token) => {
        const kind = tape.kind(token);
        const isAsWritten = kind === STRING || (keepsSpelling && kind !== ESCAPED_STRING);
        return isAsWritten ? parse(tape.bytes, tape.start(token), tape.end(token)) : rewrite(token);
      };
    }
    case "boolean":
      return from(parse, TRUE, FALSE);
    case "float":
    case "double": {
      const quoted = from(parse, STRING);
      // A whole number has no negative zero.
      const whole = from(
        (bytes, start, end) =>
          parse(bytes, bytes[start] === MINUS && isZero(bytes, start, end) ? start + 1 : start, end),
        INTEGER,
      );
      return either(either(from(parse, FRACTION, NON_FINITE), whole), (token) => {
        return tape.kind(token) === STRING && rules.nonFinite.has(tape.text(token)) && quoted(token);
      });
    }
    case "byte":
      return from(rescues ? parse : orUnsignedByte(parse, builder), INTEGER);
    case "decimal":
      return either(from(decimalParser(type, builder, ENGLISH_MARKS, watcher), INTEGER, FRACTION), fromString(parse));
    case "date":
      return fromString(rules.dates.hasPattern ? parse : orDayCount(parse, builder));
    case "timestamp":
      return either(fromString(parse), from(secondsParser(builder), INTEGER));
    case "timestampNtz":
    case "yearMonthInterval":
    case "dayTimeInterval":
      return fromString(parse);
    case "binary":
      return (token) => {
        if (!tape.isString(token) || !BASE64.test(tape.text(token))) return false;
        builder.append(fromWire(tape.text(token), type));
        return true;
      };
    default:
      return from(parse, INTEGER);
  }
}

const isZero = (bytes: Uint8Array, start: number, end: number): boolean => readInteger(bytes, start, end) === 0;

/** Spark takes 128 to 255 for unsigned bytes, which come out negative. */
function orUnsignedByte(parse: ValueParser, builder: ColumnBuilder): ValueParser {
  return (bytes, start, end) => {
    if (parse(bytes, start, end)) return true;
    const value = Number(readInteger(bytes, start, end));
    if (value > 0 && value < 256) builder.append(value - 256);
    return value > 0 && value < 256;
  };
}

function secondsParser(builder: ColumnBuilder): ValueParser {
  return (bytes, start, end) => {
    const seconds = readInteger(bytes, start, end);
    return seconds !== undefined && appendWide(builder, BigInt.asIntN(64, BigInt(seconds) * 1_000_000n));
  };
}

/** Spark still reads a date that was written as a quoted number of days since 1970. */
function orDayCount(parse: ValueParser, builder: ColumnBuilder): ValueParser {
  return (bytes, start, end) => {
    if (parse(bytes, start, end)) return true;
    const days = readInteger(bytes, start, end);
    if (days === undefined || !fitsBits(days, 32)) return false;
    builder.append(days);
    return true;
  };
}
