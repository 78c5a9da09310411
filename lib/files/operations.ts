/** `dbutils.fs`, and the file operations of the page and of Python's `open`. */
import { isFixedFolder, isReservedPath, resolvePath } from "@/lib/catalog/paths";
import { sparkError, type SparkError } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import { fileNotFound, isAFolder } from "@/lib/storage/errors";
import type { FileChange, FileEntry } from "@/lib/storage/file-store";
import { joinPath } from "@/lib/storage/path";
import { noteNearPath } from "./find";

export interface FileInfo {
  /** With `dbfs:`. A folder's path and name end in a slash. */
  path: string;
  name: string;
  size: number;
  /** Milliseconds since 1970, in whole seconds. */
  modificationTime: number;
  isDirectory: boolean;
}

const refusal = (condition: string, text: string): SparkError =>
  sparkError(condition, `java.io.IOException: ${text}`, { exception: "ExecutionError", sqlState: "58030" });

export function fileInfo({ path, name, size, modifiedAt, isDirectory }: FileEntry): FileInfo {
  const slash = isDirectory && path !== "/" ? "/" : "";
  const modificationTime = Math.floor(modifiedAt / 1000) * 1000;
  return { path: `dbfs:${path}${slash}`, name: name + slash, size, modificationTime, isDirectory };
}

function existing(context: Context, pathText: string): FileEntry {
  const path = resolvePath(context, pathText);
  const entry = context.files.stat(path);
  if (entry) return entry;
  noteNearPath(context, path);
  throw fileNotFound(pathText);
}

const childrenOf = ({ files }: Context, path: string): FileEntry[] =>
  files.list(path).filter((entry) => !isReservedPath(entry.path));

export function listFolder(context: Context, path: string): FileInfo[] {
  const entry = existing(context, path);
  return (entry.isDirectory ? childrenOf(context, entry.path) : [entry]).map(fileInfo);
}

export function readBytes(context: Context, path: string): Promise<Uint8Array> {
  return context.files.read(existing(context, path).path);
}

export async function writeBytes(
  context: Context,
  pathText: string,
  bytes: Uint8Array,
  overwrite: boolean,
): Promise<void> {
  const path = resolvePath(context, pathText);
  if (isFixedFolder(path)) throw isAFolder(pathText);
  await context.files.write(path, bytes, { overwrite });
}

export async function makeFolder(context: Context, pathText: string): Promise<void> {
  const path = resolvePath(context, pathText);
  if (!isFixedFolder(path)) await context.files.apply([{ kind: "mkdir", path }]);
}

/** The root and the folders of catalogs and schemas hold more than files. */
export function checkWithinVolume(path: string): void {
  if (!isFixedFolder(path) || path.split("/").length === "/Volumes/catalog/schema/volume".split("/").length) return;
  throw refusal("PERMISSION_DENIED", `${path} cannot be changed as a folder. Name a volume, or a folder inside one.`);
}

/** Returns whether there was anything to remove. */
export async function remove(context: Context, pathText: string, recurse: boolean): Promise<boolean> {
  const path = resolvePath(context, pathText);
  if (!context.files.stat(path)) return false;
  if (!recurse && context.files.list(path).length > 0) {
    throw refusal(
      "DIRECTORY_NOT_EMPTY",
      `${pathText} is a folder that is not empty. Pass recurse=True to remove it with its contents.`,
    );
  }
  checkWithinVolume(path);
  // A volume's own folder is only emptied: it goes with DROP VOLUME.
  const paths = isFixedFolder(path) ? childrenOf(context, path).map((child) => child.path) : [path];
  await context.files.apply(paths.map((each) => ({ kind: "remove", path: each })));
  return true;
}

/** A file goes into `to` when that is a folder. A folder's contents go into `to`, beside what is there. */
export async function transfer(
  context: Context,
  kind: "copy" | "move",
  { from, to, recurse = false }: { from: string; to: string; recurse?: boolean },
): Promise<void> {
  const source = existing(context, from);
  const target = resolvePath(context, to);
  if (source.isDirectory && !recurse) {
    throw refusal("IS_A_DIRECTORY", `Cannot ${kind} the folder ${from} unless recurse is set to true.`);
  }
  if (!source.isDirectory) {
    const isIntoFolder = to.endsWith("/") || context.files.stat(target)?.isDirectory;
    const path = isIntoFolder ? resolvePath(context, joinPath(target, source.name)) : target;
    return context.files.apply([{ kind, from: source.path, to: path }]);
  }
  for (const path of [source.path, target]) checkWithinVolume(path);
  const keepsVolume: FileChange[] = isFixedFolder(source.path) ? [{ kind: "mkdir", path: source.path }] : [];
  await context.files.apply([{ kind, from: source.path, to: target }, ...keepsVolume]);
}
