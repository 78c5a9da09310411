/** The values of literals, under Spark's rules for their types and escapes. */
import { sparkError, type SparkError } from "@/lib/common/errors";
import type { Expression } from "../plan/expression";
import { isDatetime } from "../types/coercion";
import {
  BINARY,
  BYTE,
  DATE,
  decimal,
  DOUBLE,
  FLOAT,
  INT,
  LONG,
  SHORT,
  STRING,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  type DataType,
} from "../types/data-type";
import { MICROS_PER_DAY } from "../values/calendar";
import { parseDateText, parseTimestampText } from "../values/datetime";
import { parseInterval } from "../values/interval";
import type { Value } from "../values/value";
import { toWire } from "../values/wire";
import { parseError } from "./errors";

const MAX_PRECISION = 38;

export const literal = (value: Value, type: DataType): Expression => ({
  kind: "literal",
  type,
  value: toWire(value, type),
});
export const textLiteral = (value: string): Expression => literal(value, STRING);

const ESCAPES: Record<string, string> = {
  0: "\0",
  b: "\b",
  n: "\n",
  r: "\r",
  t: "\t",
  Z: "\x1a",
  "%": "\\%",
  _: "\\_",
};

/** The text that a quoted string stands for. */
export function unquoteText(image: string): string {
  if (/^r/i.test(image)) return image.slice(2, -1);
  const quote = image[0];
  return image
    .slice(1, -1)
    .replace(/\\(u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[01][0-7]{2}|[^])|''|""/g, (all, code?: string) => {
      if (code === undefined) return all[0] === quote ? quote : all;
      if (code.length === 1) return ESCAPES[code] ?? code;
      return String.fromCodePoint(code.length === 3 ? parseInt(code, 8) : parseInt(code.slice(1), 16));
    });
}

const INTEGRALS: Record<string, { type: DataType; bits: number; name: string }> = {
  Y: { type: BYTE, bits: 8, name: "tinyint" },
  S: { type: SHORT, bits: 16, name: "smallint" },
  L: { type: LONG, bits: 64, name: "bigint" },
};

export function numberLiteral(image: string): Expression {
  const [, digits, suffix = ""] = /^(.*?)(BD|[LSYDF])?$/.exec(image.toUpperCase()) ?? [];
  const isWhole = /^-?\d+$/.test(digits);
  if (suffix === "F") return floatingLiteral(digits, FLOAT, Math.fround(Number(digits)), "3.4028234663852886E+38");
  if (suffix === "D" || (!suffix && digits.includes("E"))) {
    return floatingLiteral(digits, DOUBLE, Number(digits), "1.7976931348623157E+308");
  }
  if (suffix === "BD" || (!suffix && !isWhole)) return decimalLiteral(digits);
  if (!isWhole) throw parseError("PARSE_SYNTAX_ERROR", `Syntax error at or near '${image}'.`, "42601");

  const value = BigInt(digits);
  const fits = (bits: number): boolean => BigInt.asIntN(bits, value) === value;
  if (!suffix) return fits(32) ? literal(Number(value), INT) : fits(64) ? literal(value, LONG) : decimalLiteral(digits);
  const { type, bits, name } = INTEGRALS[suffix];
  const bound = 1n << BigInt(bits - 1);
  if (!fits(bits)) throw outOfRange(digits, name, `${-bound}`, `${bound - 1n}`);
  return literal(bits === 64 ? value : Number(value), type);
}

function floatingLiteral(digits: string, type: DataType, value: number, max: string): Expression {
  if (!Number.isFinite(value)) throw outOfRange(digits, type.kind, `-${max}`, max);
  return literal(value, type);
}

function decimalLiteral(digits: string): Expression {
  const [mantissa, exponent = "0"] = digits.split("E");
  const [whole, fraction = ""] = mantissa.split(".");
  const shift = Number(exponent) - fraction.length;
  const scale = Math.max(0, -shift);
  const significant = (whole + fraction).replace(/^-?0*/, "").length || 1;
  const precision = Math.max(significant + Math.max(0, shift), scale);
  if (precision > MAX_PRECISION) throw precisionTooLarge(precision);
  return literal(BigInt(whole + fraction) * 10n ** BigInt(Math.max(0, shift)), decimal(precision, scale));
}

export function precisionTooLarge(precision: number): SparkError {
  return sparkError(
    "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
    `Decimal precision ${precision} exceeds max precision ${MAX_PRECISION}.`,
    { exception: "ArithmeticException", sqlState: "22003" },
  );
}

function outOfRange(digits: string, type: string, min: string, max: string): SparkError {
  return parseError(
    "INVALID_NUMERIC_LITERAL_RANGE",
    `Numeric literal ${digits} is outside the valid range for ${type} with minimum value of ${min} and maximum value of ${max}. Please adjust the value accordingly.`,
    "22003",
  );
}

function parseHex(text: string): Uint8Array | undefined {
  if (!/^[\da-f]*$/i.test(text)) return undefined;
  const pairs = (text.length % 2 ? `0${text}` : text).match(/../g) ?? [];
  return Uint8Array.from(pairs, (pair) => parseInt(pair, 16));
}

const TYPED_LITERALS: Record<string, [DataType, (text: string) => Value | undefined]> = {
  DATE: [DATE, parseDateText],
  TIMESTAMP: [TIMESTAMP, parseTimestampText],
  TIMESTAMP_LTZ: [TIMESTAMP, parseTimestampText],
  TIMESTAMP_NTZ: [TIMESTAMP_NTZ, parseTimestampText],
  X: [BINARY, parseHex],
};

const DAYS_AHEAD = new Map(Object.entries({ yesterday: -1, today: 0, now: 0, tomorrow: 1 }));

/** A date or a time written as `'epoch'`, `'now'`, `'today'` and so on, which only a constant may be. */
export function specialDatetime(text: string, type: DataType, now = BigInt(Date.now()) * 1000n): Value | undefined {
  const word = text.trim().toLowerCase();
  const ahead = DAYS_AHEAD.get(word);
  if (!isDatetime(type) || (ahead === undefined && word !== "epoch")) return undefined;
  const day = ahead === undefined ? 0 : Number(now / MICROS_PER_DAY) + ahead;
  if (type.kind === "date") return day;
  return word === "now" ? now : BigInt(day) * MICROS_PER_DAY;
}

/** `DATE '2024-01-31'`, `X'1F'`. `name` is in upper case. */
export function typedLiteral(name: string, text: string): Expression {
  if (!Object.hasOwn(TYPED_LITERALS, name)) {
    throw parseError(
      "UNSUPPORTED_TYPED_LITERAL",
      `Literals of the type "${name}" are not supported. Supported types are "DATE", "TIMESTAMP_NTZ", "TIMESTAMP_LTZ", "TIMESTAMP", "INTERVAL", "X", "TIME".`,
      "0A000",
    );
  }
  const [type, parse] = TYPED_LITERALS[name];
  const value = specialDatetime(text, type) ?? parse(text);
  if (value !== undefined) return literal(value, type);
  throw parseError("INVALID_TYPED_LITERAL", `The value of the typed literal "${name}" is invalid: '${text}'.`, "42604");
}

/** `text` is what follows the word INTERVAL. */
export function intervalLiteral(text: string): Expression {
  const { type, value } = parseInterval(text);
  if (type.kind === "calendarInterval") {
    throw parseError(
      "_LEGACY_ERROR_TEMP_0029",
      `Cannot mix year-month and day-time fields: INTERVAL ${text}.`,
      "42601",
    );
  }
  return literal(value, type);
}
