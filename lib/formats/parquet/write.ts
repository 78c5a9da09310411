import * as arrow from "apache-arrow";
import { VectorAssembler } from "apache-arrow/visitor/vectorassembler";
import { arrowType } from "@/lib/sql/runtime/physical";
import type { DataType, Field, StructType } from "@/lib/sql/types/data-type";
import { retyped, toBatch } from "./arrow-data";
import { encodeStream, type ParquetCodec, type ParquetFile } from "./encode";
import { startEncoding } from "./encoder-thread";

// Arrow writes no values for a boolean column that is all NULL, which its Rust reader rejects.
const { visitBool } = VectorAssembler.prototype;
VectorAssembler.prototype.visitBool = function (data) {
  return visitBool.call(this, data.clone(data.type, data.offset, data.length, 0));
};

/** `rows` has the positional columns of `schema`. The file gets the schema's own names. */
export function writeParquet(schema: StructType, rows: arrow.Table, codec?: ParquetCodec): Uint8Array {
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
  return encodeStream(arrow.tableToIPC(new arrow.Table(named, batches), "stream"), codec).bytes;
}

/**
 * A query's result as files that each hold about `arrowBytes` of it. `batches` is Arrow IPC messages, after
 * a first one with the query's schema. They hold no names, so they pass unread under the file's schema.
 */
export function* streamParquet(
  schema: StructType,
  batches: Generator<Uint8Array>,
  arrowBytes: number,
): Generator<ParquetFile> {
  const head = schemaMessage(new arrow.Schema(schema.fields.map(namedField)));
  batches.next();
  let buffer = head;
  let end = head.length;
  let underWay: (() => ParquetFile) | undefined;
  for (const message of batches) {
    if (end + message.length > buffer.length) {
      const larger = new Uint8Array(Math.max(end, Math.min(8 * end, arrowBytes)) + 2 * message.length);
      larger.set(buffer.subarray(0, end));
      buffer = larger;
    }
    buffer.set(message, end);
    end += message.length;
    if (end < arrowBytes) continue;
    if (underWay) yield underWay();
    underWay = startEncoding(buffer.subarray(0, end));
    end = head.length;
  }
  const last = end > head.length && encodeStream(buffer.subarray(0, end));
  if (underWay) yield underWay();
  if (last) yield last;
}

/** A message begins with a marker and its length, four bytes each. */
function schemaMessage(schema: arrow.Schema): Uint8Array {
  const stream = arrow.tableToIPC(new arrow.Table(schema), "stream");
  return stream.subarray(0, 8 + new DataView(stream.buffer, stream.byteOffset).getInt32(4, true));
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
