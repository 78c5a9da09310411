/** Notes on the silent results of knowing a file by its path alone. */
import { countOf } from "@/lib/common/text";
import type { DataFile } from "@/lib/files/listing";
import type { Context } from "@/lib/session/context";
import type { FileEntry } from "@/lib/storage/file-store";
import { nameOf } from "@/lib/storage/path";
import type { FileLog, FileResult } from "./file-log";
import { hasChanged } from "./fingerprints";

export async function noteIgnoredRewrites(
  context: Context,
  log: FileLog,
  rewritten: FileEntry[],
  isAutoLoader: boolean,
): Promise<void> {
  for (const file of rewritten) {
    const { entry, index = 0 } = log.find(file.path) ?? {};
    if (!entry?.outcome) continue;
    if (!(await hasChanged(context.files, file, entry.files[index], entry.outcome.files[index].fingerprint))) continue;
    const reload = isAutoLoader ? ", or set `cloudFiles.allowOverwrites` and remove the duplicates downstream" : "";
    return context.note({
      id: "file-overwritten",
      text:
        `\`${file.name}\` has changed since batch ${entry.batchId} loaded it, and was skipped: a stream knows a file ` +
        `by its path, not by its contents. Land the correction under a new name${reload}.`,
    });
  }
}

export function noteRepeatedRows(
  context: Context,
  log: FileLog,
  batchId: number,
  files: DataFile[],
  results: FileResult[],
): void {
  const inBatch = new Map<string, string>();
  for (const [index, { fingerprint, rows }] of results.entries()) {
    if (!fingerprint || rows === 0) continue;
    const { path } = files[index];
    const original = log.findContent(fingerprint) ?? inBatch.get(fingerprint);
    inBatch.set(fingerprint, path);
    // The same name in another folder, as under `day=…`, is usually another day's file.
    if (original === undefined || nameOf(original) === nameOf(path)) continue;
    return context.note({
      id: "file-resent",
      text:
        `\`${nameOf(path)}\` has the same contents as \`${nameOf(original)}\`, so batch ${batchId} loads the same ` +
        `${countOf(rows, "row")} again. Exactly once is a promise about files, and a new name is a new file. ` +
        "Remove duplicates in silver, with `dropDuplicates` or MERGE.",
    });
  }
}
