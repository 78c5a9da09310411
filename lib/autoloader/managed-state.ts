/** A streaming table keeps its checkpoint and its schemas in its own folder, so they are dropped with it. */
import type { Table } from "@/lib/catalog/tables";
import type { FileChange, FileStore } from "@/lib/storage/file-store";
import { TEMPORARY_CHECKPOINTS } from "@/lib/streaming/known-pipelines";

const DRAFT = `${TEMPORARY_CHECKPOINTS}/draft`;
const BACKUP = `${TEMPORARY_CHECKPOINTS}/before-full-refresh`;

export const managedCheckpoint = ({ path }: Pick<Table, "path">): string => `${path}/_checkpoints`;

/** The changes that give `table` the draft's schemas and no file memory. */
export function adoptDraft(files: FileStore, table: Table): FileChange[] {
  const to = managedCheckpoint(table);
  const move: FileChange[] = files.stat(DRAFT) ? [{ kind: "move", from: DRAFT, to }] : [];
  return [{ kind: "remove", path: to }, ...move];
}

/** The changes that keep a copy of the table's checkpoint, that put it back, and that discard it. */
export function checkpointBackup(files: FileStore, table: Table): Record<"keep" | "putBack" | "discard", FileChange[]> {
  const path = managedCheckpoint(table);
  const discard: FileChange[] = [{ kind: "remove", path: BACKUP }];
  if (!files.stat(path)) return { keep: [], putBack: [{ kind: "remove", path }], discard: [] };
  return {
    keep: [...discard, { kind: "copy", from: path, to: BACKUP }],
    putBack: [
      { kind: "remove", path },
      { kind: "move", from: BACKUP, to: path },
    ],
    discard,
  };
}

/** Lends a folder for the schemas that are inferred to check a query, before its table is made or emptied. */
export async function withDraftState<T>(files: FileStore, work: (folder: string) => Promise<T>): Promise<T> {
  const clear = (): Promise<void> => files.apply(files.stat(DRAFT) ? [{ kind: "remove", path: DRAFT }] : []);
  await clear();
  try {
    return await work(DRAFT);
  } finally {
    await clear();
  }
}
