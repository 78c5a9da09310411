/** The rows of a large `createDataFrame`, kept in DuckDB so that they cross from Python only once. */
import type { Context } from "@/lib/session/context";
import { columnBuilder, tableFromColumns } from "@/lib/sql/runtime/arrow-builder";
import type { Database } from "@/lib/sql/runtime/database";
import type { StructType } from "@/lib/sql/types/data-type";
import type { WireValue } from "@/lib/sql/values/value";
import { fromWire } from "@/lib/sql/values/wire";

/** Python names these tables, so that its plans stay good when it has to fill a new engine. */
const TABLE_NAME = /^local_[\da-f]{32}$/;

const heldByDatabase = new WeakMap<Database, Set<string>>();

function heldIn(db: Database): Set<string> {
  const held = heldByDatabase.get(db) ?? new Set();
  heldByDatabase.set(db, held);
  return held;
}

export function holdRows(
  { db }: Context,
  { table, schema, columns }: { table: string; schema: StructType; columns: WireValue[][] },
): null {
  if (!TABLE_NAME.test(table)) throw new Error(`Bad name for held rows: ${table}`);
  const data = schema.fields.map(({ type }, i) => {
    const builder = columnBuilder(type);
    for (const value of columns[i]) builder.append(fromWire(value, type));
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
