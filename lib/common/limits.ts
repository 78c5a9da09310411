import { sparkError, type SparkError } from "./errors";

const MB = 1024 * 1024;

/** Every stated limit. docs/limits.md explains them. */
export const LIMITS = {
  fileBytes: 256 * MB,
  workspaceFiles: 250_000,
  jsonDepth: 100,
  jsonFields: 20_480,
  generatedLength: 20_000_000,
  sqlDepth: 200,
  gridRows: 10_000,
  gridBytes: 2 * MB,
  collectRows: 5_000_000,
  cellOutputCharacters: 1_000_000,
  notebookBytes: 50 * MB,
  unpackedArchiveBytes: 1024 * MB,
} as const;

export function limitExceeded(what: string, limit: string): SparkError {
  return sparkError("LAB_LIMIT_EXCEEDED", `${what} is over Bronze Lab's limit of ${limit}.`, {
    exception: "SparkException",
    sqlState: "54000",
  });
}

export const megabytes = (bytes: number): string => `${Math.round(bytes / MB).toLocaleString("en-US")} MB`;
