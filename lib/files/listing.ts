/** Which files a path and a reader's options stand for. */
import { sparkError } from "@/lib/common/errors";
import { OptionSet } from "@/lib/formats/options";
import type { Options } from "@/lib/sql/plan/relation";
import { parseTimestampText } from "@/lib/sql/values/datetime";
import type { FileEntry, FileStore } from "@/lib/storage/file-store";
import { isWithin, nameOf, parentOf } from "@/lib/storage/path";
import { globRoot, globToRegExp, isGlob } from "./glob";

export type DataFile = Pick<FileEntry, "path" | "size" | "modifiedAt">;

export interface FileSelection {
  /** Every selected file lies at or below this path. */
  root: string;
  matches(file: DataFile): boolean;
  /** Why a file is not selected, in words that follow "was skipped because". */
  whySkipped(file: DataFile): string | undefined;
  /** The folder that the path matched for this file. Folders below it may be partitions. */
  baseOf(file: DataFile): string;
}

export interface SelectionStyle {
  /** A batch read enters only partition folders, unless `recursiveFileLookup` is set. */
  style: "batch" | "autoLoader";
  /** Otherwise Auto Loader's `*` crosses folders, and its pattern need match only the start of a path. */
  strictGlob?: boolean;
}

export const IN_SUBFOLDER = "it is in a subfolder, and `recursiveFileLookup` is not set";

export function selectFiles(path: string, raw: Options, { style, strictGlob }: SelectionStyle): FileSelection {
  const options = new OptionSet(raw, ["files"]);
  const root = globRoot(path);
  const isLoose = style === "autoLoader" && !strictGlob;
  const pattern = isGlob(path) && globToRegExp(path, { crossesFolders: isLoose, ending: isLoose ? "" : "(?=/|$)" });
  const isRecursive = style === "autoLoader" || options.flag("recursiveFileLookup");
  const isHidden = hiddenNameTest(options);
  const filterText = options.text("pathGlobFilter");
  const filter = filterText === undefined ? undefined : globToRegExp(filterText);
  const [after, before] = [timeOption(options, "modifiedAfter"), timeOption(options, "modifiedBefore")];

  const matchOf = (file: string): string | undefined => {
    if (!pattern) return isWithin(file, path) ? path : undefined;
    return pattern.exec(file)?.[0];
  };
  const whySkipped = (file: DataFile): string | undefined => {
    const match = matchOf(file.path);
    if (match === undefined) return "its path does not match";
    const name = nameOf(file.path);
    const names = file.path === root ? [name] : file.path.slice(root.length).split("/");
    if (names.some((each) => each !== "" && isHidden(each))) return "its name, or its folder's, begins with `_` or `.`";
    if (!isRecursive && isInPlainSubfolder(file.path.slice(match.length))) return IN_SUBFOLDER;
    if (filter && !filter.test(name)) return "its name does not match `pathGlobFilter`";
    if (after !== undefined && file.modifiedAt <= after) return "it is older than `modifiedAfter`";
    return before !== undefined && file.modifiedAt >= before ? "it is newer than `modifiedBefore`" : undefined;
  };
  const baseOf = ({ path: file }: DataFile): string => {
    const match = isLoose ? root : (matchOf(file) ?? root);
    return match === file ? parentOf(file) : match;
  };
  return { root, whySkipped, baseOf, matches: (file) => whySkipped(file) === undefined };
}

export function listFiles(files: FileStore, selection: FileSelection): FileEntry[] {
  return files
    .walk(selection.root)
    .filter(selection.matches)
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

function isInPlainSubfolder(rest: string): boolean {
  const folders = rest.slice(0, Math.max(rest.lastIndexOf("/"), 0));
  return folders !== "" && !folders.includes("=");
}

function hiddenNameTest(options: OptionSet): (name: string) => boolean {
  if (!options.has("ignoredPathSegmentRegex")) {
    return (name) => name.startsWith(".") || (name.startsWith("_") && !name.includes("="));
  }
  const source = options.text("ignoredPathSegmentRegex") ?? "";
  try {
    const pattern = new RegExp(source);
    return (name) => source !== "" && pattern.test(name);
  } catch {
    throw sparkError("INVALID_OPTION_VALUE", `ignoredPathSegmentRegex is no regular expression: ${source}`, {
      exception: "IllegalArgumentException",
    });
  }
}

/** In milliseconds since 1970. */
function timeOption(options: OptionSet, name: string): number | undefined {
  const text = options.text(name);
  if (text === undefined) return undefined;
  const micros = parseTimestampText(text.replace(/ UTC([+-])0$/, ""));
  if (micros !== undefined) return Number(micros) / 1000;
  throw sparkError(
    "INVALID_TIMESTAMP_OPTION",
    `The timestamp provided for the '${name}' option is invalid. The expected format is 'YYYY-MM-DDTHH:mm:ss', ` +
      `but the provided timestamp: ${text}`,
  );
}
