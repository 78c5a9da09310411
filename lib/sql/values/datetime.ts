/** Dates and timestamps as CAST reads and writes them. */
import { MICROS_PER_SECOND, SECONDS_PER_DAY, toCivilDate, toCivilTime, validEpochDays } from "./calendar";
import type { CivilDate } from "./calendar";
import { trimControl } from "./number-text";
import { findTimeZone, offsetOfLocalTime, UTC, type TimeZone } from "./time-zone";

const DATE_TEXT = /^([+-]?\d{4,7})(?:-(\d\d?)(?:-(\d\d?)(?:[ T][^]*)?)?)?$/;
const TIME = String.raw`(\d\d?)(?::(\d\d?)(?::(\d\d?)(?:\.(\d*))?([^\d][^]*)?)?)?`;
const TIMESTAMP_TEXT = new RegExp(String.raw`^([+-]?\d{4,6})(?:-(\d\d?)(?:-(\d\d?)(?:[ T]${TIME})?)?)?$`);
const TIME_ONLY = /^(?:T\d|\d\d?:)/;
const MAX_DAYS = 2 ** 31 - 1;

export function parseDateText(text: string): number | undefined {
  const match = DATE_TEXT.exec(trimControl(text));
  if (!match) return undefined;
  const days = validEpochDays(Number(match[1]), Number(match[2] ?? 1), Number(match[3] ?? 1));
  return days !== undefined && Math.abs(days) <= MAX_DAYS ? days : undefined;
}

/** With `ignoreZone`, as for TIMESTAMP_NTZ, a zone in the text must be valid but shifts nothing. */
export function parseTimestampText(text: string, ignoreZone = false): bigint | undefined {
  let trimmed = trimControl(text);
  if (TIME_ONLY.test(trimmed) && !ignoreZone) {
    trimmed = `${formatDate(Math.floor(Date.now() / 1000 / SECONDS_PER_DAY))} ${trimmed.replace(/^T/, "")}`;
  }
  const match = TIMESTAMP_TEXT.exec(trimmed);
  if (!match) return undefined;
  const days = validEpochDays(Number(match[1]), Number(match[2] ?? 1), Number(match[3] ?? 1));
  const [hour, minute, second] = [Number(match[4] ?? 0), Number(match[5] ?? 0), Number(match[6] ?? 0)];
  const zone = match[8] === undefined ? UTC : findTimeZone(match[8].trim());
  if (days === undefined || !zone || hour > 23 || minute > 59 || second > 59) return undefined;
  const localSeconds = days * SECONDS_PER_DAY + hour * 3600 + minute * 60 + second;
  return toInstant(localSeconds, fractionToMicros(match[7]), ignoreZone ? UTC : zone);
}

/** The digits after a decimal point as microseconds; further digits are dropped. */
export const fractionToMicros = (digits = ""): number => (digits ? Number(digits.slice(0, 6).padEnd(6, "0")) : 0);

/** A wall-clock time in `zone` as microseconds since 1970, if a timestamp can hold it. */
export function toInstant(localSeconds: number, micro: number, zone: TimeZone): bigint | undefined {
  const seconds = zone === UTC ? localSeconds : localSeconds - offsetOfLocalTime(zone, localSeconds);
  const micros = BigInt(seconds) * MICROS_PER_SECOND + BigInt(micro);
  return BigInt.asIntN(64, micros) === micros ? micros : undefined;
}

export const zeroPad = (value: number | bigint, width = 2): string => String(value).padStart(width, "0");

/** ".5" for 500,000 microseconds, and nothing for none. */
export const fractionText = (micro: number): string => (micro ? `.${zeroPad(micro, 6).replace(/0+$/, "")}` : "");

function civilDateText({ year, month, day }: CivilDate): string {
  const sign = year < 0 ? "-" : year > 9999 ? "+" : "";
  return `${sign}${zeroPad(Math.abs(year), 4)}-${zeroPad(month)}-${zeroPad(day)}`;
}

export const formatDate = (days: number): string => civilDateText(toCivilDate(days));

export function formatTimestamp(micros: bigint): string {
  const time = toCivilTime(micros);
  const clock = `${zeroPad(time.hour)}:${zeroPad(time.minute)}:${zeroPad(time.second)}`;
  return `${civilDateText(time)} ${clock}${fractionText(time.micro)}`;
}
