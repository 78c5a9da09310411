/** The rows that a load has read, as Arrow. A column enters DuckDB only when a query computes with it. */
import { tableFromIPC, type Data, type Table } from "apache-arrow";
import { retyped } from "@/lib/formats/parquet/arrow-data";
import { conformSql } from "@/lib/formats/parquet/conform";
import type { RowLayout } from "@/lib/formats/row-sink";
import { tableFromBatches } from "@/lib/sql/runtime/arrow-table";
import type { Database } from "@/lib/sql/runtime/database";
import { arrowType, columnName, duckType } from "@/lib/sql/runtime/physical";
import { field, INT, STRING, structOf, type Field } from "@/lib/sql/types/data-type";
import type { Chunk } from "./parse/loader";

/** DuckDB takes in a whole row group of this many rows without copying it again. */
const INSERT_ROWS = 122_880;
const INSERT_BYTES = 24 * 1024 * 1024;

interface Copy {
  table: string;
  columns: number[];
}

export class ParsedRows {
  /** The layout's columns, any corrupt-record and rescue columns, then the number of each row's file. */
  readonly fields: Field[];
  readonly batches: Data[][];
  private readonly copies: Copy[] = [];

  constructor(
    private readonly db: Database,
    readonly layout: RowLayout,
    chunks: Chunk[],
  ) {
    const extras = [layout.keepsCorruptRecords, layout.rescues].filter(Boolean).map(() => field("", STRING));
    this.fields = [...layout.fields, ...extras, field("", INT)];
    this.batches = chunks.flatMap((chunk) => this.batchesOf(chunk));
  }

  get corruptColumn(): number {
    return this.layout.fields.length;
  }

  get rescuedColumn(): number {
    return this.fields.length - 2;
  }

  get fileColumn(): number {
    return this.fields.length - 1;
  }

  /** A query in parentheses with `c<number>` for each of `columns`. It is valid until `release`. */
  inDuckDb(columns: number[]): string {
    const copy = this.copies.find((each) => columns.every((column) => each.columns.includes(column)));
    const { table, columns: held } = copy ?? this.copy(columns);
    return `(SELECT ${columns.map((column) => `${columnName(held.indexOf(column))} AS ${columnName(column)}`)} FROM ${table})`;
  }

  release(): void {
    for (const { table } of this.copies.splice(0)) this.db.drop(table);
  }

  private copy(columns: number[]): Copy {
    const { db } = this;
    const schema = structOf(columns.map((column) => this.fields[column]));
    const copy: Copy = { table: db.createTable(schema), columns: [] };
    this.copies.push(copy);
    let [waiting, rows, bytes] = [[] as Data[][], 0, 0];
    for (const batch of this.batches) {
      waiting.push(columns.map((column) => batch[column]));
      rows += batch[0].length;
      for (const column of columns) bytes += batch[column].byteLength;
      if (rows < INSERT_ROWS && bytes < INSERT_BYTES && batch !== this.batches.at(-1)) continue;
      db.insert(copy.table, schema, tableFromBatches(waiting));
      [waiting, rows, bytes] = [[], 0, 0];
    }
    // Only now, so that a copy that failed part-way serves no query.
    copy.columns = columns;
    return copy;
  }

  private batchesOf({ stream, foundTypes }: Chunk): Data[][] {
    const rows = foundTypes ? this.conformed(stream, foundTypes) : tableFromIPC(stream);
    const types = this.fields.map(({ type }) => arrowType(type));
    return rows.batches
      .filter(({ numRows }) => numRows > 0)
      .map(({ data }) => data.children.map((column, i) => retyped(column, types[i])));
  }

  private conformed(stream: Uint8Array, foundTypes: Field["type"][]): Table {
    const { db, fields } = this;
    const found = fields.map(({ type }, i) => field("", foundTypes[i] ?? type));
    const items = fields.map(
      ({ type }, i) => `CAST(${conformSql(columnName(i), found[i].type, type)} AS ${duckType(type)})`,
    );
    const table = db.createTable(structOf(found));
    try {
      db.insertIpc(table, stream);
      return db.query(`SELECT ${items} FROM ${table}`);
    } finally {
      db.drop(table);
    }
  }
}
