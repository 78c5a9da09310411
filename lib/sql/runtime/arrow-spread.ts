/** Columns that repeat one value for each run of rows, such as the name of the file that they came from. */
import type { Data } from "apache-arrow";
import type { DataType } from "../types/data-type";
import type { Value } from "../values/value";
import { columnBuilder } from "./arrow-builder";

/** Returns the function that makes a column from the ascending keys of its rows' values. */
export function spreader(type: DataType, values: Map<number, Value>): (keys: Int32Array) => Data {
  function spread(keys: Int32Array): Data {
    const builder = columnBuilder(type);
    for (let start = 0; start < keys.length; start = builder.length) {
      let end = start + 1;
      while (end < keys.length && keys[end] === keys[start]) end++;
      builder.appendMany(values.get(keys[start]) ?? null, end - start);
    }
    return builder.finish();
  }

  let last: { value?: Value; column: Data } | undefined;
  return (keys) => {
    if (keys[0] !== keys.at(-1)) return spread(keys);
    const value = values.get(keys[0]);
    if (!last || !Object.is(last.value, value) || last.column.length < keys.length)
      last = { value, column: spread(keys) };
    return last.column.slice(0, keys.length);
  };
}
