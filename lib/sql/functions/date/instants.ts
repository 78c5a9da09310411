/** The present, counts since 1970, and time zones. */
import { sqlLiteral } from "../../runtime/literal";
import {
  DATE,
  INT,
  isFloating,
  isNested,
  LONG,
  STRING,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  type DataType,
} from "../../types/data-type";
import { MICROS_PER_DAY, MICROS_PER_SECOND } from "../../values/calendar";
import { findTimeZone, offsetOfLocalTime, type TimeZone } from "../../values/time-zone";
import { castSql } from "../cast/cast";
import { family, type Rule } from "../declare/define";
import { runtimeError } from "../declare/errors";
import { ANY, exactly, INTEGRAL, ONLY_NUMERIC } from "../declare/expected";
import { inJavaScript, remembered } from "../declare/javascript";
import { share, type Namer } from "../declare/share";
import { asInt, asLong, floorDiv } from "../declare/sql";

const define = family("date");

const zoneOf = remembered((id): TimeZone => {
  const zone = findTimeZone(id);
  if (zone) return zone;
  const advice =
    "The timezone must be either a region-based zone ID such as 'America/Los_Angeles' or a zone offset such as '-08:00'.";
  throw runtimeError("INVALID_TIMEZONE", `The timezone: ${id} is invalid. ${advice}`);
});

const offsetAtInstant = inJavaScript(["double", "string"], "int", (seconds, zone) => zoneOf(zone)(seconds));
const offsetAtClockTime = inJavaScript(["double", "string"], "int", (seconds, zone) =>
  offsetOfLocalTime(zoneOf(zone), seconds),
);

const movedBy =
  (sign: string, offset: typeof offsetAtInstant) =>
  (time: string, zone: string, emit: Namer): string =>
    share(emit, [time], (at) => {
      const seconds = offset(floorDiv(`epoch_us(${at})`, MICROS_PER_SECOND), zone);
      return `make_timestamp(epoch_us(${at}) ${sign} ${asLong(seconds)} * ${MICROS_PER_SECOND})`;
    });

const fromUtc = movedBy("+", offsetAtInstant);
export const toUtc = movedBy("-", offsetAtClockTime);

const currentTime = (returns: DataType): Rule => ({
  takesAnyValue: true,
  returns,
  sql: (_, { now }) => sqlLiteral(now, returns),
});

const sinceEpoch = (microsPerUnit: number): Rule => ({
  takesAnyValue: true,
  takes: [exactly(TIMESTAMP)],
  returns: LONG,
  sql: ([at]) => floorDiv(`epoch_us(${at})`, microsPerUnit),
});

const afterEpoch = (microsPerUnit: number): Rule => ({
  takes: [INTEGRAL],
  returns: TIMESTAMP,
  sql: ([count]) => `make_timestamp(${asLong(count)} * ${microsPerUnit})`,
});

const shiftedBy = (shift: typeof toUtc): Rule => ({
  takes: [TIMESTAMP, STRING],
  returns: TIMESTAMP,
  sql: ([at, zone], { emit }) => shift(at, zone, emit),
});

export const INSTANT_FUNCTIONS = [
  define("current_timestamp()", "The time at which the query started.", {
    ...currentTime(TIMESTAMP),
    aliases: ["now", "getdate"],
  }),
  define("localtimestamp()", "The time at which the query started, without a time zone.", currentTime(TIMESTAMP_NTZ)),
  define("current_date()", "The date on which the query started.", {
    takesAnyValue: true,
    aliases: ["curdate"],
    returns: DATE,
    label: () => "current_date()",
    sql: (_, { now }) => sqlLiteral(Number(now / MICROS_PER_DAY), DATE),
  }),
  define("current_timezone()", "The session's time zone.", {
    returns: STRING,
    sql: (_, { session }) => sqlLiteral(session.settings["spark.sql.session.timeZone"] ?? "UTC", STRING),
  }),
  define("unix_date(col)", "Days since 1970.", {
    takes: [exactly(DATE)],
    returns: INT,
    sql: ([date]) => asInt(`${date} - DATE '1970-01-01'`),
  }),
  define("date_from_unix_date(days)", "The date some days after 1970 began.", {
    takes: [INT],
    returns: DATE,
    sql: ([days]) => `(DATE '1970-01-01' + ${days})`,
  }),
  define("unix_seconds(col)", "Seconds since 1970.", sinceEpoch(1_000_000)),
  define("unix_millis(col)", "Milliseconds since 1970.", sinceEpoch(1000)),
  define("unix_micros(col)", "Microseconds since 1970.", sinceEpoch(1)),
  define("timestamp_seconds(col)", "The timestamp some seconds after 1970 began.", {
    takes: [ONLY_NUMERIC],
    returns: TIMESTAMP,
    nullable: ({ args }) => args[0].nullable || isFloating(args[0].type),
    sql: ([seconds], { types, emit }) => castSql(seconds, types[0], TIMESTAMP, "legacy", emit),
  }),
  define("timestamp_millis(col)", "The timestamp some milliseconds after 1970 began.", afterEpoch(1000)),
  define("timestamp_micros(col)", "The timestamp some microseconds after 1970 began.", afterEpoch(1)),
  define("from_utc_timestamp(timestamp, 'tz)", "What clocks in a time zone show at a UTC time.", shiftedBy(fromUtc)),
  define(
    "to_utc_timestamp(timestamp, 'tz)",
    "The UTC time at which clocks in a time zone show this.",
    shiftedBy(toUtc),
  ),
  define(
    "convert_timezone(sourceTz, targetTz, sourceTs?)",
    "A clock time of one time zone in another; UTC if no source is given.",
    {
      takes: [STRING, { name: "STRING", accepts: (type) => !isNested(type) }, ANY],
      label: (labels) => `convert_timezone(${labels.length > 2 ? "" : "current_timezone(), "}${labels.join(", ")})`,
      form: ({ args }) => ({
        inputs: args.length > 2 ? [STRING, STRING, TIMESTAMP_NTZ] : [STRING, TIMESTAMP_NTZ],
        returns: TIMESTAMP_NTZ,
        sql: ([first, second, third], { emit }) =>
          third ? fromUtc(toUtc(third, first, emit), second, emit) : fromUtc(second, first, emit),
      }),
    },
  ),
];
