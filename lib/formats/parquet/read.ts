import * as arrow from "apache-arrow";
import { readParquet as decode, readSchema } from "parquet-wasm/esm";
import { messageOf, notSupported, sparkError } from "@/lib/common/errors";
import { arrowType, columnName } from "@/lib/sql/runtime/physical";
import { field, INT, sameName, structOf, type StructType } from "@/lib/sql/types/data-type";
import { toBatch } from "./arrow-data";
import { withoutArrowHint } from "./arrow-hint";
import { sparkField, toPositional } from "./column-types";

const BATCH_ROWS = 16_384;

export function readParquetSchema(bytes: Uint8Array): StructType {
  return structOf(toArrow(bytes, () => readSchema(bytes)).schema.fields.map(sparkField));
}

/** The file's columns, or those of them that are in `names`, in the file's order and in positional form. */
export function readParquet(bytes: Uint8Array, names?: string[]): { schema: StructType; rows: arrow.Table } {
  const table = toArrow(bytes, () => decode(bytes, { batchSize: BATCH_ROWS }));
  const kept = table.schema.fields.flatMap((each, index) =>
    !names || names.some((name) => sameName(name, each.name)) ? { index, ...sparkField(each) } : [],
  );
  const isFromSpark = table.schema.metadata.has("org.apache.spark.version");
  // Arrow needs a column to hold the number of rows.
  const types = kept.length > 0 ? kept.map(({ type }) => type) : [INT];
  const positional = new arrow.Schema(types.map((type, i) => new arrow.Field(columnName(i), arrowType(type), true)));
  const batches = table.batches
    .filter(({ numRows }) => numRows > 0)
    .map(({ data, numRows: length }) => {
      const columns = kept.map(({ index, type }) => toPositional(data.children[index], type, isFromSpark));
      const blank = (): arrow.Data => arrow.makeData({ type: new arrow.Int32(), data: new Int32Array(length) });
      return toBatch(positional, kept.length > 0 ? columns : [blank()], length);
    });
  return {
    schema: structOf(kept.map(({ name, type }) => field(name, type))),
    rows: new arrow.Table(positional, batches),
  };
}

function toArrow(bytes: Uint8Array, read: () => { intoIPCStream(): Uint8Array }): arrow.Table {
  const stream = decoding(() => withoutArrowHint(bytes, read).intoIPCStream());
  try {
    return arrow.tableFromIPC(stream);
  } catch {
    throw notSupported("this Parquet file's Arrow column types");
  }
}

function decoding(read: () => Uint8Array): Uint8Array {
  try {
    return read();
  } catch (cause) {
    const text = `Could not read the file as Parquet. It is damaged or of another format: ${messageOf(cause)}`;
    throw sparkError("CANNOT_READ_FILE_FOOTER", text, { exception: "SparkException", sqlState: "KD001", cause });
  }
}
