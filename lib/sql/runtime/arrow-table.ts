import * as arrow from "apache-arrow";
import type { StructType } from "../types/data-type";
import type { Row } from "../values/value";
import { columnBuilder } from "./arrow-builder";
import { columnName } from "./physical";

/** A table of the columns `c0, c1…`. `length` matters only when there is no column. */
export function tableFromColumns(columns: arrow.Data[], length = columns[0]?.length ?? 0): arrow.Table {
  const children = columns.length > 0 ? columns : [arrow.makeData({ type: new arrow.Null(), length })];
  const schema = new arrow.Schema(children.map(({ type }, i) => new arrow.Field(columnName(i), type, true)));
  const data = arrow.makeData({ type: new arrow.Struct(schema.fields), length, nullCount: 0, children });
  return new arrow.Table(schema, [new arrow.RecordBatch(schema, data)]);
}

/** The same for several batches of columns. */
export const tableFromBatches = (batches: arrow.Data[][]): arrow.Table =>
  new arrow.Table(batches.flatMap((columns) => tableFromColumns(columns).batches));

export function tableFromRows(schema: StructType, rows: Row[]): arrow.Table {
  const columns = schema.fields.map(({ type }, column) => {
    const builder = columnBuilder(type);
    for (const row of rows) builder.append(row[column]);
    return builder.finish();
  });
  return tableFromColumns(columns, rows.length);
}
