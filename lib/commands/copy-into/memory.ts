/** What a table remembers of the files that COPY INTO has loaded. */
import { countOf } from "@/lib/common/text";
import { commitPath, type Snapshot } from "@/lib/delta/log";
import type { DataFile } from "@/lib/files/listing";
import { quoted } from "@/lib/formats/notes/wording";
import type { Context } from "@/lib/session/context";
import { nameOf } from "@/lib/storage/path";

export interface CopiedFile {
  path: string;
  /** The table version that loaded it. A forced load lists a file again. */
  version: number;
  /** Milliseconds since 1970. */
  loadedAt: number;
}

/** Oldest first. */
export function copiedFiles({ log, version: latest }: Snapshot): CopiedFile[] {
  const commits = log.commits.slice(0, latest + 1);
  const first = commits.findLastIndex(({ info }) => info.copyInto?.forgetsEarlier);
  return commits
    .slice(Math.max(first, 0))
    .flatMap(
      ({ version, timestamp, info }) =>
        info.copyInto?.files.map((path) => ({ path, version, loadedAt: timestamp })) ?? [],
    );
}

const FORCE = "`COPY_OPTIONS ('force' = 'true')`";

/** Skipping known files is the point of COPY INTO, so only a skip that probably surprises is noted. */
export function noteSkippedFiles(context: Context, snapshot: Snapshot, found: DataFile[], newCount: number): void {
  if (found.length === newCount) return;
  const loads = new Map(copiedFiles(snapshot).map((load) => [load.path, load]));
  const changed = found.find(({ path }) => isChangedSince(context, snapshot, path, loads.get(path)));
  if (changed) {
    return context.note({
      id: "copy-into-skipped",
      text:
        `${quoted(nameOf(changed.path))} has changed since this table loaded it, but COPY INTO knows files by path and skipped it. ` +
        `Land it under a new name, or use ${FORCE}, which loads every file again and so can duplicate rows.`,
    });
  }
  const lastLoad = found.reduce((last, { path }) => Math.max(last, loads.get(path)?.version ?? 0), 0);
  const hasLostRows = snapshot.rowCount < snapshot.log.at(lastLoad).rowCount;
  if (newCount > 0 || !hasLostRows) return;
  context.note({
    id: "copy-into-skipped",
    text:
      `Nothing was loaded: the table still remembers ${countOf(found.length, "file")} from this path, although rows were removed since. ` +
      `To load them again, drop and recreate the table, or use ${FORCE}.`,
  });
}

/** The store's order of writes decides, as two writes can share a millisecond. */
function isChangedSince({ files }: Context, { log }: Snapshot, path: string, load?: CopiedFile): boolean {
  if (!load) return false;
  return (files.stat(path)?.sequence ?? 0) > (files.stat(commitPath(log.path, load.version))?.sequence ?? Infinity);
}
