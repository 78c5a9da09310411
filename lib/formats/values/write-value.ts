import { notSupported } from "@/lib/common/errors";
import type { DataType } from "@/lib/sql/types/data-type";
import { sqlTypeName } from "@/lib/sql/types/text";
import { MICROS_PER_DAY } from "@/lib/sql/values/calendar";
import { compileDatePattern } from "@/lib/sql/values/date-pattern";
import { formatDecimal } from "@/lib/sql/values/decimal";
import { valueToText } from "@/lib/sql/values/text";
import type { Value } from "@/lib/sql/values/value";
import type { OptionSet } from "../options";

const PATTERN_OPTIONS = { date: "dateFormat", timestamp: "timestampFormat", timestampNtz: "timestampNTZFormat" };

/** The text of a value that is not null, as the CSV and JSON writers both give it. */
export function scalarWriter(type: DataType, options: OptionSet): (value: Value) => string {
  if (type.kind === "date" || type.kind === "timestamp" || type.kind === "timestampNtz") {
    const { format } = compileDatePattern(options.text(PATTERN_OPTIONS[type.kind]) ?? "");
    return type.kind === "date"
      ? (days) => format(BigInt(days as number) * MICROS_PER_DAY)
      : (micros) => format(micros as bigint);
  }
  if (type.kind === "decimal") return (value) => javaDecimal(value as bigint, type.scale);
  if (type.kind === "calendarInterval") throw notSupported(`writing ${sqlTypeName(type)} as text`);
  return (value) => valueToText(value, type, "show");
}

/** Java's BigDecimal turns to an exponent for a value below a millionth: `0E-18`. */
function javaDecimal(unscaled: bigint, scale: number): string {
  if (scale <= 6) return formatDecimal(unscaled, scale);
  const digits = String(unscaled < 0n ? -unscaled : unscaled).length;
  const exponent = digits - 1 - scale;
  return exponent >= -6 ? formatDecimal(unscaled, scale) : `${formatDecimal(unscaled, digits - 1)}E${exponent}`;
}
