/** The proleptic Gregorian calendar in UTC, over a wider range of years than `Date` holds. */

export const MICROS_PER_SECOND = 1_000_000n;
export const MICROS_PER_MINUTE = 60n * MICROS_PER_SECOND;
export const MICROS_PER_HOUR = 60n * MICROS_PER_MINUTE;
export const MICROS_PER_DAY = 24n * MICROS_PER_HOUR;
export const SECONDS_PER_DAY = 86_400;

export interface CivilDate {
  year: number;
  month: number;
  day: number;
}

export interface CivilTime extends CivilDate {
  /** Since 1970. */
  days: number;
  hour: number;
  minute: number;
  second: number;
  micro: number;
}

const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];
const DAYS_FROM_YEAR_ONE_TO_1970 = 719_162;

const isLeapYear = (year: number): boolean => year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);

const daysBeforeMonth = (year: number, month: number): number =>
  DAYS_BEFORE_MONTH[month - 1] + (month > 2 && isLeapYear(year) ? 1 : 0);

export function toEpochDays(year: number, month: number, day: number): number {
  const past = year - 1;
  const leapDays = Math.floor(past / 4) - Math.floor(past / 100) + Math.floor(past / 400);
  return past * 365 + leapDays + daysBeforeMonth(year, month) + day - 1 - DAYS_FROM_YEAR_ONE_TO_1970;
}

/** Days since 1970, or undefined for a day that does not exist. */
export function validEpochDays(year: number, month: number, day: number): number | undefined {
  if (month < 1 || month > 12 || day < 1) return undefined;
  return day <= daysBeforeMonth(year, month + 1) - daysBeforeMonth(year, month)
    ? toEpochDays(year, month, day)
    : undefined;
}

export function toCivilDate(days: number): CivilDate {
  let year = 1971 + Math.floor(days / 365.2425);
  while (toEpochDays(year, 1, 1) > days) year--;
  const dayOfYear = days - toEpochDays(year, 1, 1);
  let month = Math.min(12, Math.floor(dayOfYear / 29) + 1);
  while (daysBeforeMonth(year, month) > dayOfYear) month--;
  return { year, month, day: dayOfYear - daysBeforeMonth(year, month) + 1 };
}

export function floorDivide(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  return dividend % divisor < 0n ? quotient - 1n : quotient;
}

export function toCivilTime(micros: bigint): CivilTime {
  const wholeDays = floorDivide(micros, MICROS_PER_DAY);
  const microOfDay = Number(micros - wholeDays * MICROS_PER_DAY);
  const seconds = Math.floor(microOfDay / 1e6);
  const days = Number(wholeDays);
  const { year, month, day } = toCivilDate(days);
  const [hour, minute, second] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return { year, month, day, days, hour, minute, second, micro: microOfDay % 1e6 };
}

/** 0 for Monday. */
export const weekdayOf = (days: number): number => (((days + 3) % 7) + 7) % 7;
