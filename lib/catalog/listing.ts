import type { FileStore } from "@/lib/storage/file-store";
import { collectionFolder, entryPath, type Collection } from "./entries";

/** These, and a schema `default` in each, are in every workspace without being stored. */
const BUILT_IN_CATALOGS = ["main", "workspace"];

function builtIn(collection: Collection, [catalog]: string[]): string[] {
  if (collection === "catalogs") return BUILT_IN_CATALOGS;
  return collection === "schemas" && BUILT_IN_CATALOGS.includes(catalog) ? ["default"] : [];
}

export function isBuiltIn(collection: Collection, name: string[]): boolean {
  return builtIn(collection, name).includes(name[name.length - 1]);
}

export function exists(files: FileStore, collection: Collection, name: string[]): boolean {
  return isBuiltIn(collection, name) || files.stat(entryPath(collection, name)) !== undefined;
}

/** The names in a collection of `parent`, in order. */
export function listObjects(files: FileStore, parent: string[], collection: Collection): string[] {
  const stored = files.list(collectionFolder(collection, parent)).filter(({ isDirectory }) => !isDirectory);
  const names = stored.map(({ name }) => name.slice(0, -".json".length));
  return [...new Set([...builtIn(collection, parent), ...names])].sort();
}

export const listCatalogs = (files: FileStore): string[] => listObjects(files, [], "catalogs");
export const listSchemas = (files: FileStore, catalog: string): string[] => listObjects(files, [catalog], "schemas");

/** The full name of every table, volume or function in the workspace. */
export function listEverywhere(files: FileStore, collection: Collection): string[][] {
  return listCatalogs(files).flatMap((catalog) =>
    listSchemas(files, catalog).flatMap((schema) =>
      listObjects(files, [catalog, schema], collection).map((name) => [catalog, schema, name]),
    ),
  );
}
