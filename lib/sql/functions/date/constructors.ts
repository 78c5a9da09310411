/** Dates, timestamps and intervals from their parts. */
import {
  CALENDAR_INTERVAL,
  DATE,
  DAY_TO_SECOND,
  decimal,
  INT,
  STRING,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  YEAR_TO_MONTH,
  type DataType,
} from "../../types/data-type";
import { MICROS_PER_DAY, MICROS_PER_HOUR, MICROS_PER_MINUTE } from "../../values/calendar";
import { family, labelledAs, type Rule, type Writer } from "../declare/define";
import { ANSI_ADVICE, message, raise, shown, type Shown } from "../declare/errors";
import { beyondTimeLimit } from "../declare/sizes";
import { anyNull, asHuge, asInt, asLong, choose, structSql, typed, unlessNull, type Branch } from "../declare/sql";
import { toUtc } from "./instants";

const define = family("date");

const MAX_YEAR = 290_000;
const MAX_JAVA_YEAR = 999_999_999;

function outOfBounds(text: Shown, { mode }: Writer): string {
  return mode === "ansi"
    ? raise("DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION", message`${text}. ${ANSI_ADVICE}`)
    : "NULL";
}

function rangeCheck(name: string, value: string, low: number, high: number, writer: Writer): Branch {
  const text = message`Invalid value for ${name} (valid values ${low} - ${high}): ${shown(value)}`;
  return [`${value} < ${low} OR ${value} > ${high}`, outOfBounds(text, writer)];
}

function dateChecks([year, month, day]: string[], writer: Writer): Branch[] {
  const first = `make_date(${year}, ${month}, 1)`;
  const text = message`Invalid date '${shown(`upper(monthname(${first}))`)} ${shown(day)}'`;
  return [
    rangeCheck("Year", year, -MAX_JAVA_YEAR, MAX_JAVA_YEAR, writer),
    [`abs(${year}) > ${MAX_YEAR}`, beyondTimeLimit()],
    rangeCheck("MonthOfYear", month, 1, 12, writer),
    rangeCheck("DayOfMonth", day, 1, 31, writer),
    [`${day} > day(last_day(${first}))`, outOfBounds(text, writer)],
  ];
}

const microsOf = (hours: string, minutes: string, seconds: string): string =>
  `${asLong(hours)} * ${MICROS_PER_HOUR} + ${asLong(minutes)} * ${MICROS_PER_MINUTE} + ${asLong(`${typed(seconds, decimal(30, 6))} * 1000000`)}`;

const failsAsNull = ({ mode, args }: Pick<Writer, "mode" | "args">): boolean =>
  mode !== "ansi" || args.some((arg) => arg.nullable);

const timestampOf = (returns: DataType, isTry = false): Rule => ({
  isTry,
  takes: [INT, INT, INT, INT, INT, decimal(16, 6), STRING],
  lacks: ({ kind }) => kind === "date",
  returns,
  nullable: failsAsNull,
  sql: (args, writer) => {
    const [year, month, day, hour, minute, second, zone] = args;
    const leapFailure = raise(
      "INVALID_FRACTION_OF_SECOND",
      `Valid range for seconds is [0, 60] (inclusive). ${ANSI_ADVICE}`,
    );
    const checks: Branch[] = [
      [anyNull(...args), "NULL"],
      [`${second} > 60 AND ${second} < 61`, writer.mode === "ansi" ? leapFailure : "NULL"],
      ...dateChecks(args, writer),
      rangeCheck("HourOfDay", hour, 0, 23, writer),
      rangeCheck("MinuteOfHour", minute, 0, 59, writer),
      rangeCheck("SecondOfMinute", second, 0, 60, writer),
    ];
    const local = `make_date(${year}, ${month}, ${day}) + to_microseconds(${microsOf(hour, minute, second)})`;
    return choose(checks, zone ? toUtc(local, zone, writer.emit) : local);
  },
});

const calendarInterval = (isTry: boolean): Rule => ({
  isTry,
  takes: [INT, INT, INT, INT, INT, INT, decimal(18, 6)],
  defaults: [0, 0, 0, 0, 0, 0, 0],
  returns: CALENDAR_INTERVAL,
  nullable: failsAsNull,
  sql: (args, { mode }) => {
    const [years, months, weeks, days, hours, minutes, seconds] = args;
    const counts = [`${asHuge(years)} * 12 + ${months}`, `${asHuge(weeks)} * 7 + ${days}`];
    const overflow = mode === "ansi" ? raise("ARITHMETIC_OVERFLOW", `integer overflow. ${ANSI_ADVICE}`) : "NULL";
    const overflows = anyNull(...counts.map((count) => `TRY_CAST(${count} AS INTEGER)`));
    return unlessNull(
      args,
      choose([[overflows, overflow]], structSql([...counts.map(asInt), microsOf(hours, minutes, seconds)])),
    );
  },
});

const PARTS = "years, months, days, hours, mins, secs";
const SPANS = "years?, months?, weeks?, days?, hours?, mins?, secs?";
const OR_NULL = "A timestamp from its parts, or null when they are invalid.";

export const DATE_CONSTRUCTORS = [
  define("make_date(year, month, day)", "A date from its parts.", {
    takes: [INT],
    returns: DATE,
    nullable: failsAsNull,
    stopsAtNull: [0, 1, 2],
    sql: (args, writer) =>
      choose([[anyNull(...args), "NULL"], ...dateChecks(args, writer)], `make_date(${args.join(", ")})`),
  }),
  define(`make_timestamp(${PARTS}, timezone?)`, "A timestamp from its parts.", {
    ...timestampOf(TIMESTAMP),
    aliases: ["make_timestamp_ltz"],
  }),
  define(`try_make_timestamp(${PARTS}, timezone?)`, OR_NULL, {
    ...timestampOf(TIMESTAMP, true),
    aliases: ["try_make_timestamp_ltz"],
    label: (labels, { name }) => labelledAs(name)(name.endsWith("ltz") ? labels : labels.slice(0, 6)),
  }),
  define(`make_timestamp_ntz(${PARTS})`, "A timestamp without a time zone from its parts.", timestampOf(TIMESTAMP_NTZ)),
  define(`try_make_timestamp_ntz(${PARTS})`, OR_NULL, timestampOf(TIMESTAMP_NTZ, true)),
  define(`make_interval(${SPANS})`, "An interval of months, days and seconds.", calendarInterval(false)),
  define(
    `try_make_interval(${SPANS})`,
    "An interval of months, days and seconds, or null on overflow.",
    calendarInterval(true),
  ),
  define("make_ym_interval(years?, months?)", "An interval of years and months.", {
    takes: [INT],
    defaults: [0, 0],
    returns: YEAR_TO_MONTH,
    sql: ([years, months]) => `(${years} * 12 + ${months})`,
  }),
  define("make_dt_interval(days?, hours?, mins?, secs?)", "An interval of days, hours, minutes and seconds.", {
    takes: [INT, INT, INT, decimal(18, 6)],
    defaults: [0, 0, 0, 0],
    returns: DAY_TO_SECOND,
    sql: ([days, hours, minutes, seconds]) =>
      `(${asLong(days)} * ${MICROS_PER_DAY} + ${microsOf(hours, minutes, seconds)})`,
  }),
];
