/** Sorts the files of an import into notebooks and data. A file that cannot be read is named, and the rest still load. */
import { limitExceeded, LIMITS, megabytes } from "@/lib/common/limits";
import { decodeText } from "@/lib/common/text";
import { plainMessageOf } from "@/lib/kernel/errors";
import { joinPath, nameOf, parentOf } from "@/lib/storage/path";
import { DBC_MANIFEST, parseDbcNotebook } from "../formats/dbc";
import { parseIpynb } from "../formats/ipynb";
import { isSourceNotebook, parseSource, type NotebookContent } from "../formats/source";
import { newNotebook, notebookPath, type Notebook } from "../notebook";
import { fullAllowance, safePath, unpack, type ImportedFile } from "./archive";

export interface ImportContents {
  /** In the order of their paths. */
  notebooks: Notebook[];
  dataFiles: ImportedFile[];
  problems: string[];
}

/** What operating systems and tools leave in folders. */
const CLUTTER = /\/(__MACOSX|__pycache__|\.git|\.ipynb_checkpoints)\/|\/(\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]*)$/;
const SCRIPT_EXTENSIONS = ["py", "sql"];

const extensionOf = (path: string): string => /\.([^./]+)$/.exec(path)?.[1].toLowerCase() ?? "";

export function describeProblem(path: string, error: unknown): string {
  return `${path.replace(/^\//, "")} was not imported. ${plainMessageOf(error)}`;
}

export function readImport(chosen: ImportedFile[]): ImportContents {
  const contents: ImportContents = { notebooks: [], dataFiles: [], problems: [] };
  const allowance = fullAllowance();

  function attempt(files: ImportedFile[], read: (file: ImportedFile) => void): void {
    for (const file of files.filter(({ path }) => !CLUTTER.test(path))) {
      try {
        read(file);
      } catch (error) {
        contents.problems.push(describeProblem(file.path, error));
      }
    }
  }

  function addNotebook({ path, bytes }: ImportedFile, parse: (text: string) => NotebookContent): void {
    const { language, compute = "classic", cells, widgets } = parse(notebookText(bytes));
    const name = nameOf(path).replace(/(?<=.)\.[^.]+$/, "");
    contents.notebooks.push(newNotebook({ name, folder: parentOf(path), language, compute, cells, widgets }));
  }

  const addScript = (file: ImportedFile): void =>
    addNotebook(file, (text) => parseSource(text, extensionOf(file.path) === "sql" ? "sql" : "python"));

  const unpackBeside = ({ path, bytes }: ImportedFile): ImportedFile[] =>
    unpack(bytes, allowance).map((entry) => ({ ...entry, path: joinPath(parentOf(path), entry.path) }));

  function addFile(file: ImportedFile): void {
    const extension = extensionOf(file.path);
    if (extension === "ipynb") addNotebook(file, parseIpynb);
    else if (extension === "dbc") attempt(unpackBeside(file), addDbcEntry);
    else if (SCRIPT_EXTENSIONS.includes(extension) && hasSourceHeader(file.bytes)) addScript(file);
    else contents.dataFiles.push(file);
  }

  function addDbcEntry(file: ImportedFile): void {
    if (nameOf(file.path) !== DBC_MANIFEST) addNotebook(file, parseDbcNotebook);
  }

  attempt(
    chosen.map((file) => ({ ...file, path: safePath(file.path) })),
    (file) => (extensionOf(file.path) === "zip" ? attempt(unpackBeside(file), addFile) : addFile(file)),
  );

  // Beside notebooks, a plain script is a module for them to import. By itself, it is what the learner wants to open.
  if (contents.notebooks.length === 0) {
    const isScript = ({ path }: ImportedFile): boolean => SCRIPT_EXTENSIONS.includes(extensionOf(path));
    attempt(contents.dataFiles.filter(isScript), addScript);
    contents.dataFiles = contents.dataFiles.filter((file) => !isScript(file));
  }
  contents.notebooks.sort((a, b) => notebookPath(a).localeCompare(notebookPath(b), "en", { numeric: true }));
  return contents;
}

const hasSourceHeader = (bytes: Uint8Array): boolean => isSourceNotebook(decodeText(bytes.subarray(0, 1000)));

function notebookText(bytes: Uint8Array): string {
  if (bytes.length > LIMITS.notebookBytes)
    throw limitExceeded("It", `${megabytes(LIMITS.notebookBytes)} for a notebook`);
  if (bytes.length === 0) throw new Error("It is empty.");
  const notUtf8 = "It is not UTF-8 text. Save it as UTF-8 and import it again.";
  if (bytes.includes(0)) throw new Error(notUtf8);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (error) {
    throw new Error(notUtf8, { cause: error });
  }
}
