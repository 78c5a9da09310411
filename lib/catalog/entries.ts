/**
 * The catalog is a tree of small JSON files, one for each object. So the store's index says what
 * exists without a read, and an object changes in the same atomic step as its table's log.
 */
import type { Json } from "@/lib/common/json";
import { decodeText, encodeText } from "@/lib/common/text";
import type { Options } from "@/lib/sql/plan/relation";
import type { SqlFunction } from "@/lib/sql/session";
import type { StructType } from "@/lib/sql/types/data-type";
import { newerFormat } from "@/lib/storage/errors";
import type { FileChange, FileEntry, FileStore } from "@/lib/storage/file-store";

const FORMAT_VERSION = 1;
export const RESERVED_FOLDER = "/__unitystorage";
export const MANAGED_TABLES = `${RESERVED_FOLDER}/tables`;

export type Collection = "catalogs" | "schemas" | "tables" | "volumes" | "functions";
export type Namespace = { catalog: string; schema: string };

interface Described {
  /** Milliseconds since 1970. */
  createdAt: number;
  comment?: string;
}

export interface DeltaEntry extends Described {
  kind: "table" | "streamingTable" | "materializedView";
  path: string;
  /** What a refresh needs. */
  definition?: Json;
}

export interface ViewEntry extends Described {
  kind: "view";
  queryText: string;
  namespace: Namespace;
  schema: StructType;
  /** The names that the query gave those columns when the view was created, unless some repeat. */
  queryColumns?: string[];
}

/** A table over a folder of CSV, JSON or Parquet files. */
export interface FilesEntry extends Described {
  kind: "files";
  path: string;
  format: string;
  options: Options;
  schema: StructType;
}

export type TableEntry = DeltaEntry | ViewEntry | FilesEntry;

interface Entries {
  catalogs: Described;
  schemas: Described;
  volumes: Described;
  tables: TableEntry;
  functions: Described & SqlFunction;
}

export const isDeltaEntry = (entry: TableEntry): entry is DeltaEntry => entry.kind !== "view" && entry.kind !== "files";

/** The folder with a file for each of the objects in `parent`, and a folder for what each of them holds. */
export function collectionFolder(collection: Collection, parent: string[]): string {
  const [catalog, schema] = parent;
  if (collection === "catalogs") return `${RESERVED_FOLDER}/catalogs`;
  if (collection === "schemas") return `${RESERVED_FOLDER}/catalogs/${catalog}`;
  return `${RESERVED_FOLDER}/catalogs/${catalog}/${schema}/${collection}`;
}

export function entryPath(collection: Collection, name: string[]): string {
  return `${collectionFolder(collection, name)}/${name.at(-1)}.json`;
}

/** By the store's own record of the file, which a change or a restored snapshot replaces. */
const parsed = new WeakMap<FileEntry, { sequence: number; entry: unknown }>();

export async function readEntry<C extends Collection>(
  files: FileStore,
  collection: C,
  name: string[],
): Promise<Entries[C] | undefined> {
  const file = files.stat(entryPath(collection, name));
  if (!file) return undefined;
  const known = parsed.get(file);
  if (known?.sequence === file.sequence) return known.entry as Entries[C];
  const { version, ...entry } = JSON.parse(decodeText(await files.read(file.path)));
  if (version > FORMAT_VERSION) throw newerFormat(name.join("."));
  parsed.set(file, { sequence: file.sequence, entry });
  return entry;
}

export function putEntry<C extends Collection>(collection: C, name: string[], entry: Entries[C]): FileChange {
  const bytes = encodeText(JSON.stringify({ version: FORMAT_VERSION, ...entry }));
  return { kind: "write", path: entryPath(collection, name), bytes, overwrite: true, asRecord: true };
}

export function removeEntry(collection: Collection, name: string[]): FileChange {
  return { kind: "remove", path: entryPath(collection, name) };
}
