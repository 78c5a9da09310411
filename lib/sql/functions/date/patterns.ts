/** Text to and from timestamps by a Java pattern. A literal pattern of plain fields runs in DuckDB. */
import { sqlString } from "../../runtime/literal";
import { isDatetime } from "../../types/coercion";
import { DATE, isNumeric, LONG, STRING, TIMESTAMP, TIMESTAMP_NTZ, type DataType } from "../../types/data-type";
import { compileDatePattern } from "../../values/date-pattern";
import { tokenizePattern } from "../../values/date-pattern/tokens";
import { castIsNullable, castSql } from "../cast/cast";
import { orFail } from "../cast/conversion";
import { hasFourDigitYear } from "../cast/to-text";
import { hasLiteralPattern, literalText } from "../declare/arguments";
import { family, type Rule, type Writer } from "../declare/define";
import { message, raise, shown } from "../declare/errors";
import { ANY_TIMESTAMP, DATETIME_VALUE, NUMERIC, ONLY_STRING } from "../declare/expected";
import { inJavaScript, remembered } from "../declare/javascript";
import { share } from "../declare/share";
import { asLong, typed, when } from "../declare/sql";
import type { FunctionDefinition } from "../definition";

const define = family("date");

const patternOf = remembered(compileDatePattern);
const formatByPattern = inJavaScript(["timestamp", "string"], "string", (micros, pattern) =>
  patternOf(pattern).format(micros),
);
const parseByPattern = inJavaScript(["string", "string", "boolean"], "timestamp", (text, pattern, ignoreZone) =>
  patternOf(pattern).parse(text, ignoreZone),
);

/** DuckDB's spelling of a field and, where it also reads the field as Java does, the text that it may be given. */
const PLAIN_FIELDS: Partial<Record<string, [format: string, text?: string]>> = {
  yyyy: ["%Y", "[1-9]\\d{3}"],
  MM: ["%m", "\\d\\d"],
  dd: ["%d", "\\d\\d"],
  HH: ["%H", "([01]\\d|2[0-3])"],
  mm: ["%M", "[0-5]\\d"],
  ss: ["%S", "[0-5]\\d"],
  M: ["%-m", "\\d\\d?"],
  d: ["%-d", "\\d\\d?"],
  H: ["%-H", "([01]?\\d|2[0-3])"],
  ...{ yy: ["%y"], MMM: ["%b"], MMMM: ["%B"], hh: ["%I"], h: ["%-I"] },
  ...{ a: ["%p"], E: ["%a"], EEE: ["%a"], EEEE: ["%A"], SSS: ["%g"], SSSSSS: ["%f"] },
};

function plainPattern(pattern: string | undefined): { format: string; text?: string } | undefined {
  const parts = tokenizePattern(pattern ?? "").map((token) => {
    if (token.kind === "field") return PLAIN_FIELDS[token.letter.repeat(token.count)];
    return token.kind === "text" && /^[-/:., T_]$/.test(token.text) ? [token.text, `[${token.text}]`] : undefined;
  });
  if (parts.length === 0 || !parts.every((part) => part !== undefined)) return undefined;
  const format = parts.map(([spelling]) => spelling).join("");
  const isAmbiguous = /%-?(\w).*%-?\1|%-\w%|\w%-/.test(format);
  const isReadable = parts.every(([, text]) => text) && format.includes("%Y") && !isAmbiguous;
  return { format, text: isReadable ? parts.map(([, text]) => text).join("") : undefined };
}

function formatted(at: string, pattern: string, writer: Writer): string {
  const plain = plainPattern(literalText(writer, 1));
  if (!plain) return formatByPattern(at, pattern);
  return share(writer.emit, [at], (time) =>
    when(hasFourDigitYear(time), `strftime(${time}, ${sqlString(plain.format)})`, formatByPattern(time, pattern)),
  );
}

