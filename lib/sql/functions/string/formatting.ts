/** Numbers written and read by a format. */
import { sparkError } from "@/lib/common/errors";
import { asDecimal, isDatetime, isInterval } from "../../types/coercion";
import { decimal, INT, isFloating, isNested, isNumeric, STRING } from "../../types/data-type";
import { formatDecimal } from "../../values/decimal";
import { doubleDigits, textSql } from "../cast/to-text";
import { dateFormat } from "../date/patterns";
import { constantText, literalText } from "../declare/arguments";
import { family, type Call, type Rule } from "../declare/define";
import { runtimeError } from "../declare/errors";
import { ANY, exactly, isBinary, ONLY_NUMERIC, ONLY_STRING } from "../declare/expected";
import { inJavaScript, packed, remembered } from "../declare/javascript";
import { asDouble, asText, typed } from "../declare/sql";
import type { FunctionDefinition } from "../definition";
import { bytesAsText } from "./bytes";
import { formatByPattern } from "./decimal-pattern";
import { faultOf, parseNumberFormat, readNumber, writeNumber, type NumberFormat } from "./number-format";
import { javaFormat } from "./printf";

const define = family("string");

const MAX_FRACTION_DIGITS = 340;

const byPattern = inJavaScript(["string", "boolean", "string"], "string", formatByPattern);
const patternsByPlaces: string[] = [];
const patternWith = (places: number): string =>
  (patternsByPlaces[places] ??= `#,##0${places > 0 ? "." : ""}${"0".repeat(places)}`);

const byPlaces = inJavaScript(["string", "boolean", "int"], "string", (text, isDouble, places) =>
  places < 0 ? null : formatByPattern(text, isDouble, patternWith(Math.min(places, MAX_FRACTION_DIGITS))),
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
  returns: (call) => {
    if (!literalText(call, 0)?.includes("%0$")) return STRING;
    const text = `The value of parameter(s) \`strfmt\` in \`${call.name}\` is invalid: expects %1$, %2$ and so on, but got %0$.`;
    throw sparkError("INVALID_PARAMETER_VALUE.ZERO_INDEX", text, { sqlState: "22023" });
  },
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
  throw sparkError(`INVALID_FORMAT.${faultOf(text)}`, `The format is invalid: '${text}'. It must match: ${shape}.`, {
    sqlState: "42601",
  });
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

const formatOf = (call: Call): NumberFormat => numberFormat(constantText(call, 1) ?? "9999999999");

const reading = (mustFit: boolean): Rule => ({
  takes: [STRING],
  returns: (call) => decimal(formatOf(call).precision, formatOf(call).scale),
  nullable: mustFit ? undefined : true,
  sql: ([text, format], { type }) => typed(read(text, format, mustFit), type),
});

/** Spark rewrites the call as the function that does the work. */
const binaryLabel = (value: string, format: string): string =>
  format.toLowerCase() === "utf-8" ? `decode(${value}, ${format})` : `${format.toLowerCase()}(${value})`;

const toChar = define(
  "to_char(col, format)",
  "Writes a number by a format such as `9,999.00`, or a date by a pattern.",
  {
    aliases: ["to_varchar"],
    takes: [ANY, STRING],
    label: ([value, format], { args }) =>
      isBinary(args[0].type) ? binaryLabel(value, format) : `to_char(${value}, ${format})`,
    form: (call) => {
      const [type] = call.types;
      if (isBinary(type)) return bytesAsText(call);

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
          isDouble ? doubleDigits(asDouble(value)) : asText(value),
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
