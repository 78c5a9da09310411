/** Values as text. The page's grid uses this too, so it imports nothing of DuckDB or Arrow. */
import { assertNever } from "@/lib/common/errors";
import { decodeText } from "@/lib/common/text";
import type { DataType } from "../types/data-type";
import { formatDate, formatTimestamp } from "./datetime";
import { formatDecimal } from "./decimal";
import { formatCalendarInterval, formatDayTimeInterval, formatYearMonthInterval } from "./interval-text";
import { formatDouble, formatFloat } from "./number-text";
import type { Value } from "./value";
import { variantText } from "./variant";

/** `show` differs from `cast` in writing nulls in capitals and binary values in hexadecimal. */
export type TextStyle = "cast" | "show";

export function valueToText(value: Value, type: DataType, style: TextStyle): string {
  if (value === null) return style === "show" ? "NULL" : "null";
  switch (type.kind) {
    case "null":
    case "boolean":
    case "byte":
    case "short":
    case "int":
    case "long":
    case "string":
      return String(value);
    case "variant":
      return variantText(value as string);
    case "float":
      return formatFloat(value as number);
    case "double":
      return formatDouble(value as number);
    case "decimal":
      return formatDecimal(value as bigint, type.scale);
    case "binary":
      return style === "show" ? `[${hexBytes(value as Uint8Array).join(" ")}]` : decodeText(value as Uint8Array);
    case "date":
      return formatDate(value as number);
    case "timestamp":
    case "timestampNtz":
      return formatTimestamp(value as bigint);
    case "yearMonthInterval":
      return formatYearMonthInterval(value as number, type);
    case "dayTimeInterval":
      return formatDayTimeInterval(value as bigint, type);
    case "calendarInterval":
      return formatCalendarInterval(...(value as [number, number, bigint]));
    case "array":
      return `[${(value as Value[]).map((element) => valueToText(element, type.element, style)).join(", ")}]`;
    case "struct":
      return `{${(value as Value[]).map((each, i) => valueToText(each, type.fields[i].type, style)).join(", ")}}`;
    case "map": {
      const entries = (value as Value[][]).map(
        ([key, each]) => `${valueToText(key, type.key, style)} -> ${valueToText(each, type.value, style)}`,
      );
      return `{${entries.join(", ")}}`;
    }
    default:
      return assertNever(type);
  }
}

export function hexBytes(bytes: Uint8Array): string[] {
  return Array.from(bytes, (byte) => byte.toString(16).toUpperCase().padStart(2, "0"));
}
