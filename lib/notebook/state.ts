/** Everything that the page knows about one open notebook. */
import type { StoreApi } from "zustand/vanilla";
import type { Kernel, KernelState, RunOutcome } from "@/lib/kernel/kernel";
import type { Cell, Notebook } from "./notebook";

export interface LoadProgress {
  files: number;
  totalFiles: number;
  rows: number;
}

export type RunState =
  | { status: "queued" }
  | { status: "running"; progress?: LoadProgress }
  /** `source` is the text that ran. */
  | { status: RunOutcome; milliseconds: number; source: string };

export interface Selection {
  cellId: string;
  mode: "command" | "edit";
  /** Set when the keyboard focus should follow the selection, rather than having caused it. */
  takesFocus: boolean;
}

export interface Notice {
  /** Plain text, in which `backquotes` mark code. */
  text: string;
  tone: "info" | "warning";
}

export interface NotebookState {
  notebook: Notebook;
  /** Set for good by the screen, as for a hand-in. See `isLocked`. */
  readOnly: boolean;
  kernel?: Kernel;
  kernelState: KernelState;
  /** Set from when another tab is found to have the workspace until its edits have been read in here. */
  isElsewhere: boolean;
  /** Set from the request for a run until the last queued cell ends. */
  isRunning: boolean;
  /** Set once a run has lasted long enough to be worth drawing. Spinners and disabled buttons follow this. */
  isBusy: boolean;
  /** By cell id, since the kernel started. */
  runs: Record<string, RunState | undefined>;
  /** By cell id. Each run's outputs get views of their own, even if the old ones were never seen to go. */
  timesRun: Record<string, number | undefined>;
  selection?: Selection;
  /** Deleted cells, the latest last. */
  deleted: { cell: Cell; index: number }[];
  clipboard?: Cell;
  /** Grows whenever files, tables or checkpoints change. */
  workspaceVersion: number;
  /** Something to tell the learner about the whole notebook, such as a save that failed. */
  notice?: Notice;
  showsLineNumbers: boolean;
  /** The cells whose output is folded away. */
  hiddenOutputs: string[];
}

export type StateStore = StoreApi<NotebookState>;

/** Whether cells may be neither edited nor run. */
export const isLocked = ({ readOnly, isElsewhere }: NotebookState): boolean => readOnly || isElsewhere;

/** Most runs end within moments. Until one has lasted longer, views leave the processor to the workers. */
export const isRunBrief = ({ isRunning, isBusy }: NotebookState): boolean => isRunning && !isBusy;

export const hasEnded = (run: RunState | undefined): run is Extract<RunState, { status: RunOutcome }> =>
  run !== undefined && run.status !== "queued" && run.status !== "running";

/** Resolves once the state passes `test`. */
export function stateWhere(store: StateStore, test: (state: NotebookState) => boolean): Promise<void> {
  return new Promise((resolve) => {
    if (test(store.getState())) return resolve();
    const unsubscribe = store.subscribe((state) => {
      if (!test(state)) return;
      unsubscribe();
      resolve();
    });
  });
}

export function showNotice(store: StateStore, text: string | undefined, tone: Notice["tone"] = "warning"): void {
  store.setState({ notice: text === undefined ? undefined : { text, tone } });
}

export function changeCells(store: StateStore, change: (cells: Cell[]) => Cell[]): void {
  store.setState((state) => {
    const cells = change(state.notebook.cells);
    return cells === state.notebook.cells ? state : { notebook: { ...state.notebook, cells } };
  });
}
