/** Names of catalog objects: in full, in lower case, and the errors for those that are missing. */
import { notSupported, sparkError, type SparkError } from "@/lib/common/errors";
import { nearMiss } from "@/lib/common/suggest";
import type { Context } from "@/lib/session/context";
import { parseName } from "@/lib/sql/parser/parse";
import type { Name } from "@/lib/sql/plan/relation";
import { quoteName } from "@/lib/sql/types/text";
import type { Collection } from "./entries";
import { exists, listCatalogs, listEverywhere, listSchemas } from "./listing";

export type NameContext = Pick<Context, "files" | "session" | "note">;

const PLATFORM_CATALOGS = ["samples", "system", "hive_metastore", "spark_catalog"];

export const quoted = (name: string[]): string => name.map(quoteName).join(".");

export function fullName({ session }: Pick<Context, "session">, collection: Collection, name: Name): string[] {
  const parts = parseName(name).map((part) => part.toLowerCase());
  const length = collection === "catalogs" ? 1 : collection === "schemas" ? 2 : 3;
  if (parts.length > length) {
    const text = `${quoted(parts)} has too many parts. A full name is catalog.schema.name.`;
    throw sparkError("REQUIRES_SINGLE_PART_NAMESPACE", text, { sqlState: "42K05" });
  }
  const invalid = parts.find((part) => !/^[^./\s\p{Cc}]{1,255}$/u.test(part));
  if (invalid !== undefined) {
    throw sparkError(
      "INVALID_SCHEMA_OR_RELATION_NAME",
      `${quoteName(invalid)} is not a valid name. Names cannot contain spaces, periods, forward slashes or control characters.`,
      { sqlState: "42602" },
    );
  }
  return [...[session.catalog, session.schema].slice(0, length - parts.length), ...parts];
}

export function requireCatalog(context: NameContext, catalog: string): void {
  if (exists(context.files, "catalogs", [catalog])) return;
  if (PLATFORM_CATALOGS.includes(catalog)) {
    throw notSupported(`the catalog ${catalog}`, "Use the catalog workspace, or make one with CREATE CATALOG.");
  }
  const meant = nearMiss(catalog, listCatalogs(context.files));
  if (meant) context.note({ id: "catalog-near-miss", text: `Did you mean the catalog \`${meant}\`?` });
  throw sparkError(
    "NO_SUCH_CATALOG_EXCEPTION",
    `Catalog '${catalog}' was not found. Please verify the catalog name, or make it with CREATE CATALOG.`,
    { sqlState: "42704" },
  );
}

/** `name` begins with a catalog and a schema. */
export function requireSchema(context: NameContext, [catalog, schema]: string[]): void {
  requireCatalog(context, catalog);
  if (exists(context.files, "schemas", [catalog, schema])) return;
  if (schema === "information_schema")
    throw notSupported("this use of information_schema", "Read its views with SELECT.");
  const meant = nearMiss(schema, listSchemas(context.files, catalog));
  if (meant) context.note({ id: "schema-near-miss", text: `Did you mean the schema \`${catalog}.${meant}\`?` });
  throw sparkError(
    "SCHEMA_NOT_FOUND",
    `The schema ${quoted([catalog, schema])} cannot be found. Verify the spelling and correctness of the schema and catalog.`,
    { sqlState: "42704", parameters: { schemaName: quoted([catalog, schema]) } },
  );
}

/** The same name in another schema, or else a name in this one that is spelled nearly the same. */
function likelyMeant(
  context: NameContext,
  collection: Collection,
  name: string[],
  others: string[] = [],
): string | undefined {
  const all = listEverywhere(context.files, collection);
  const neighbours = all
    .filter(([catalog, schema]) => catalog === name[0] && schema === name[1])
    .map((each) => each[2]);
  // `orders_1` and `orders_2` are two tables, not a slip of the hand.
  const withoutDigits = (text: string): string => text.replace(/\d/g, "");
  const candidates = [...neighbours, ...others].filter((each) => withoutDigits(each) !== withoutDigits(name[2]));
  return all.find((each) => each[2] === name[2])?.join(".") ?? nearMiss(name[2], candidates);
}

export function tableNotFound(context: NameContext, given: Name): SparkError {
  const name = fullName(context, "tables", given);
  if (PLATFORM_CATALOGS.includes(name[0]) || name[1] === "information_schema") requireSchema(context, name);
  const meant = likelyMeant(context, "tables", name, Object.keys(context.session.temporaryViews));
  if (meant)
    context.note({ id: "table-near-miss", text: `There is no \`${name.join(".")}\`. Did you mean \`${meant}\`?` });
  return sparkError(
    "TABLE_OR_VIEW_NOT_FOUND",
    `The table or view ${quoted(parseName(given))} cannot be found. Verify the spelling and correctness of the schema and catalog.\n` +
      "If you did not qualify the name with a schema, verify the current_schema() output, or qualify the name with the correct schema and catalog.\n" +
      "To tolerate the error on drop use DROP VIEW IF EXISTS or DROP TABLE IF EXISTS.",
    { sqlState: "42P01", parameters: { relationName: quoted(parseName(given)) } },
  );
}

export function tableExistsError(name: string[]): SparkError {
  return sparkError(
    "TABLE_OR_VIEW_ALREADY_EXISTS",
    `Cannot create table or view ${quoted(name.slice(-2))} because it already exists.\n` +
      "Choose a different name, drop the existing object, add the IF NOT EXISTS clause to tolerate pre-existing objects, " +
      "or add the OR REPLACE clause to replace the existing object.",
    { sqlState: "42P07", parameters: { relationName: quoted(name.slice(-2)) } },
  );
}

export function volumeNotFound(context: NameContext, name: string[]): SparkError {
  const meant = likelyMeant(context, "volumes", name);
  if (meant)
    context.note({
      id: "volume-near-miss",
      text: `There is no volume \`${name.join(".")}\`. Did you mean \`${meant}\`?`,
    });
  return sparkError(
    "UC_VOLUME_NOT_FOUND",
    `Volume ${quoted(name)} does not exist. Please use 'SHOW VOLUMES' to list available volumes, or make it with CREATE VOLUME.`,
    { sqlState: "42704" },
  );
}
