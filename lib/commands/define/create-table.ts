/** CREATE TABLE in its forms: with columns, from a query, over files, and as a clone. */
import { createTable, isTaken, placeForTable, registration, storableSchema } from "@/lib/catalog/create-table";
import { isDeltaEntry, putEntry } from "@/lib/catalog/entries";
import { exists } from "@/lib/catalog/listing";
import { fullName, requireSchema, tableExistsError } from "@/lib/catalog/names";
import { resolvePath } from "@/lib/catalog/paths";
import { findEntry, openTable } from "@/lib/catalog/tables";
import { notSupported, sparkError } from "@/lib/common/errors";
import { dataFilePath } from "@/lib/delta/actions";
import { withCheckedRows } from "@/lib/delta/checks";
import { commit } from "@/lib/delta/commit";
import { asIdentity } from "@/lib/delta/identity";
import { PROPERTY } from "@/lib/delta/properties";
import { FIELD_KEY, withMetadata } from "@/lib/delta/schema";
import { snapshotAsOf } from "@/lib/delta/time-travel";
import type { Context } from "@/lib/session/context";
import type { Options, Relation } from "@/lib/sql/plan/relation";
import type { ColumnDefinition, StatementOf } from "@/lib/sql/plan/statement";
import { analyze } from "@/lib/sql/query";
import { STRING, structOf, type Field } from "@/lib/sql/types/data-type";
import type { FileChange } from "@/lib/storage/file-store";
import { noteRereading } from "../change/rereading";
import { metricsRow, resultRows } from "../results";

export function toField({
  name,
  type = STRING,
  nullable,
  comment,
  defaultText,
  generatedText,
  identity,
  sizedType,
}: ColumnDefinition): Field {
  const metadata = {
    [FIELD_KEY.comment]: comment,
    [FIELD_KEY.default]: defaultText,
    [FIELD_KEY.generated]: generatedText,
    [FIELD_KEY.sizedType]: sizedType,
  };
  const field = withMetadata({ name, type, nullable }, metadata);
  return identity ? asIdentity(field, identity) : field;
}

export async function createTableCommand(
  context: Context,
  statement: StatementOf<"createTable">,
): Promise<Relation | undefined> {
  const { name, columns, query, format = "delta" } = statement;
  const { location = statement.location, options } = splitPath(statement.options);
  if (format.toLowerCase() !== "delta") return createFilesTable(context, { ...statement, format, location, options });
  const earlier = await findEntry(context, name);
  if (earlier && !isDeltaEntry(earlier)) {
    if (statement.mode === "ifNotExists") return undefined;
    throw tableExistsError(fullName(context, "tables", name));
  }
  if (query && columns) {
    const text = "Operation not allowed: Schema may not be specified in a Create Table As Select (CTAS) statement.";
    throw sparkError("_LEGACY_ERROR_TEMP_0035", text, { exception: "ParseException" });
  }
  const properties = { ...options, ...statement.properties };
  const schema = columns && structOf(columns.map(toField));
  if (schema) {
    checkDefaultsAllowed(columns, properties);
    // Defaults and generated columns must make sense before the first row arrives.
    const noRows = { schema: structOf([]), sql: "SELECT 1 LIMIT 0" };
    await withCheckedRows(context, { schema, partitionColumns: [], properties: {} }, noRows, () => undefined);
  }
  const extras = query && { readFiles: noteRereading(context, undefined, query).files };
  await createTable(
    context,
    { table: name },
    { ...statement, kind: "table", schema, rows: query, location, properties, extras },
  );
  return query && resultRows("num_affected_rows BIGINT, num_inserted_rows BIGINT", []);
}

function splitPath(given: Options = {}): { location?: string; options: Options } {
  const entries = Object.entries(given);
  const isPath = ([key]: [string, string]): boolean => key.toLowerCase() === "path";
  return {
    location: entries.find(isPath)?.[1],
    options: Object.fromEntries(entries.filter((entry) => !isPath(entry))),
  };
}

