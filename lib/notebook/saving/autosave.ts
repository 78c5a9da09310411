/** Keeps an open notebook saved, and in step with the tab that had its workspace before. */
import { messageOf } from "@/lib/common/errors";
import { newId } from "../cells";
import { OWN_WORKSPACE, type Notebook } from "../notebook";
import { showNotice, type StateStore } from "../state";
import type { LastEdits } from "./last-edits";
import { SaveConflictError, type NotebookLibrary } from "./library";
import { loadWithLastEdits } from "./saved-notebooks";

const DELAY_MILLISECONDS = 300;
const FAILED = "Your latest changes could not be saved. Export the notebook to keep them.";

export class Autosave {
  /** The stored version that the notebook on screen grew from. */
  private base: Notebook;
  /** The notebook on screen when it was last known to be stored. */
  private clean: Notebook;
  private timer?: ReturnType<typeof setTimeout>;
  private work: Promise<void> = Promise.resolve();

  constructor(
    private readonly store: StateStore,
    private readonly library: Promise<NotebookLibrary>,
    private readonly lastEdits: LastEdits,
  ) {
    this.base = this.clean = store.getState().notebook;
  }

  /** Returns the function that saves once more and stops watching. */
  watch(): () => void {
    const unsubscribe = this.store.subscribe((state, before) => {
      if (state.notebook !== before.notebook) this.timer ??= setTimeout(() => void this.flush(), DELAY_MILLISECONDS);
      // Outputs are too large to keep among the last edits, so they do not wait.
      if (before.isRunning && !state.isRunning) void this.flush();
      const hasTakenOver = state.kernelState.phase === "ready" && before.kernelState.phase !== "ready";
      if (state.isElsewhere && hasTakenOver) void this.inTurn(() => this.readStored());
    });
    return () => {
      unsubscribe();
      this.saveBeforeClosing();
    };
  }

  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.inTurn(() => this.save());
  }

  saveBeforeClosing(): void {
    if (this.hasChanges()) this.lastEdits.keep(this.stamped(1));
    void this.flush();
  }

  private hasChanges(): boolean {
    const { notebook, isElsewhere } = this.store.getState();
    return notebook !== this.clean && !isElsewhere;
  }

  /** `lead` puts the last edits ahead of a save that is under way in the same millisecond. */
  private stamped(lead = 0): Notebook {
    return { ...this.store.getState().notebook, updatedAt: Math.max(Date.now(), this.base.updatedAt + 1) + lead };
  }

  private async save(): Promise<void> {
    const library = await this.library;
    if (!this.hasChanges()) return;
    const { notebook } = this.store.getState();
    const stamped = this.stamped();
    try {
      await library.save(stamped, this.base);
    } catch (error) {
      if (error instanceof SaveConflictError) return this.keepBothVersions(library);
      throw error;
    }
    this.base = stamped;
    this.clean = notebook;
    if (!this.hasChanges()) this.lastEdits.discard(notebook.id);
    if (this.store.getState().notice?.text.startsWith(FAILED)) showNotice(this.store, undefined);
  }

  private async keepBothVersions(library: NotebookLibrary): Promise<void> {
    const ours = this.stamped();
    const name = `${ours.name} (edits from another tab)`;
    await library.save({ ...ours, id: newId(), workspaceId: OWN_WORKSPACE, name });
    this.lastEdits.discard(ours.id);
    await this.readStored();
    const kept = `What you had here is kept among your notebooks as “${name}”.`;
    showNotice(this.store, `This notebook was changed in another tab, and now shows those changes. ${kept}`);
  }

  private async readStored(): Promise<void> {
    const current = this.store.getState().notebook;
    const notebook = (await loadWithLastEdits(current.id, await this.library, this.lastEdits)) ?? current;
    this.base = this.clean = notebook;
    this.store.setState(({ kernelState }) => ({ notebook, isElsewhere: kernelState.phase === "inUseElsewhere" }));
  }

  private inTurn(task: () => Promise<void>): Promise<void> {
    this.work = this.work.then(task).catch((error: unknown) => {
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      showNotice(this.store, `${FAILED} ${isFull ? "This browser's storage is full." : messageOf(error)}`);
    });
    return this.work;
  }
}
