/** Data files into DuckDB, as the table's schema sees them now, whatever schema they were written with. */
import { sparkError } from "@/lib/common/errors";
import { conformSql } from "@/lib/formats/parquet/conform";
import type { Context } from "@/lib/session/context";
import type { Database } from "@/lib/sql/runtime/database";
import { sqlLiteral } from "@/lib/sql/runtime/literal";
import { columnName, duckType } from "@/lib/sql/runtime/physical";
import { field, INT, sameName, sameType, STRING, structOf } from "@/lib/sql/types/data-type";
import type { Field, StructType } from "@/lib/sql/types/data-type";
import { inGroups } from "@/lib/storage/file-groups";
import type { FileStore } from "@/lib/storage/file-store";
import { dataFilePath, type AddFile } from "./actions";
import { DECODE_FILES, type Decoded } from "./decode-files";
import type { Snapshot } from "./log";
import { isPartitionColumn, physicalSchema } from "./schema";
import { withoutVariants } from "./schema-string";

/** Files of about this many bytes are decoded together. DuckDB copies a small insert once more than a large one. */
const GROUP_BYTES = 2 * 1024 * 1024;
/** So many groups are with the helpers while DuckDB takes in an earlier one. */
const AHEAD_GROUPS = 2;

type DataFile = Pick<AddFile, "path" | "size" | "partitionValues">;
type Layout = Pick<Snapshot, "log" | "schema" | "partitionColumns" | "properties">;
type Column = Field & { isPartition: boolean };

/** A table of `columns` and then each row's file, numbered from `firstFile`. */
export interface Destination {
  table: string;
  columns: number[];
  firstFile: number;
}

/** Consecutive files, numbered from `firstFile`. */
interface Group {
  files: DataFile[];
  firstFile: number;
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
  const groups: Group[] = [];
  let firstFile = to.firstFile;
  for (const group of inGroups(files, GROUP_BYTES)) {
    groups.push({ files: group, firstFile });
    firstFile += group.length;
  }
  const decoding = new Map<Group, Promise<Decoded[]>>();
  async function startDecoding(group: Group, isFollowed: boolean): Promise<void> {
    if (decoding.has(group)) return;
    const paths = group.files.map((file) => dataFilePath(layout.log.path, file));
    const contents = await Promise.all(paths.map((path) => context.files.read(path)));
    decoding.set(
      group,
      context.threads.run(DECODE_FILES, { contents, names, firstFile: group.firstFile }, { isFollowed }),
    );
  }

  for (const [index, group] of groups.entries()) {
    for (const later of groups.slice(index + 1, index + 1 + AHEAD_GROUPS)) await startDecoding(later, true);
    await startDecoding(group, false);
    for (const run of (await decoding.get(group)) ?? []) {
      context.checkStopped();
      insertRun(context.db, to.table, columns, run, group);
    }
    decoding.delete(group);
  }
}

function insertRun(db: Database, table: string, columns: Column[], { schema, stream }: Decoded, group: Group): void {
  if (sameType(schema, structOf(columns))) return db.insertIpc(table, stream);
  const staged = db.createTable(structOf([...schema.fields, field("file", INT)]));
  const file = columnName(schema.fields.length);
  const items = columns.map((column) =>
    column.isPartition ? partitionSql(column, group, file) : columnSql(column, schema),
  );
  try {
    db.insertIpc(staged, stream);
    db.execute(`INSERT INTO ${table} SELECT ${[...items, file].join(", ")} FROM ${staged}`);
  } finally {
    db.drop(staged);
  }
}

function columnSql({ name, type }: Field, schema: StructType): string {
  const at = schema.fields.findIndex((each) => sameName(each.name, name));
  return at < 0 ? sqlLiteral(null, type) : conformSql(columnName(at), schema.fields[at].type, type);
}

function partitionSql({ name, type }: Field, { files, firstFile }: Group, file: string): string {
  const values = files.map(({ partitionValues }) => sqlLiteral(partitionValues[name] || null, STRING));
  return `CAST([${values}] AS ${duckType(type)}[])[${file} - ${firstFile} + 1]`;
}
