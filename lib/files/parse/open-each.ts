/** Opens the contents of files one after another, for inference and for reading alike. */
import { sparkError, SparkError } from "@/lib/common/errors";
import type { Findings } from "@/lib/formats/findings";
import type { FileFormat, OptionSet } from "@/lib/formats/options";
import { CORRUPT_FILE, textFileOpener } from "@/lib/formats/text-file";
import type { DataFile } from "../listing";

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

/** Adds the files that the options let it pass over to `skipped`. False when the visitor ended the visit. */
export function openEach(
  files: DataFile[],
  contents: (Uint8Array | undefined)[],
  { format, options, findings, visit }: Visit,
  skipped: SkippedFiles,
): boolean {
  const isBinary = format === "parquet" || format === "binaryFile";
  const open = isBinary ? (bytes: Uint8Array) => bytes : textFileOpener(format, options, findings);
  for (const [index, bytes] of contents.entries()) {
    const { path } = files[index];
    findings.file = path;
    if (!bytes) {
      if (!options.flag("ignoreMissingFiles")) throw missingFile(path);
      skipped.missingFiles.push(path);
      continue;
    }
    try {
      if (!visit(open(bytes), index)) return false;
    } catch (error) {
      if (!(error instanceof SparkError) || !FILE_CONDITIONS.includes(error.condition)) throw error;
      const { condition, message } = error;
      if (!CORRUPT_CONDITIONS.includes(condition) || !options.flag("ignoreCorruptFiles"))
        throw failedRead(path, condition === "CANNOT_READ_FILE_FOOTER" ? condition : "NO_HINT", message);
      skipped.corruptFiles.push(path);
    }
  }
  return true;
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
