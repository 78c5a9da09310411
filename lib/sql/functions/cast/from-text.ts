/**
 * CAST from STRING. DuckDB reads much that Spark refuses, so it gets only text in the
 * everyday form, and the parsers in `values/` decide about the rest.
 */
import { sqlLiteral, sqlString } from "../../runtime/literal";
import { isDatetime, MAX_PRECISION } from "../../types/coercion";
import { DOUBLE, STRING, type DataType, type DecimalType } from "../../types/data-type";
import { parseDateText, parseTimestampText } from "../../values/datetime";
import { fitsPrecision, formatDecimal, parseDecimal, rescale } from "../../values/decimal";
import { parseIntervalOfType, parseIntervalParts } from "../../values/interval";
import {
  asciiDigits,
  parseBooleanText,
  parseDoubleText,
  parseIntegerText,
  trimControl,
} from "../../values/number-text";
import { malformedFor, message, quotedType, raise, shown } from "../declare/errors";
import { inJavaScript } from "../declare/javascript";
import { share } from "../declare/share";
import { asText, choose, structSql, typed, typedIfFits, unlessNull, when } from "../declare/sql";
import { orFail, type Conversion } from "./conversion";
import { bitsOf, doubleToFloat, outOfRange } from "./numbers";
import { typeOfJson } from "./to-text";

const readInteger = inJavaScript(["string", "int", "boolean"], "long", parseIntegerText);
const readDouble = inJavaScript(["string"], "double", parseDoubleText);
const readBoolean = inJavaScript(["string"], "boolean", parseBooleanText);
const readDate = inJavaScript(["string"], "date", parseDateText);
const readTimestamp = inJavaScript(["string", "boolean"], "timestamp", parseTimestampText);

const decimalOf = (text: string): ReturnType<typeof parseDecimal> => parseDecimal(asciiDigits(trimControl(text)));

/** Null for text that is no number. */
const wholeDigits = inJavaScript(["string"], "int", (text) => {
  const number = decimalOf(text);
  return number && String(number.unscaled).replace("-", "").length - number.scale;
});

const readDecimal = inJavaScript(["string", "int", "int"], "string", (text, precision, scale) => {
  const number = decimalOf(text);
  const unscaled = number && rescale(number.unscaled, number.scale, scale);
  return unscaled !== undefined && fitsPrecision(unscaled, precision) ? formatDecimal(unscaled, scale) : null;
});

const readInterval = inJavaScript(["string", "string"], "long", (text, typeJson) => {
  const type = typeOfJson(typeJson);
  if (type.kind !== "yearMonthInterval" && type.kind !== "dayTimeInterval") return null;
  const amount = parseIntervalOfType(text, type);
  return amount === undefined ? null : BigInt(amount);
});

const readIntervalPart = inJavaScript(["string", "int"], "long", (text, index) => {
  const parts = parseIntervalParts(text);
  return parts && BigInt([parts.months, parts.days, parts.micros][index]);
});

const PLAIN_NUMBER = String.raw`-?\d{1,38}(\.\d{1,38})?`;
const PLAIN_DATE = String.raw`[1-9]\d\d\d-\d\d-\d\d`;
const PLAIN_TIMESTAMP = String.raw`${PLAIN_DATE}([ T]([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,6})?Z?)?`;

function readPlainFirst(sql: string, to: DataType, isPlain: string, careful: string): string {
  return when(`${sql} IS NULL OR ${isPlain}`, typedIfFits(sql, to), typed(careful, to));
}

const matches = (sql: string, pattern: string): string => `regexp_full_match(${sql}, '${pattern}')`;

/** Null for text that is no number or does not fit. */
export function textToDecimal(sql: string, to: DecimalType): string {
  return readPlainFirst(sql, to, matches(sql, PLAIN_NUMBER), readDecimal(sql, to.precision, to.scale));
}

export function invalidInput(textSql: string, from: DataType, to: DataType): string {
  const value = shown(from.kind === "string" ? `'''' || ${textSql} || ''''` : textSql);
  const text = message`The value ${value} of the type ${quotedType(from)} ${malformedFor(to)}`;
  if (to.kind === "boolean") return raise("CAST_INVALID_INPUT", text, "SparkRuntimeException");
  return raise("CAST_INVALID_INPUT", text, isDatetime(to) ? "DateTimeException" : undefined);
}

/** Spark reads these words only in a constant. */
function namedMoment(sql: string): string | undefined {
  const today = "CAST(make_timestamp(epoch_us(now())) AS DATE)";
  const moments = {
    epoch: "DATE '1970-01-01'",
    now: "make_timestamp(epoch_us(now()))",
    today,
    yesterday: `${today} - 1`,
    tomorrow: `${today} + 1`,
  };
  const bare = (text: string): string => text.toLowerCase().replace(/^\(+|\)+$/g, "");
  return Object.entries(moments).find(([word]) => bare(sql) === bare(sqlLiteral(word, STRING)))?.[1];
}

export function fromText({ sql, to, mode, emit }: Conversion): string {
  const moment = isDatetime(to) && namedMoment(sql);
  if (moment) return typed(moment, to);
  const checked = (attempt: string): string => orFail(mode, attempt, sql, invalidInput(sql, STRING, to));
  const plainly = (isPlain: string, careful: string, type = to): string => readPlainFirst(sql, type, isPlain, careful);
  switch (to.kind) {
    case "binary":
      return `encode(${sql})`;
    case "boolean":
      return checked(plainly(`${sql} IN ('true', 'false')`, readBoolean(sql)));
    case "double":
    case "float": {
      const number = checked(plainly(matches(sql, PLAIN_NUMBER), readDouble(sql), DOUBLE));
      return to.kind === "double" ? number : share(emit, [number], doubleToFloat);
    }
    case "decimal": {
      const tooLong = message`The value ${shown(sql)} cannot be interpreted as a numeric since it has more than 38 digits.`;
      const failure = choose(
        [
          [`${wholeDigits(sql)} > ${MAX_PRECISION}`, raise("NUMERIC_OUT_OF_SUPPORTED_RANGE", tooLong)],
          [`${wholeDigits(sql)} IS NOT NULL`, outOfRange(sql, to)],
        ],
        invalidInput(sql, STRING, to),
      );
      return orFail(mode, textToDecimal(sql, to), sql, failure);
    }
    case "date":
      return checked(plainly(matches(sql, PLAIN_TIMESTAMP), readDate(sql)));
    case "timestamp":
    case "timestampNtz":
      return checked(plainly(matches(sql, PLAIN_TIMESTAMP), readTimestamp(sql, to.kind === "timestampNtz")));
    case "yearMonthInterval":
    case "dayTimeInterval": {
      const text = message`Error parsing '${shown(sql)}' to interval. It does not have the form of ${quotedType(to)}.`;
      const notice = to.kind === "dayTimeInterval" ? "_WITH_NOTICE" : "";
      const failure = raise(`INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING${notice}`, text);
      const attempt = typed(readInterval(sql, sqlString(JSON.stringify(to))), to);
      return orFail(mode === "try" ? mode : "ansi", attempt, sql, failure);
    }
    case "calendarInterval": {
      const parts = [0, 1, 2].map((index) => readIntervalPart(sql, index));
      return typed(unlessNull([parts[0]], structSql(parts)), to);
    }
    default:
      return checked(
        plainly(`${asText(typedIfFits(sql, to))} = ${sql}`, readInteger(sql, bitsOf(to), mode === "legacy")),
      );
  }
}
