/** CAST to STRING. DuckDB writes the everyday values as Spark does; `valueToText` writes the rest. */
import { assertNever } from "@/lib/common/errors";
import { decodeText } from "@/lib/common/text";
import { sqlString } from "../../runtime/literal";
import type { DataType, DecimalType } from "../../types/data-type";
import { formatDate, formatTimestamp } from "../../values/datetime";
import { formatCalendarInterval } from "../../values/interval-text";
import { formatDouble, formatFloat } from "../../values/number-text";
import { valueToText } from "../../values/text";
import { variantText } from "../../values/variant";
import { inJavaScript, remembered } from "../declare/javascript";
import { share, type Namer } from "../declare/share";
import { asText, fieldOf, joinList, mapEntries, mapList, unlessNull, when } from "../declare/sql";

const doubleText = inJavaScript(["double"], "string", formatDouble);
const floatText = inJavaScript(["double"], "string", formatFloat);
const dateText = inJavaScript(["date"], "string", formatDate);
const timestampText = inJavaScript(["timestamp"], "string", formatTimestamp);
export const repairedText = inJavaScript(["binary"], "string", decodeText);
const shownVariant = inJavaScript(["string"], "string", variantText);
const calendarText = inJavaScript(["int", "int", "long"], "string", formatCalendarInterval);

export const typeOfJson = remembered((json) => JSON.parse(json) as DataType);

const intervalText = inJavaScript(["long", "string"], "string", (amount, typeJson) => {
  const type = typeOfJson(typeJson);
  return valueToText(type.kind === "yearMonthInterval" ? Number(amount) : amount, type, "cast");
});

/** With ANSI off, a decimal below a millionth is written with an exponent. */
const scientificText = inJavaScript(["unscaled", "int"], "string", (unscaled, scale) => {
  const [, sign, first, rest] = /(-?)(\d)(\d*)/.exec(String(unscaled)) ?? [];
  return `${sign}${first}${rest && "."}${rest}E${rest.length - scale}`;
});

const hasNoExponent = (sql: string): string => `abs(${sql}) >= 1e-3 AND abs(${sql}) < 1e7`;

export const hasFourDigitYear = (sql: string): string => `${sql} >= DATE '0001-01-01' AND ${sql} < DATE '10000-01-01'`;

export function textSql(value: string, type: DataType, emit: Namer, isLegacy = false): string {
  return share(emit, [value], (sql) => writeText(sql, type, emit, isLegacy));
}

function writeText(sql: string, type: DataType, emit: Namer, isLegacy: boolean): string {
  const inner = (value: string, innerType: DataType): string =>
    `coalesce(${textSql(value, innerType, emit, isLegacy)}, 'null')`;
  const joined = (list: string): string => share(emit, [list], (pieces) => joinList(emit, pieces, "', '"));
  const usually = (isUsual: string, unusual: string): string =>
    when(`${sql} IS NULL OR ${isUsual}`, asText(sql), unusual);
  switch (type.kind) {
    case "string":
      return sql;
    case "variant":
      return shownVariant(sql);
    case "null":
    case "boolean":
    case "byte":
    case "short":
    case "int":
    case "long":
      return asText(sql);
    case "float":
      // Halfway between two shortest texts, DuckDB writes one more digit.
      return usually(`${hasNoExponent(sql)} AND ${asText(sql)} NOT LIKE '%________5'`, floatText(sql));
    case "double":
      return usually(hasNoExponent(sql), doubleText(sql));
    case "decimal":
      return decimalText(sql, type, isLegacy);
    case "binary":
      return repairedText(sql);
    case "date":
      return usually(hasFourDigitYear(sql), dateText(sql));
    case "timestamp":
    case "timestampNtz":
      return usually(hasFourDigitYear(sql), timestampText(sql));
    case "yearMonthInterval":
    case "dayTimeInterval":
      return intervalText(sql, sqlString(JSON.stringify(type)));
    case "calendarInterval":
      return calendarText(fieldOf(sql, 0), fieldOf(sql, 1), fieldOf(sql, 2));
    case "array":
      return `('[' || ${joined(mapList(emit, sql, (element) => inner(element, type.element)))} || ']')`;
    case "map": {
      const entries = mapEntries(emit, sql, (k, v) => `${inner(k, type.key)} || ' -> ' || ${inner(v, type.value)}`);
      return `('{' || ${joined(entries)} || '}')`;
    }
    case "struct": {
      const fields = type.fields.map((field, i) => inner(fieldOf(sql, i), field.type));
      return unlessNull([sql], `concat('{', ${fields.join(", ', ', ") || "''"}, '}')`);
    }
    default:
      return assertNever(type);
  }
}

function decimalText(sql: string, { precision, scale }: DecimalType, isLegacy: boolean): string {
  // DuckDB leaves out the zero before the point when the type has no room for a digit there.
  const plain = precision === scale ? `replace(${asText(sql)}, '.', '0.')` : asText(sql);
  return isLegacy && scale > 6 ? when(`abs(${sql}) < 0.000001`, scientificText(sql, scale), plain) : plain;
}

/** Any spelling of the digits that Java has for a double. DuckDB's own are the same below 2^53. */
export const doubleDigits = (sql: string): string => when(`abs(${sql}) < 9e15`, asText(sql), doubleText(sql));
