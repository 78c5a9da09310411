/** Columns that have one value for each file. They are stored once, and SQL spreads them over the rows. */
import { METADATA } from "@/lib/formats/file-details";
import { quoteJson } from "@/lib/formats/json/quote";
import { conformSql } from "@/lib/formats/parquet/conform";
import { tableFromRows } from "@/lib/sql/runtime/arrow-table";
import type { Database } from "@/lib/sql/runtime/database";
import { sqlLiteral, sqlString } from "@/lib/sql/runtime/literal";
import { columnName, fieldName } from "@/lib/sql/runtime/physical";
import { raiseSql } from "@/lib/sql/runtime/raise";
import { arrayOf, field, STRING, structOf, type DataType, type Field } from "@/lib/sql/types/data-type";
import { sqlTypeName } from "@/lib/sql/types/text";
import type { Value } from "@/lib/sql/values/value";
import type { DataFile } from "./listing";
import { partitionsOf, partitionValue } from "./partitions";

const folderValue = ({ path }: DataFile, { name }: Field): string | null => partitionValue(partitionsOf(path), name);

/** Up to this many files, their values cost less written in the SQL than put in a table. */
const LISTED_FILES = 20;

/** Builds the SQL for one scan. `fileNumber` is the SQL of a row's position in `files`. */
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

  /** A folder's value that does not fit the type is NULL when it `isRescued`, and else an error. */
  partition(column: Field, isRescued: boolean): string {
    const { text, value, isMisfit } = this.parsePartition(column);
    if (isRescued || column.type.kind === "string") return value;
    const ending = `' to data type "${sqlTypeName(column.type)}" for partition column \`${column.name}\`.`;
    const message = `${sqlString("Failed to cast value '")} || ${text} || ${sqlString(ending)}`;
    const error = raiseSql("INVALID_PARTITION_VALUE", message, {
      exception: "SparkRuntimeException",
      sqlState: "42846",
    });
    return `CASE WHEN ${isMisfit} THEN ${error} ELSE ${value} END`;
  }

  /** The folder values that do not fit their columns, as members of a JSON object, or NULL. */
  misfits(partitions: Field[]): string {
    const members = partitions.map((column) => {
      const member = this.perFile(
        STRING,
        (file) => `${quoteJson(column.name)}:${quoteJson(folderValue(file, column) ?? "")}`,
      );
      return `CASE WHEN ${this.parsePartition(column).isMisfit} THEN ${member} END`;
    });
    return `nullif(concat_ws(',', ${members.join(", ")}), '')`;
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

  private parsePartition(column: Field): Record<"text" | "value" | "isMisfit", string> {
    const text = this.perFile(STRING, (file) => folderValue(file, column));
    const value = conformSql(text, STRING, column.type, "try");
    return { text, value, isMisfit: `${text} IS NOT NULL AND (${value}) IS NULL` };
  }

  private perFile(type: DataType, valueOf: (file: DataFile) => Value): string {
    const values = this.files.map(valueOf);
    if (values.every((value) => value === values[0])) return sqlLiteral(values[0] ?? null, type);
    if (values.length <= LISTED_FILES) return `${sqlLiteral(values, arrayOf(type))}[${this.fileNumber} + 1]`;
    return `per_file_${this.stored.push({ type, values }) - 1}[${this.fileNumber} + 1]`;
  }
}
