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

/** About this many bytes of files are read at once, and this many of their rows inserted at once. */
const GROUP_BYTES = 32 * 1024 * 1024;
const RUN_BYTES = 4 * 1024 * 1024;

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
  bytes: number;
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
  const { db } = context;
  let { firstFile } = to;
  for (const group of inGroups(files)) {
    const contents = await Promise.all(group.map((file) => context.files.read(dataFilePath(layout.log.path, file))));
    db.inTransaction(() => {
      for (const run of runsOf(group, contents, names, firstFile)) {
        context.checkStopped();
        insertRun(db, to.table, columns, run);
      }
    });
    firstFile += group.length;
  }
}

function* runsOf(files: DataFile[], contents: Uint8Array[], names: string[], firstFile: number): Generator<Run> {
  let run: Run | undefined;
  for (const [index, file] of files.entries()) {
    const { schema, rows } = readParquet(contents[index], names);
    if (run && (run.bytes > RUN_BYTES || !sameType(run.schema, schema))) {
      yield run;
      run = undefined;
    }
    run ??= { schema, firstFile: firstFile + index, files: [], batches: [], bytes: 0 };
    run.files.push(file);
    for (const { data, numRows } of rows.batches) {
      const numbers = arrow.makeData({
        type: new arrow.Int32(),
        data: new Int32Array(numRows).fill(firstFile + index),
      });
      run.batches.push([...data.children.slice(0, schema.fields.length), numbers]);
      run.bytes += Math.max(data.byteLength, file.size);
    }
  }
  if (run) yield run;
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
  const file = columnName(run.schema.fields.length);
  const items = columns.map((column) =>
    column.isPartition ? partitionSql(column, run, file) : columnSql(column, run),
  );
  db.execute(`INSERT INTO ${table} SELECT ${[...items, file].join(", ")} FROM ${staged}`);
  db.drop(staged);
}

function columnSql({ name, type }: Field, { schema }: Run): string {
  const at = schema.fields.findIndex((each) => sameName(each.name, name));
  return at < 0 ? sqlLiteral(null, type) : conformSql(columnName(at), schema.fields[at].type, type);
}

function partitionSql({ name, type }: Field, run: Run, file: string): string {
  const values = run.files.map(({ partitionValues }) => sqlLiteral(partitionValues[name] || null, STRING));
  return `CAST([${values}] AS ${duckType(type)}[])[${file} - ${run.firstFile} + 1]`;
}
