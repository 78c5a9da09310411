import { sparkError } from "@/lib/common/errors";
import type { Json } from "@/lib/common/json";
import { totalBytes, totalRecords } from "@/lib/delta/actions";
import { commit, type Change, type Operation } from "@/lib/delta/commit";
import { encodeQuery } from "@/lib/delta/encode-query";
import type { NewFile } from "@/lib/delta/file-writer";
import { clusteringColumns, normalizeProperties, withClustering, type Properties } from "@/lib/delta/properties";
import { finishShape, visibleSchema, type TableShape } from "@/lib/delta/schema";
import type { Context } from "@/lib/session/context";
import type { Relation } from "@/lib/sql/plan/relation";
import type { CreateMode } from "@/lib/sql/plan/statement";
import { analyze, type Query } from "@/lib/sql/query";
import { asNullable, findField, sameType, structOf, type StructType } from "@/lib/sql/types/data-type";
import { treeString } from "@/lib/sql/types/text";
import type { FileChange } from "@/lib/storage/file-store";
import { putEntry, type DeltaEntry } from "./entries";
import { exclusively } from "./lock";
import { explainingRefusals } from "./mistakes";
import { requireSchema, tableExistsError } from "./names";
import { isFixedFolder, resolvePath } from "./paths";
import { isManaged, locateTable, type Table, type TablePlace, type TableRef } from "./tables";

const DEFAULTS_PREFIX = "spark.databricks.delta.properties.defaults.";

export interface TableDefinition {
  mode: CreateMode;
  /** Without it, the table has the columns of `rows`, or none. */
  schema?: StructType;
  rows?: Relation;
  partitionBy?: string[];
  clusterBy?: string[];
  comment?: string;
  properties?: Properties;
  location?: string;
  kind?: DeltaEntry["kind"];
  definition?: Json;
  /** More for the commit. */
  extras?: Pick<Change, "txn" | "userMetadata" | "readFiles">;
}

export function createTable(context: Context, ref: TableRef, definition: TableDefinition): Promise<Table> {
  return exclusively(context, (context) =>
    explainingRefusals(context, async () => {
      const place = await placeForTable(context, ref, definition);
      const { latest } = place.log;
      if (latest && isTaken(place) && definition.mode === "ifNotExists") return { ...place, snapshot: latest };
      const { kind = "table", mode, comment } = definition;
      const entry = { kind, path: place.path, createdAt: Date.now(), definition: definition.definition };
      const alongside = registration(place, entry);
      const table = { ...place, entry: place.name && entry };
      if (latest && !isTaken(place) && (mode !== "replace" || !(definition.schema ?? definition.rows))) {
        checkAdoptable(place, latest, definition);
        await context.files.apply(alongside);
        return { ...table, snapshot: latest };
      }

      const query = definition.rows && (await analyzeBatch(context, definition.rows));
      const shape = newShape(context, definition.schema ?? storableSchema(query?.schema), definition);
      const written = query ? await encodeQuery(context, shape, query) : [];
      const snapshot = await commit(context, place.log, {
        ...definition.extras,
        operation: {
          name: `CREATE ${mode === "replace" ? "OR REPLACE " : ""}TABLE${query ? " AS SELECT" : ""}`,
          parameters: creationParameters(place, shape, comment),
          metrics: query && outputMetrics(written),
        },
        shape,
        description: comment ?? null,
        written,
        removed: latest?.files(),
        isBlindAppend: !latest,
        copyInto: latest && { files: [], forgetsEarlier: true },
        alongside,
      });
      return { ...table, snapshot };
    }),
  );
}

/** Where a table may be created, or the one that is there to be kept or replaced. */
export async function placeForTable(
  context: Context,
  ref: TableRef,
  { mode, location, kind = "table" }: Pick<TableDefinition, "mode" | "location" | "kind">,
): Promise<TablePlace> {
  const place = await locateTable(context, ref, location);
  const { entry, name = [place.label] } = place;
  if (!isTaken(place)) checkCanCreate(context, place);
  else if (mode === "create" || (mode === "replace" && entry && entry.kind !== kind)) throw tableExistsError(name);
  if (mode === "replace") checkLocation(context, place, location);
  return place;
}

export function checkLocation(context: Context, { entry, label }: TablePlace, location: string | undefined): void {
  if (!entry || location === undefined || resolvePath(context, location) === entry.path) return;
  const text = `The location of the existing table ${label} is dbfs:${entry.path}. It doesn't match the specified location ${location}.`;
  throw sparkError("DELTA_TABLE_LOCATION_MISMATCH", text, { sqlState: "42613" });
}

export function creationParameters(
  place: TablePlace,
  shape: TableShape,
  comment?: string | null,
): Operation["parameters"] {
  return {
    partitionBy: shape.partitionColumns,
    clusterBy: clusteringColumns(shape.properties),
    description: comment ?? null,
    isManaged: isManaged(place),
    properties: shape.properties,
    statsOnLoad: false,
  };
}

