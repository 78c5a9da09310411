import type { FileChange, FileStore } from "@/lib/storage/file-store";
import { isWithin, joinPath, nameOf } from "@/lib/storage/path";
import type { FileLog, FileResult, LogEntry } from "./file-log";
import type { CleanSource } from "./settings";

/** Deletes or moves the files whose batch was committed longer ago than the retention. */
export async function cleanSource(files: FileStore, log: FileLog, root: string, rule: CleanSource): Promise<void> {
  for (const entry of log.entries.slice(log.cleanedUpTo)) {
    const { outcome } = entry;
    if (!outcome || Date.now() - outcome.committedAt < rule.retentionMs) return;
    const changes: FileChange[] = [];
    const results = outcome.files.map((result, index): FileResult => {
      const change = result.state === "INGESTED" && !result.archived && cleaning(files, entry, index, root, rule);
      if (!change) return result;
      changes.push(change);
      return {
        ...result,
        archived: { at: Date.now(), mode: rule.mode, location: "to" in change ? change.to : undefined },
      };
    });
    if (changes.length > 0) {
      const cleaned = { ...outcome, files: results };
      await files.apply([...changes, log.outcomeRecord(entry, cleaned)]);
      entry.outcome = cleaned;
    }
    log.cleanedUpTo = entry.number + 1;
  }
}

/** A file that has changed since it was loaded is left alone, and so is one whose place in the archive is taken. */
function cleaning(
  files: FileStore,
  entry: LogEntry,
  index: number,
  root: string,
  rule: CleanSource,
): FileChange | undefined {
  const { path, modifiedAt } = entry.files[index];
  if (!isWithin(path, root) || files.stat(path)?.modifiedAt !== modifiedAt) return undefined;
  if (rule.mode === "DELETE") return { kind: "remove", path };
  const to = joinPath(rule.destination, path.slice(root.length) || nameOf(path));
  return files.stat(to) ? undefined : { kind: "move", from: path, to };
}
