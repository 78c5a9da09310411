/** Columns that have one value for each file. They are stored once, and SQL spreads them over the rows. */
import { rescueEnding } from "@/lib/formats/rescue";
import { conformSql } from "@/lib/formats/parquet/conform";
import { tableFromRows } from "@/lib/sql/runtime/arrow-builder";
import type { Database } from "@/lib/sql/runtime/database";
import { sqlLiteral } from "@/lib/sql/runtime/literal";
import { columnName, fieldName } from "@/lib/sql/runtime/physical";
import { field, LONG, STRING, structOf, TIMESTAMP, type DataType, type Field } from "@/lib/sql/types/data-type";
import type { Value } from "@/lib/sql/values/value";
import { nameOf } from "@/lib/storage/path";
import type { DataFile } from "./listing";
import { partitionsOf, partitionValue } from "./partitions";

/** Spark reports a path as a URI: spaces and the like are escaped, but letters of any script are not. */
const asUri = (path: string): string => path.replace(/[\s"#%<>?[\\\]^`{|}]/g, encodeURIComponent);

export const modifiedMicros = ({ modifiedAt }: DataFile): bigint => BigInt(Math.floor(modifiedAt)) * 1000n;

const METADATA: [name: string, type: DataType, valueOf: (file: DataFile, prefix: string) => Value][] = [
  ["file_path", STRING, ({ path }, prefix) => prefix + asUri(path)],
  ["file_name", STRING, ({ path }) => asUri(nameOf(path))],
  ["file_size", LONG, ({ size }) => BigInt(size)],
  ["file_block_start", LONG, () => 0n],
  ["file_block_length", LONG, ({ size }) => BigInt(size)],
  ["file_modification_time", TIMESTAMP, modifiedMicros],
];

export const METADATA_FIELD: Field = field(
  "_metadata",
  structOf(METADATA.map(([name, type]) => field(name, type, false))),
  false,
);

/** Builds the SQL for one scan. `fileNumber` is the SQL of a row's position in `files`, from 1. */
export class FileColumns {
  private readonly stored: { type: DataType; values: Value[] }[] = [];
  private table?: string;

  constructor(
    private readonly db: Database,
    private readonly files: DataFile[],
    private readonly pathPrefix: string,
    private readonly fileNumber: string,
  ) {}

  /** With `used`, the struct has only those fields. */
  metadata(used?: ReadonlySet<number>): string {
    const fields = METADATA.flatMap(([, type, valueOf], i) =>
      !used || used.has(i) ? `${fieldName(i)} := ${this.perFile(type, (file) => valueOf(file, this.pathPrefix))}` : [],
    );
    return `struct_pack(${fields.join(", ")})`;
  }

  partition({ name, type }: Field): string {
    return conformSql(
      this.perFile(STRING, ({ path }) => partitionValue(partitionsOf(path), name)),
      STRING,
      type,
    );
  }

  rescueEnding(): string {
    return this.perFile(STRING, ({ path }) => rescueEnding(this.pathPrefix + asUri(path)));
  }

  /** What the FROM clause needs beside the rows: one row of lists. A join could reorder the rows. */
  finish(): string {
    const { db, files, stored } = this;
    if (stored.length === 0) return "";
    const schema = structOf(stored.map(({ type }) => field("", type)));
    const rows = files.map((_, row) => stored.map(({ values }) => values[row]));
    this.table = db.createTable(schema, tableFromRows(schema, rows));
    return `, (SELECT ${stored.map((_, i) => `list(${columnName(i)}) AS per_file_${i}`).join(", ")} FROM ${this.table})`;
  }

  release(): void {
    if (this.table) this.db.drop(this.table);
  }

  private perFile(type: DataType, valueOf: (file: DataFile) => Value): string {
    const values = this.files.map(valueOf);
    if (values.every((value) => value === values[0])) return sqlLiteral(values[0] ?? null, type);
    return `per_file_${this.stored.push({ type, values }) - 1}[${this.fileNumber}]`;
  }
}
