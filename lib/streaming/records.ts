/** The small files of a checkpoint: a version line, then one JSON value a line. */
import type * as z from "zod";
import { messageOf, sparkError, type SparkError } from "@/lib/common/errors";
import { decodeText, encodeText } from "@/lib/common/text";
import type { FileChange, FileStore } from "@/lib/storage/file-store";

const VERSION = "v1";

export function textRecord(path: string, text: string, { overwrite = false } = {}): FileChange {
  return { kind: "write", path, bytes: encodeText(text), asRecord: true, overwrite };
}

export function record(path: string, lines: unknown[], options?: { overwrite: boolean }): FileChange {
  return textRecord(path, [VERSION, ...lines.map((line) => JSON.stringify(line))].join("\n"), options);
}

export async function readRecord<T>(files: FileStore, path: string, shape: z.ZodType<T>): Promise<T> {
  if (!files.stat(path)) throw damagedCheckpoint(`${path} is missing.`);
  const [version, ...lines] = decodeText(await files.read(path)).split("\n");
  if (version !== VERSION) throw damagedCheckpoint(`${path} does not begin with the version ${VERSION}.`);
  return parseRecord(path, `[${lines.filter((line) => line.trim()).join(",")}]`, shape);
}

export function parseRecord<T>(path: string, json: string, shape: z.ZodType<T>): T {
  try {
    return shape.parse(JSON.parse(json));
  } catch (cause) {
    const reason = cause instanceof SyntaxError ? messageOf(cause) : "it does not hold what this stream would write";
    throw damagedCheckpoint(`${path} cannot be read: ${reason}.`);
  }
}

export function damagedCheckpoint(reason: string): SparkError {
  return sparkError(
    "STREAMING_CHECKPOINT_DAMAGED",
    `The stream's stored state is damaged. ${reason} Put it back, or start again with a new location and an empty table.`,
    { exception: "SparkException", sqlState: "42K03" },
  );
}

/** The highest number that names a file in `folder`, or -1. */
export function highestNumberIn(files: FileStore, folder: string): number {
  return files.list(folder).reduce((most, { name }) => (/^\d+$/.test(name) ? Math.max(most, Number(name)) : most), -1);
}

export function anotherKindOfSource(): SparkError {
  return sparkError(
    "STREAMING_SOURCES_CHANGED",
    "The checkpoint's offsets were written by another kind of source than this query reads. Cannot continue.",
    { exception: "StreamingQueryException", sqlState: "XXKST" },
  );
}
