/** Runs cells one at a time, in the order asked. A cell that does not end well drops those behind it. */
import { messageOf } from "@/lib/common/errors";
import type { Kernel, RunOutcome } from "@/lib/kernel/kernel";
import { cellKind, findCell, updateCell } from "./cells";
import type { Cell } from "./notebook";
import { withOutputsCleared } from "./outputs";
import { changeCells, isLocked, showNotice, type CellRun, type StateStore } from "./state";

export interface RunHooks {
  /** Awaited before a cell runs. `false` cancels it and the cells behind it. */
  beforeRun?(cell: Cell): Promise<boolean | undefined> | boolean | undefined;
  /** Awaited before the next cell runs. `cell` has its outputs. */
  afterRun?(cell: Cell, outcome: RunOutcome): Promise<void> | void;
}

interface QueuedRun {
  cellId: string;
  /** Runs in place of the cell's own text. */
  source?: string;
  settle(outcome: RunOutcome): void;
}

export class RunQueue {
  private waiting: QueuedRun[] = [];
  private readonly hooks = new Set<RunHooks>();
  private isStopping = false;
  /** A cell's time leaves out any wait for the kernel to start. */
  private readyAt = 0;

  /** `flushOutputs` puts every output that the kernel has sent into the store. */
  constructor(
    private readonly store: StateStore,
    private readonly flushOutputs: () => void,
  ) {
    store.subscribe(({ kernelState }, before) => {
      if (kernelState !== before.kernelState && kernelState.phase === "ready") this.readyAt = performance.now();
    });
  }

  addHooks(hooks: RunHooks): () => void {
    this.hooks.add(hooks);
    return () => void this.hooks.delete(hooks);
  }

  /** Resolves to "ok" when all of the cells ran well, and otherwise to the first other outcome. */
  async run(cellIds: string[], source?: string): Promise<RunOutcome> {
    const state = this.store.getState();
    if (isLocked(state)) return "stopped";
    const { cells, language } = state.notebook;
    const runnable = cellIds.filter((id) => {
      const cell = findCell(cells, id);
      return cell && cellKind(cell.source, language) !== "markdown" && state.runs[id]?.status !== "queued";
    });
    const outcomes = runnable.map(
      (cellId) => new Promise<RunOutcome>((settle) => this.waiting.push({ cellId, source, settle })),
    );
    this.setRuns(
      runnable.filter((id) => state.runs[id]?.status !== "running"),
      { status: "queued" },
    );
    if (!state.isRunning && runnable.length > 0) void this.drain();
    return (await Promise.all(outcomes)).find((outcome) => outcome !== "ok") ?? "ok";
  }

  stop(): void {
    this.dropWaiting();
    const { kernel, isRunning } = this.store.getState();
    this.isStopping = isRunning;
    if (isRunning) kernel?.stop();
  }

  private async drain(): Promise<void> {
    this.store.setState({ isRunning: true });
    for (let next = this.waiting.shift(); next; next = this.waiting.shift()) {
      this.isStopping = false;
      const outcome = await this.runOne(next).catch((error: unknown) => this.fail(next.cellId, error));
      // Stop has already dropped what was waiting; whatever waits now was asked for since.
      if (outcome !== "ok" && !this.isStopping) this.dropWaiting();
      next.settle(outcome);
    }
    this.store.setState({ isRunning: false });
  }

  private async runOne({ cellId, source: override }: QueuedRun): Promise<RunOutcome> {
    const kernel = await this.connectedKernel();
    this.setRuns([cellId], { status: "running" });
    const isAllowed = await this.askHooks(cellId);
    const cell = this.cell(cellId);
    if (!cell || !isAllowed || this.isStopping) {
      this.setRuns([cellId], undefined);
      return cell ? "stopped" : "ok";
    }

    const source = override ?? cell.source;
    this.flushOutputs();
    changeCells(this.store, (cells) => updateCell(cells, cellId, withOutputsCleared));
    this.store.setState(({ hiddenOutputs }) => ({ hiddenOutputs: hiddenOutputs.filter((id) => id !== cellId) }));
    const startedAt = performance.now();
    const status = await kernel.run({ id: cellId, source, language: this.store.getState().notebook.language });
    this.flushOutputs();
    this.setRuns([cellId], { status, source, milliseconds: performance.now() - Math.max(startedAt, this.readyAt) });

    for (const hooks of [...this.hooks]) await hooks.afterRun?.(this.cell(cellId) ?? cell, status);
    return status;
  }

  private async askHooks(cellId: string): Promise<boolean> {
    for (const hooks of [...this.hooks]) {
      const cell = this.cell(cellId);
      if (cell && (await hooks.beforeRun?.(cell)) === false) return false;
    }
    return true;
  }

  private connectedKernel(): Promise<Kernel> {
    return new Promise((resolve) => {
      const { kernel } = this.store.getState();
      if (kernel) return resolve(kernel);
      const unsubscribe = this.store.subscribe((state) => {
        if (!state.kernel) return;
        unsubscribe();
        resolve(state.kernel);
      });
    });
  }

  private fail(cellId: string, error: unknown): RunOutcome {
    this.setRuns([cellId], undefined);
    if (this.isStopping) return "stopped";
    showNotice(this.store, `The cell could not run. ${messageOf(error)}`);
    return "error";
  }

  private dropWaiting(): void {
    const dropped = this.waiting;
    this.waiting = [];
    const { runs } = this.store.getState();
    this.setRuns(
      dropped.map(({ cellId }) => cellId).filter((id) => runs[id]?.status === "queued"),
      undefined,
    );
    for (const { settle } of dropped) settle("stopped");
  }

  private cell(id: string): Cell | undefined {
    return findCell(this.store.getState().notebook.cells, id);
  }

  private setRuns(cellIds: string[], run: CellRun | undefined): void {
    this.store.setState(({ runs }) => ({ runs: { ...runs, ...Object.fromEntries(cellIds.map((id) => [id, run])) } }));
  }
}
