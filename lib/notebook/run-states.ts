/** The notebook's next state, as a cell goes through the run queue. */
import { updateCell } from "./cells";
import { withOutputsCleared } from "./outputs";
import type { NotebookState, RunState } from "./state";

export function withRuns(state: NotebookState, cellIds: string[], run: RunState | undefined): NotebookState {
  return { ...state, runs: { ...state.runs, ...Object.fromEntries(cellIds.map((id) => [id, run])) } };
}

/** A cell that is asked for again while it runs still shows as running. */
export function withQueued(state: NotebookState, cellIds: string[]): NotebookState {
  const idle = cellIds.filter((id) => state.runs[id]?.status !== "running");
  return withRuns(state, idle, { status: "queued" });
}

export function withUnqueued(state: NotebookState, cellIds: string[]): NotebookState {
  const queued = cellIds.filter((id) => state.runs[id]?.status === "queued");
  return withRuns(state, queued, undefined);
}

/** Makes way for the outputs of a new run. */
export function withRunBegun(state: NotebookState, cellId: string): NotebookState {
  const { notebook, hiddenOutputs, timesRun } = state;
  return {
    ...state,
    notebook: { ...notebook, cells: updateCell(notebook.cells, cellId, withOutputsCleared) },
    hiddenOutputs: hiddenOutputs.filter((id) => id !== cellId),
    timesRun: { ...timesRun, [cellId]: (timesRun[cellId] ?? 0) + 1 },
  };
}
