/** Catalogs, schemas and volumes. */
import { collectionFolder, isDeltaEntry, putEntry, readEntry, removeEntry } from "@/lib/catalog/entries";
import { exists, isBuiltIn, listObjects, listSchemas } from "@/lib/catalog/listing";
import { fullName, quoted, requireCatalog, requireSchema, volumeNotFound } from "@/lib/catalog/names";
import { volumeFolder } from "@/lib/catalog/paths";
import { isManaged } from "@/lib/catalog/tables";
import { notSupported, sparkError } from "@/lib/common/errors";
import { releaseStaleLogs } from "@/lib/delta/log";
import type { Context } from "@/lib/session/context";
import type { Name } from "@/lib/sql/plan/relation";
import type { Statement, StatementOf } from "@/lib/sql/plan/statement";
import type { FileChange } from "@/lib/storage/file-store";

export type Container = "catalog" | "schema" | "volume";
type Creation = Extract<Statement, { kind: "createCatalog" | "createSchema" | "createVolume" }>;

const CREATED = { createCatalog: "catalog", createSchema: "schema", createVolume: "volume" } as const;
const SQL_STATES = { catalog: "42P04", schema: "42P06", volume: "42710" };

/** Its full name. */
export function requireContainer(context: Context, kind: Container, given: Name): string[] {
  const name = fullName(context, `${kind}s`, given);
  if (kind === "catalog") requireCatalog(context, name[0]);
  else requireSchema(context, name);
  if (!exists(context.files, `${kind}s`, name)) throw volumeNotFound(context, name);
  return name;
}

export async function createContainer(context: Context, statement: Creation): Promise<void> {
  const kind = CREATED[statement.kind];
  const name = fullName(context, `${kind}s`, statement.name);
  if (kind !== "catalog") requireContainer(context, kind === "schema" ? "catalog" : "schema", name.slice(0, -1));
  if (exists(context.files, `${kind}s`, name)) {
    if (statement.ifNotExists) return;
    throw sparkError(
      `${kind.toUpperCase()}_ALREADY_EXISTS`,
      `Cannot create ${kind} ${quoted(name)} because it already exists.\nChoose a different name, drop the existing ` +
        `${kind}, or add the IF NOT EXISTS clause to tolerate a pre-existing ${kind}.`,
      { sqlState: SQL_STATES[kind] },
    );
  }
  const createdAt = Date.now();
  const changes = [putEntry(`${kind}s`, name, { createdAt, comment: statement.comment })];
  if (kind === "catalog") changes.push(putEntry("schemas", [...name, "default"], { createdAt }));
  if (kind === "volume") changes.push({ kind: "mkdir", path: volumeFolder(name) });
  await context.files.apply(changes);
}

export async function commentOnContainer(
  context: Context,
  kind: Container,
  { name: given, comment }: StatementOf<"comment">,
): Promise<void> {
  const name = requireContainer(context, kind, given);
  const entry = await readEntry(context.files, `${kind}s`, name);
  await context.files.apply([
    putEntry(`${kind}s`, name, { createdAt: Date.now(), ...entry, comment: comment ?? undefined }),
  ]);
}

export async function dropContainer(context: Context, kind: Container, statement: StatementOf<"drop">): Promise<void> {
  const { files } = context;
  const name = fullName(context, `${kind}s`, statement.name);
  if (statement.ifExists && !exists(files, `${kind}s`, name)) return;
  requireContainer(context, kind, name);
  if (isBuiltIn(`${kind}s`, name))
    throw notSupported(`dropping the built-in ${kind} ${name.join(".")}`, "Drop what is in it.");
  const changes: FileChange[] = [removeEntry(`${kind}s`, name), { kind: "remove", path: volumeFolder(name) }];
  if (kind !== "volume") {
    const schemas = kind === "schema" ? [name] : listSchemas(files, name[0]).map((schema) => [...name, schema]);
    if (!statement.cascade) checkEmpty(context, kind, name, schemas);
    for (const schema of schemas) changes.push(...(await managedTableRemovals(context, schema)));
    changes.push({ kind: "remove", path: `${collectionFolder(`${kind}s`, name)}/${name.at(-1)}` });
  }
  await files.apply(changes);
  releaseStaleLogs(context);
}

function checkEmpty({ files }: Context, kind: Container, name: string[], schemas: string[][]): void {
  const holdsObjects = (schema: string[]): boolean =>
    (["tables", "volumes", "functions"] as const).some(
      (collection) => listObjects(files, schema, collection).length > 0,
    );
  if (!schemas.some((schema) => holdsObjects(schema) || (kind === "catalog" && schema[1] !== "default"))) return;
  const word = kind.toUpperCase();
  throw sparkError(
    `${word}_NOT_EMPTY`,
    `Cannot drop a ${kind} ${quoted(name)} because it contains objects.\nUse DROP ${word} ... CASCADE to drop the ${kind} and all its objects.`,
    { sqlState: "2BP01" },
  );
}

async function managedTableRemovals({ files }: Context, schema: string[]): Promise<FileChange[]> {
  const entries = await Promise.all(
    listObjects(files, schema, "tables").map((table) => readEntry(files, "tables", [...schema, table])),
  );
  return entries.flatMap((entry) =>
    entry && isDeltaEntry(entry) && isManaged(entry) ? { kind: "remove", path: entry.path } : [],
  );
}

export function use(context: Context, { target, name }: StatementOf<"use">): void {
  const [catalog, schema = "default"] = requireContainer(context, target, name);
  Object.assign(context.session, { catalog, schema });
}
