/** Numbers written and read by a format. */
import { notSupported, sparkError } from "@/lib/common/errors";
import { asDecimal, isDatetime, isInterval } from "../../types/coercion";
import { decimal, INT, isFloating, isNested, isNumeric, STRING } from "../../types/data-type";
import { formatDecimal, parseDecimal } from "../../values/decimal";
import { textSql } from "../cast/to-text";
import { dateFormat } from "../date/patterns";
import { constantText } from "../declare/arguments";
import { family, labelledAs, type Call, type Rule } from "../declare/define";
import { runtimeError } from "../declare/errors";
import { ANY, exactly, isBinary, ONLY_NUMERIC, ONLY_STRING } from "../declare/expected";
import { inJavaScript, packed, remembered } from "../declare/javascript";
import { asDouble, asText, typed } from "../declare/sql";
import type { FunctionDefinition } from "../definition";
import { roundUnscaled } from "../math/rounding";
import { parseNumberFormat, readNumber, writeNumber, type NumberFormat } from "./number-format";
import { groupThousands, javaFormat } from "./printf";

const define = family("string");

const MAX_FRACTION_DIGITS = 340;

/** Java's `DecimalFormat`. It rounds a half to even, and judges a double's half by its exact binary value. */
function withPattern(text: string, isDouble: boolean, pattern: string): string {
  const match = /^([^#0,.;%E']*)([#,]*[0,]*)(?:\.(0*)(#*))?([^#0,.;%E']*)$/.exec(pattern || "#,##0");
  if (!match || /,(?![#0]{3}(?:,|$))/.test(match[2])) throw notSupported(`the number pattern '${pattern}'`);
  const [, prefix, whole, required = "", optional = "", suffix] = match;
  const sign = text.startsWith("-") && !text.endsWith("nan") ? "-" : "";
  const places = required.length + optional.length;
  let number = parseDecimal(text.replace(/^-/, ""));
  if (!number) return text.endsWith("nan") ? "NaN" : `${sign}${prefix}∞${suffix}`;
  if (isDouble && number.scale === places + 1) number = parseDecimal(Math.abs(Number(text)).toFixed(100)) ?? number;
  const rounded = formatDecimal(roundUnscaled(number.unscaled, number.scale, places, "half-even"), places);
  const [digits, fraction = ""] = rounded.split(".");
  const shownFraction = fraction.replace(/0+$/, "").padEnd(required.length, "0");
  const leastDigits = whole.replace(/[#,]/g, "").length || Number(!shownFraction || (whole !== "" && required === ""));
  const shownWhole = digits.replace(/^0/, "").padStart(leastDigits, "0");
  return (
    sign +
    prefix +
    (whole.includes(",") ? groupThousands(shownWhole) : shownWhole) +
    (shownFraction && `.${shownFraction}`) +
    suffix
  );
}

const byPattern = inJavaScript(["string", "boolean", "string"], "string", withPattern);
const byPlaces = inJavaScript(["string", "boolean", "int"], "string", (text, isDouble, places) =>
  places < 0 ? null : withPattern(text, isDouble, `#,##0.${"0".repeat(Math.min(places, MAX_FRACTION_DIGITS))}`),
);

/** Each argument arrives as `kind:text`, or as its kind alone when it is null. */
const printed = inJavaScript(["string", "strings"], "string", (format, args) =>
  javaFormat(
    format,
    args.map((arg) => {
      const colon = arg.indexOf(":");
      return colon < 0 ? { kind: arg, text: null } : { kind: arg.slice(0, colon), text: arg.slice(colon + 1) };
    }),
  ),
);

const PRINTF: Rule = {
  takes: [STRING, ANY],
  lacks: (type) => isNested(type) || isBinary(type) || isInterval(type),
  returns: STRING,
  nullable: ({ args }) => args[0].nullable,
  sql: ([format, ...values], { types, emit }) => {
    const args = values.map((value, i) => {
      const type = types[i + 1];

      // Spark hands Java its own form of a date or a timestamp, which is a count since 1970.
      if (type.kind === "date") return `concat('int', ':' || (${value} - DATE '1970-01-01'))`;
      if (isDatetime(type)) return `concat('long', ':' || epoch_us(${value}))`;
      return `concat('${type.kind}', ':' || ${textSql(value, type, emit)})`;
    });
    return printed(format, `concat(${args.map(packed).join(", ") || "''"})`);
  },
};

const numberFormat = remembered((text): NumberFormat => {
  const format = parseNumberFormat(text);
  if (format) return format;
  const shape = "[MI|S] [$] [0|9|G|,]* [.|D] [0|9]* [PR|MI|S]";
  throw sparkError(
    `INVALID_FORMAT.${/[09]/.test(text) ? "UNEXPECTED_TOKEN" : "WRONG_NUM_DIGIT"}`,
    `The format is invalid: '${text}'. It must match: ${shape}.`,
    {
      sqlState: "42601",
    },
  );
});

const written = inJavaScript(["unscaled", "int", "string"], "string", (value, scale, format) =>
  writeNumber(value, scale, numberFormat(format)),
);

const read = inJavaScript(["string", "string", "boolean"], "string", (text, format, mustFit) => {
  const value = readNumber(text, numberFormat(format));
  if (value !== undefined) return formatDecimal(value, numberFormat(format).scale);
  if (!mustFit) return null;
  throw runtimeError(
    "INVALID_FORMAT.MISMATCH_INPUT",
    `The format is invalid: ${format}. The input "STRING" ${text} does not match the format.`,
  );
});

const formatOf = (call: Call): NumberFormat => numberFormat(constantText(call, 1) ?? "9");

const reading = (mustFit: boolean): Rule => ({
  takes: [STRING],
  returns: (call) => decimal(formatOf(call).precision, formatOf(call).scale),
  nullable: mustFit ? undefined : true,
  sql: ([text, format], { type }) => typed(read(text, format, mustFit), type),
});

const toChar = define(
  "to_char(col, format)",
  "Writes a number by a format such as `9,999.00`, or a date by a pattern.",
  {
    aliases: ["to_varchar"],
    takes: [ANY, STRING],
    lacks: isBinary,
    label: labelledAs("to_char"),
    form: (call) => {
      const [type] = call.types;

      const input = isNumeric(type) ? asDecimal(type) : decimal(38, 18);
      formatOf(call);
      return { inputs: [input], returns: STRING, sql: ([value, format]) => written(value, input.scale, format) };
    },
  },
);

export const FORMATTING_FUNCTIONS: FunctionDefinition[] = [
  define(
    "format_number(col, 'd)",
    "Writes a number with commas and some decimal places, or by a pattern such as `#,###.00`.",
    {
      takes: [ONLY_NUMERIC, [exactly(INT), ONLY_STRING]],
      returns: STRING,
      nullable: true,
      sql: ([value, format], { types }) => {
        const isDouble = isFloating(types[0]);
        return (types[1].kind === "string" ? byPattern : byPlaces)(
          asText(isDouble ? asDouble(value) : value),
          isDouble,
          format,
        );
      },
    },
  ),
  define("format_string('format, ...cols)", "Fills a format such as `%s: %05.2f`, as Java does.", PRINTF),
  define("printf(format, ...cols)", "Fills a format such as `%s: %05.2f`, as Java does.", PRINTF),
  {
    ...toChar,
    resolve: (call) =>
      call.args.length > 0 && isDatetime(call.args[0].type)
        ? dateFormat.resolve({ ...call, name: "date_format" })
        : toChar.resolve(call),
  },
  define("to_number(col, format)", "Reads a number by a format such as `$9,999.99`.", reading(true)),
  define(
    "try_to_number(col, format)",
    "Reads a number by a format, giving null for text that does not fit.",
    reading(false),
  ),
];
