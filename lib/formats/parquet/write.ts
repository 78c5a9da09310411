import * as arrow from "apache-arrow";
import { VectorAssembler } from "apache-arrow/visitor/vectorassembler";
import {
  Compression,
  EnabledStatistics,
  Table,
  WriterPropertiesBuilder,
  writeParquet as encode,
} from "parquet-wasm/esm";
import { arrowType } from "@/lib/sql/runtime/physical";
import type { DataType, Field, StructType } from "@/lib/sql/types/data-type";
import { retyped, toBatch } from "./arrow-data";

// Arrow writes no values for a boolean column that is all NULL, which its Rust reader rejects.
const { visitBool } = VectorAssembler.prototype;
VectorAssembler.prototype.visitBool = function (data) {
  return visitBool.call(this, data.clone(data.type, data.offset, data.length, 0));
};

/** `rows` has the positional columns of `schema`. The file gets the schema's own names. */
export function writeParquet(schema: StructType, rows: Pick<arrow.Table, "batches">): Uint8Array {
  const named = new arrow.Schema(schema.fields.map(namedField));
  const batches = rows.batches
    .filter(({ numRows }) => numRows > 0)
    .map(({ data, numRows }) =>
      toBatch(
        named,
        named.fields.map(({ type }, i) => retyped(data.children[i], type)),
        numRows,
      ),
    );
  const properties = new WriterPropertiesBuilder()
    .setCompression(Compression.SNAPPY)
    .setStatisticsEnabled(EnabledStatistics.None)
    .build();
  return encode(Table.fromIPCStream(arrow.tableToIPC(new arrow.Table(named, batches), "stream")), properties);
}

function namedField({ name, type, metadata }: Field): arrow.Field {
  const id = metadata?.["delta.columnMapping.id"];
  return new arrow.Field(
    name,
    namedType(type),
    true,
    id === undefined ? null : new Map([["PARQUET:field_id", `${id}`]]),
  );
}

function namedType(type: DataType): arrow.DataType {
  switch (type.kind) {
    case "timestamp":
      return new arrow.TimestampMicrosecond("UTC");
    case "struct":
      return new arrow.Struct(type.fields.map(namedField));
    case "array":
      return new arrow.List(new arrow.Field("element", namedType(type.element), true));
    case "map": {
      const key = new arrow.Field("key", namedType(type.key), false);
      const value = new arrow.Field("value", namedType(type.value), true);
      return new arrow.Map_(
        new arrow.Field(
          "key_value",
          new arrow.Struct<{ key: arrow.DataType; value: arrow.DataType }>([key, value]),
          false,
        ),
      );
    }
    default:
      return arrowType(type);
  }
}
