/** Intervals as Spark prints them. */
import type { DayTimeIntervalType, DayTimeUnit, YearMonthIntervalType } from "../types/data-type";
import { MICROS_PER_DAY, MICROS_PER_HOUR, MICROS_PER_MINUTE, MICROS_PER_SECOND } from "./calendar";
import { fractionText, zeroPad } from "./datetime";

export const DAY_TIME_UNITS: DayTimeUnit[] = ["day", "hour", "minute", "second"];

export const MICROS_PER: Record<DayTimeUnit, bigint> = {
  day: MICROS_PER_DAY,
  hour: MICROS_PER_HOUR,
  minute: MICROS_PER_MINUTE,
  second: MICROS_PER_SECOND,
};

export function unitsOf({ start, end }: Pick<DayTimeIntervalType, "start" | "end">): DayTimeUnit[] {
  return DAY_TIME_UNITS.slice(DAY_TIME_UNITS.indexOf(start), DAY_TIME_UNITS.indexOf(end) + 1);
}

function literal(isNegative: boolean, body: string, { start, end }: { start: string; end: string }): string {
  const units = start === end ? start : `${start} to ${end}`;
  return `INTERVAL '${isNegative ? "-" : ""}${body}' ${units.toUpperCase()}`;
}

export function formatYearMonthInterval(months: number, type: YearMonthIntervalType): string {
  const size = Math.abs(months);
  const years = Math.floor(size / 12);
  const body = type.start === "month" ? size : type.end === "year" ? years : `${years}-${size % 12}`;
  return literal(months < 0, String(body), type);
}

export function formatDayTimeInterval(micros: bigint, type: DayTimeIntervalType): string {
  let rest = micros < 0n ? -micros : micros;
  let body = "";
  for (const unit of unitsOf(type)) {
    const separator = unit === type.start ? "" : unit === "hour" ? " " : ":";
    body += separator + zeroPad(rest / MICROS_PER[unit], unit === "day" ? 1 : 2);
    rest %= MICROS_PER[unit];
  }
  return literal(micros < 0n, type.end === "second" ? body + fractionText(Number(rest)) : body, type);
}

export function formatCalendarInterval(months: number, days: number, micros: bigint): string {
  const belowMinute = Number(micros % MICROS_PER_MINUTE);
  const size = Math.abs(belowMinute);
  const parts = {
    years: Math.trunc(months / 12),
    months: months % 12,
    days,
    hours: micros / MICROS_PER_HOUR,
    minutes: (micros % MICROS_PER_HOUR) / MICROS_PER_MINUTE,
    seconds: `${belowMinute < 0 ? "-" : ""}${Math.floor(size / 1e6)}${fractionText(size % 1e6)}`,
  };
  const shown = Object.entries(parts).filter(([, amount]) => Number(amount) !== 0);
  return shown.map(([unit, amount]) => `${amount} ${unit}`).join(" ") || "0 seconds";
}
