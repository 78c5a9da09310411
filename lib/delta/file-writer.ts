/** Rows into Parquet files of bounded size, a folder for each partition. Nothing is stored until the commit. */
import type { Data } from "apache-arrow";
import { ENCODE_PARQUET, type ParquetFile } from "@/lib/formats/parquet/encode";
import { batchesAsFiles, messagesAsFiles, type FileEncoding } from "@/lib/formats/parquet/write";
import type { Context } from "@/lib/session/context";
import { readRows } from "@/lib/sql/runtime/arrow-reader";
import { columnName, duckType } from "@/lib/sql/runtime/physical";
import { field, INT, LONG, sameName, structOf } from "@/lib/sql/types/data-type";
import { valueToText } from "@/lib/sql/values/text";
import { encodeFilePath, type AddFile } from "./actions";
import { partitionFolder } from "./partition-folder";
import { hasColumnMapping } from "./properties";
import { physicalSchema, type TableShape } from "./schema";

/** A file ends at about this much Arrow. It bounds memory, and what one changed row makes MERGE rewrite. */
const FILE_ARROW_BYTES = 12 * 1024 * 1024;

export interface NewFile {
  add: AddFile;
  bytes: Uint8Array;
}

type PartitionValues = AddFile["partitionValues"];

interface Partition {
  /** Empty, or ends in a slash. */
  folder: string;
  values: PartitionValues;
  /** What follows FROM to select its rows. */
  from: string;
}

/** `sql` is a query with the positional columns of `shape.schema`. It has run by the time this returns. */
export function encodeFiles(context: Context, shape: TableShape, sql: string, folder = ""): Promise<NewFile[]> {
  const { fields } = physicalSchema(shape.schema);
  const keys = shape.partitionColumns.map((name) => shape.schema.fields.findIndex((each) => sameName(each.name, name)));
  const stored = [...fields.keys()].filter((column) => !keys.includes(column) && fields[column].type.kind !== "null");
  // VOID columns are not stored, but a file needs one column to hold its number of rows.
  const schema = structOf(stored.length > 0 ? stored.map((column) => fields[column]) : [field("__void", INT)]);
  const items = schema.fields.map(
    ({ type }, i) => `CAST(${stored.length > 0 ? columnName(stored[i]) : "NULL"} AS ${duckType(type)})`,
  );
  const encode = (partition: Partition): Promise<NewFile[]> => {
    const messages = context.db.queryStream(`SELECT ${items} FROM ${partition.from}`);
    return encodePartition(context, messagesAsFiles(schema, messages, FILE_ARROW_BYTES), partition);
  };
  if (keys.length === 0) return encode({ folder, values: {}, from: `(${sql})` });

  const sorted = context.db.freshName("partitioned");
  context.db.execute(
    `CREATE TABLE ${sorted} AS SELECT * FROM (${sql}) ORDER BY ${keys.map(columnName)}, row_number() OVER ()`,
  );
  try {
    const files = partitionsOf(context, shape, sorted, keys).map((each) =>
      encode({ ...each, folder: folder + each.folder }),
    );
    return Promise.all(files).then((each) => each.flat());
  } finally {
    context.db.drop(sorted);
  }
}

/** For a table with neither partitions nor VOID columns. `batches` has been read by the time this returns. */
export function encodeBatches(context: Context, shape: TableShape, batches: Iterable<Data[]>): Promise<NewFile[]> {
  const files = batchesAsFiles(physicalSchema(shape.schema), batches, FILE_ARROW_BYTES);
  return encodePartition(context, files, { folder: "", values: {} });
}

function partitionsOf({ db }: Context, shape: TableShape, sorted: string, keys: number[]): Partition[] {
  const { fields } = physicalSchema(shape.schema);
  const keyFields = keys.map((column) => fields[column]);
  const ranges = db.query(
    `SELECT min(rowid), max(rowid), ${keys.map(columnName)} FROM ${sorted} GROUP BY ALL ORDER BY 1`,
  );
  const rangeSchema = structOf([field("first", LONG), field("last", LONG), ...keyFields]);
  return readRows(ranges, rangeSchema).map(([first, last, ...key]) => {
    // Delta cannot tell an empty partition value from NULL.
    const texts = keyFields.map(({ type }, i) => (key[i] === null ? null : valueToText(key[i], type, "cast") || null));
    const segments = keyFields.map(({ name }, i) => `${partitionFolder(name, texts[i])}/`);
    return {
      folder: hasColumnMapping(shape.properties) ? "" : segments.join(""),
      values: Object.fromEntries(keyFields.map(({ name }, i) => [name, texts[i]])),
      from: `${sorted} WHERE rowid BETWEEN ${first} AND ${last}`,
    };
  });
}

/** Nothing here waits until all of `files` has been read, as another request's query would end the one behind it. */
function encodePartition(
  context: Context,
  files: Iterable<FileEncoding>,
  { folder, values }: Omit<Partition, "from">,
): Promise<NewFile[]> {
  const jobs: Promise<ParquetFile>[] = [];
  for (const { isFollowed, ...encoding } of files) {
    context.checkStopped();
    jobs.push(context.threads.run(ENCODE_PARQUET, encoding, { isFollowed }));
  }
  const describe = ({ bytes, rowCount: numRecords }: ParquetFile, index: number): NewFile => {
    const name = `part-${String(index).padStart(5, "0")}-${crypto.randomUUID()}.c000.snappy.parquet`;
    const add = {
      path: encodeFilePath(folder + name),
      partitionValues: values,
      size: bytes.length,
      modificationTime: Date.now(),
      dataChange: true,
      stats: JSON.stringify({ numRecords }),
    };
    return { add, bytes };
  };
  return Promise.all(jobs).then((all) => all.filter(({ rowCount }) => rowCount > 0).map(describe));
}
