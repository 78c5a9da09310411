import { sparkError, type SparkError } from "@/lib/common/errors";

const failure = (condition: string, text: string, sqlState: string): SparkError =>
  sparkError(condition, text, { exception: "ExecutionError", sqlState });

export const fileExists = (path: string): SparkError =>
  failure("FILE_ALREADY_EXISTS", `FileAlreadyExistsException: ${path} already exists.`, "42K04");

export const fileNotFound = (path: string): SparkError =>
  failure("FILE_NOT_FOUND", `java.io.FileNotFoundException: No such file or directory ${path}`, "42K03");

export const notAFolder = (path: string): SparkError =>
  failure("NOT_A_DIRECTORY", `java.io.IOException: ${path} is a file, so nothing can be put inside it.`, "58030");

export const isAFolder = (path: string): SparkError =>
  failure("IS_A_DIRECTORY", `java.io.IOException: ${path} is a directory, not a file.`, "58030");

export const intoItself = (path: string): SparkError =>
  failure("COPY_INTO_ITSELF", `java.io.IOException: ${path} cannot be copied or moved into itself.`, "58030");

export const storageFull = (): SparkError =>
  failure(
    "LAB_STORAGE_FULL",
    "This browser has no room left for Bronze Lab, so the last change was not stored. Earlier work is safe. " +
      "Delete files or tables that you no longer need, or free some disk space, then try again.",
    "53100",
  );

export const contentMissing = (path: string): SparkError =>
  failure(
    "LAB_STORAGE_DAMAGED",
    `The browser no longer has the contents of ${path}. Delete or replace it, or reset this workspace.`,
    "58030",
  );

export const newerFormat = (what: string): SparkError =>
  failure(
    "LAB_FORMAT_TOO_NEW",
    `${what} was saved by a newer version of Bronze Lab and has been left untouched. Update Bronze Lab to open it.`,
    "0A000",
  );

export const damagedArchive = (reason: string): SparkError =>
  failure("LAB_ARCHIVE_DAMAGED", `This is not a whole Bronze Lab workspace: ${reason}`, "22000");

export const storageCleared = (): SparkError =>
  failure(
    "LAB_STORAGE_CLEARED",
    "The browser cleared Bronze Lab's storage while this page was open. Reload the page to carry on.",
    "58030",
  );
