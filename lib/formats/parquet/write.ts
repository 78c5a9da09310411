import * as arrow from "apache-arrow";
import { VectorAssembler } from "apache-arrow/visitor/vectorassembler";
import { joinInScratch } from "@/lib/common/threads/scratch";
import { streamInScratch } from "@/lib/sql/runtime/arrow-ipc";
import { arrowType } from "@/lib/sql/runtime/physical";
import type { ResultRows } from "@/lib/sql/runtime/result-rows";
import type { DataType, Field, StructType } from "@/lib/sql/types/data-type";
import { retyped, toBatch } from "./arrow-data";
import { encodeStream, type ParquetCodec } from "./encode";

// Arrow writes no values for a boolean column that is all NULL, which its Rust reader rejects.
const { visitBool } = VectorAssembler.prototype;
VectorAssembler.prototype.visitBool = function (data) {
  return visitBool.call(this, data.clone(data.type, data.offset, data.length, 0));
};

/** `rows` has the positional columns of `schema`. The file gets the schema's own names. */
export function writeParquet(schema: StructType, rows: arrow.Table, codec?: ParquetCodec): Uint8Array {
  const batches = rows.batches.filter(({ numRows }) => numRows > 0).map(({ data }) => data.children);
  return encodeStream({ stream: namedStream(schema, batches), codec }).bytes;
}

function namedStream(schema: StructType, batches: arrow.Data[][]): Uint8Array {
  const fields = schema.fields.map(namedField);
  const named = new arrow.Schema(fields);
  const renamed = batches.map((columns) =>
    toBatch(
      named,
      fields.map(({ type }, i) => retyped(columns[i], type)),
      columns[0].length,
    ),
  );
  return streamInScratch(new arrow.Table(named, renamed));
}

/** A smaller piece costs more to hand to another thread than it saves. */
const SHARED_ABOVE_BYTES = 256 * 1024;

export interface Piece {
  /** Arrow IPC, in scratch memory. */
  stream: Uint8Array;
  /** Whether it is worth handing over, while the next is made. */
  isFollowed: boolean;
}

/** Rows of `schema` under its names, in pieces of about `arrowBytes`. `hasMore` says that other rows will follow. */
export function* asStreams(
  schema: StructType,
  rows: ResultRows,
  arrowBytes: number,
  hasMore: boolean,
): Generator<Piece> {
  /** A piece ends with the item that brings it to `arrowBytes`. */
  function* inPieces<Item>(
    items: Iterable<Item>,
    bytesOf: (item: Item) => number,
    join: (items: Item[]) => Uint8Array,
  ): Generator<Piece> {
    let waiting: Item[] = [];
    let bytes = 0;
    for (const item of items) {
      if (bytes >= arrowBytes) {
        yield { stream: join(waiting), isFollowed: true };
        [waiting, bytes] = [[], 0];
      }
      waiting.push(item);
      bytes += bytesOf(item);
    }
    if (waiting.length > 0) yield { stream: join(waiting), isFollowed: hasMore && bytes > SHARED_ABOVE_BYTES };
  }
  if ("batches" in rows) return yield* inPieces(rows.batches, sizeOfAll, (some) => namedStream(schema, some));
  // Only the first message holds names, so the others pass unread under the file's schema.
  rows.messages.next();
  const head = schemaMessage(new arrow.Schema(schema.fields.map(namedField)));
  yield* inPieces(
    rows.messages,
    ({ length }) => length,
    (some) => joinInScratch([head, ...some]),
  );
}

const sizeOfAll = (columns: arrow.Data[]): number => columns.reduce((sum, column) => sum + sizeOf(column), 0);

/** A slice shares the text of the whole that it was cut from, which `byteLength` would count. */
function sizeOf(data: arrow.Data): number {
  const { valueOffsets: offsets, length, children } = data;
  if (!offsets) return arrow.DataType.isStruct(data.type) ? sizeOfAll(children) : data.byteLength;
  const unit = children.length > 0 ? sizeOf(children[0]) / (children[0].length || 1) : 1;
  return 4 * length + (offsets[length] - offsets[0]) * unit;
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
