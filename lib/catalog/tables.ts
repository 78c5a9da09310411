/** From a name or a path to a Delta table. */
import { notSupported, sparkError, type SparkError } from "@/lib/common/errors";
import { openLog, type DeltaLog, type Snapshot } from "@/lib/delta/log";
import type { Context } from "@/lib/session/context";
import { parseName } from "@/lib/sql/parser/parse";
import type { Relation, Name } from "@/lib/sql/plan/relation";
import { lookUp } from "@/lib/sql/session";
import { isWithin } from "@/lib/storage/path";
import { isDeltaEntry, MANAGED_TABLES, readEntry, type DeltaEntry, type TableEntry } from "./entries";
import { fullName, quoted, tableNotFound } from "./names";
import { resolvePath } from "./paths";

/** `path` is as the user wrote it. The name ``delta.`/path` `` is a path too. */
export type TableRef = { table: Name } | { path: string };

/** Where a table is, or would be. */
export interface TablePlace {
  path: string;
  /** Absent for a table known only by its path. */
  name?: string[];
  /** For messages. */
  label: string;
  entry?: DeltaEntry;
  log: DeltaLog;
}

export interface Table extends TablePlace {
  snapshot: Snapshot;
}

export const isManaged = ({ path }: { path: string }): boolean => isWithin(path, MANAGED_TABLES);

export function tableType(entry: TableEntry | undefined): string {
  if (entry?.kind === "view") return "VIEW";
  if (entry?.kind === "streamingTable") return "STREAMING_TABLE";
  if (entry?.kind === "materializedView") return "MATERIALIZED_VIEW";
  return entry && isManaged(entry) ? "MANAGED" : "EXTERNAL";
}

/** The path that `ref` gives, when it is no name in the catalog. */
export function pathOf(ref: TableRef): string | undefined {
  if ("path" in ref) return ref.path;
  const parts = parseName(ref.table);
  return parts.length === 2 && parts[0].toLowerCase() === "delta" && parts[1].includes("/") ? parts[1] : undefined;
}

/** The key of the temporary view of that name, if there is one. */
export function temporaryViewKey({ session }: Context, name: Name): string | undefined {
  const key = parseName(name).join(".").toLowerCase();
  return lookUp(session.temporaryViews, key) && key;
}

/** The catalog's entry for a name that is no path. */
export async function findEntry(context: Context, table: Name): Promise<TableEntry | undefined> {
  return pathOf({ table }) === undefined
    ? readEntry(context.files, "tables", fullName(context, "tables", table))
    : undefined;
}

/** `location` is where a table that the catalog lacks would go, instead of in managed storage. */
export async function locateTable(context: Context, ref: TableRef, location?: string): Promise<TablePlace> {
  const given = pathOf(ref);
  if (given !== undefined || "path" in ref) {
    const path = resolvePath(context, given ?? "");
    return { path, label: `delta.\`${path}\``, log: await openLog(context, path) };
  }
  const name = fullName(context, "tables", ref.table);
  const entry = await readEntry(context.files, "tables", name);
  if (entry && !isDeltaEntry(entry)) throw notADeltaTable(name, entry);
  const path = entry?.path ?? (location ? resolvePath(context, location) : `${MANAGED_TABLES}/${crypto.randomUUID()}`);
  return { path, name, label: name.join("."), entry, log: await openLog(context, path) };
}

export async function findTable(context: Context, ref: TableRef): Promise<Table | undefined> {
  const place = await locateTable(context, ref);
  return place.log.latest && { ...place, snapshot: place.log.latest };
}

export async function openTable(context: Context, ref: TableRef): Promise<Table> {
  const place = await locateTable(context, ref);
  if (place.log.latest) return { ...place, snapshot: place.log.latest };
  if (!place.name || place.entry || "path" in ref) throw noTableAt(context, place.path);
  if (temporaryViewKey(context, ref.table)) throw expectsTable(parseName(ref.table));
  throw tableNotFound(context, ref.table);
}

const isOfFrame = (view: Relation): boolean =>
  view.id !== undefined || ("input" in view && view.input !== undefined && isOfFrame(view.input));

/** A table that statements may change: no view, and none that only a refresh fills. */
export async function openTableToChange(context: Context, name: Name, operation: string): Promise<Table> {
  const view = temporaryViewKey(context, name);
  if (view) {
    // Databricks passes these through a view that only names a table, and INSERT only through a DataFrame's.
    const passing = isOfFrame(context.session.temporaryViews[view])
      ? /^(INSERT|UPDATE|DELETE|MERGE)$/
      : /^(UPDATE|DELETE|MERGE)$/;
    if (!passing.test(operation)) throw expectsTable(parseName(name));
    throw notSupported(`${operation} on a temporary view`, "Name a Delta table, or save the rows as one first.");
  }
  const table = await openTable(context, { table: name });
  checkChangeable(table, operation);
  return table;
}

export function checkChangeable({ entry, label }: TablePlace, operation: string): void {
  if (entry?.kind !== "materializedView") return;
  const text = `The operation ${operation} is not allowed on the materialized view ${label}. Change its sources and REFRESH it.`;
  throw sparkError("MATERIALIZED_VIEW_OPERATION_NOT_ALLOWED", text, { sqlState: "42601" });
}

function notADeltaTable(name: string[], entry: TableEntry): SparkError {
  if (entry.kind !== "files") return expectsTable(name);
  const feature = `this on the ${entry.format} table ${name.join(".")}`;
  return notSupported(feature, "Only Delta tables can be changed or streamed.");
}

export function expectsTable(view: string[]): SparkError {
  const text = `This statement expects a table but ${quoted(view)} is a view.`;
  return sparkError("EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE", text, { sqlState: "42809" });
}

function noTableAt({ files }: Context, path: string): SparkError {
  if (!files.stat(path))
    return sparkError("PATH_NOT_FOUND", `Path does not exist: dbfs:${path}.`, { sqlState: "42K03" });
  return sparkError(
    "DELTA_MISSING_DELTA_TABLE",
    `\`dbfs:${path}\` is not a Delta table: it has no _delta_log folder. To read other files, name their format.`,
    { sqlState: "42P01" },
  );
}
