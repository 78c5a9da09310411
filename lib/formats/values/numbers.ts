/** Numbers as Spark's file readers accept them, which is stricter than CAST. */
import { notSupported } from "@/lib/common/errors";
import type { DecimalType } from "@/lib/sql/types/data-type";
import { fitsPrecision, parseDecimal, rescale } from "@/lib/sql/values/decimal";
import { asciiDigits, parseDoubleText, trimControl } from "@/lib/sql/values/number-text";
import { hasDigit, MINUS, PLUS, POINT, textAt, ZERO } from "../bytes";

/** A double holds any whole number of this many digits exactly. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: 39 }, (_, exponent) => Number(`1e${exponent}`));

const NO_POINT = -1;

/** The digits after the point in the number that `scanDigits` last read. */
export const scanned = { scale: NO_POINT };

/** A plain number such as `-12.50` without its point: Infinity when it is too long for that, and NaN when it is not one. */
function scanDigits(bytes: Uint8Array, start: number, end: number): number {
  const isNegative = bytes[start] === MINUS;
  const first = isNegative || bytes[start] === PLUS ? start + 1 : start;
  let value = 0;
  let point = NO_POINT;
  for (let at = first; at < end; at++) {
    const digit = bytes[at] - ZERO;
    if (digit >= 0 && digit <= 9) value = value * 10 + digit;
    else if (bytes[at] === POINT && point === NO_POINT) point = at;
    else return NaN;
  }
  const digits = point === NO_POINT ? end - first : end - first - 1;
  if (digits <= 0) return NaN;
  scanned.scale = point === NO_POINT ? NO_POINT : end - point - 1;
  return digits > EXACT_DIGITS ? Infinity : isNegative ? -value : value;
}

export const isPlainFraction = (bytes: Uint8Array, start: number, end: number): boolean =>
  !Number.isNaN(scanDigits(bytes, start, end)) && scanned.scale > 0;

/** Whether the value that ends at `end` may end in a digit outside ASCII. */
export const mayBeInOtherScript = (bytes: Uint8Array, end: number): boolean => bytes[end - 1] >= 0x80;

/** A 64-bit integer. It is a bigint only when a number could not hold it. */
export function readInteger(bytes: Uint8Array, start: number, end: number): number | bigint | undefined {
  const digits = scanDigits(bytes, start, end);
  if (Number.isNaN(digits) ? !mayBeInOtherScript(bytes, end) : scanned.scale !== NO_POINT) return undefined;
  if (Number.isFinite(digits)) return digits;
  const text = asciiDigits(textAt(bytes, start, end));
  if (!/^[+-]?0*\d{1,19}$/.test(text)) return undefined;
  const value = BigInt(text.replace("+", ""));
  if (BigInt.asIntN(64, value) !== value) return undefined;
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

export const fitsBits = (value: number | bigint, bits: number): boolean =>
  typeof value === "number" && value >= -(2 ** (bits - 1)) && value < 2 ** (bits - 1);

/** Java's `parseDouble`. */
export function readDouble(bytes: Uint8Array, start: number, end: number): number | undefined {
  const digits = scanDigits(bytes, start, end);
  if (Number.isFinite(digits)) return scanned.scale <= 0 ? digits : digits / POWERS_OF_TEN[scanned.scale];
  const text = textAt(bytes, start, end);
  if (digits === Infinity) return Number(text);
  if (hasDigit(bytes, start, end)) return parseDoubleText(text);
  const word = trimControl(text);
  return /^[+-]?(NaN|Infinity)$/.test(word) ? Number(word) : undefined;
}

/** The unscaled value of a short, plain number that needs no rounding, else NaN. */
export function scanDecimal(bytes: Uint8Array, start: number, end: number, { precision, scale }: DecimalType): number {
  const digits = scanDigits(bytes, start, end);
  const shift = scale - Math.max(scanned.scale, 0);
  if (shift < 0) return NaN;
  const unscaled = digits * POWERS_OF_TEN[shift];
  return Math.abs(unscaled) < POWERS_OF_TEN[Math.min(precision, EXACT_DIGITS)] ? unscaled : NaN;
}

export type Decimal = NonNullable<ReturnType<typeof parseDecimal>>;

export const digitsOf = ({ unscaled }: Decimal): number => String(unscaled < 0n ? -unscaled : unscaled).length;

export function fitDecimal(value: Decimal, { precision, scale }: DecimalType): bigint | undefined {
  const unscaled = rescale(value.unscaled, value.scale, scale);
  return fitsPrecision(unscaled, precision) ? unscaled : undefined;
}

export interface DecimalMarks {
  point: string;
  /** Dropped wherever it stands, so in English `12,50` is 1250. */
  group: string;
}

export const ENGLISH_MARKS: DecimalMarks = { point: ".", group: "," };

export function decimalMarks(locale: string): DecimalMarks {
  if (locale === "en-US") return ENGLISH_MARKS;
  if (!/^[a-z]{2,3}(-[a-z]{2})?$/i.test(locale)) {
    throw notSupported(`the locale ${locale}`, "Give a language tag such as de-DE.");
  }
  const parts = new Intl.NumberFormat(locale).formatToParts(1234567.5);
  const mark = (kind: string) => parts.find(({ type }) => type === kind)?.value;
  return { point: mark("decimal") ?? ".", group: mark("group") ?? "," };
}

export function readDecimal(text: string, { point, group }: DecimalMarks): Decimal | undefined {
  const ungrouped = asciiDigits(text).replaceAll(group, "");
  if (point === ".") return parseDecimal(ungrouped);
  return ungrouped.includes(".") ? undefined : parseDecimal(ungrouped.replace(point, "."));
}
