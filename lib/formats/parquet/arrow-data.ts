import * as arrow from "apache-arrow";

/** The same buffers under a type that differs only in its names or time zone. */
export function retyped(data: arrow.Data, type: arrow.DataType): arrow.Data {
  return withChildren(
    data,
    type,
    data.children.map((child, i) => retyped(child, type.children[i].type)),
  );
}

export function withChildren(data: arrow.Data, type: arrow.DataType, children: arrow.Data[]): arrow.Data {
  return data.clone(type, data.offset, data.length, data.nullCount, data.buffers, children);
}

export function toBatch(schema: arrow.Schema, children: arrow.Data[], length: number): arrow.RecordBatch {
  const type = new arrow.Struct(schema.fields);
  return new arrow.RecordBatch(schema, arrow.makeData({ type, length, nullCount: 0, children }));
}
