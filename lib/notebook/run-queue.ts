/** Runs cells one at a time, in the order asked. A cell that does not end well drops those behind it. */
import { messageOf } from "@/lib/common/errors";
import type { Kernel, RunOutcome } from "@/lib/kernel/kernel";
import { cellKind, findCell } from "./cells";
import type { Change, ChangeBatcher } from "./change-batcher";
import type { Cell } from "./notebook";
import { withQueued, withRunBegun, withRuns, withUnqueued } from "./run-states";
import { isLocked, showNotice, stateWhere, type RunState, type StateStore } from "./state";

/** A run that ends within this time is drawn once, with its result. Until then only the status says Running. */
const BRIEF_MILLISECONDS = 150;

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

  constructor(
    private readonly store: StateStore,
    private readonly changes: ChangeBatcher,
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
    const isWaiting = new Set(this.waiting.map(({ cellId }) => cellId));
    const runnable = cellIds.filter((id) => {
      const cell = findCell(cells, id);
      return cell && cellKind(cell.source, language) !== "markdown" && !isWaiting.has(id);
    });
    const outcomes = runnable.map(
      (cellId) => new Promise<RunOutcome>((settle) => this.waiting.push({ cellId, source, settle })),
    );
    if (!state.isRunning && runnable.length > 0) void this.drain();
    this.show((now) => withQueued(now, runnable));
    return (await Promise.all(outcomes)).find((outcome) => outcome !== "ok") ?? "ok";
  }

  stop(): void {
    this.dropWaiting();
    const { kernel, isRunning } = this.store.getState();
    this.isStopping = isRunning;
    if (isRunning) kernel?.stop();
  }

  private async drain(): Promise<void> {
    this.store.setState(({ kernelState }) => ({ isRunning: true, isBusy: kernelState.phase !== "ready" }));
    const timer = setTimeout(() => this.showNow((state) => ({ ...state, isBusy: true })), BRIEF_MILLISECONDS);
    while (this.waiting.length > 0) {
      await stateWhere(this.store, ({ kernel }) => kernel !== undefined);
      const { kernel } = this.store.getState();
      const next = kernel && this.waiting.shift();
      if (!next) continue;
      this.isStopping = false;
      const outcome = await this.runOne(kernel, next).catch((error: unknown) => this.fail(next.cellId, error));
      // Stop has already dropped what was waiting; whatever waits now was asked for since.
      if (outcome !== "ok" && !this.isStopping) this.dropWaiting();
      next.settle(outcome);
    }
    clearTimeout(timer);
    this.showNow((state) => ({ ...state, isRunning: false, isBusy: false }));
  }

  private async runOne(kernel: Kernel, { cellId, source: override }: QueuedRun): Promise<RunOutcome> {
    this.markRun(cellId, { status: "running" });
    const isAllowed = await this.askHooks(cellId);
    const cell = this.cell(cellId);
    if (!cell || !isAllowed || this.isStopping) {
      this.markRun(cellId, undefined);
      return cell ? "stopped" : "ok";
    }

    const source = override ?? cell.source;
    this.changes.add((state) => withRunBegun(state, cellId));
    const startedAt = performance.now();
    const status = await kernel.run({ id: cellId, source, language: this.store.getState().notebook.language });
    const milliseconds = performance.now() - Math.max(startedAt, this.readyAt);
    this.showNow((state) => withRuns(state, [cellId], { status, source, milliseconds }));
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

  private fail(cellId: string, error: unknown): RunOutcome {
    this.markRun(cellId, undefined);
    if (this.isStopping) return "stopped";
    showNotice(this.store, `The cell could not run. ${messageOf(error)}`);
    return "error";
  }

  private dropWaiting(): void {
    const dropped = this.waiting;
    this.waiting = [];
    const cellIds = dropped.map(({ cellId }) => cellId);
    this.show((state) => withUnqueued(state, cellIds));
    for (const { settle } of dropped) settle("stopped");
  }

  private cell(id: string): Cell | undefined {
    return findCell(this.store.getState().notebook.cells, id);
  }

  private markRun(cellId: string, run: RunState | undefined): void {
    this.changes.add((state) => withRuns(state, [cellId], run));
  }

  /** At once, unless the run is still brief. */
  private show(change: Change): void {
    this.changes.add(change);
    this.changes.flushUnlessBrief();
  }

  private showNow(change: Change): void {
    this.changes.add(change);
    this.changes.flush();
  }
}
