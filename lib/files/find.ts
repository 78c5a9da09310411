/** The files of a batch read, with Spark's errors and with notes about the ones left out. */
import { isReservedPath, resolvePath } from "@/lib/catalog/paths";
import { sparkError, type SparkError } from "@/lib/common/errors";
import { nearMiss } from "@/lib/common/suggest";
import { countOf } from "@/lib/common/text";
import { quoted } from "@/lib/formats/notes/wording";
import type { Context } from "@/lib/session/context";
import type { Options } from "@/lib/sql/plan/relation";
import type { FileStore } from "@/lib/storage/file-store";
import { joinPath, nameOf, parentOf } from "@/lib/storage/path";
import { globToRegExp, isGlob } from "./glob";
import {
  IN_SUBFOLDER,
  listFiles,
  selectFiles,
  type DataFile,
  type FileSelection,
  type SelectionStyle,
} from "./listing";

export type FoundFile = DataFile & { base: string };

export function findFiles(context: Context, pathText: string, options: Options, style: SelectionStyle): FoundFile[] {
  const { files } = context;
  const path = resolvePath(context, pathText);
  const selection = selectFiles(path, options, style);
  const found = listFiles(files, selection).filter((file) => !isReservedPath(file.path));
  if (found.length === 0 && !exists(files, path, selection.root)) {
    noteNearPath(context, path);
    throw pathNotFound(path);
  }
  noteSkipped(context, selection, found.length);
  return found.map((file) => ({
    path: file.path,
    size: file.size,
    modifiedAt: file.modifiedAt,
    base: selection.baseOf(file),
  }));
}

export const pathNotFound = (path: string): SparkError =>
  sparkError("PATH_NOT_FOUND", `Path does not exist: dbfs:${path}.`, { sqlState: "42K03" });

function exists(files: FileStore, path: string, root: string): boolean {
  if (!isGlob(path)) return files.stat(path) !== undefined;
  const pattern = globToRegExp(path, { ending: "(?=/|$)" });
  return [...files.list(root), ...files.walk(root)].some((entry) => pattern.test(entry.path));
}

/** Suggests the existing path that a missing one is probably a misspelling of. */
export function noteNearPath({ files, note }: Context, path: string): void {
  if (isGlob(path) && files.stat(path)) {
    const text = "This name holds `[`, `{`, `*` or `?`, so it was taken for a pattern. Put a backslash before each.";
    return note({ id: "path-near-miss", text });
  }
  let missing = path;
  while (missing !== "/" && !files.stat(parentOf(missing))) missing = parentOf(missing);
  const names = files.list(parentOf(missing)).flatMap((entry) => (isReservedPath(entry.path) ? [] : entry.name));
  const name = nearMiss(nameOf(missing), names) ?? names.find((each) => each.startsWith(`${nameOf(missing)}.`));
  if (name === undefined) return;
  const meant = joinPath(parentOf(missing), name, path.slice(missing.length));
  note({ id: "path-near-miss", text: `Did you mean \`${meant}\`? Paths must match in spelling and in case.` });
}

function noteSkipped(context: Context, selection: FileSelection, foundCount: number): void {
  const all = context.files.walk(selection.root);
  if (all.length === foundCount) return;
  const skipped = all.filter((file) => !selection.matches(file) && !isReservedPath(file.path));
  const worthNoting = foundCount > 0 ? skipped.filter((file) => selection.whySkipped(file) === IN_SUBFOLDER) : skipped;
  const example = worthNoting.find(({ name }) => name !== "_SUCCESS");
  if (!example) return;
  context.note({
    id: "files-skipped",
    text: `${countOf(worthNoting.length, "file")} went unread. ${quoted(example.name)} was skipped because ${selection.whySkipped(example)}.`,
  });
}
