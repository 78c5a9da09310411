/** Rows as the lines of a CSV, JSON or text file. It needs neither storage nor DuckDB, and so can run on any thread. */
import { tableFromIPC } from "apache-arrow";
import { encodeText } from "@/lib/common/text";
import type { Job } from "@/lib/common/threads/job";
import { usingScratch } from "@/lib/common/threads/scratch";
import { ByteBuffer } from "@/lib/formats/bytes";
import { csvBytesWriter } from "@/lib/formats/csv/write";
import { jsonBytesWriter } from "@/lib/formats/json/write";
import { OptionSet, type FileFormat } from "@/lib/formats/options";
import type { Writer } from "@/lib/formats/values/write-value";
import type { Options } from "@/lib/sql/plan/relation";
import { getterOf } from "@/lib/sql/runtime/arrow-reader";
import type { StructType } from "@/lib/sql/types/data-type";
import type { Row } from "@/lib/sql/values/value";

export type WritableFormat = Exclude<FileFormat, "binaryFile">;

export interface LineFormat {
  format: Exclude<WritableFormat, "parquet">;
  options: Options;
  schema: StructType;
}

interface LineRequest extends LineFormat {
  /** Arrow IPC, in scratch memory. */
  stream: Uint8Array;
}

export const writerOptions = (format: WritableFormat, options: Options): OptionSet =>
  new OptionSet(options, ["writer", `${format}Writer`]);

/** Throws for columns or options that cannot be written. */
export function lineWriter({ format, schema, options: given }: LineFormat): Writer<Row> {
  const options = writerOptions(format, given);
  const write: Writer<Row> =
    format === "text"
      ? ([value], out) => out.pushText(String(value ?? ""))
      : (format === "csv" ? csvBytesWriter : jsonBytesWriter)(schema, options);
  const ending = encodeText(options.text("lineSep") ?? "");
  return (row, out) => {
    const start = out.length;
    write(row, out);
    // Spark's CSV writer leaves out a line with nothing on it.
    if (out.length > start || format !== "csv") out.pushRange(ending);
  };
}

function writeLines({ stream, ...request }: LineRequest): Uint8Array {
  const writeLine = lineWriter(request);
  const out = new ByteBuffer(3 * stream.length);
  // Text cannot be decoded from shared memory.
  for (const { data } of tableFromIPC(usingScratch(stream, (bytes) => bytes.slice())).batches) {
    const getters = request.schema.fields.map(({ type }, column) => getterOf(data.children[column], type));
    const row: Row = getters.map(() => null);
    for (let index = 0; index < data.length; index++) {
      for (let column = 0; column < getters.length; column++) row[column] = getters[column](index);
      writeLine(row, out);
    }
  }
  return out.bytes.subarray(0, out.length);
}

export const WRITE_LINES: Job<LineRequest, Uint8Array> = {
  name: "writeLines",
  run: writeLines,
  movedIn: () => [],
  movedOut: (bytes) => [bytes],
};
