/** Moving, truncating and subtracting dates and timestamps. */
import { sparkError } from "@/lib/common/errors";
import { BOOLEAN, BYTE, DATE, DOUBLE, INT, LONG, SHORT, STRING, TIMESTAMP } from "../../types/data-type";
import { MICROS_PER_DAY, MICROS_PER_HOUR, MICROS_PER_MINUTE, MICROS_PER_SECOND } from "../../values/calendar";
import { DAY_NAMES } from "../../values/date-pattern/tokens";
import { constantText } from "../declare/arguments";
import { family, labelledAs, type Call, type Rule } from "../declare/define";
import { message, raise, shown, unexpectedInput } from "../declare/errors";
import { ANY_TIMESTAMP, exactly, type TypeClass } from "../declare/expected";
import { share, type Namer } from "../declare/share";
import { asDouble, asInt, asLong, choose, typed, when, type Branch } from "../declare/sql";
import type { FunctionDefinition } from "../definition";

const define = family("date");

const DAY_COUNT: TypeClass = {
  name: "INT",
  accepts: ({ kind }) => kind === "int",
  convert: ({ kind }) => (kind === "string" || kind === "null" ? INT : undefined),
};

const movedByDays = (sign: string): Rule => ({
  takesAnyValue: true,
  takes: [DATE, [DAY_COUNT, exactly(SHORT), exactly(BYTE)]],
  returns: (call) => {
    const isVaryingText = call.given[1].kind === "string" && call.args[1].constant() === undefined;
    if (isVaryingText && !call.ansi) throw unexpectedInput(call, 1, '("INT" or "SMALLINT" or "TINYINT")');
    return DATE;
  },
  sql: ([date, days]) => `(${date} ${sign} ${asInt(days)})`,
});

const DATE_LEVELS = { year: "YEAR YYYY YY", quarter: "QUARTER", month: "MONTH MON MM", week: "WEEK" };
const CLOCK_LEVELS = {
  day: "DAY DD",
  hour: "HOUR",
  minute: "MINUTE",
  second: "SECOND",
  millisecond: "MILLISECOND",
  microsecond: "MICROSECOND",
};

const isOneOf = (text: string, words: string[]): string => `upper(${text}) IN ('${words.join("', '")}')`;

function truncated(at: string, level: string, levels: Record<string, string>): string {
  const branches = Object.entries(levels).map(([unit, names]): Branch => [
    isOneOf(level, names.split(" ")),
    typed(`date_trunc('${unit}', ${at})`, TIMESTAMP),
  ]);
  return choose(branches);
}

const monthIndex = (at: string): string => `(year(${at}) * 12 + month(${at}))`;
const microsIntoMonth = (at: string): string => `(epoch_us(${at}) - epoch_us(date_trunc('month', ${at})))`;

function monthsBetween([end, start, isRounded]: string[]): string {
  const months = asDouble(`${monthIndex(end)} - ${monthIndex(start)}`);
  const isLastDay = (at: string): string => `${typed(at, DATE)} = last_day(${at})`;
  const seconds = (at: string): string => `${microsIntoMonth(at)} // 1000000`;
  const exact = `(${months} + (${seconds(end)} - ${seconds(start)}) / ${asDouble("31 * 86400")})`;
  return choose(
    [
      [`${isRounded} IS NULL`, "NULL"],
      [`day(${end}) = day(${start}) OR (${isLastDay(end)} AND ${isLastDay(start)})`, months],
      [isRounded, `floor(${exact} * 1e8 + 0.5) / 1e8`],
    ],
    exact,
  );
}

type Unit = { months: number } | { micros: bigint };

const UNITS = new Map<string, Unit>([
  ["YEAR", { months: 12 }],
  ["QUARTER", { months: 3 }],
  ["MONTH", { months: 1 }],
  ["WEEK", { micros: 7n * MICROS_PER_DAY }],
  ["DAY", { micros: MICROS_PER_DAY }],
  ["DAYOFYEAR", { micros: MICROS_PER_DAY }],
  ["HOUR", { micros: MICROS_PER_HOUR }],
  ["MINUTE", { micros: MICROS_PER_MINUTE }],
  ["SECOND", { micros: MICROS_PER_SECOND }],
  ["MILLISECOND", { micros: 1000n }],
  ["MICROSECOND", { micros: 1n }],
]);

function unitOf(call: Call): Unit {
  const name = constantText(call, 0) ?? "NULL";
  const unit = UNITS.get(name.toUpperCase());
  if (unit && !(call.name.endsWith("diff") && name.toUpperCase() === "DAYOFYEAR")) return unit;
  const text = `The value of parameter(s) \`unit\` in \`${call.name}\` is invalid: expects one of ${[...UNITS.keys()].join(", ")}, but got ${name}.`;
  throw sparkError("INVALID_PARAMETER_VALUE.DATETIME_UNIT", text, {
    exception: unit ? "IllegalArgumentException" : undefined,
    sqlState: "22023",
  });
}

