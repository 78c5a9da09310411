/** SHOW and LIST. */
import { readEntry } from "@/lib/catalog/entries";
import { listCatalogs, listObjects, listSchemas } from "@/lib/catalog/listing";
import { isReservedPath, resolvePath } from "@/lib/catalog/paths";
import { expectsTable, isManaged, temporaryViewKey } from "@/lib/catalog/tables";
import { notSupported, sparkError } from "@/lib/common/errors";
import { partitionKey } from "@/lib/delta/actions";
import { identityOf, isIdentity } from "@/lib/delta/identity";
import type { Snapshot } from "@/lib/delta/log";
import { clusteringColumns, PROPERTY } from "@/lib/delta/properties";
import { FIELD_KEY, fieldText, physicalName } from "@/lib/delta/schema";
import { pathNotFound } from "@/lib/files/find";
import type { Context } from "@/lib/session/context";
import { allFunctions, namesOf } from "@/lib/sql/functions/registry";
import { parseName } from "@/lib/sql/parser/parse";
import type { Relation } from "@/lib/sql/plan/relation";
import type { StatementOf } from "@/lib/sql/plan/statement";
import type { Field } from "@/lib/sql/types/data-type";
import { quoteIfNeeded, quoteName, sqlTypeName } from "@/lib/sql/types/text";
import { columnOf } from "../change/assignments";
import { requireContainer } from "../define/containers";
import { lookUpTable, shownProperties, type Described } from "./describe";
import { resultRows } from "../results";

/** `*` is any text and `|` separates alternatives. */
function matcherFor(pattern = "*"): (name: string) => boolean {
  const alternatives = pattern.split("|").map((each) =>
    each
      .trim()
      .replace(/[\\^$+?()[\]{}]/g, "\\$&")
      .replace(/\*+/g, ".*"),
  );
  const expression = new RegExp(`^(${alternatives.join("|")})$`, "is");
  return (name) => expression.test(name);
}

export async function show(context: Context, { target, within, like }: StatementOf<"show">): Promise<Relation> {
  const { files, session } = context;
  const matches = matcherFor(like);
  const list = (column: string, names: string[]): Relation =>
    resultRows(
      `${column} STRING NOT NULL`,
      names.filter(matches).map((name) => [name]),
    );
  if (target === "currentSchema")
    return resultRows("catalog STRING NOT NULL, namespace STRING NOT NULL", [[session.catalog, session.schema]]);
  if (target === "catalogs") return list("catalog", listCatalogs(files));
  if (target === "schemas")
    return list(
      "databaseName",
      listSchemas(files, requireContainer(context, "catalog", within ?? [session.catalog])[0]),
    );

  const isGlobal = within !== undefined && parseName(within).join(".").toLowerCase() === "global_temp";
  const parent = isGlobal
    ? [session.catalog, "global_temp"]
    : requireContainer(context, "schema", within ?? [session.schema]);
  const [, schema] = parent;
  if (target === "functions" || target === "userFunctions" || target === "systemFunctions") {
    const builtIn = allFunctions().flatMap(namesOf).filter(matches);
    const stored = listObjects(files, parent, "functions").filter(matches);
    const temporary = Object.keys(session.temporaryFunctions).filter(matches);
    const own = [...temporary, ...stored.map((name) => [...parent, name].join("."))];
    const names = { functions: [...builtIn, ...own], userFunctions: own, systemFunctions: builtIn }[target];
    return resultRows(
      "function STRING NOT NULL",
      names.sort().map((name) => [name]),
    );
  }
  if (target === "volumes") {
    const volumes = listObjects(files, parent, "volumes").filter(matches);
    return resultRows(
      "database STRING NOT NULL, volume_name STRING NOT NULL",
      volumes.map((name) => [schema, name]),
    );
  }

  const tables = listObjects(files, parent, "tables").filter(matches);
  const temporary = Object.keys(session.temporaryViews)
    .map((key) => (key.startsWith("global_temp.") ? key.split(".") : ["", key]))
    .filter(([namespace, name]) => (isGlobal || !namespace) && matches(name))
    .sort()
    .map((name) => [...name, true]);
  if (target === "tables") {
    const rows = [...tables.map((name) => [schema, name, false]), ...temporary];
    return resultRows("database STRING NOT NULL, tableName STRING NOT NULL, isTemporary BOOLEAN NOT NULL", rows);
  }
  const entries = await Promise.all(tables.map((name) => readEntry(files, "tables", [...parent, name])));
  const views = tables.flatMap((name, i) => {
    const kind = entries[i]?.kind;
    return kind === "view" || kind === "materializedView" ? [[schema, name, false]] : [];
  });
  const rows = [...views, ...temporary];
  return resultRows("namespace STRING NOT NULL, viewName STRING NOT NULL, isTemporary BOOLEAN NOT NULL", rows);
}

