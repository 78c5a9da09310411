import { notSupported } from "@/lib/common/errors";
import { isIntegral, type DataType } from "@/lib/sql/types/data-type";
import { sqlTypeName } from "@/lib/sql/types/text";
import { MICROS_PER_DAY } from "@/lib/sql/values/calendar";
import { compileDatePattern } from "@/lib/sql/values/date-pattern";
import { formatDecimal } from "@/lib/sql/values/decimal";
import { valueToText } from "@/lib/sql/values/text";
import type { Value } from "@/lib/sql/values/value";
import { ByteBuffer } from "../bytes";
import type { OptionSet } from "../options";

const PATTERN_OPTIONS = { date: "dateFormat", timestamp: "timestampFormat", timestampNtz: "timestampNTZFormat" };

/** Appends a value's text. Files take the bytes as they are, which spares making a string of each line. */
export type Writer<Written = Value> = (value: Written, out: ByteBuffer) => void;

export function asText<Written>(write: Writer<Written>): (value: Written) => string {
  const out = new ByteBuffer();
  return (value) => {
    out.length = 0;
    write(value, out);
    return out.popText(0);
  };
}

/** Beyond this scale, Java may write a decimal with an exponent. */
const PLAIN_SCALE = 6;

/** A value that is not null, as the CSV and JSON writers both give it. */
export function scalarWriter(type: DataType, options: OptionSet): Writer {
  const textOf = scalarText(type, options);
  const scale = type.kind === "decimal" ? type.scale : 0;
  if (!(isIntegral(type) || (type.kind === "decimal" && scale <= PLAIN_SCALE)))
    return (value, out) => out.pushText(textOf(value));
  return (value, out) => {
    const number = Number(value);
    if (Number.isSafeInteger(number)) out.pushDigits(number, scale);
    else out.pushText(textOf(value));
  };
}

function scalarText(type: DataType, options: OptionSet): (value: Value) => string {
  if (type.kind === "string") return (value) => value as string;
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
  const digits = String(unscaled < 0n ? -unscaled : unscaled).length;
  const exponent = digits - 1 - scale;
  return exponent >= -PLAIN_SCALE
    ? formatDecimal(unscaled, scale)
    : `${formatDecimal(unscaled, digits - 1)}E${exponent}`;
}