function checkDefaultsAllowed(columns: ColumnDefinition[], properties: Options): void {
  const isAllowed = Object.keys(properties).some((key) => key.toLowerCase() === PROPERTY.columnDefaults.toLowerCase());
  if (isAllowed || columns.every(({ defaultText }) => defaultText === undefined)) return;
  throw sparkError(
    "WRONG_COLUMN_DEFAULTS_FOR_DELTA_FEATURE_NOT_ENABLED",
    "Failed to execute CREATE TABLE command because it assigned a column DEFAULT value, but the corresponding table " +
      `feature was not enabled. Add TBLPROPERTIES ('${PROPERTY.columnDefaults}' = 'supported').`,
    { sqlState: "0AKDE" },
  );
}

async function createFilesTable(
  context: Context,
  statement: StatementOf<"createTable"> & { format: string },
): Promise<undefined> {
  const { format, location, options = {}, columns, comment, mode } = statement;
  if (location === undefined || statement.query || mode === "replace") {
    throw notSupported(`writing tables in the ${format} format`, "Use Delta, or give the LOCATION of files to read.");
  }
  const name = fullName(context, "tables", statement.name);
  requireSchema(context, name);
  if (exists(context.files, "tables", name)) {
    if (mode === "ifNotExists") return;
    throw tableExistsError(name);
  }
  const path = resolvePath(context, location);
  const declared = columns && storableSchema(structOf(columns.map(toField)));
  const { schema } = await analyze(context, {
    kind: "read",
    format,
    paths: [path],
    options,
    schema: declared,
    isStreaming: false,
  });
  await context.files.apply([
    putEntry("tables", name, { kind: "files", createdAt: Date.now(), comment, path, format, options, schema }),
  ]);
}

/** The store shares the bytes of copied files, so a shallow clone has files of its own too. */
export async function cloneTable(
  context: Context,
  statement: StatementOf<"cloneTable">,
): Promise<Relation | undefined> {
  const { mode, depth } = statement;
  const source = await openTable(context, { table: statement.source });
  const snapshot = await snapshotAsOf(context, source.snapshot, statement.asOf);
  const place = await placeForTable(context, { table: statement.name }, { mode });
  if (isTaken(place) && mode === "ifNotExists") return undefined;

  const files = depth === "like" ? [] : snapshot.files();
  const removed = place.log.latest?.files() ?? [];
  const copies = files
    .map(
      (file) => ({ kind: "copy", from: dataFilePath(source.path, file), to: dataFilePath(place.path, file) }) as const,
    )
    .filter(({ from, to }) => from !== to);
  const [paths, isDeep] = [new Set(files.map(({ path }) => path)), depth === "deep"];
  const metrics = {
    sourceTableSize: snapshot.sizeInBytes,
    sourceNumOfFiles: snapshot.fileCount,
    numRemovedFiles: removed.length,
    numCopiedFiles: isDeep ? snapshot.fileCount : 0,
    removedFilesSize: place.log.latest?.sizeInBytes ?? 0,
    copiedFilesSize: isDeep ? snapshot.sizeInBytes : 0,
  };
  const parameters = { source: source.label, sourceVersion: snapshot.version, isShallow: !isDeep };
  const alongside: FileChange[] = [
    ...copies,
    ...registration(place, { kind: "table", path: place.path, createdAt: Date.now() }),
  ];
  await commit(context, place.log, {
    operation: depth === "like" ? { name: "CREATE TABLE" } : { name: "CLONE", parameters, metrics },
    shape: snapshot,
    description: snapshot.metadata.description ?? null,
    added: files,
    removed: removed.filter(({ path }) => !paths.has(path)),
    copyInto: { files: isDeep ? snapshot.log.copiedFiles(snapshot.version) : [], forgetsEarlier: true },
    alongside,
  });
  return depth === "like" ? undefined : metricsRow(metrics);
}
