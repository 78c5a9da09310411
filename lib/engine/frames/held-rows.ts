/** The rows of `createDataFrame`. Many are kept in DuckDB, so that they cross from Python only once. */
import type { Context } from "@/lib/session/context";
import type { Relation } from "@/lib/sql/plan/relation";
import { tableFromColumns } from "@/lib/sql/runtime/arrow-table";
import { readRows } from "@/lib/sql/runtime/arrow-reader";
import type { Database } from "@/lib/sql/runtime/database";
import { withKindAsText, type DataType, type StructType } from "@/lib/sql/types/data-type";
import { toWire } from "@/lib/sql/values/wire";
import { unpackColumns } from "../columns/unpack";
import { fromPython } from "./jvm-values";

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

/** A decimal that does not fit must fail only when it is read. It travels as text, in a column and in a plan alike. */
const withDecimalsAsText = (type: DataType): DataType => withKindAsText(type, "decimal");

const typesOf = ({ fields }: StructType): DataType[] => fields.map(({ type }) => type);

/** Rows that are few enough to be part of a plan. */
export function inlineRows({ session }: Context, { schema, count, bytes }: PythonRows): Relation {
  const sent = withDecimalsAsText(schema) as StructType;
  const types = typesOf(sent);
  const columns = unpackColumns(bytes, types, count).map((column, i) =>
    fromPython(session, column, schema.fields[i].type, types[i]),
  );
  const rows = readRows(tableFromColumns(columns, count), sent);
  return { kind: "local", schema, rows: rows.map((row) => row.map((value, i) => toWire(value, types[i]))) };
}

export function holdRows(
  { db, session }: Context,
  { table, schema, count, bytes }: PythonRows & { table: string },
): null {
  if (!TABLE_NAME.test(table)) throw new Error(`Bad name for held rows: ${table}`);
  const types = typesOf(schema);
  const data = unpackColumns(bytes, types, count).map((column, i) => fromPython(session, column, types[i]));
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
