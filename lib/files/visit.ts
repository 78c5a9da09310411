/** Opens files one after another, for inference and for reading alike. */
import { sparkError, SparkError } from "@/lib/common/errors";
import type { Findings } from "@/lib/formats/findings";
import type { FileFormat, OptionSet } from "@/lib/formats/options";
import { CORRUPT_FILE, textFileOpener } from "@/lib/formats/text-file";
import type { Context } from "@/lib/session/context";
import type { DataFile } from "./listing";

/** Storage answers many reads at once far faster than one at a time. */
const GROUP_FILES = 500;
const GROUP_BYTES = 16 * 1024 * 1024;

const CORRUPT_CONDITIONS = [CORRUPT_FILE, "CANNOT_READ_FILE_FOOTER"];
/** Faults of one file's contents, which Spark reports with the file's path. */
const FILE_CONDITIONS = [
  ...CORRUPT_CONDITIONS,
  "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION",
  "MALFORMED_CSV_RECORD",
  "CSV_HEADER_MISMATCH",
];

export interface Visit {
  format: FileFormat;
  options: OptionSet;
  findings: Findings;
  /** Gets UTF-8 for the text formats. Returning false ends the visit. */
  visit(bytes: Uint8Array, index: number): boolean;
}

export interface SkippedFiles {
  corruptFiles: string[];
  missingFiles: string[];
}

export async function visitFiles(context: Context, files: DataFile[], request: Visit): Promise<SkippedFiles> {
  const { format, options, findings } = request;
  const isBinary = format === "parquet" || format === "binaryFile";
  const open = isBinary ? (bytes: Uint8Array) => bytes : textFileOpener(format, options, findings);
  const skipped: SkippedFiles = { corruptFiles: [], missingFiles: [] };
  let index = 0;
  for (const group of inGroups(files)) {
    context.checkStopped();
    const contents = await Promise.all(group.map(({ path }) => context.files.stat(path) && context.files.read(path)));
    for (const bytes of contents) {
      const { path } = files[index++];
      findings.file = path;
      if (!bytes) {
        if (!options.flag("ignoreMissingFiles")) throw missingFile(path);
        skipped.missingFiles.push(path);
        continue;
      }
      try {
        if (!request.visit(open(bytes), index - 1)) return skipped;
      } catch (error) {
        if (!(error instanceof SparkError) || !FILE_CONDITIONS.includes(error.condition)) throw error;
        const isSkipped = CORRUPT_CONDITIONS.includes(error.condition) && options.flag("ignoreCorruptFiles");
        if (!isSkipped)
          throw failedRead(
            path,
            error.condition === "CANNOT_READ_FILE_FOOTER" ? error.condition : "NO_HINT",
            error.message,
          );
        skipped.corruptFiles.push(path);
      }
    }
  }
  return skipped;
}

/** The first file comes alone, as inference may need no other. */
function* inGroups(files: DataFile[]): Generator<DataFile[]> {
  let [start, bytes] = [0, 0];
  for (const [index, { size }] of files.entries()) {
    bytes += size;
    if (index > 0 && index - start + 1 < GROUP_FILES && bytes < GROUP_BYTES) continue;
    yield files.slice(start, index + 1);
    [start, bytes] = [index + 1, 0];
  }
  yield files.slice(start);
}

export function failedRead(path: string, kind: string, reason: string): SparkError {
  return sparkError(`FAILED_READ_FILE.${kind}`, `Encountered error while reading file ${path}. ${reason}`, {
    exception: "SparkException",
    sqlState: "KD001",
  });
}

const missingFile = (path: string): SparkError =>
  failedRead(
    path,
    "FILE_NOT_EXIST",
    "File does not exist. It was removed after it was listed: define the reader again, or set ignoreMissingFiles.",
  );

/** Sends the notes even when `work` fails, as they often explain why it did. */
export async function withNotes<T>(context: Context, findings: Findings, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } finally {
    for (const note of findings.notes) context.note(note);
  }
}
