import { isDeltaEntry, readEntry, type TableEntry } from "@/lib/catalog/entries";
import { fullName, quoted } from "@/lib/catalog/names";
import { findEntry, openTable, tableType, temporaryViewKey } from "@/lib/catalog/tables";
import { notSupported, sparkError } from "@/lib/common/errors";
import type { Snapshot } from "@/lib/delta/log";
import { clusteringColumns } from "@/lib/delta/properties";
import { FIELD_KEY, fieldText } from "@/lib/delta/schema";
import type { Context } from "@/lib/session/context";
import { findFunction, requireFunction } from "@/lib/sql/functions/registry";
import { parseName } from "@/lib/sql/parser/parse";
import { table } from "@/lib/sql/plan/build";
import type { Name, Relation } from "@/lib/sql/plan/relation";
import type { StatementOf } from "@/lib/sql/plan/statement";
import { analyze } from "@/lib/sql/query";
import { LAB_USER, lookUp } from "@/lib/sql/session";
import { findField, type Field, type StructType } from "@/lib/sql/types/data-type";
import { simpleString, sqlTypeName } from "@/lib/sql/types/text";
import type { Row } from "@/lib/sql/values/value";
import { requireContainer, type Container } from "../define/containers";
import { isContainer } from "../objects";
import { resultRows, sortedEntries } from "../results";

const COLUMNS = "col_name STRING NOT NULL, data_type STRING NOT NULL, comment STRING";

/** Anything that has columns: a table, a path, a view or a temporary view. */
export interface Described {
  schema: StructType;
  /** The full name, unless it is temporary or a path. */
  name?: string[];
  entry?: TableEntry;
  snapshot?: Snapshot;
  comment?: string;
}

export async function lookUpTable(context: Context, given: Name): Promise<Described> {
  if (temporaryViewKey(context, given)) return { schema: (await analyze(context, table(given))).schema };
  const entry = await findEntry(context, given);
  if (!entry || isDeltaEntry(entry)) {
    const { name, snapshot } = await openTable(context, { table: given });
    return {
      schema: snapshot.schema,
      name,
      entry,
      snapshot,
      comment: snapshot.metadata.description ?? undefined,
    };
  }
  return { schema: entry.schema, name: fullName(context, "tables", given), entry, comment: entry.comment };
}

const columnRow = (field: Field): Row => [
  field.name,
  fieldText(field, FIELD_KEY.sizedType) ?? simpleString(field.type),
  fieldText(field, FIELD_KEY.comment) ?? null,
];

export async function describeQuery(context: Context, { query }: StatementOf<"describeQuery">): Promise<Relation> {
  return resultRows(COLUMNS, (await analyze(context, query)).schema.fields.map(columnRow));
}

export async function describeColumn(context: Context, statement: StatementOf<"describeColumn">): Promise<Relation> {
  if (statement.column.length > 1) throw notSupported("DESCRIBE of a nested or qualified column");
  const found = findField((await lookUpTable(context, statement.table)).schema, statement.column[0]);
  if (!found) {
    const text = `The column ${quoted(statement.column)} cannot be found. Verify the spelling and correctness of the column name.`;
    throw sparkError("COLUMN_NOT_FOUND", text, { sqlState: "42703" });
  }
  const [name, type, comment] = columnRow(found);
  const rows = Object.entries({ col_name: name, data_type: type, comment: comment ?? "NULL" });
  return resultRows("info_name STRING NOT NULL, info_value STRING NOT NULL", rows);
}

export async function describe(
  context: Context,
  { target, name, extended }: StatementOf<"describe">,
): Promise<Relation> {
  if (isContainer(target)) return describeContainer(context, target, name);
  if (target === "function")
    return resultRows(
      "function_desc STRING NOT NULL",
      (await describeFunction(context, name)).map((line) => [line]),
    );
  const described = await lookUpTable(context, name);
  const { schema, snapshot } = described;
  const section = (title: string, names: string[] = []): Row[] => {
    const fields = names.flatMap((each) => findField(schema, each) ?? []);
    return fields.length > 0 ? [[title, "", ""], ["# col_name", "data_type", "comment"], ...fields.map(columnRow)] : [];
  };
  return resultRows(COLUMNS, [
    ...schema.fields.map(columnRow),
    ...section("# Partition Information", snapshot?.partitionColumns),
    ...section("# Clustering Information", snapshot && clusteringColumns(snapshot.properties)),
    ...(extended ? detailRows(described) : []),
  ]);
}

