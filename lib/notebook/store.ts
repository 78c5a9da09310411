/** One open notebook: its state, and the actions that change it. */
import { createStore } from "zustand/vanilla";
import type { Kernel, RunOutcome, KernelEvent } from "@/lib/kernel/kernel";
import { OPENING } from "@/lib/kernel/status";
import { cellKind, findCell, indexOfCell, withMagicOf } from "./cells";
import { ChangeBatcher } from "./change-batcher";
import { editingActions, type EditingActions } from "./editing";
import { applyKernelEvent } from "./kernel-events";
import type { Cell, Notebook } from "./notebook";
import { withStreamsStopped } from "./outputs";
import { RunQueue, type RunHooks } from "./run-queue";
import { changeCells, hasEnded, type NotebookState, type StateStore } from "./state";

export interface NotebookActions extends EditingActions {
  /** Queues these cells, skipping Markdown. `source` runs in place of their own text. */
  runCells(cellIds: string[], source?: string): Promise<RunOutcome>;
  /** Runs a cell, or the given part of it, without leaving it. A text cell is shown. */
  runInPlace(cellId: string, selectedText?: string): void;
  runAll(): Promise<RunOutcome>;
  runAbove(cellId: string): Promise<RunOutcome>;
  /** Runs this cell and the ones after it. */
  runBelow(cellId: string): Promise<RunOutcome>;
  stop(): void;
  /** Forgets variables, temporary views and streams. */
  restart(): Promise<void>;
  /** Returns the function that removes them. */
  addRunHooks(hooks: RunHooks): () => void;
  /** Sends runs to `kernel` and shows its events. Returns the function that undoes this. */
  attach(kernel: Kernel): () => void;
}

export interface NotebookStore extends StateStore {
  actions: NotebookActions;
}

export function createNotebookStore(notebook: Notebook, { readOnly = false } = {}): NotebookStore {
  const store = createStore<NotebookState>(() => ({
    notebook: { ...notebook, cells: markStreamsStopped(notebook.cells) },
    readOnly,
    kernelState: OPENING,
    isElsewhere: false,
    isRunning: false,
    isBusy: false,
    runs: {},
    timesRun: {},
    deleted: [],
    workspaceVersion: 0,
    showsLineNumbers: true,
    hiddenOutputs: [],
  }));
  const changes = new ChangeBatcher(store);
  const queue = new RunQueue(store, changes);
  const cells = (): Cell[] => store.getState().notebook.cells;
  const run = (some: Cell[]): Promise<RunOutcome> => queue.run(some.map(({ id }) => id));

  function receive(event: KernelEvent): void {
    changes.add((state) => applyKernelEvent(state, event));
    if (event.kind === "state") changes.flush();
  }

  function forgetSession(): void {
    changes.flush();
    changeCells(store, markStreamsStopped);
    store.setState(({ runs }) => ({
      runs: Object.fromEntries(Object.entries(runs).filter(([, each]) => !hasEnded(each))),
    }));
  }

  const actions: NotebookActions = {
    ...editingActions(store),
    runCells: (cellIds, source) => queue.run(cellIds, source),
    runAll: () => run(cells()),
    runAbove: (id) => run(cells().slice(0, indexOfCell(cells(), id))),
    runBelow: (id) => run(cells().slice(indexOfCell(cells(), id))),
    stop: () => queue.stop(),
    addRunHooks: (hooks) => queue.addHooks(hooks),

    runInPlace(id, selectedText) {
      const source = findCell(cells(), id)?.source ?? "";
      if (cellKind(source, store.getState().notebook.language) === "markdown") actions.select(id);
      else void queue.run([id], selectedText ? withMagicOf(source, selectedText) : undefined);
    },

    async restart() {
      queue.stop();
      forgetSession();
      await store.getState().kernel?.restart();
    },

    attach(kernel) {
      const unsubscribe = kernel.subscribe(receive);
      store.setState({ kernel });
      receive({ kind: "state", state: kernel.state });
      return () => {
        queue.stop();
        unsubscribe();
        forgetSession();
        store.setState({ kernel: undefined });
      };
    },
  };
  return { ...store, actions };
}

function markStreamsStopped(cells: Cell[]): Cell[] {
  return cells.map((cell) => {
    const outputs = withStreamsStopped(cell.outputs);
    return outputs === cell.outputs ? cell : { ...cell, outputs };
  });
}
