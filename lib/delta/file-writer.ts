/** Rows into Parquet files of bounded size, a folder for each partition. Nothing is stored until the commit. */
import { ENCODE_PARQUET, type ParquetFile } from "@/lib/formats/parquet/encode";
import { asStreams } from "@/lib/formats/parquet/write";
import type { Context } from "@/lib/session/context";
import { resultOf, type ResultRows } from "@/lib/sql/runtime/result-rows";
import { field, INT, sameName, structOf } from "@/lib/sql/types/data-type";
import { encodeFilePath, type AddFile } from "./actions";
import { partitionFolder } from "./partition-folder";
import { partitionRows } from "./partition-rows";
import { hasColumnMapping } from "./properties";
import { physicalSchema, type TableShape } from "./schema";

/** A file ends at about this much Arrow. It bounds memory, and what one changed row makes MERGE rewrite. */
const FILE_ARROW_BYTES = 12 * 1024 * 1024;

export interface NewFile {
  add: AddFile;
  bytes: Uint8Array;
}

/** `sql` is a query with the positional columns of `shape.schema`. It has run by the time this returns. */
export const encodeFiles = (context: Context, shape: TableShape, sql: string, folder = ""): Promise<NewFile[]> =>
  encodeRows(context, shape, resultOf(context.db, sql, shape.schema.fields), folder);

/** `rows` have been read by the time this returns. `folder` is empty, or ends in a slash. */
export function encodeRows(context: Context, shape: TableShape, rows: ResultRows, folder = ""): Promise<NewFile[]> {
  const { fields } = physicalSchema(shape.schema);
  const keys = shape.partitionColumns.map((name) => shape.schema.fields.findIndex((each) => sameName(each.name, name)));
  const others = [...fields.keys()].filter((column) => !keys.includes(column));
  const stored = others.filter((column) => fields[column].type.kind !== "null");
  // VOID columns are not stored, but a file needs one column to hold its number of rows.
  const schema = structOf(stored.length > 0 ? stored.map((column) => fields[column]) : [field("__void", INT)]);
  const partitions = partitionRows(rows, fields, keys, stored.length > 0 ? stored : others.slice(0, 1));
  const files = partitions.flatMap(({ texts, rows }, number) => {
    const names = keys.map((column) => fields[column].name);
    const folders = hasColumnMapping(shape.properties)
      ? []
      : names.map((name, i) => `${partitionFolder(name, texts[i])}/`);
    const values = Object.fromEntries(names.map((name, i) => [name, texts[i]]));
    const streams = asStreams(schema, rows, FILE_ARROW_BYTES, number < partitions.length - 1);
    return Array.from(streams, ({ stream, isFollowed }, index) => {
      context.checkStopped();
      const name = `part-${String(index).padStart(5, "0")}-${crypto.randomUUID()}.c000.snappy.parquet`;
      return {
        path: folder + folders.join("") + name,
        values,
        job: context.threads.run(ENCODE_PARQUET, { stream }, { isFollowed }),
      };
    });
  });
  return Promise.all(files.map(({ job }) => job)).then((encoded) =>
    encoded.flatMap((file, i) => (file.rowCount > 0 ? newFile(file, files[i].path, files[i].values) : [])),
  );
}

function newFile({ bytes, rowCount }: ParquetFile, path: string, partitionValues: AddFile["partitionValues"]): NewFile {
  const add = {
    path: encodeFilePath(path),
    partitionValues,
    size: bytes.length,
    modificationTime: Date.now(),
    dataChange: true,
    stats: JSON.stringify({ numRecords: rowCount }),
  };
  return { add, bytes };
}
