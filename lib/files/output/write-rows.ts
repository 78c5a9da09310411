/** Rows as the bytes of files. It needs neither storage nor DuckDB, and so can run on any thread. */
import { Table, tableFromIPC } from "apache-arrow";
import { encodeText } from "@/lib/common/text";
import type { Job } from "@/lib/common/threads/job";
import { usingScratch } from "@/lib/common/threads/scratch";
import { partitionFolder } from "@/lib/delta/partition-folder";
import { csvWriter } from "@/lib/formats/csv/write";
import { jsonWriter } from "@/lib/formats/json/write";
import { OptionSet, type FileFormat } from "@/lib/formats/options";
import { encodeStream, type ParquetCodec } from "@/lib/formats/parquet/encode";
import { writeParquet } from "@/lib/formats/parquet/write";
import type { Options } from "@/lib/sql/plan/relation";
import { tableFromRows } from "@/lib/sql/runtime/arrow-builder";
import { readRows } from "@/lib/sql/runtime/arrow-reader";
import { structOf, type StructType } from "@/lib/sql/types/data-type";
import { valueToText } from "@/lib/sql/values/text";
import type { Row } from "@/lib/sql/values/value";

export type WritableFormat = Exclude<FileFormat, "binaryFile">;

export interface Layout {
  format: WritableFormat;
  options: Options;
  schema: StructType;
  /** The positions of the partition columns. */
  keys: number[];
}

/** A whole Parquet file, or lines without a header. */
export interface Piece {
  folder: string;
  bytes: Uint8Array;
}

export const writerOptions = ({ format, options }: Layout): OptionSet =>
  new OptionSet(options, ["writer", `${format}Writer`]);

export const storedSchema = ({ schema, keys }: Layout): StructType =>
  structOf(schema.fields.filter((_, position) => !keys.includes(position)));

export const rowsPerFile = (layout: Layout): number =>
  Math.max(writerOptions(layout).integer("maxRecordsPerFile") ?? 0, 0) || Infinity;

/** Whether each piece is a file. Otherwise the pieces of a folder are joined. */
export const makesWholeFiles = (layout: Layout): boolean =>
  layout.format === "parquet" || rowsPerFile(layout) < Infinity;

const codecOf = (layout: Layout): ParquetCodec => writerOptions(layout).text("compression") as ParquetCodec;

export function rowEncoder(layout: Layout): (rows: Row[]) => Uint8Array {
  const [{ format }, schema, options] = [layout, storedSchema(layout), writerOptions(layout)];
  if (format === "parquet") return (rows) => writeParquet(schema, tableFromRows(schema, rows), codecOf(layout));
  const lineOf =
    format === "text"
      ? ([value]: Row) => String(value ?? "")
      : (format === "csv" ? csvWriter : jsonWriter)(schema, options);
  const ending = options.text("lineSep");
  return (rows) => {
    let text = "";
    for (const row of rows) {
      const line = lineOf(row);
      // Spark's CSV writer leaves out a line with nothing on it.
      if (line !== "" || format !== "csv") text += line + ending;
    }
    return encodeText(text);
  };
}

/** `stream` is Arrow IPC in scratch memory. */
function writeRows({ stream, ...layout }: Layout & { stream: Uint8Array }): Piece[] {
  const limit = rowsPerFile(layout);
  if (layout.format === "parquet" && layout.keys.length === 0 && limit === Infinity)
    return [{ folder: "", bytes: encodeStream({ stream, codec: codecOf(layout) }).bytes }];
  const encode = rowEncoder(layout);
  // Text cannot be decoded from shared memory.
  const table = tableFromIPC(usingScratch(stream, (bytes) => bytes.slice()));
  const parts = makesWholeFiles(layout) ? [table] : table.batches.map((batch) => new Table(batch));
  return parts.flatMap((part) =>
    [...byPartition(readRows(part, layout.schema), layout.schema, layout.keys)].flatMap(([folder, rows]) => {
      const size = Math.min(limit, rows.length);
      return Array.from({ length: Math.ceil(rows.length / size) }, (_, i) => ({
        folder,
        bytes: encode(rows.slice(i * size, (i + 1) * size)),
      }));
    }),
  );
}

/** The rows without their keys, by the folder that the keys name. */
function byPartition(rows: Row[], { fields }: StructType, keys: number[]): Map<string, Row[]> {
  if (keys.length === 0) return new Map([["", rows]]);
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const textOf = (key: number) => (row[key] === null ? null : valueToText(row[key], fields[key].type, "cast"));
    const folder = keys.map((key) => partitionFolder(fields[key].name, textOf(key))).join("/");
    if (!groups.has(folder)) groups.set(folder, []);
    groups.get(folder)?.push(row.filter((_, position) => !keys.includes(position)));
  }
  return groups;
}

export const WRITE_ROWS: Job<Layout & { stream: Uint8Array }, Piece[]> = {
  name: "writeRows",
  run: writeRows,
  movedIn: () => [],
  movedOut: (pieces) => pieces.map(({ bytes }) => bytes),
};
