/** `Value` to JSON and back. value.ts has the table of both forms. */
import { sparkError } from "@/lib/common/errors";
import { INT, LONG, type DataType, type DecimalType } from "../types/data-type";
import { fitsPrecision, formatDecimal, parseDecimal, rescale } from "./decimal";
import type { Value, WireValue } from "./value";

const CALENDAR_PARTS = [INT, INT, LONG];

export function toWire(value: Value, type: DataType): WireValue {
  if (value === null) return null;
  if (typeof value === "number") {
    if (Object.is(value, -0)) return "-0";
    return Number.isFinite(value) ? value : String(value);
  }
  if (typeof value === "bigint") {
    if (type.kind === "decimal") return formatDecimal(value, type.scale);
    const small = Number(value);
    return Number.isSafeInteger(small) ? small : value.toString();
  }
  if (value instanceof Uint8Array) return btoa(Array.from(value, (byte) => String.fromCharCode(byte)).join(""));
  return Array.isArray(value) ? mapChildren(value, type, toWire) : value;
}

export function fromWire(value: WireValue, type: DataType): Value {
  if (value === null) return null;
  switch (type.kind) {
    case "float":
      return Math.fround(Number(value));
    case "double":
      return Number(value);
    case "long":
    case "timestamp":
    case "timestampNtz":
    case "dayTimeInterval":
      return BigInt(value as number | string);
    case "decimal":
      return decimalFromText(String(value), type);
    case "binary":
      return Uint8Array.from(atob(value as string), (character) => character.charCodeAt(0));
    default:
      return Array.isArray(value) ? mapChildren(value, type, fromWire) : (value as Value);
  }
}

function mapChildren<From, To>(children: From[], type: DataType, convert: (child: From, type: DataType) => To): To[] {
  switch (type.kind) {
    case "array":
      return children.map((element) => convert(element, type.element));
    case "map":
      return (children as From[][]).map(([key, item]) => [convert(key, type.key), convert(item, type.value)] as To);
    case "struct":
      return type.fields.map((each, i) => convert(children[i], each.type));
    default:
      return CALENDAR_PARTS.map((part, i) => convert(children[i], part));
  }
}

export function decimalFromText(text: string, { precision, scale }: DecimalType): bigint {
  const parsed = parseDecimal(text);
  const unscaled = parsed && rescale(parsed.unscaled, parsed.scale, scale);
  if (unscaled !== undefined && fitsPrecision(unscaled, precision)) return unscaled;
  throw sparkError(
    "NUMERIC_VALUE_OUT_OF_RANGE.WITHOUT_SUGGESTION",
    `The ${text} rounded half up from ${text} cannot be represented as Decimal(${precision}, ${scale}).`,
    { exception: "ArithmeticException", sqlState: "22003" },
  );
}
