/** The rows of `createDataFrame`. Many are kept in DuckDB, so that they cross from Python only once. */
import type { Context } from "@/lib/session/context";
import type { Relation } from "@/lib/sql/plan/relation";
import { columnBuilder, tableFromColumns } from "@/lib/sql/runtime/arrow-builder";
import type { Database } from "@/lib/sql/runtime/database";
import type { StructType } from "@/lib/sql/types/data-type";
import { toWire } from "@/lib/sql/values/wire";
import { ColumnReader } from "../columns/unpack";

interface PythonRows {
  schema: StructType;
  count: number;
  bytes: Uint8Array;
}

/** Python names these tables, so that its plans stay good when it has to fill a new engine. */
const TABLE_NAME = /^local_[\da-f]{32}$/;

const heldByDatabase = new WeakMap<Database, Set<string>>();

function heldIn(db: Database): Set<string> {
  const held = heldByDatabase.get(db) ?? new Set();
  heldByDatabase.set(db, held);
  return held;
}

/** Rows that are few enough to be part of a plan. */
export function inlineRows(_: Context, { schema, count, bytes }: PythonRows): Relation {
  const types = schema.fields.map(({ type }) => type);
  // A decimal that does not fit fails only when it is read, so it stays text.
  const rows = new ColumnReader(bytes, (text) => text).records(types, count);
  return { kind: "local", schema, rows: rows.map((row) => row.map((value, i) => toWire(value, types[i]))) };
}

export function holdRows({ db }: Context, { table, schema, count, bytes }: PythonRows & { table: string }): null {
  if (!TABLE_NAME.test(table)) throw new Error(`Bad name for held rows: ${table}`);
  const reader = new ColumnReader(bytes);
  const data = schema.fields.map(({ type }) => {
    const builder = columnBuilder(type);
    for (const value of reader.column(type, count)) builder.append(value);
    return builder.finish();
  });
  db.execute(`ALTER TABLE ${db.createTable(schema, tableFromColumns(data))} RENAME TO ${table}`);
  heldIn(db).add(table);
  return null;
}

/** Drops the `unused` tables, and names the `used` ones that this engine does not have. */
export function settleRows({ db }: Context, { used, unused }: { used: string[]; unused: string[] }): string[] {
  const held = heldIn(db);
  for (const table of unused) if (held.delete(table)) db.drop(table);
  return used.filter((table) => !held.has(table));
}
