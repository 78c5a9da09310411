/** Gives an open notebook its kernel, and keeps the two in step. */
import { messageOf } from "@/lib/common/errors";
import type { Kernel } from "@/lib/kernel/kernel";
import { startKernel } from "@/lib/kernel/start";
import { landPendingFiles } from "./importing/land-files";
import { notebookPath } from "./notebook";
import type { Autosave } from "./saving/autosave";
import { notebookLibrary } from "./saving/library";
import { findNotebookAt } from "./saving/saved-notebooks";
import type { NotebookStore } from "./store";

/** Returns the function that ends the kernel. */
export function connectKernel(store: NotebookStore, autosave?: Autosave): () => void {
  const { workspaceId, compute } = store.getState().notebook;
  const kernel = startKernel({
    workspaceId,
    // A notebook that is not saved must leave no files either.
    isTemporary: !autosave,
    compute,
    notebookPath: () => notebookPath(store.getState().notebook),
    findNotebook: (path) => findNotebookAt(workspaceId, path),
    beforeHandOver: async () => autosave?.flush(),
  });

  function report(error: unknown): void {
    // In any other phase, the kernel's own state says what is wrong.
    if (kernel.state.phase === "ready") store.actions.setNotice(messageOf(error));
  }

  let prepared = prepareWorkspace(store, kernel).catch(report);
  const undo = [
    store.actions.attach(kernel),
    store.actions.addRunHooks({ beforeRun: () => prepared.then(() => true), afterRun: askToKeepStorage }),
    store.subscribe(({ notebook, isElsewhere }, before) => {
      if (before.isElsewhere && !isElsewhere) prepared = prepareWorkspace(store, kernel).catch(report);
      if (notebook.compute !== before.notebook.compute) {
        kernel.request("setCompute", { compute: notebook.compute }).catch(report);
      }
    }),
    () => kernel.dispose(),
  ];
  return () => undo.forEach((step) => step());
}

/** What must be in the engine before a first run: the notebook's saved widgets, and newly imported files. */
async function prepareWorkspace(store: NotebookStore, kernel: Kernel): Promise<void> {
  const { workspaceId, widgets = [] } = store.getState().notebook;
  for (const widget of widgets) {
    // The saved value need not be among the choices, as a default must.
    await kernel.request("createWidget", { widget: { ...widget, value: widget.choices?.[0] ?? widget.value } });
    await kernel.request("setWidget", widget);
  }
  const notice = await landPendingFiles(await notebookLibrary(), workspaceId, kernel);
  if (notice) store.actions.setNotice(notice.text, notice.tone);
}

let hasAsked = false;

/** Asked after a first run, when there is work to keep, because some browsers put the question to the learner. */
function askToKeepStorage(): void {
  if (hasAsked) return;
  hasAsked = true;
  navigator.storage?.persist?.().catch(() => false);
}
