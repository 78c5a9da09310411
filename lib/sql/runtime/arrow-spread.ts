/** Columns that repeat one value for each run of rows, such as the name of the file that they came from. */
import * as arrow from "apache-arrow";
import { STRING, type DataType } from "../types/data-type";
import type { Value } from "../values/value";
import { columnBuilder } from "./arrow-builder";
import { arrowType, storedType } from "./physical";

type Spreader = (keys: Int32Array) => arrow.Data;

/** Returns the function that makes a column from the key of each row's value. Text comes as a dictionary. */
export function spreader(type: DataType, values: Map<number, Value>): Spreader {
  const stored = storedType(type);
  const hasNull = [...values.values()].includes(null);
  if (stored.kind === "string" && !hasNull) return dictionarySpreader(values);
  if (stored === type && type.kind === "struct" && !hasNull) {
    const fields = type.fields.map((field, i) =>
      spreader(field.type, new Map([...values].map(([key, value]) => [key, (value as Value[])[i]]))),
    );
    return (keys) => {
      const children = fields.map((spread) => spread(keys));
      return arrow.makeData({ type: arrowType(type) as arrow.Struct, length: keys.length, nullCount: 0, children });
    };
  }
  return (keys) => {
    const builder = columnBuilder(type);
    forEachRun(keys, (key, start, end) => builder.appendMany(values.get(key) ?? null, end - start));
    return builder.finish();
  };
}

function dictionarySpreader(values: Map<number, Value>): Spreader {
  const texts = columnBuilder(STRING);
  const places = new Map([...values.keys()].map((key, place) => [key, place]));
  for (const value of values.values()) texts.append(value);
  const dictionary = new arrow.Vector([texts.finish() as arrow.Data<arrow.Utf8>]);
  const type = new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32());
  return (keys) => {
    const data = new Int32Array(keys.length);
    forEachRun(keys, (key, start, end) => data.fill(places.get(key) ?? 0, start, end));
    return new arrow.Data(type, 0, keys.length, 0, [undefined, data], [], dictionary) as arrow.Data;
  };
}

function forEachRun(keys: Int32Array, visit: (key: number, start: number, end: number) => void): void {
  for (let start = 0, end = 1; start < keys.length; end++) {
    if (end < keys.length && keys[end] === keys[start]) continue;
    visit(keys[start], start, end);
    start = end;
  }
}
