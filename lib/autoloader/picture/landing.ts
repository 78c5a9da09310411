/** Each file of the landing folder, and what the checkpoint makes of it. */
import type { FileEntry, FileStore } from "@/lib/storage/file-store";
import { isWithin, nameOf } from "@/lib/storage/path";
import type { History, LandingFolder, PastBatch, TakenFile } from "./history";
import type { PictureFile } from "./types";

type Verdict = Omit<PictureFile, "path" | "name">;

const UNREAD = {
  SKIPPED_CORRUPTED: "Skipped because it could not be read, and `ignoreCorruptFiles` is set.",
  SKIPPED_MISSING: "Skipped because it was gone by the time that its batch ran.",
};

/** Newest first. */
export async function landedFiles(
  files: FileStore,
  { folders, batches }: History,
  asOf: number,
): Promise<PictureFile[]> {
  const takings = new Map<string, { batch: PastBatch; taken: TakenFile }>();
  for (const batch of batches) for (const taken of batch.taken) takings.set(taken.path, { batch, taken });
  const nameBelow = (path: string): string => {
    const root = folders.find((folder) => isWithin(path, folder.root))?.root;
    return root === undefined ? path : path.slice(root.length + 1) || nameOf(path);
  };

  const waiting = new Map<string, { file: FileEntry; reason?: string }>();
  for (const folder of folders) {
    for (const file of files.walk(folder.root)) {
      if (takings.has(file.path) || file.sequence > asOf) continue;
      const reason = folder.whySkipped(file);
      if (!reason || !waiting.has(file.path)) waiting.set(file.path, { file, reason });
    }
  }
  const shown: PictureFile[] = [];
  for (const { batch, taken } of takings.values()) {
    const { path } = taken;
    const now = files.stat(path);
    const isChanged =
      now !== undefined && now.sequence > batch.plannedAt && now.sequence <= asOf && (await taken.hasChanged(now));
    const folder = folders.find(({ root }) => isWithin(path, root));
    const isGone = !now && asOf === Infinity;
    shown.push({ path, name: nameBelow(path), batch: batch.id, isGone, ...verdictOn(batch, taken, isChanged, folder) });
  }
  for (const { file, reason } of [...waiting.values()].sort((a, b) => a.file.sequence - b.file.sequence)) {
    const verdict: Verdict = reason ? { status: "skipped", detail: `Skipped because ${reason}.` } : { status: "new" };
    shown.push({ path: file.path, name: nameBelow(file.path), ...verdict });
  }
  return shown.reverse();
}

function verdictOn({ stage }: PastBatch, { result }: TakenFile, isChanged: boolean, folder?: LandingFolder): Verdict {
  if (stage !== "committed") return { status: "loading" };
  if (result && result.state !== "INGESTED") return { status: "skipped", detail: UNREAD[result.state] };
  const counts = { rows: result?.rows, rescued: result?.rescued };
  if (isChanged) {
    const detail = folder?.reloadsChanges
      ? "It has changed since it was loaded. With `allowOverwrites`, the next run loads all of it again."
      : "It has changed since it was loaded. Files are known by path, so the new contents will not load.";
    return { status: "changed", detail, ...counts };
  }
  const { mode, location } = result?.archived ?? {};
  const detail = mode && `\`cleanSource\` has ${location ? `moved it to \`${location}\`` : "deleted it"}.`;
  return { status: "loaded", detail, ...counts };
}
