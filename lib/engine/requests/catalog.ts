/** What the catalog browser and `spark.catalog` ask of the engine. */
import { zipSync } from "fflate";
import { readEntry, type TableEntry } from "@/lib/catalog/entries";
import { listCatalogs, listObjects, listSchemas } from "@/lib/catalog/listing";
import { resolvePath, volumeFolder } from "@/lib/catalog/paths";
import { findEntry, findTable, openTable, pathOf, temporaryViewKey } from "@/lib/catalog/tables";
import { lookUpTable } from "@/lib/commands/inspect/describe";
import { SparkError } from "@/lib/common/errors";
import { commitPath } from "@/lib/delta/log";
import { visibleSchema } from "@/lib/delta/schema";
import type { Context } from "@/lib/session/context";
import type { Name } from "@/lib/sql/plan/relation";
import type { Field, StructType } from "@/lib/sql/types/data-type";

export interface TableSummary {
  name: string;
  kind: TableEntry["kind"];
  /** Empty when the table or view cannot be opened. */
  columns: Field[];
  /** Only a Delta table has these. */
  version?: number;
  rowCount?: number;
}

export interface SchemaNode {
  name: string;
  tables: TableSummary[];
  volumes: { name: string; path: string }[];
}

export interface CatalogNode {
  name: string;
  schemas: SchemaNode[];
}

export interface TableDetails extends Omit<TableSummary, "name"> {
  comment?: string;
  /** A view's query. */
  queryText?: string;
  path?: string;
  fileCount?: number;
  sizeInBytes?: number;
  partitionColumns: string[];
  properties: Record<string, string>;
}

export interface TableVersion {
  version: number;
  /** Milliseconds since 1970. */
  timestamp: number;
  operation: string;
  parameters: Record<string, string | null>;
  metrics: Record<string, string | null>;
  rowCount?: number;
  /** The same object as the neighbouring version's while it has not changed. */
  schema: StructType;
}

const known = (count: number | undefined): number | undefined => (Number.isNaN(count) ? undefined : count);

async function tableDetails(context: Context, { name }: { name: Name }): Promise<TableDetails> {
  const { schema, entry, snapshot, comment } = await lookUpTable(context, name);
  return {
    kind: entry?.kind ?? (snapshot ? "table" : "view"),
    columns: visibleSchema(schema).fields,
    version: snapshot?.version,
    rowCount: known(snapshot?.rowCount),
    comment,
    queryText: entry?.kind === "view" ? entry.queryText : undefined,
    path: snapshot?.log.path,
    fileCount: snapshot?.fileCount,
    sizeInBytes: snapshot?.sizeInBytes,
    partitionColumns: snapshot?.partitionColumns ?? [],
    properties: snapshot?.properties ?? {},
  };
}

async function tableSummary(context: Context, name: string[]): Promise<TableSummary> {
  try {
    const { kind, columns, version, rowCount } = await tableDetails(context, { name });
    return { name: name[2], kind, columns, version, rowCount };
  } catch (error) {
    if (!(error instanceof SparkError)) throw error;
    const entry = await readEntry(context.files, "tables", name);
    return { name: name[2], kind: entry?.kind ?? "table", columns: [] };
  }
}

function catalogTree(caller: Context): Promise<CatalogNode[]> {
  const { files } = caller;
  // Looking around is no mistake of any cell's, and shows tables on DBFS whatever the compute.
  const context: Context = { ...caller, session: { ...caller.session, compute: "classic" }, note: () => undefined };
  const schemaNode = async (parent: string[]): Promise<SchemaNode> => ({
    name: parent[1],
    tables: await Promise.all(
      listObjects(files, parent, "tables").map((name) => tableSummary(context, [...parent, name])),
    ),
    volumes: listObjects(files, parent, "volumes").map((name) => ({ name, path: volumeFolder([...parent, name]) })),
  });
  return Promise.all(
    listCatalogs(files).map(async (name) => ({
      name,
      schemas: await Promise.all(listSchemas(files, name).map((schema) => schemaNode([name, schema]))),
    })),
  );
}

/** Newest first. */
async function tableHistory(context: Context, { name }: { name: Name }): Promise<TableVersion[]> {
  const { log } = await openTable(context, { table: name });
  let schema: StructType;
  const versions = log.commits.map(({ version, timestamp, info, metadata }) => {
    const snapshot = log.at(version);
    if (metadata) schema = visibleSchema(snapshot.schema);
    const { operation, operationParameters: parameters, operationMetrics: metrics } = info;
    return { version, timestamp, operation, parameters, metrics, rowCount: known(snapshot.rowCount), schema };
  });
  return versions.reverse();
}

/** The table's folder, which any Delta reader opens once it is unpacked. */
async function tableZip(context: Context, { name }: { name: Name }): Promise<Uint8Array> {
  const { path: root } = await openTable(context, { table: name });
  const isPartOfTable = (path: string): boolean => path.endsWith(".parquet") || /\/_delta_log\/\d+\.json$/.test(path);
  const paths = context.files
    .walk(root)
    .map(({ path }) => path)
    .filter(isPartOfTable);
  const entries = await Promise.all(
    paths.map(async (path) => [path.slice(root.length + 1), await context.files.read(path)] as const),
  );
  // Parquet is compressed already.
  return zipSync(Object.fromEntries(entries), { level: 0 });
}

export const catalogRequests = {
  catalogTree,
  tableDetails,
  tableHistory,
  tableZip,

  async tableExists(context: Context, { name }: { name: Name }): Promise<boolean> {
    if (pathOf({ table: name }) !== undefined) return (await findTable(context, { table: name })) !== undefined;
    return (temporaryViewKey(context, name) ?? (await findEntry(context, name))) !== undefined;
  },

  isDeltaTable(context: Context, { path }: { path: string }): boolean {
    return context.files.stat(commitPath(resolvePath(context, path), 0)) !== undefined;
  },
};
