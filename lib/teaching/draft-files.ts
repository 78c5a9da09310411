/** Drafts coming in from files, and going for good. Loaded only when needed. */
import { deleteWorkspace, withWorkspaces } from "@/lib/kernel/stored-workspaces";
import { importFiles } from "@/lib/notebook/importing/import-files";
import type { Notebook } from "@/lib/notebook/notebook";
import { NotebookLibrary, type NotebookText } from "@/lib/notebook/saving/library";
import { memoryRecords } from "@/lib/notebook/saving/records";
import { deleteNotebook } from "@/lib/notebook/saving/saved-notebooks";
import { draftOf } from "./drafts";

/** Takes whatever the notebook importer does. */
export async function draftFromFile(file: File): Promise<Notebook> {
  const { notebooks, problems } = await importFiles([{ path: file.name, file }], new NotebookLibrary(memoryRecords()));
  if (notebooks.length === 0) throw new Error(problems[0] ?? `${file.name} is not a notebook.`);
  return draftOf(notebooks[0].name, notebooks[0]);
}

export function deleteDraft({ id, workspaceId }: NotebookText): Promise<void> {
  return withWorkspaces([workspaceId], async () => {
    await deleteNotebook(id);
    await deleteWorkspace(workspaceId);
  });
}