/** As in Java, a last day that is not complete is dropped first, and then the dates are compared. */
function wholeMonths(start: string, end: string, emit: Namer): string {
  const [first, last] = [start, end].map((at) => typed(at, DATE));
  const clockOrder = `sign(epoch_us(${end}) - epoch_us(${last}) - epoch_us(${start}) + epoch_us(${first}))`;
  const whole = `(${last} + ${asInt(when(`${clockOrder} * sign(${last} - ${first}) < 0`, clockOrder, "0"))})`;
  const rank = (date: string): string => `(${monthIndex(date)} * 32 + day(${date}))`;
  return share(emit, [whole], (date) => `((${rank(date)} - ${rank(first)}) // 32)`);
}

const timestampAdd = define("timestampadd('unit, quantity, ts)", "Adds a number of some unit to a timestamp.", {
  takesAnyValue: true,
  sqlOnly: true,
  takes: [STRING, LONG, ANY_TIMESTAMP],
  label: labelledAs("timestampadd"),
  form: (call) => {
    const unit = unitOf(call);
    const span = (count: string): string =>
      "months" in unit
        ? `to_months(${asInt(`${count} * ${unit.months}`)})`
        : `to_microseconds(${count} * ${unit.micros})`;
    return { returns: call.types[2], sql: ([, count, at]) => `(${at} + ${span(count)})` };
  },
});

const timestampDiff = define("timestampdiff('unit, start, end)", "How many whole units lie between two timestamps.", {
  takesAnyValue: true,
  sqlOnly: true,
  takes: [STRING, ANY_TIMESTAMP],
  label: labelledAs("timestampdiff"),
  form: (call) => {
    const unit = unitOf(call);
    const count = (start: string, end: string, emit: Namer): string =>
      "months" in unit
        ? `${wholeMonths(start, end, emit)} // ${unit.months}`
        : `(epoch_us(${end}) - epoch_us(${start})) // ${unit.micros}`;
    return { returns: LONG, sql: ([, start, end], { emit }) => asLong(count(start, end, emit)) };
  },
});

/** With a unit in front, the function is another one. */
function orWithUnit(usual: FunctionDefinition, withUnit: FunctionDefinition): FunctionDefinition {
  return { ...usual, resolve: (call) => (call.args.length === 3 ? withUnit : usual).resolve(call) };
}

export const DATE_ARITHMETIC_FUNCTIONS = [
  orWithUnit(
    define("date_add(start, days)", "The date some days later.", {
      ...movedByDays("+"),
      aliases: ["dateadd"],
      label: labelledAs("date_add"),
    }),
    timestampAdd,
  ),
  define("date_sub(start, days)", "The date some days earlier.", movedByDays("-")),
  orWithUnit(
    define("datediff(end, start)", "The days from `start` to `end`.", {
      takesAnyValue: true,
      aliases: ["date_diff"],
      takes: [DATE],
      returns: INT,
      sql: ([end, start]) => asInt(`${end} - ${start}`),
    }),
    timestampDiff,
  ),
  timestampAdd,
  timestampDiff,
  define("add_months(start, months)", "The date some months later, at most the end of that month.", {
    takesAnyValue: true,
    takes: [DATE, INT],
    returns: DATE,
    sql: ([date, months]) => typed(`${date} + to_months(${months})`, DATE),
  }),
  define("months_between(date1, date2, 'roundOff?)", "The months from `date2` to `date1`, at 31 days a month.", {
    takesAnyValue: true,
    takes: [TIMESTAMP, TIMESTAMP, BOOLEAN],
    defaults: [true],
    returns: DOUBLE,
    sql: monthsBetween,
  }),
  define("last_day(date)", "The last day of the date's month.", {
    takesAnyValue: true,
    takes: [DATE],
    returns: DATE,
    sql: ([date]) => `last_day(${date})`,
  }),
  define("next_day(date, 'dayOfWeek)", "The first later date that falls on a given weekday.", {
    takes: [DATE, STRING],
    returns: DATE,
    nullable: true,
    sql: ([date, name], { ansi }) => {
      const failure = raise("ILLEGAL_DAY_OF_WEEK", message`Illegal input for day of week: ${shown(name)}.`);
      const weekdays = DAY_NAMES.map((day) => day.toUpperCase()).map((day, i): Branch => [
        isOneOf(name, [day, day.slice(0, 2), day.slice(0, 3)]),
        String(i + 1),
      ]);
      const wanted = choose(weekdays, ansi ? when(`${name} IS NOT NULL AND ${date} IS NOT NULL`, failure) : "NULL");
      return `(${date} + ${asInt(`(${wanted} - isodow(${date}) + 6) % 7 + 1`)})`;
    },
  }),
  define("trunc(date, 'format)", "The first day of the date's year, quarter, month or week.", {
    takesAnyValue: true,
    takes: [DATE, STRING],
    returns: DATE,
    nullable: true,
    sql: ([date, level]) => typed(truncated(date, level, DATE_LEVELS), DATE),
  }),
  define("date_trunc('format, timestamp)", "The start of the timestamp's year, month, day, hour or other unit.", {
    takesAnyValue: true,
    takes: [STRING, TIMESTAMP],
    returns: TIMESTAMP,
    nullable: true,
    sql: ([level, at]) => truncated(at, level, { ...DATE_LEVELS, ...CLOCK_LEVELS }),
  }),
];
