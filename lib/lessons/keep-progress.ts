import { messageOf } from "@/lib/common/errors";
import type { NotebookStore } from "@/lib/notebook/store";
import type { Guide } from "./guide";
import { freshLesson, toSavedLesson } from "./open-lesson";
import { loadSavedLesson, saveOpenLesson } from "./saved-lessons";

/** Saves each change of progress, unless another tab has the lesson. Returns the function that stops. */
export function keepProgress(guide: Guide, notebook: NotebookStore): () => void {
  const report = (error: unknown): void =>
    notebook.actions.setNotice(`Your progress could not be saved. ${messageOf(error)}`);

  /** Set while another tab may know more than this one, whose progress must then not be saved over it. */
  let isBehind = notebook.getState().isElsewhere;

  async function readOtherTabsProgress(): Promise<void> {
    const { key, source, newerSource } = guide.store.getState();
    const saved = await loadSavedLesson(key);
    isBehind = notebook.getState().isElsewhere;
    if (!saved) return;
    if (saved.source !== source) {
      const { lesson } = freshLesson(key, saved.source);
      const stillNewer = newerSource === saved.source ? undefined : newerSource;
      guide.store.setState({ source: saved.source, lesson, newerSource: stillNewer, progress: saved.progress });
    } else {
      guide.store.setState({ progress: saved.progress });
    }
  }

  const subscriptions = [
    guide.store.subscribe((state) => {
      if (!isBehind) saveOpenLesson(toSavedLesson(state)).catch(report);
    }),
    notebook.subscribe(({ isElsewhere }, before) => {
      if (isElsewhere) isBehind = true;
      else if (before.isElsewhere) readOtherTabsProgress().catch(report);
    }),
  ];
  return () => subscriptions.forEach((unsubscribe) => unsubscribe());
}
