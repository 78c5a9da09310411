import { makeData, Int32, type Data } from "apache-arrow";
import type { RowLayout } from "@/lib/formats/row-sink";
import type { Database } from "@/lib/sql/runtime/database";
import { columnName } from "@/lib/sql/runtime/physical";
import { field, INT, STRING, structOf, type StructType } from "@/lib/sql/types/data-type";

/** The DuckDB table that holds what was read: the layout's columns, then the number of each row's file. */
export class RowTable {
  readonly schema: StructType;
  readonly name: string;

  constructor(
    readonly db: Database,
    readonly layout: RowLayout,
  ) {
    const extras = [layout.keepsCorruptRecords, layout.rescues].filter(Boolean).map(() => field("", STRING));
    this.schema = structOf([...layout.fields, ...extras, field("", INT)]);
    this.name = db.createTable(this.schema);
  }

  get corruptColumn(): string {
    return columnName(this.layout.fields.length);
  }

  get rescuedColumn(): string {
    return columnName(this.schema.fields.length - 2);
  }

  get fileColumn(): string {
    return columnName(this.schema.fields.length - 1);
  }
}

export const fileNumberColumn = (numbers: Int32Array): Data => makeData({ type: new Int32(), data: numbers });

/** Moves the rows of files into a `RowTable`, many files at a time. */
export interface Loader {
  /** `fileNumber` counts from 1. */
  add(bytes: Uint8Array, fileNumber: number): { rows: number; rescued: number };
  flush(): void;
}
