/** The main views of `information_schema`, worked out from the catalog when they are read. */
import { notSupported } from "@/lib/common/errors";
import { openLog } from "@/lib/delta/log";
import { FIELD_KEY, fieldText } from "@/lib/delta/schema";
import { toMicros } from "@/lib/formats/values/dates";
import type { Context } from "@/lib/session/context";
import { resolveSchemaSpec } from "@/lib/sql/parser/parse";
import { localRelation } from "@/lib/sql/plan/build";
import { LAB_USER } from "@/lib/sql/session";
import type { View } from "@/lib/sql/source";
import type { Field } from "@/lib/sql/types/data-type";
import { simpleString } from "@/lib/sql/types/text";
import type { Row } from "@/lib/sql/values/value";
import { isDeltaEntry, readEntry, type Collection, type TableEntry } from "./entries";
import { listCatalogs, listEverywhere, listSchemas } from "./listing";
import { requireCatalog } from "./names";
import { tableType } from "./tables";

/** Its `information_schema` covers every catalog. */
const SYSTEM = "system";

interface Listing {
  collection: Collection;
  /** The columns that hold an object's full name, and the DDL of those that `rows` gives after them. */
  names: string[];
  columns: string;
  rows(context: Context, name: string[]): Promise<Row[]>;
}

const TABLE_NAME = ["table_catalog", "table_schema", "table_name"];

const container = (collection: Collection, noun: string, names: string[]): Listing => ({
  collection,
  names,
  columns: `${noun}_owner STRING, comment STRING`,
  rows: async ({ files }, name) => [[LAB_USER, (await readEntry(files, collection, name))?.comment ?? null]],
});

const ofTables = (columns: string, rows: (table: TableFacts) => Row[]): Listing => ({
  collection: "tables",
  names: TABLE_NAME,
  columns,
  async rows(context, name) {
    const entry = await readEntry(context.files, "tables", name);
    return entry ? rows(await factsOf(context, entry)) : [];
  },
});

const LISTINGS = new Map<string, Listing>([
  ["catalogs", container("catalogs", "catalog", ["catalog_name"])],
  ["schemata", container("schemas", "schema", ["catalog_name", "schema_name"])],
  ["volumes", container("volumes", "volume", ["volume_catalog", "volume_schema", "volume_name"])],
  ["views", ofTables("view_definition STRING", ({ entry }) => (entry.kind === "view" ? [[entry.queryText]] : []))],
  [
    "tables",
    ofTables(
      "table_type STRING, table_owner STRING, comment STRING, created TIMESTAMP, created_by STRING, " +
        "last_altered TIMESTAMP, data_source_format STRING",
      ({ entry, comment = null, alteredAt, format }) => {
        const [created, altered] = [entry.createdAt, alteredAt].map(toMicros);
        return [[tableType(entry), LAB_USER, comment, created, LAB_USER, altered, format]];
      },
    ),
  ],
  [
    "columns",
    ofTables(
      "column_name STRING, ordinal_position INT, is_nullable STRING, full_data_type STRING, data_type STRING, " +
        "partition_index INT, comment STRING",
      ({ fields, partitionColumns = [] }) =>
        fields.map((field, position) => [
          field.name,
          position,
          field.nullable ? "YES" : "NO",
          fieldText(field, FIELD_KEY.sizedType) ?? simpleString(field.type),
          field.type.kind.replace(/[A-Z]/g, "_$&").toUpperCase(),
          partitionColumns.includes(field.name) ? partitionColumns.indexOf(field.name) : null,
          fieldText(field, FIELD_KEY.comment) ?? null,
        ]),
    ),
  ],
]);

export async function informationView(context: Context, qualifier: string[]): Promise<View> {
  const [catalog, , view] = qualifier;
  if (catalog !== SYSTEM) requireCatalog(context, catalog);
  const listing = LISTINGS.get(view);
  if (!listing) throw notSupported(`information_schema.${view}`, `It has ${[...LISTINGS.keys()].join(", ")}.`);
  const rows: Row[] = [];
  for (const name of namesIn(context, listing.collection)) {
    if (catalog !== SYSTEM && name[0] !== catalog) continue;
    for (const row of await listing.rows(context, name)) rows.push([...name, ...row]);
  }
  const schema = resolveSchemaSpec([...listing.names.map((name) => `${name} STRING`), listing.columns].join(", "));
  return { kind: "view", qualifier, query: localRelation(schema, rows) };
}

function namesIn({ files }: Context, collection: Collection): string[][] {
  if (collection === "catalogs") return listCatalogs(files).map((catalog) => [catalog]);
  if (collection !== "schemas") return listEverywhere(files, collection);
  return listCatalogs(files).flatMap((catalog) => listSchemas(files, catalog).map((schema) => [catalog, schema]));
}

interface TableFacts {
  entry: TableEntry;
  fields: Field[];
  partitionColumns?: string[];
  comment?: string;
  alteredAt: number;
  format: string;
}

async function factsOf(context: Context, entry: TableEntry): Promise<TableFacts> {
  if (!isDeltaEntry(entry)) {
    const format = entry.kind === "files" ? entry.format.toUpperCase() : "UNKNOWN_DATA_SOURCE_FORMAT";
    return { entry, fields: entry.schema.fields, comment: entry.comment, alteredAt: entry.createdAt, format };
  }
  const { latest, commits } = await openLog(context, entry.path);
  return {
    entry,
    fields: latest?.schema.fields ?? [],
    partitionColumns: latest?.partitionColumns,
    comment: latest?.metadata.description ?? undefined,
    alteredAt: commits.at(-1)?.timestamp ?? entry.createdAt,
    format: "DELTA",
  };
}
