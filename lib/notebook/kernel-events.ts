import type { KernelEvent } from "@/lib/kernel/kernel";
import { updateCell } from "./cells";
import { addOutput } from "./outputs";
import type { NotebookState } from "./state";

/** The notebook's next state, from its last state and one event of the kernel. */
export function applyKernelEvent(state: NotebookState, event: KernelEvent): NotebookState {
  switch (event.kind) {
    case "state":
      return {
        ...state,
        kernelState: event.state,
        isElsewhere: state.isElsewhere || event.state.phase === "inUseElsewhere",
        workspaceVersion: state.workspaceVersion + (event.state.phase === "ready" ? 1 : 0),
      };
    case "output": {
      const cells = updateCell(state.notebook.cells, event.cellId, (cell) => ({
        ...cell,
        outputs: addOutput(cell.outputs, event.output),
      }));
      return { ...state, notebook: { ...state.notebook, cells } };
    }
    case "loadProgress": {
      const { cellId, files, totalFiles, rows } = event;
      if (cellId === undefined || state.runs[cellId]?.status !== "running") return state;
      return {
        ...state,
        runs: { ...state.runs, [cellId]: { status: "running", progress: { files, totalFiles, rows } } },
      };
    }
    case "widgets":
      return { ...state, notebook: { ...state.notebook, widgets: event.widgets } };
    case "workspaceChanged":
      return { ...state, workspaceVersion: state.workspaceVersion + 1 };
    default:
      return state;
  }
}
