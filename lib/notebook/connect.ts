/** Gives an open notebook its kernel, and keeps the two in step. */
import { messageOf } from "@/lib/common/errors";
import type { Kernel } from "@/lib/kernel/kernel";
import { startKernel } from "@/lib/kernel/start";
import { notebookPath } from "./cells";
import { landPendingFiles } from "./importing/land-files";
import type { Autosave } from "./saving/autosave";
import { notebookLibrary } from "./saving/library";
import { findNotebookAt } from "./saving/saved-notebooks";
import type { NotebookStore } from "./store";

/** Returns the function that ends the kernel. */
export function connectKernel(store: NotebookStore, autosave?: Autosave): () => void {
  const { workspaceId, compute } = store.getState().notebook;
  const kernel = startKernel({
    workspaceId,
    compute,
    notebookPath: () => notebookPath(store.getState().notebook),
    findNotebook: (path) => findNotebookAt(workspaceId, path),
    beforeHandOver: async () => autosave?.flush(),
  });
  const report = (error: unknown): void => store.actions.setNotice(messageOf(error));

  const landed = landImportedFiles(store, kernel).catch(report);
  const undo = [
    store.actions.attach(kernel),
    store.actions.addRunHooks({ beforeRun: () => landed.then(() => true), afterRun: askToKeepStorage }),
    store.subscribe(({ notebook }, before) => {
      if (notebook.compute === before.notebook.compute) return;
      kernel.request("setCompute", { compute: notebook.compute }).catch(report);
    }),
    () => kernel.dispose(),
  ];
  return () => undo.forEach((step) => step());
}

async function landImportedFiles(store: NotebookStore, kernel: Kernel): Promise<void> {
  const summary = await landPendingFiles(await notebookLibrary(), store.getState().notebook.workspaceId, kernel);
  if (summary) store.actions.setNotice(summary.text, summary.tone);
}

let hasAsked = false;

/** Asked after a first run, when there is work to keep, because some browsers put the question to the learner. */
function askToKeepStorage(): void {
  if (hasAsked) return;
  hasAsked = true;
  navigator.storage?.persist?.().catch(() => false);
}
