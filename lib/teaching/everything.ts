/** All of one browser's work: exported, replaced from an export, or cleared. */
import * as z from "zod/mini";
import { deleteWorkspace, withEngine, withWorkspaces } from "@/lib/kernel/stored-workspaces";
import { LastEdits } from "@/lib/notebook/saving/last-edits";
import { notebookLibrary, type PendingFile } from "@/lib/notebook/saving/library";
import { listNotebooks, loadNotebook } from "@/lib/notebook/saving/saved-notebooks";
import { importWorkspace } from "@/lib/storage/archive";
import { storedWorkspaceIds } from "@/lib/storage/browser-backend";
import { MemoryBackend } from "@/lib/storage/memory-backend";
import { WorkspaceStore } from "@/lib/storage/workspace-store";
import { pack, readPacked, type PackedFormat } from "./packed-file";

const Manifest = z.object({
  /** Notebooks, outputs and lessons. A record with `hasBytes` has its `bytes` in the part `records/<index>`. */
  records: z.array(z.object({ key: z.string(), value: z.unknown(), hasBytes: z.boolean() })),
  /** The archive of each is the part `workspaces/<index>`. */
  workspaces: z.array(z.string()),
});

const EXPORT: PackedFormat<z.infer<typeof Manifest>> = {
  format: "bronze-lab-export",
  version: 1,
  noun: "export",
  manifest: Manifest,
};

export async function exportEverything(): Promise<Uint8Array> {
  const workspaces = await storedWorkspaceIds();
  return withWorkspaces(workspaces, async () => {
    // Opening a notebook takes in any edit that was made just before its tab closed.
    for (const { id } of await listNotebooks()) await loadNotebook(id);
    const parts: Record<string, Uint8Array> = {};
    const records = (await (await notebookLibrary()).records.entries("")).map(([key, value], index) => {
      const { bytes, ...rest } = value as Partial<PendingFile>;
      if (bytes) parts[`records/${index}`] = bytes;
      return { key, value: bytes ? rest : value, hasBytes: Boolean(bytes) };
    });
    for (const [index, id] of workspaces.entries()) {
      parts[`workspaces/${index}`] = await withEngine(id, (engine) => engine.request("exportWorkspace", {}));
    }
    return pack(EXPORT, { records, workspaces }, parts);
  });
}

/** Replaces all work in this browser. The whole file is read first, so a bad one changes nothing. */
export async function importEverything(zip: Uint8Array): Promise<void> {
  const { manifest, part } = readPacked(EXPORT, zip);
  const records = manifest.records.map(({ key, value, hasBytes }, index): [string, unknown] => [
    key,
    hasBytes ? { ...(value as object), bytes: part(`records/${index}`) } : value,
  ]);
  const archives = manifest.workspaces.map((id, index) => ({ id, bytes: part(`workspaces/${index}`) }));
  for (const { bytes } of archives) await importWorkspace(await WorkspaceStore.open(new MemoryBackend()), bytes);

  const others = (await storedWorkspaceIds()).filter((id) => !manifest.workspaces.includes(id));
  await withWorkspaces([...others, ...new Set(manifest.workspaces)], async () => {
    for (const { id, bytes } of archives)
      await withEngine(id, (engine) => engine.request("importWorkspace", { bytes }));
    await replaceRecords(records);
    for (const id of others) await deleteWorkspace(id);
  });
}

/** The copy of the app that makes it work offline stays. */
export async function clearEverything(): Promise<void> {
  const workspaces = await storedWorkspaceIds();
  await withWorkspaces(workspaces, async () => {
    await replaceRecords([]);
    for (const id of workspaces) await deleteWorkspace(id);
  });
}

async function replaceRecords(records: [string, unknown][]): Promise<void> {
  const library = await notebookLibrary();
  const [notebooks, old] = [await library.list(), await library.records.entries("")];
  await library.records.update(
    "",
    () => new Map([...old.map(([key]): [string, unknown] => [key, undefined]), ...records]),
  );
  for (const { id } of notebooks) new LastEdits().discard(id);
}
