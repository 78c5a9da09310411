/** The parts of dates, timestamps and intervals. */
import { sparkError } from "@/lib/common/errors";
import { isInterval } from "../../types/coercion";
import { BYTE, DATE, decimal, DOUBLE, INT, STRING, TIMESTAMP, type DataType } from "../../types/data-type";
import { MICROS_PER_HOUR, MICROS_PER_MINUTE } from "../../values/calendar";
import { MICROS_PER, unitsOf } from "../../values/interval-text";
import { constantText } from "../declare/arguments";
import { family, type Call, type Form, type Rule } from "../declare/define";
import { quotedType } from "../declare/errors";
import { ANY_TIMESTAMP } from "../declare/expected";
import { asInt, fieldOf, typed } from "../declare/sql";

const define = family("date");

type Part = (at: string) => string;

const plain =
  (name: string): Part =>
  (at) =>
    asInt(`${name}(${at})`);

const dayOfWeek: Part = (at) => asInt(`dayofweek(${at}) + 1`);

const ofDate = (part: Part): Rule => ({
  takesAnyValue: true,
  takes: [DATE],
  returns: INT,
  sql: ([date]) => part(date),
});
const ofClock = (part: Part): Rule => ({
  takesAnyValue: true,
  takes: [ANY_TIMESTAMP],
  returns: INT,
  sql: ([at]) => part(at),
});
const named = (format: string): Rule => ({
  takesAnyValue: true,
  takes: [DATE],
  returns: STRING,
  sql: ([date]) => `strftime(${date}, '${format}')`,
});

const FIELD_NAMES = {
  year: "YEAR Y YEARS YR YRS",
  isoyear: "YEAROFWEEK",
  quarter: "QUARTER QTR",
  month: "MONTH MON MONS MONTHS",
  week: "WEEK W WEEKS",
  day: "DAY D DAYS",
  dayofweek: "DAYOFWEEK DOW",
  isodow: "DAYOFWEEK_ISO DOW_ISO",
  dayofyear: "DOY",
  hour: "HOUR H HOURS HR HRS",
  minute: "MINUTE M MIN MINS MINUTES",
  second: "SECOND S SEC SECONDS SECS",
};

const SECONDS = decimal(8, 6);
const asSeconds = (micros: string): string => `${typed(micros, decimal(8, 0))} * 0.000001`;

type Extractor = [returns: DataType, part: Part];

function datetimePart(field: string): Extractor {
  if (field === "second") return [SECONDS, (at) => asSeconds(`microsecond(${at})`)];
  return [INT, field === "dayofweek" ? dayOfWeek : plain(field)];
}

function intervalPart(field: string, type: DataType): Extractor | undefined {
  const isCalendar = type.kind === "calendarInterval";
  const months: Part = (span) => (isCalendar ? fieldOf(span, 0) : span);
  const micros: Part = (span) => (isCalendar ? fieldOf(span, 2) : span);
  const units: string[] =
    type.kind === "dayTimeInterval" ? unitsOf(type) : "start" in type ? [type.start, type.end] : [field];
  if (!units.includes(field)) return undefined;
  const parts: Partial<Record<string, Extractor>> = {
    year: [INT, (span) => `${months(span)} // 12`],
    month: [BYTE, (span) => `${months(span)} % 12`],
    day: [INT, (span) => `${isCalendar ? fieldOf(span, 1) : 0} + ${micros(span)} // ${MICROS_PER.day}`],
    hour: [BYTE, (span) => `${micros(span)} // ${MICROS_PER_HOUR} % 24`],
    minute: [BYTE, (span) => `${micros(span)} // ${MICROS_PER_MINUTE} % 60`],
    second: [SECONDS, (span) => asSeconds(`${micros(span)} % ${MICROS_PER_MINUTE}`)],
  };
  return parts[field];
}

function extraction(call: Call): Form {
  const [name, source] = [constantText(call, 0), call.types[1]];
  if (name === null) return { returns: DOUBLE, nullable: true, sql: () => "CAST(NULL AS DOUBLE)" };
  const field = Object.entries(FIELD_NAMES).find(([, names]) => names.split(" ").includes(name.toUpperCase()))?.[0];
  const extractor = field && (isInterval(source) ? intervalPart(field, source) : datetimePart(field));
  if (!extractor) {
    const text = `Cannot extract \`${name}\` from "${call.args[1].label}" of the type ${quotedType(source)}.`;
    throw sparkError("INVALID_EXTRACT_FIELD", text, { sqlState: "42601" });
  }
  const [returns, part] = extractor;
  const input = isInterval(source) ? source : ["hour", "minute", "second"].includes(field) ? TIMESTAMP : DATE;
  return { inputs: [undefined, input], returns, sql: ([, value]) => typed(part(value), returns) };
}

const EXTRACT: Rule = {
  takesAnyValue: true,
  takes: [STRING, [ANY_TIMESTAMP, DATE, { name: "INTERVAL", accepts: isInterval }]],
  constants: [0],
  form: extraction,
};

export const FIELD_FUNCTIONS = [
  define("year(col)", "The year of a date.", ofDate(plain("year"))),
  define("quarter(col)", "The quarter of a date, 1 to 4.", ofDate(plain("quarter"))),
  define("month(col)", "The month of a date, 1 to 12.", ofDate(plain("month"))),
  define("day(col)", "The day of the month.", { ...ofDate(plain("day")), aliases: ["dayofmonth"] }),
  define("dayofweek(col)", "The day of the week, from 1 for Sunday.", ofDate(dayOfWeek)),
  define(
    "weekday(col)",
    "The day of the week, from 0 for Monday.",
    ofDate((date) => asInt(`isodow(${date}) - 1`)),
  ),
  define("dayofyear(col)", "The day of the year.", ofDate(plain("dayofyear"))),
  define("weekofyear(col)", "The ISO week of the year.", ofDate(plain("week"))),
  define("dayname(col)", "The weekday's name, in three letters.", named("%a")),
  define("monthname(col)", "The month's name, in three letters.", named("%b")),
  define("hour(col)", "The hour of a timestamp.", ofClock(plain("hour"))),
  define("minute(col)", "The minute of a timestamp.", ofClock(plain("minute"))),
  define("second(col)", "The whole second of a timestamp.", ofClock(plain("second"))),
  define("extract(field, source)", "A part of a date, a timestamp or an interval.", {
    ...EXTRACT,
    aliases: ["datepart"],
    label: ([field, source], { name }) => `${name}(${field} FROM ${source})`,
  }),
  define("date_part(field, source)", "A part of a date, a timestamp or an interval.", EXTRACT),
];
