/** Data files into DuckDB, as the table's schema sees them now, whatever schema they were written with. */
import * as arrow from "apache-arrow";
import { sparkError } from "@/lib/common/errors";
import { toBatch } from "@/lib/formats/parquet/arrow-data";
import { conformSql } from "@/lib/formats/parquet/conform";
import { readParquet } from "@/lib/formats/parquet/read";
import type { Context } from "@/lib/session/context";
import type { Database } from "@/lib/sql/runtime/database";
import { sqlLiteral } from "@/lib/sql/runtime/literal";
import { arrowType, columnName, duckType } from "@/lib/sql/runtime/physical";
import { field, INT, sameName, sameType, STRING, structOf } from "@/lib/sql/types/data-type";
import type { Field, StructType } from "@/lib/sql/types/data-type";
import type { FileStore } from "@/lib/storage/file-store";
import { dataFilePath, type AddFile } from "./actions";
import type { Snapshot } from "./log";
import { isPartitionColumn, physicalSchema } from "./schema";
import { withoutVariants } from "./schema-string";

/** Small files are read and inserted together, up to about this many bytes of them. */
const GROUP_BYTES = 256 * 1024;

type DataFile = Pick<AddFile, "path" | "size" | "partitionValues">;
type Layout = Pick<Snapshot, "log" | "schema" | "partitionColumns" | "properties">;
type Column = Field & { isPartition: boolean };

/** A table of `columns` and then each row's file, numbered from `firstFile`. */
export interface Destination {
  table: string;
  columns: number[];
  firstFile: number;
}

/** Consecutive files of one schema. Each batch ends with a column of its file's number. */
interface Run {
  schema: StructType;
  firstFile: number;
  files: DataFile[];
  batches: arrow.Data[][];
}

export function checkFilesExist(store: FileStore, { log }: Layout, files: DataFile[]): void {
  const lost = files.find((file) => !store.stat(dataFilePath(log.path, file)));
  if (!lost) return;
  throw sparkError(
    "DELTA_FILE_NOT_FOUND_DETAILED",
    `File dbfs:${dataFilePath(log.path, lost)} referenced in the transaction log cannot be found. ` +
      "This occurs when data has been removed by VACUUM, or deleted from the file system rather than with DELETE.",
    { exception: "SparkException", sqlState: "42K03" },
  );
}

export async function insertFiles(context: Context, layout: Layout, files: DataFile[], to: Destination): Promise<void> {
  const physical = physicalSchema(layout.schema).fields;
  const columns = to.columns.map((column) => ({
    ...field(physical[column].name, withoutVariants(physical[column].type)),
    isPartition: isPartitionColumn(layout, layout.schema.fields[column]),
  }));
  const names = columns.filter(({ isPartition }) => !isPartition).map(({ name }) => name);
  let number = to.firstFile;
  for (const group of inGroups(files)) {
    context.checkStopped();
    const contents = await Promise.all(group.map((file) => context.files.read(dataFilePath(layout.log.path, file))));
    const runs: Run[] = [];
    for (const [index, bytes] of contents.entries()) {
      const { schema, rows } = readParquet(bytes, names);
      let run = runs.at(-1);
      if (!run || !sameType(run.schema, schema))
        runs.push((run = { schema, firstFile: number, files: [], batches: [] }));
      run.files.push(group[index]);
      for (const { data, numRows } of rows.batches) {
        const numbers = arrow.makeData({ type: new arrow.Int32(), data: new Int32Array(numRows).fill(number) });
        run.batches.push([...data.children.slice(0, schema.fields.length), numbers]);
      }
      number++;
    }
    for (const run of runs) insertRun(context.db, to.table, columns, run);
  }
}

function inGroups(files: DataFile[]): DataFile[][] {
  const groups: DataFile[][] = [];
  let bytes = Infinity;
  for (const file of files) {
    if (bytes + file.size > GROUP_BYTES) {
      groups.push([]);
      bytes = 0;
    }
    groups[groups.length - 1].push(file);
    bytes += file.size;
  }
  return groups;
}

function insertRun(db: Database, table: string, columns: Column[], run: Run): void {
  const stored = structOf([...run.schema.fields, field("file", INT)]);
  const schema = new arrow.Schema(
    stored.fields.map(({ type }, i) => new arrow.Field(columnName(i), arrowType(type), true)),
  );
  const rows = new arrow.Table(
    schema,
    run.batches.map((batch) => toBatch(schema, batch, batch[0].length)),
  );
  if (sameType(run.schema, structOf(columns))) return db.insert(table, stored, rows);
  const staged = db.createTable(stored, rows);
  try {
    const file = columnName(run.schema.fields.length);
    const items = columns.map((column) =>
      column.isPartition ? partitionSql(column, run, file) : columnSql(column, run),
    );
    db.execute(`INSERT INTO ${table} SELECT ${[...items, file].join(", ")} FROM ${staged}`);
  } finally {
    db.drop(staged);
  }
}

function columnSql({ name, type }: Field, { schema }: Run): string {
  const at = schema.fields.findIndex((each) => sameName(each.name, name));
  return at < 0 ? sqlLiteral(null, type) : conformSql(columnName(at), schema.fields[at].type, type);
}

function partitionSql({ name, type }: Field, run: Run, file: string): string {
  const values = run.files.map(({ partitionValues }) => sqlLiteral(partitionValues[name] || null, STRING));
  return `CAST([${values}] AS ${duckType(type)}[])[${file} - ${run.firstFile} + 1]`;
}
