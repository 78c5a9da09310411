/** Unpacks someone else's zip within the stated limits. */
import { unzipSync } from "fflate";
import { SparkError } from "@/lib/common/errors";
import { limitExceeded, LIMITS, megabytes } from "@/lib/common/limits";
import { countOf } from "@/lib/common/text";
import { normalizePath } from "@/lib/storage/path";
import { checkFileSize } from "./upload";

export interface ImportedFile {
  path: string;
  bytes: Uint8Array;
}

/** What one import may still unpack. Its archives share this, so nesting them gains nothing. */
export interface Allowance {
  bytes: number;
  files: number;
}

export const fullAllowance = (): Allowance => ({ bytes: LIMITS.unpackedArchiveBytes, files: LIMITS.workspaceFiles });

/** An absolute path that `..` cannot lead out of, whichever slash the archiver used. */
export const safePath = (name: string): string => normalizePath(name.replaceAll("\\", "/").normalize("NFC"));

export function unpack(zip: Uint8Array, allowance: Allowance): ImportedFile[] {
  const isFile = (name: string): boolean => !/[/\\]$/.test(name) && safePath(name) !== "/";
  try {
    // The first pass only reads the sizes, so that a bomb is refused before any of it is unpacked.
    unzipSync(zip, { filter: ({ name, originalSize }) => isFile(name) && spend(allowance, name, originalSize) });
    const entries = Object.entries(unzipSync(zip, { filter: ({ name }) => isFile(name) }));
    return entries.map(([name, bytes]) => ({ path: safePath(name), bytes }));
  } catch (error) {
    if (error instanceof SparkError) throw error;
    throw new Error("It is not a zip archive, or it is damaged or has a password.", { cause: error });
  }
}

function spend(allowance: Allowance, name: string, size: number): false {
  checkFileSize(name, size);
  allowance.bytes -= size;
  allowance.files -= 1;
  if (allowance.bytes < 0) throw limitExceeded("Unpacked, it", megabytes(LIMITS.unpackedArchiveBytes));
  if (allowance.files < 0) throw limitExceeded("It", countOf(LIMITS.workspaceFiles, "file"));
  return false;
}
