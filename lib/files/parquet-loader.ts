/** Parquet columns bind by name. A column that is unknown or of another type is rescued, if rescue is on. */
import { Table, type Data, type RecordBatch } from "apache-arrow";
import { canWiden } from "@/lib/delta/widening";
import type { Findings } from "@/lib/formats/findings";
import { jsonWriter } from "@/lib/formats/json/write";
import { quoteJson } from "@/lib/formats/json/quote";
import { noteNameInOtherCase } from "@/lib/formats/notes/columns";
import { OptionSet } from "@/lib/formats/options";
import { conformSql } from "@/lib/formats/parquet/conform";
import { readParquet } from "@/lib/formats/parquet/read";
import { columnBuilder, tableFromColumns } from "@/lib/sql/runtime/arrow-builder";
import { readRows } from "@/lib/sql/runtime/arrow-reader";
import { sqlLiteral } from "@/lib/sql/runtime/literal";
import { columnName } from "@/lib/sql/runtime/physical";
import { field, findField, INT, isNested, sameName, sameType, STRING, structOf } from "@/lib/sql/types/data-type";
import type { DataType, Field, StructType } from "@/lib/sql/types/data-type";
import { simpleString } from "@/lib/sql/types/text";
import { fileNumberColumn, type Loader, type RowTable } from "./row-table";
import { failedRead } from "./visit";

const FLUSH_ROWS = 500_000;

/** Consecutive files of one schema, which go into DuckDB together. */
interface Group {
  key: string;
  schema: StructType;
  /** For each wanted column, its position in the files, or -1. */
  positions: number[];
  rescuedPositions: number[];
  batches: RecordBatch[];
  rows: number;
}

export class ParquetLoader implements Loader {
  private group?: Group;

  constructor(
    private readonly table: RowTable,
    private readonly knownFields: Field[],
    private readonly options: OptionSet,
    private readonly findings: Findings,
  ) {}

  add(bytes: Uint8Array, fileNumber: number): { rows: number; rescued: number } {
    if (bytes.length === 0) return { rows: 0, rescued: 0 };
    const { layout } = this.table;
    const needsAll = layout.rescues || this.findings.watchesDrift;
    const { schema, rows } = readParquet(bytes, needsAll ? undefined : layout.fields.map(({ name }) => name));
    const key = simpleString(schema);
    if (this.group?.key !== key || this.group.rows >= FLUSH_ROWS) this.flush();
    const group = (this.group ??= this.bind(key, schema));
    let rescued = 0;
    for (const batch of rows.batches) {
      const columns = batch.data.children.slice(0, schema.fields.length);
      if (group.rescuedPositions.length > 0) {
        const column = rescuedData(group, columns);
        rescued += column.length - column.nullCount;
        columns.push(column);
      }
      columns.push(fileNumberColumn(new Int32Array(batch.numRows).fill(fileNumber)));
      group.batches.push(...tableFromColumns(columns).batches);
    }
    group.rows += rows.numRows;
    return { rows: rows.numRows, rescued };
  }

  flush(): void {
    const { group, table } = this;
    this.group = undefined;
    if (!group?.rows) return;
    const { db, layout } = table;
    const { fields } = group.schema;
    const hasRescued = group.rescuedPositions.length > 0;
    const staged = structOf([...fields, ...(hasRescued ? [field("", STRING)] : []), field("", INT)]);
    const rows = new Table(group.batches[0].schema, group.batches);
    const columns = layout.fields.map(({ type }, i) => {
      const position = group.positions[i];
      return position < 0 ? sqlLiteral(null, type) : conformSql(columnName(position), fields[position].type, type);
    });
    if (layout.rescues) columns.push(hasRescued ? columnName(fields.length) : "NULL");
    columns.push(columnName(staged.fields.length - 1));
    if (columns.every((sql, i) => sql === columnName(i))) return db.insert(table.name, staged, rows);
    const name = db.createTable(staged, rows);
    try {
      db.execute(`INSERT INTO ${table.name} SELECT ${columns.join(", ")} FROM ${name}`);
    } finally {
      db.drop(name);
    }
  }

  private bind(key: string, schema: StructType): Group {
    const { findings } = this;
    const { fields, rescues } = this.table.layout;
    const isCaseSensitive = rescues && this.options.flag("readerCaseSensitive");
    const positions = fields.map(() => -1);
    const rescuedPositions: number[] = [];
    const unknown: string[] = [];
    for (const [position, { name, type }] of schema.fields.entries()) {
      const index = fields.findIndex((each) => sameName(each.name, name));
      if (index < 0 && this.knownFields.some((each) => sameName(each.name, name))) continue;
      const unknownBefore = unknown.length;
      if (index < 0) unknown.push(name);
      else if (isCaseSensitive && fields[index].name !== name)
        noteNameInOtherCase(findings, name, fields[index].name, true);
      else if (this.fits(type, fields[index].type, [name], unknown)) positions[index] = position;
      else if (!rescues && !findings.watchesDrift) throw typeMismatch(findings.file, fields[index], type);
      if (rescues && (!positions.includes(position) || unknown.length > unknownBefore)) rescuedPositions.push(position);
    }
    if (unknown.length > 0) findings.newFields(unknown);
    return { key, schema, positions, rescuedPositions, batches: [], rows: 0 };
  }

  /** Adds the nested fields that `wanted` lacks to `unknown`. */
  private fits(found: DataType, wanted: DataType, path: string[], unknown: string[]): boolean {
    const inner = (a: DataType, b: DataType, step: string) => this.fits(a, b, [...path, step], unknown);
    if (found.kind === "array" && wanted.kind === "array") return inner(found.element, wanted.element, "element");
    if (found.kind === "map" && wanted.kind === "map") {
      return inner(found.key, wanted.key, "key") && inner(found.value, wanted.value, "value");
    }
    if (found.kind === "struct" && wanted.kind === "struct") {
      const fitting = found.fields.map(({ name, type }) => {
        const known = findField(wanted, name);
        if (!known) unknown.push([...path, name].join("."));
        return !known || inner(type, known.type, name);
      });
      return !fitting.includes(false);
    }
    const kinds = [found.kind, wanted.kind].sort().join();
    const isSameStorage = kinds === "timestamp,timestampNtz" || (found.kind === "string" && wanted.kind === "binary");
    if (sameType(found, wanted) || found.kind === "null" || isSameStorage || canWiden(found, wanted)) return true;
    if (!isNested(found)) this.findings.mismatch(path, found);
    return false;
  }
}

function rescuedData({ schema, rescuedPositions }: Group, columns: Data[]): Data {
  const fields = rescuedPositions.map((position) => schema.fields[position]);
  const options = new OptionSet({}, ["jsonWriter"]);
  const writers = fields.map(({ type }) => jsonWriter(type, options));
  const builder = columnBuilder(STRING);
  for (const row of readRows(
    tableFromColumns(rescuedPositions.map((position) => columns[position])),
    structOf(fields),
  )) {
    const members = row.flatMap((value, i) =>
      value === null ? [] : `${quoteJson(fields[i].name)}:${writers[i](value)}`,
    );
    builder.append(members.length > 0 ? `{${members}` : null);
  }
  return builder.finish();
}

function typeMismatch(path: string, wanted: Field, found: DataType): Error {
  return failedRead(
    path,
    "PARQUET_COLUMN_DATA_TYPE_MISMATCH",
    `Data type mismatches when reading Parquet column [${wanted.name}]. ` +
      `Expected Spark type ${simpleString(wanted.type)}, but the file has ${simpleString(found)}.`,
  );
}