function detailRows({ name, entry, snapshot, comment }: Described): Row[] {
  if (!entry && !snapshot) return [];
  const path = snapshot?.log.path ?? (entry?.kind === "files" ? entry.path : undefined);
  const details = {
    Catalog: name?.[0],
    Database: name?.[1],
    Table: name?.[2],
    "Created Time": entry && javaDate(entry.createdAt),
    "Last Access": "UNKNOWN",
    "Created By": "Spark",
    Type: tableType(entry),
    Comment: comment,
    "View Text": entry?.kind === "view" ? entry.queryText : undefined,
    Location: path && `dbfs:${path}`,
    Provider: entry?.kind === "files" ? entry.format : snapshot && "delta",
    Owner: LAB_USER,
    "Table Properties": `[${shownProperties(snapshot).map((pair) => pair.join("="))}]`,
  };
  const rows = Object.entries(details).flatMap(([label, value]) => (value === undefined ? [] : [[label, value, ""]]));
  return [["", "", ""], ["# Detailed Table Information", "", ""], ...rows];
}

export function shownProperties(snapshot: Snapshot | undefined): [string, string][] {
  if (!snapshot) return [];
  const { minReaderVersion, minWriterVersion } = snapshot.protocol;
  const versions = { "delta.minReaderVersion": `${minReaderVersion}`, "delta.minWriterVersion": `${minWriterVersion}` };
  return sortedEntries({ ...snapshot.properties, ...versions });
}

function javaDate(milliseconds: number): string {
  const [weekday, day, month, year, time] = new Date(milliseconds).toUTCString().replace(",", "").split(" ");
  return `${weekday} ${month} ${day} ${time} UTC ${year}`;
}

async function describeContainer(context: Context, kind: Container, given: Name): Promise<Relation> {
  const name = requireContainer(context, kind, given);
  const [catalog, schema, volume] = name;
  const comment = (await readEntry(context.files, `${kind}s`, name))?.comment;
  if (kind === "volume") {
    const columns =
      "name STRING, catalog STRING, database STRING, owner STRING, storage_location STRING, volume_type STRING, comment STRING";
    return resultRows(columns, [[volume, catalog, schema, LAB_USER, "", "MANAGED", comment ?? null]]);
  }
  const [columns, details] =
    kind === "catalog"
      ? ["info_name STRING, info_value STRING", { Comment: comment ?? "", Owner: LAB_USER, "Catalog Type": "Regular" }]
      : [
          "database_description_item STRING, database_description_value STRING",
          { "Namespace Name": schema, Comment: comment ?? "", Location: "", Owner: LAB_USER },
        ];
  return resultRows(columns, Object.entries({ "Catalog Name": catalog, ...details }));
}

const listed = (fields: Pick<Field, "name" | "type">[]): string =>
  fields.map(({ name, type }) => `${name} ${sqlTypeName(type)}`).join(", ");

function describeBuiltIn(label: string): string[] {
  const { signature, help } = requireFunction(label);
  return [`Function: ${label}`, `Usage: ${label}(${signature}) - ${help}`];
}

async function describeFunction(context: Context, given: Name): Promise<string[]> {
  const label = parseName(given).join(".").toLowerCase();
  if (findFunction(label)) return describeBuiltIn(label);
  const name = fullName(context, "functions", given);
  const found =
    lookUp(context.session.temporaryFunctions, label) ?? (await readEntry(context.files, "functions", name));
  if (!found) return describeBuiltIn(label);
  if ("callback" in found) return [`Function: ${label}`, "Type:     PYTHON UDF"];
  return [
    `Function: ${label}`,
    `Type:     ${found.table ? "TABLE" : "SCALAR"}`,
    `Input:    ${listed(found.parameters) || "()"}`,
    ...(found.table?.columns ? [`Returns:  ${listed(found.table.columns)}`] : []),
    ...(found.returnType ? [`Returns:  ${sqlTypeName(found.returnType)}`] : []),
    `Body:     ${found.bodyText}`,
  ];
}
