/** The columns that other programs write to Parquet, as Spark reads them. */
import * as arrow from "apache-arrow";
import { notSupported } from "@/lib/common/errors";
import { columnBuilder } from "@/lib/sql/runtime/arrow-builder";
import { arrowType } from "@/lib/sql/runtime/physical";
import * as types from "@/lib/sql/types/data-type";
import type { DataType, Field } from "@/lib/sql/types/data-type";
import type { Value } from "@/lib/sql/values/value";
import { withChildren } from "./arrow-data";

const is = arrow.DataType;
const SIGNED = { 8: types.BYTE, 16: types.SHORT, 32: types.INT, 64: types.LONG };
const UNSIGNED = { 8: types.SHORT, 16: types.INT, 32: types.LONG, 64: types.decimal(20, 0) };
const MILLISECONDS_A_DAY = 86_400_000;

export const sparkField = ({ name, type }: arrow.Field): Field => types.field(name, sparkType(type));

function sparkType(type: arrow.DataType): DataType {
  if (is.isDictionary(type)) return sparkType(type.dictionary);
  if (is.isBool(type)) return types.BOOLEAN;
  if (is.isInt(type)) return (type.isSigned ? SIGNED : UNSIGNED)[type.bitWidth];
  if (is.isNull(type)) return types.INT;
  if (is.isFloat(type)) return type.precision === arrow.Precision.DOUBLE ? types.DOUBLE : types.FLOAT;
  if (is.isDecimal(type) && type.bitWidth === 128) return types.decimal(type.precision, type.scale);
  if (is.isUtf8(type) || is.isLargeUtf8(type)) return types.STRING;
  if (is.isBinary(type) || is.isLargeBinary(type) || is.isFixedSizeBinary(type)) return types.BINARY;
  if (is.isDate(type)) return types.DATE;
  if (is.isTimestamp(type)) {
    // Spark's own INT96 timestamps arrive as nanoseconds without a zone.
    return type.timezone || type.unit === arrow.TimeUnit.NANOSECOND ? types.TIMESTAMP : types.TIMESTAMP_NTZ;
  }
  if (is.isList(type)) return types.arrayOf(sparkType(type.valueType));
  if (is.isMap(type)) return types.mapOf(sparkType(type.keyType), sparkType(type.valueType));
  if (is.isStruct(type)) return types.structOf(type.children.map(sparkField));
  throw notSupported(`Parquet columns of type ${type}`);
}

/** `data` as `arrowType(type)`. Buffers are shared wherever the layout is already right. */
export function toPositional(data: arrow.Data, type: DataType, isFromSpark: boolean): arrow.Data {
  const target = arrowType(type);
  switch (type.kind) {
    case "struct":
      return withChildren(
        data,
        target,
        type.fields.map((each, i) => toPositional(data.children[i], each.type, isFromSpark)),
      );
    case "array":
      return withChildren(data, target, [toPositional(data.children[0], type.element, isFromSpark)]);
    case "map": {
      const [entries] = data.children;
      const halves = [type.key, type.value].map((half, i) => toPositional(entries.children[i], half, isFromSpark));
      return withChildren(data, target, [withChildren(entries, target.children[0].type, halves)]);
    }
    default:
      return hasLayout(data.type, target) ? withChildren(data, target, []) : converted(data, type, isFromSpark);
  }
}

function hasLayout(found: arrow.DataType, wanted: arrow.DataType): boolean {
  if (is.isTimestamp(found)) return found.unit === arrow.TimeUnit.MICROSECOND;
  return String(found) === String(wanted);
}

function converted(data: arrow.Data, type: DataType, isFromSpark: boolean): arrow.Data {
  const builder = columnBuilder(type);
  for (let row = 0; row < data.length; row++) builder.append(valueAt(data, row, isFromSpark));
  return builder.finish();
}

function valueAt(data: arrow.Data, row: number, isFromSpark: boolean): Value {
  const { type, values, dictionary } = data;
  if (is.isNull(type) || !data.getValid(row)) return null;
  if (dictionary) return valueAt(dictionary.data[0], Number(values[row]), isFromSpark);
  if (is.isTimestamp(type)) {
    const ticks = new BigInt64Array(values.buffer, values.byteOffset, data.length)[row];
    if (type.unit === arrow.TimeUnit.NANOSECOND && !type.timezone && isFromSpark) return unwrapped(ticks) / 1000n;
    return (ticks * 1_000_000n) / 1000n ** BigInt(type.unit);
  }
  const value = arrow.makeVector(data).get(row);
  if (is.isDate(type)) return Math.floor(Number(value) / MILLISECONDS_A_DAY);
  return is.isDecimal(type) ? BigInt(String(value)) : value;
}

/**
 * Nanoseconds wrap around outside the years 1677 to 2262, as for 9999-12-31. Spark writes whole
 * microseconds, and only one number of turns within its years 1 to 9999 gives that.
 */
function unwrapped(nanoseconds: bigint): bigint {
  if (nanoseconds % 1000n === 0n) return nanoseconds;
  for (let turns = -4n; turns <= 14n; turns++) {
    const candidate = nanoseconds + (turns << 64n);
    if (candidate % 1000n === 0n) return candidate;
  }
  return nanoseconds;
}