function parsed([value, pattern]: string[], to: DataType, writer: Writer): string {
  const { types, mode, emit } = writer;
  if (!pattern || types[0].kind !== "string") return castSql(value, types[0], to, mode, emit);
  const plain = plainPattern(literalText(writer, 1));
  const careful = parseByPattern(value, pattern, to.kind === "timestampNtz");
  const attempt = plain?.text
    ? when(`regexp_full_match(${value}, '${plain.text}')`, `try_strptime(${value}, '${plain.format}')`, careful)
    : careful;
  const advice = `Use \`try_to_${to.kind === "date" ? "date" : "timestamp"}\` to tolerate invalid input string and return NULL instead.`;
  const text = message`Text '${shown(value)}' could not be parsed with the pattern '${shown(pattern)}'. ${advice}`;
  return typed(orFail(mode, attempt, `${value} || ${pattern}`, raise("CANNOT_PARSE_TIMESTAMP", text)), to);
}

const reading = (returns: DataType, isTry = false): Rule => ({
  takes: [returns === TIMESTAMP ? [STRING, DATETIME_VALUE, NUMERIC] : [STRING, DATETIME_VALUE], STRING],
  isTry,
  takesAnyValue: ({ mode, types }) => mode !== "ansi" || isDatetime(types[0]),
  form: ({ types, args, mode }) => ({
    inputs: args.length > 1 && isNumeric(types[0]) ? [STRING] : [],
    stopsAtNull: [0],
    returns,
    nullable:
      (args.length > 1 ? mode !== "ansi" : castIsNullable(types[0], returns, isTry ? "legacy" : mode)) || undefined,
    sql: (values, writer) => parsed(values, returns, writer),
  }),
});

const USUAL_PATTERN = "yyyy-MM-dd HH:mm:ss";

const TO_SECONDS: Rule = {
  takes: [[ONLY_STRING, DATETIME_VALUE], ONLY_STRING],
  defaults: [USUAL_PATTERN],
  returns: LONG,
  nullable: ({ ansi, args }) => !ansi || args.some((arg) => arg.nullable),
  sql: (args, writer) => `(epoch_us(${parsed(args, TIMESTAMP, writer)}) // 1000000)`,
};

const toUnixTimestamp = define(
  "to_unix_timestamp(timestamp, format?)",
  "Seconds since 1970 of a time or its text.",
  TO_SECONDS,
);

const unixTimestamp = define(
  "unix_timestamp(timestamp?, 'format?)",
  "Seconds since 1970 of a time, its text, or now.",
  {
    returns: LONG,
    label: () => `unix_timestamp(current_timestamp(), ${USUAL_PATTERN})`,
    sql: (_, { now }) => asLong(String(now / 1_000_000n)),
  },
);

export const dateFormat = define(
  "date_format(date, 'format)",
  "Writes a date or a timestamp by a pattern such as `yyyy-MM-dd`.",
  {
    takes: [ANY_TIMESTAMP, STRING],
    takesAnyValue: hasLiteralPattern,
    returns: STRING,
    sql: ([at, pattern], writer) => formatted(at, pattern, writer),
  },
);

export const PATTERN_FUNCTIONS = [
  define("to_date(col, 'format?)", "Reads a date, by a pattern or as CAST does.", reading(DATE)),
  define("try_to_date(col, 'format?)", "Reads a date, giving null for bad text.", reading(DATE, true)),
  define("to_timestamp(col, 'format?)", "Reads a timestamp, by a pattern or as CAST does.", reading(TIMESTAMP)),
  define("try_to_timestamp(col, format?)", "Reads a timestamp, giving null for bad text.", reading(TIMESTAMP, true)),
  define("to_timestamp_ltz(timestamp, format?)", "Reads a timestamp.", reading(TIMESTAMP)),
  define("to_timestamp_ntz(timestamp, format?)", "Reads a timestamp that has no time zone.", reading(TIMESTAMP_NTZ)),
  toUnixTimestamp,
  { ...unixTimestamp, resolve: (call) => (call.args.length > 0 ? toUnixTimestamp : unixTimestamp).resolve(call) },
  dateFormat,
  define("from_unixtime(timestamp, 'format?)", "Writes seconds since 1970 as the text of a time.", {
    takesAnyValue: hasLiteralPattern,
    takes: [LONG, STRING],
    defaults: [USUAL_PATTERN],
    returns: STRING,
    nullable: true,
    sql: ([seconds, pattern], writer) =>
      formatted(castSql(seconds, LONG, TIMESTAMP, "legacy", writer.emit), pattern, writer),
  }),
] satisfies FunctionDefinition[];
