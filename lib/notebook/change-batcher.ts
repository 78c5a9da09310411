import { isRunBrief, type NotebookState, type StateStore } from "./state";

export type Change = (state: NotebookState) => NotebookState;

const BATCH_MILLISECONDS = 60;

/** Gathers changes to the state, so that a printing loop costs a few renders a second, and a brief run only one. */
export class ChangeBatcher {
  private readonly changes: Change[] = [];
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly store: StateStore) {}

  /** Applies `change` with the next batch. */
  add(change: Change): void {
    this.changes.push(change);
    this.timer ??= setTimeout(() => this.flushUnlessBrief(), BATCH_MILLISECONDS);
  }

  /** The run queue flushes when a run ends or stops being brief. */
  flushUnlessBrief(): void {
    if (!isRunBrief(this.store.getState())) this.flush();
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const changes = this.changes.splice(0);
    if (changes.length > 0) this.store.setState((state) => changes.reduce((next, change) => change(next), state));
  }
}
