/** The notebooks saved in this browser, as screens use them. */
import type { KernelOptions } from "@/lib/kernel/kernel";
import { notebookPath, type Notebook } from "../notebook";
import { LastEdits } from "./last-edits";
import { notebookLibrary, type NotebookLibrary, type NotebookText } from "./library";

export async function loadWithLastEdits(
  id: string,
  library: NotebookLibrary,
  lastEdits: LastEdits,
): Promise<Notebook | undefined> {
  const saved = await library.load(id);
  const recovered = lastEdits.recover(id, saved);
  if (!recovered) return saved;
  await library.save(recovered, saved);
  lastEdits.discard(id);
  return recovered;
}

/** Rejects with a message for the learner when the notebook is from a newer Bronze Lab. */
export async function loadNotebook(id: string): Promise<Notebook | undefined> {
  return loadWithLastEdits(id, await notebookLibrary(), new LastEdits());
}

/** For a notebook that is not open. An open one saves itself. */
export async function saveNotebook(notebook: Notebook): Promise<void> {
  await (await notebookLibrary()).save(notebook);
  new LastEdits().discard(notebook.id);
}

export async function deleteNotebook(id: string): Promise<void> {
  await (await notebookLibrary()).remove(id);
  new LastEdits().discard(id);
}

export async function listNotebooks(workspaceId?: string): Promise<NotebookText[]> {
  return (await notebookLibrary()).list(workspaceId);
}

/** The notebook that `%run` means by `path`. */
export async function findNotebookAt(workspaceId: string, path: string): ReturnType<KernelOptions["findNotebook"]> {
  const found = (await listNotebooks(workspaceId)).find((notebook) => notebookPath(notebook) === path);
  return found && { language: found.language, sources: found.cells.map(({ source }) => source) };
}