export const isTaken = ({ name, entry, log }: TablePlace): boolean => (name ? entry : log.latest) !== undefined;

export function checkCanCreate(context: Context, { name, path, log }: TablePlace): void {
  if (name) requireSchema(context, name);
  if (log.latest) return;
  const isAboveVolumes = isFixedFolder(`${path}/_delta_log`) || path === "/";
  const holdsFiles = context.files
    .list(path)
    .some((each) => !/^[._]/.test(each.name) && context.files.walk(each.path).length > 0);
  const wasCutShort = context.files.stat(`${path}/_delta_log`) !== undefined;
  if (!isAboveVolumes && (!holdsFiles || wasCutShort)) return;
  throw sparkError(
    "DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION",
    `Cannot create a table. The associated location ('dbfs:${path}') is not an empty folder and also not a Delta table.`,
    { sqlState: "42601" },
  );
}

export const registration = ({ name }: TablePlace, entry: DeltaEntry): FileChange[] =>
  name ? [putEntry("tables", name, entry)] : [];

/** CREATE TABLE with the LOCATION of a Delta table only gives it a name. */
function checkAdoptable(
  { path }: TablePlace,
  existing: TableShape,
  { schema, rows, partitionBy }: TableDefinition,
): void {
  if (rows) {
    const text = `Cannot create a table from a query. The associated location ('dbfs:${path}') is not empty.`;
    throw sparkError("DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION", text, { sqlState: "42601" });
  }
  if (schema && !sameType(schema, existing.schema)) {
    throw sparkError(
      "DELTA_CREATE_TABLE_SCHEME_MISMATCH",
      `The specified schema does not match the existing schema at dbfs:${path}.\n\n== Specified ==\n${treeString(schema)}\n` +
        `== Existing ==\n${treeString(existing.schema)}`,
      { sqlState: "42KD7" },
    );
  }
  if (partitionBy?.length && String(partitionBy).toLowerCase() !== String(existing.partitionColumns).toLowerCase()) {
    const text = `The specified partitioning (${partitionBy}) does not match the existing partitioning (${existing.partitionColumns}).`;
    throw sparkError("DELTA_CREATE_TABLE_WITH_DIFFERENT_PARTITIONING", text, { sqlState: "42KD7" });
  }
}

export function storableSchema(schema: StructType = structOf([])): StructType {
  return asNullable(visibleSchema(schema));
}

export function newShape(
  { session }: Context,
  schema: StructType,
  { partitionBy = [], clusterBy = [], properties }: Pick<TableDefinition, "partitionBy" | "clusterBy" | "properties">,
): TableShape {
  const defaults = Object.entries(session.settings)
    .filter(([key]) => key.startsWith(DEFAULTS_PREFIX))
    .map(([key, value]) => [`delta.${key.slice(DEFAULTS_PREFIX.length)}`, value]);
  const given = normalizeProperties({ ...Object.fromEntries(defaults), ...properties });
  return finishShape(clustered({ schema, partitionColumns: partitionBy, properties: given }, clusterBy));
}

export function clustered(shape: TableShape, columns: string[]): TableShape {
  if (columns.length > 0 && shape.partitionColumns.length > 0) {
    throw sparkError(
      "SPECIFY_CLUSTER_BY_WITH_PARTITIONED_BY_IS_NOT_ALLOWED",
      "Cannot specify both CLUSTER BY and PARTITIONED BY.",
      {
        sqlState: "42908",
      },
    );
  }
  const missing = columns.find((name) => !findField(shape.schema, name.split(".")[0]));
  if (missing !== undefined) {
    const text = `Couldn't find column ${missing} in:\n${treeString(shape.schema)}`;
    throw sparkError("DELTA_COLUMN_NOT_FOUND_IN_SCHEMA", text, { sqlState: "42703" });
  }
  return { ...shape, properties: withClustering(shape.properties, columns) };
}

export async function analyzeBatch(context: Context, rows: Relation): Promise<Query> {
  const query = await analyze(context, rows);
  if (!query.isStreaming) return query;
  throw sparkError(
    "STREAMING_QUERY_IN_BATCH_WRITE",
    "Queries with streaming sources must be executed with writeStream.start(), or in CREATE STREAMING TABLE.",
    { sqlState: "42601" },
  );
}

function outputMetrics(written: NewFile[]): Record<string, number> {
  const adds = written.map(({ add }) => add);
  return { numFiles: adds.length, numOutputRows: totalRecords(adds), numOutputBytes: totalBytes(adds) };
}

/** Replaces what a streaming table or a materialized view is refreshed from. */
export async function setDefinition(context: Context, table: Table, definition: Json): Promise<void> {
  if (table.entry) await context.files.apply(registration(table, { ...table.entry, definition }));
}
