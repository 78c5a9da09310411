/** The narrowest type of one value, and how the types seen in a column combine. */
import { asDecimal, MAX_PRECISION } from "@/lib/sql/types/coercion";
import { decimal, DOUBLE, INT, isNumeric, LONG, STRING, TIMESTAMP, type DataType } from "@/lib/sql/types/data-type";
import { digitsOf, fitsBits, readInteger, type Decimal } from "./numbers";

export function integerType(bytes: Uint8Array, start: number, end: number): DataType | undefined {
  const value = readInteger(bytes, start, end);
  return value === undefined ? undefined : fitsBits(value, 32) ? INT : LONG;
}

/** The DECIMAL that holds `value` as written, or DOUBLE when none does. */
export function decimalTypeOf(value: Decimal): DataType {
  const precision = Math.max(digitsOf(value), value.scale);
  return value.scale >= 0 && precision <= MAX_PRECISION ? decimal(precision, value.scale) : DOUBLE;
}

const isTime = ({ kind }: DataType): boolean => kind === "date" || kind === "timestamp";

/** The type of a column that holds values of both scalar types. STRING holds anything. */
export function commonScalarType(a: DataType, b: DataType): DataType {
  if (a === b || b.kind === "null") return a;
  if (a.kind === "null") return b;
  if (a.kind === b.kind && a.kind !== "decimal") return a;
  if (isTime(a) && isTime(b)) return TIMESTAMP;
  if (!isNumeric(a) || !isNumeric(b)) return STRING;
  if (a.kind === "double" || b.kind === "double") return DOUBLE;
  if (a.kind !== "decimal" && b.kind !== "decimal") return LONG;
  const [left, right] = [asDecimal(a), asDecimal(b)];
  const scale = Math.max(left.scale, right.scale);
  const precision = scale + Math.max(left.precision - left.scale, right.precision - right.scale);
  return precision > MAX_PRECISION ? DOUBLE : decimal(precision, scale);
}
