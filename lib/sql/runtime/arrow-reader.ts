/** Arrow to `Value`s, from the buffers: Arrow's own getters round timestamps and box decimals. */
import { DataType as ArrowTypes, Type, type Data, type Table, type Vector } from "apache-arrow";
import { textsAt } from "@/lib/formats/bytes";
import type { DataType, StructType } from "../types/data-type";
import type { Row, Value } from "../values/value";
import { arrowType, duckType, storedType } from "./physical";

type Getter = (index: number) => Value;

export function readColumn(vector: Vector, type: DataType): Value[] {
  const values: Value[] = [];
  for (const data of vector.data) {
    const get = getterOf(data, type);
    for (let i = 0; i < data.length; i++) values.push(get(i));
  }
  return values;
}

export function readRows(table: Table, schema: StructType): Row[] {
  const rows: Row[] = [];
  for (const { data, numRows } of table.batches) {
    const getters = schema.fields.map(({ type }, column) => getterOf(data.children[column], type));
    for (let i = 0; i < numRows; i++) rows.push(getters.map((get) => get(i)));
  }
  return rows;
}

/** Reads the value at a row of `data`. */
export function getterOf(data: Data, type: DataType): Getter {
  if (data.typeId === Type.Null || data.nullCount === data.length) return () => null;
  const get = presentGetter(data, type);
  if (data.nullCount === 0) return get;
  const { nullBitmap, offset } = data;
  return (i) => (isSet(nullBitmap, offset + i) ? get(i) : null);
}

export const isSet = (bits: Uint8Array, index: number): boolean => (bits[index >> 3] & (1 << (index & 7))) !== 0;

function presentGetter(data: Data, dataType: DataType): Getter {
  const { values, valueOffsets: offsets, children } = data;
  if (data.dictionary) {
    const dictionary = readColumn(data.dictionary, dataType);
    return (i) => dictionary[Number(values[i])];
  }
  assertHolds(data, dataType);
  const type = storedType(dataType);
  switch (type.kind) {
    case "boolean":
      return (i) => isSet(values, data.offset + i);
    case "string":
      return textsAt(values, offsets, data.length);
    case "binary":
      return (i) => values.slice(offsets[i], offsets[i + 1]);
    case "long":
    case "timestamp": {
      const longs = new BigInt64Array(values.buffer, values.byteOffset, data.length);
      return (i) => longs[i];
    }
    case "decimal": {
      const halves = new BigInt64Array(values.buffer, values.byteOffset, data.length * 2);
      if (type.precision <= 18) return (i) => halves[2 * i];
      return (i) => (halves[2 * i + 1] << 64n) | BigInt.asUintN(64, halves[2 * i]);
    }
    case "array":
      return listGetter(offsets, getterOf(children[0], type.element));
    case "map": {
      const [keys, items] = children[0].children;
      const [key, item] = [getterOf(keys, type.key), getterOf(items, type.value)];
      return listGetter(offsets, (i) => [key(i), item(i)]);
    }
    case "struct": {
      const { fields } = dataType.kind === "struct" ? dataType : type;
      const getters = fields.map((each, index) => getterOf(children[index], each.type));
      return (i) => getters.map((get) => get(i));
    }
    default:
      return (i) => values[i];
  }
}

function listGetter(offsets: Int32Array, element: Getter): Getter {
  return (i) => {
    const list: Value[] = [];
    for (let at = offsets[i]; at < offsets[i + 1]; at++) list.push(element(at));
    return list;
  };
}

/** Buffers of another type would read as plausible nonsense, so a mismatch is a bug to hear about. */
function assertHolds(data: Data, type: DataType): void {
  const [found, wanted] = [data.type, arrowType(type)];
  const differs =
    found.typeId !== wanted.typeId ||
    (ArrowTypes.isInt(found) && found.bitWidth !== (wanted as typeof found).bitWidth) ||
    (ArrowTypes.isFloat(found) && found.precision !== (wanted as typeof found).precision) ||
    (ArrowTypes.isDecimal(found) && found.scale !== (wanted as typeof found).scale) ||
    ((ArrowTypes.isTimestamp(found) || ArrowTypes.isDate(found)) && found.unit !== (wanted as typeof found).unit);
  if (differs) throw new Error(`Expected a column of ${duckType(type)} but found ${found}`);
}
