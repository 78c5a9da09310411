/** Turns the kernel's events into state. Frequent ones are batched, so a printing loop costs a few renders a second. */
import type { KernelEvent } from "@/lib/kernel/kernel";
import { updateCell } from "./cells";
import { addOutput } from "./outputs";
import type { NotebookState, StateStore } from "./state";

const BATCH_MILLISECONDS = 60;

function applyKernelEvent(state: NotebookState, event: KernelEvent): NotebookState {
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

export class EventBatcher {
  private events: KernelEvent[] = [];
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly store: StateStore) {}

  add = (event: KernelEvent): void => {
    this.events.push(event);
    if (event.kind === "state") this.flush();
    else this.timer ??= setTimeout(this.flush, BATCH_MILLISECONDS);
  };

  flush = (): void => {
    clearTimeout(this.timer);
    this.timer = undefined;
    const events = this.events.splice(0);
    if (events.length > 0) this.store.setState((state) => events.reduce(applyKernelEvent, state));
  };
}
