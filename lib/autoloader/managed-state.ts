/** A streaming table keeps its checkpoint and its schemas in its own folder, so they are dropped with it. */
import type { Table } from "@/lib/catalog/tables";
import type { FileStore } from "@/lib/storage/file-store";
import { TEMPORARY_CHECKPOINTS } from "@/lib/streaming/known-pipelines";

const DRAFT = `${TEMPORARY_CHECKPOINTS}/draft`;

export const managedCheckpoint = ({ path }: Pick<Table, "path">): string => `${path}/_checkpoints`;

/** Lends a folder for schemas that are inferred only to check a query, before its table is made or emptied. */
export async function withDraftState<T>(files: FileStore, work: (folder: string) => Promise<T>): Promise<T> {
  const clear = (): Promise<void> => files.apply(files.stat(DRAFT) ? [{ kind: "remove", path: DRAFT }] : []);
  await clear();
  try {
    return await work(DRAFT);
  } finally {
    await clear();
  }
}
