/** Dates and timestamps in files: by the reader's pattern if it has one, else by CAST's rules. */
import { notSupported } from "@/lib/common/errors";
import { floorDivide, MICROS_PER_DAY, SECONDS_PER_DAY, validEpochDays } from "@/lib/sql/values/calendar";
import { compileDatePattern, type DatePattern } from "@/lib/sql/values/date-pattern";
import { parseDateText, parseTimestampText } from "@/lib/sql/values/datetime";
import { COLON, isDigit, MINUS, PLUS, POINT, SPACE, textAt, ZERO } from "../bytes";
import type { OptionSet } from "../options";

const DATE_LENGTH = "2024-01-05".length;
const DATE_TIME_LENGTH = "2024-01-05 10:00:00".length;
const [LETTER_T, LETTER_Z] = [0x54, 0x5a];
const ISO_DATE = compileDatePattern("yyyy-MM-dd");
const ENDS_WITH_ZONE = /:\d\d?(?:\.\d*)?\s*[^\d.:\s]/;

/** NaN unless all `count` bytes are digits. */
function numberAt(bytes: Uint8Array, start: number, count: number): number {
  let value = 0;
  for (let at = start; at < start + count; at++) value = isDigit(bytes[at]) ? value * 10 + bytes[at] - ZERO : NaN;
  return value;
}

function isoDays(bytes: Uint8Array, start: number): number | undefined {
  if (bytes[start + 4] !== MINUS || bytes[start + 7] !== MINUS) return undefined;
  const year = numberAt(bytes, start, 4);
  const month = numberAt(bytes, start + 5, 2);
  const day = numberAt(bytes, start + 8, 2);
  return Number.isNaN(year + month + day) ? undefined : validEpochDays(year, month, day);
}

/** The commonest spelling, `2024-01-05T10:00:00.123`, or NaN. */
function isoMicros(bytes: Uint8Array, start: number, end: number): number {
  const divider = bytes[start + DATE_LENGTH];
  const fractionDigits = end - start - DATE_TIME_LENGTH - 1;
  if (fractionDigits < -1 || fractionDigits > 6 || (divider !== LETTER_T && divider !== SPACE)) return NaN;
  if (bytes[start + 13] !== COLON || bytes[start + 16] !== COLON) return NaN;
  if (fractionDigits >= 0 && bytes[start + DATE_TIME_LENGTH] !== POINT) return NaN;
  const hour = numberAt(bytes, start + 11, 2);
  const minute = numberAt(bytes, start + 14, 2);
  const second = numberAt(bytes, start + 17, 2);
  if (hour > 23 || minute > 59 || second > 59) return NaN;
  let micro = numberAt(bytes, end - fractionDigits, fractionDigits);
  for (let digits = fractionDigits; digits < 6; digits++) micro *= 10;
  return ((isoDays(bytes, start) ?? NaN) * SECONDS_PER_DAY + hour * 3600 + minute * 60 + second) * 1e6 + micro;
}

export class DateReader {
  private readonly datePattern?: DatePattern;
  private readonly timestampPattern?: DatePattern;
  private readonly localPattern?: DatePattern;
  private readonly fallsBack: boolean;

  constructor(options: OptionSet) {
    const patternOf = (name: string): DatePattern | undefined => {
      const pattern = options.has(name) ? options.text(name) : undefined;
      if (pattern === undefined) return undefined;
      if (/MMM|LLL|E/.test(pattern) && !options.text("locale")?.startsWith("en")) {
        throw notSupported(`month and day names in the locale ${options.text("locale")}`);
      }
      return compileDatePattern(pattern);
    };
    this.datePattern = patternOf("dateFormat");
    this.timestampPattern = patternOf("timestampFormat");
    this.localPattern = patternOf("timestampNTZFormat");
    this.fallsBack = options.flag("enableDateTimeParsingFallback");
  }

  get hasPattern(): boolean {
    return (this.datePattern ?? this.timestampPattern) !== undefined;
  }

  /** A date written exactly as the pattern says. Inference accepts no other. */
  exactDate(bytes: Uint8Array, start: number, end: number): number | undefined {
    const hasSign = bytes[start] === PLUS || bytes[start] === MINUS;
    if (!this.datePattern && !hasSign) return end - start === DATE_LENGTH ? isoDays(bytes, start) : undefined;
    const micros = (this.datePattern ?? ISO_DATE).parse(textAt(bytes, start, end), true);
    return micros === undefined ? undefined : Number(floorDivide(micros, MICROS_PER_DAY));
  }

  date(bytes: Uint8Array, start: number, end: number): number | undefined {
    const days = this.exactDate(bytes, start, end);
    if (days !== undefined || (this.datePattern && !this.fallsBack)) return days;
    return parseDateText(textAt(bytes, start, end));
  }

  /** Microseconds since 1970. */
  timestamp(bytes: Uint8Array, start: number, end: number): number | bigint | undefined {
    if (this.timestampPattern) {
      const micros = this.timestampPattern.parse(textAt(bytes, start, end));
      if (micros !== undefined || !this.fallsBack) return micros;
    }
    const micros = isoMicros(bytes, start, bytes[end - 1] === LETTER_Z ? end - 1 : end);
    return Number.isSafeInteger(micros) ? micros : parseTimestampText(textAt(bytes, start, end));
  }

  /** A TIMESTAMP_NTZ, which must not name a zone. */
  localTimestamp(bytes: Uint8Array, start: number, end: number): number | bigint | undefined {
    if (this.localPattern) return this.localPattern.parse(textAt(bytes, start, end), true);
    const micros = isoMicros(bytes, start, end);
    if (Number.isSafeInteger(micros)) return micros;
    const text = textAt(bytes, start, end);
    return ENDS_WITH_ZONE.test(text) ? undefined : parseTimestampText(text, true);
  }
}

/** A time from the clock or the store as a TIMESTAMP value. */
export const toMicros = (milliseconds: number): bigint => BigInt(Math.floor(milliseconds)) * 1000n;