export async function showTable(context: Context, { target, table, key }: StatementOf<"showTable">): Promise<Relation> {
  const described = await lookUpTable(context, table);
  const label = (described.name ?? parseName(table)).map(quoteIfNeeded).join(".");
  switch (target) {
    case "columns":
      return resultRows(
        "col_name STRING NOT NULL",
        described.schema.fields.map(({ name }) => [name]),
      );
    case "properties": {
      const all = shownProperties(described.snapshot);
      const one = (name: string): string[] =>
        all.find(([each]) => each === name) ?? [name, `Table ${label} does not have property: ${name}`];
      return resultRows("key STRING NOT NULL, value STRING NOT NULL", key === undefined ? all : [one(key)]);
    }
    case "partitions":
      if (!described.snapshot && described.entry?.kind !== "files") throw expectsTable(parseName(table));
      return showPartitions(described.snapshot, label);
    case "create":
      if (temporaryViewKey(context, table)) {
        const text = `'SHOW CREATE TABLE' expects a permanent view but ${quoteName(label)} is a temp view.`;
        throw sparkError("EXPECT_PERMANENT_VIEW_NOT_TEMP", text, { sqlState: "42809" });
      }
      return resultRows("createtab_stmt STRING NOT NULL", [[`${createStatement(described, label)}\n`]]);
  }
}

function showPartitions(snapshot: Snapshot | undefined, label: string): Relation {
  if (!snapshot?.partitionColumns.length) {
    const text = `SHOW PARTITIONS is not allowed on a table that is not partitioned: ${label}`;
    throw sparkError("DELTA_SHOW_PARTITION_IN_NON_PARTITIONED_TABLE", text, { sqlState: "42809" });
  }
  const fields = snapshot.partitionColumns.map((name) => columnOf(snapshot.schema, [name]));
  const distinct = new Map(snapshot.files().map((file) => [partitionKey(file), file.partitionValues]));
  const rows = [...distinct.values()].map((values) => fields.map((field) => values[physicalName(field)] ?? null));
  return resultRows(fields.map(({ name }) => `${quoteName(name)} STRING`).join(", "), rows.sort());
}

const quoteText = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;

function identityDdl(field: Field): string {
  const { start, step, allowsExplicit } = identityOf(field);
  return `GENERATED ${allowsExplicit ? "BY DEFAULT" : "ALWAYS"} AS IDENTITY (START WITH ${start} INCREMENT BY ${step})`;
}

function columnDdl(field: Field): string {
  const [generated, value, comment] = [FIELD_KEY.generated, FIELD_KEY.default, FIELD_KEY.comment].map((key) =>
    fieldText(field, key),
  );
  return [
    `${quoteIfNeeded(field.name)} ${fieldText(field, FIELD_KEY.sizedType)?.toUpperCase() ?? sqlTypeName(field.type)}`,
    !field.nullable && "NOT NULL",
    generated && `GENERATED ALWAYS AS (${generated})`,
    isIdentity(field) && identityDdl(field),
    value && `DEFAULT ${value}`,
    comment && `COMMENT ${quoteText(comment)}`,
  ]
    .filter(Boolean)
    .join(" ");
}

function createStatement({ entry, snapshot, schema, comment }: Described, label: string): string {
  if (entry?.kind === "view") {
    return `CREATE VIEW ${label} (\n  ${schema.fields.map(({ name }) => quoteIfNeeded(name)).join(",\n  ")})\nAS ${entry.queryText}`;
  }
  if (!snapshot || (entry && entry.kind !== "table"))
    throw notSupported("SHOW CREATE TABLE of anything but a Delta table or a view");
  const names = (keyword: string, columns: string[]): string | false =>
    columns.length > 0 && `${keyword} (${columns.map(quoteIfNeeded).join(", ")})`;
  const properties = shownProperties(snapshot).filter(
    ([key]) => key !== PROPERTY.clusterBy && key !== PROPERTY.maxColumnId,
  );
  return [
    `CREATE TABLE ${label} (\n  ${snapshot.schema.fields.map(columnDdl).join(",\n  ")})`,
    "USING delta",
    names("PARTITIONED BY", snapshot.partitionColumns),
    names("CLUSTER BY", clusteringColumns(snapshot.properties)),
    comment && `COMMENT ${quoteText(comment)}`,
    entry && !isManaged(entry) && `LOCATION ${quoteText(`dbfs:${entry.path}`)}`,
    `TBLPROPERTIES (\n  ${properties.map((pair) => pair.map(quoteText).join(" = ")).join(",\n  ")})`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function list(context: Context, { path: given, limit }: StatementOf<"list">): Relation {
  const path = resolvePath(context, given);
  const found = context.files.stat(path);
  if (!found) throw pathNotFound(path);
  const entries = found.isDirectory ? context.files.list(path).filter((entry) => !isReservedPath(entry.path)) : [found];
  const rows = entries.slice(0, limit).map((entry) => {
    const slash = entry.isDirectory ? "/" : "";
    return [entry.path + slash, entry.name + slash, BigInt(entry.size), BigInt(Math.floor(entry.modifiedAt))];
  });
  return resultRows("path STRING, name STRING, size BIGINT, modification_time BIGINT", rows);
}
