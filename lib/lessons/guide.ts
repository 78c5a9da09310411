/**
 * Follows a learner through a lesson. It listens to the notebook's runs: before a step's first
 * cell it takes a snapshot to restart from, and after the last it runs the checks.
 */
import { createStore, type StoreApi } from "zustand/vanilla";
import { messageOf, SparkError } from "@/lib/common/errors";
import type { Kernel, RunOutcome } from "@/lib/kernel/kernel";
import { cellKind } from "@/lib/notebook/cells";
import type { Cell } from "@/lib/notebook/notebook";
import { withRuns } from "@/lib/notebook/run-states";
import { hasEnded, isLocked, type NotebookState } from "@/lib/notebook/state";
import type { NotebookStore } from "@/lib/notebook/store";
import { allPassed, runChecks } from "./checks/run-checks";
import { WorkspaceReader } from "./checks/workspace-reader";
import { landPracticeFile, landStartingFiles, practiceSeed } from "./landing";
import { cellsOf, isExercise, type Prediction, type Step } from "./lesson";
import { freshLesson, type OpenedLesson } from "./open-lesson";
import {
  checkedSnapshot,
  isDone,
  NO_PROGRESS,
  progressOf,
  rewound,
  startSnapshot,
  withError,
  type Answer,
  type StepProgress,
} from "./progress";
import { cellsInStep, hasOwnCode, stepOfCell, withOriginalCells } from "./working-copy";

export type GuideState = Omit<OpenedLesson, "notebook">;

/** The seed of the practice file that the step shows now. */
export function seedOf({ lesson, progress }: GuideState, step: Step): string | undefined {
  const { landedSeed, round } = progressOf(progress, step);
  return step.practiceFolder ? (landedSeed ?? practiceSeed(lesson, step, progress.student, round)) : undefined;
}

/** The definition cells that ran in an earlier Python session and not in this one. */
export function lostDefinitions({ lesson, progress }: GuideState, runs: NotebookState["runs"]): string[] {
  return lesson.steps.flatMap((step) => {
    const { ranCells } = progressOf(progress, step);
    return step.cells
      .filter(({ id, isDefinition }) => isDefinition && ranCells.includes(id) && !runs[id])
      .map(({ id }) => id);
  });
}

export class Guide {
  readonly store: StoreApi<GuideState>;
  private work: Promise<void> = Promise.resolve();

  constructor(
    private readonly notebook: NotebookStore,
    { notebook: _, ...state }: OpenedLesson,
  ) {
    this.store = createStore(() => state);
  }

  /** Returns the function that stops following. */
  follow(): () => void {
    const undo = [
      this.notebook.actions.addRunHooks({
        beforeRun: (cell) => this.inTurn(() => this.begin(this.stepOf(cell))).then(() => true),
        afterRun: (cell, outcome) => this.inTurn(() => this.afterRun(cell, outcome)),
      }),
      // A worker that died, or another tab that took over, has lost the variables just as a reload does.
      this.notebook.subscribe(({ kernelState }, before) => {
        if (before.kernelState.phase !== "ready" || kernelState.phase === "ready") return;
        this.forgetRuns(cellsOf(this.state.lesson).filter(({ isDefinition }) => isDefinition));
      }),
    ];
    return () => undo.forEach((step) => step());
  }

  /** Puts the lesson's starting files in the workspace, once. */
  prepare(): Promise<void> {
    return this.inTurn(() => this.ensureStartingFiles());
  }

  check(step: Step): Promise<void> {
    return this.inTurn(() => this.judge(step));
  }

  predict(step: Step, prediction: Prediction, guess: string): void {
    if (this.answerTo(step, prediction).actual === undefined) this.setAnswer(step, prediction, { guess });
  }

  showHint(step: Step): void {
    this.change(step, ({ hintsUsed }) => ({ hintsUsed: Math.min(hintsUsed + 1, step.hints.length) }));
  }

  showSolution(step: Step): void {
    if (!isDone(this.state.progress, step)) this.change(step, () => ({ sawSolution: true }));
  }

  setStudent(student: string): void {
    this.store.setState(({ progress }) => ({ progress: { ...progress, student } }));
  }

  landPractice(step: Step): Promise<void> {
    return this.inTurn(async () => {
      const seed = seedOf(this.state, step);
      if (seed === undefined) return;
      await this.begin(step);
      await landPracticeFile(this.kernel, this.state.lesson, step, seed);
      this.change(step, () => ({ landedSeed: seed }));
    });
  }

  anotherPractice(step: Step): void {
    this.change(step, ({ round }) => ({ round: round + 1, landedSeed: undefined, results: undefined, answers: [] }));
  }

  /** Reruns the definitions that a reload lost. Nothing lands or loads. */
  rebuild(): Promise<RunOutcome> {
    return this.notebook.actions.runCells(lostDefinitions(this.state, this.notebook.getState().runs));
  }

  /** Puts files, checkpoints and tables back as they were when `step` began. That undoes the later steps too. */
  restartStep(step: Step): Promise<void> {
    this.notebook.actions.stop();
    return this.inTurn(async () => {
      if (!this.progressOf(step).isStarted) return;
      const { lesson } = this.state;
      const undone = lesson.steps.slice(lesson.steps.indexOf(step));
      await this.kernel.request("restoreSnapshot", { name: startSnapshot(step) });
      for (const each of undone) this.change(each, rewound);
      this.clearOutputs(undone.flatMap((each) => this.cellsIn(each)));
      const names = undone.flatMap((each) => [startSnapshot(each), checkedSnapshot(each)]);
      await this.kernel.request("removeSnapshots", { names });
    });
  }

  restoreCells(step: Step): void {
    this.replaceCells(withOriginalCells(this.state.lesson, this.cells, step));
  }

  /** Starts again with an empty workspace and the newest text of the lesson. */
  reset(): Promise<void> {
    this.notebook.actions.stop();
    return this.inTurn(async () => {
      const { key, source, newerSource, progress } = this.state;
      const { notebook, ...fresh } = freshLesson(key, newerSource ?? source);
      await this.kernel.request("resetWorkspace", {});
      this.store.setState({ ...fresh, progress: { ...NO_PROGRESS, student: progress.student } }, true);
      this.notebook.actions.updateNotebook({ name: notebook.name, compute: notebook.compute });
      this.replaceCells(notebook.cells);
      await this.notebook.actions.restart();
      await this.ensureStartingFiles();
    });
  }

  private async ensureStartingFiles(): Promise<void> {
    const { lesson, progress } = this.state;
    if (progress.hasStartingFiles || lesson.startingFiles.length === 0) return;
    await landStartingFiles(this.kernel, lesson);
    this.store.setState((state) => ({ progress: { ...state.progress, hasStartingFiles: true } }));
  }

  private async begin(step: Step): Promise<void> {
    await this.ensureStartingFiles();
    if (this.progressOf(step).isStarted) return;
    await this.kernel.request("takeSnapshot", { name: startSnapshot(step) });
    this.change(step, () => ({ isStarted: true }));
  }

  private async afterRun(cell: Cell, outcome: RunOutcome): Promise<void> {
    const step = this.stepOf(cell);
    const error = cell.outputs.find((output) => output.kind === "error");
    if (error && outcome === "error") {
      this.change(step, (progress) => ({ errors: withError(progress, error.condition ?? error.name) }));
    }
    if (outcome !== "ok") return;
    this.change(step, ({ ranCells }) => ({ ranCells: [...new Set([...ranCells, cell.id])] }));
    // An exercise's real values mean nothing until it is right, so they wait for its checks.
    if (!isExercise(step)) await this.reveal(step, (prediction) => prediction.cellId === cell.id);
    if (this.isDueForCheck(step, cell)) await this.judge(step);
  }

  private isDueForCheck(step: Step, cell: Cell): boolean {
    const { lesson } = this.state;
    const { results } = this.progressOf(step);
    if (step.checks.length === 0 || allPassed(results)) return false;
    const cells = this.cellsIn(step).filter(({ source }) => cellKind(source, lesson.language) !== "markdown");
    // Running an untouched starter, as Run all does, is not an attempt.
    if (isExercise(step) && !hasOwnCode(lesson, cells)) return false;
    const given = step.cells.filter(({ isCode }) => isCode);
    if (cell.id === cells.at(-1)?.id || cell.id === given.at(-1)?.id) return true;
    return results !== undefined && !given.some(({ id, isDefinition }) => id === cell.id && isDefinition);
  }

  private async judge(step: Step): Promise<void> {
    const { lesson } = this.state;
    const seed = seedOf(this.state, step);
    const results = await runChecks(this.kernel, lesson, step, seed);
    const isPassed = allPassed(results);
    const wasPassed = this.progressOf(step).mark?.isPassed;
    if (isPassed || !wasPassed) {
      await this.kernel.request("takeSnapshot", { name: checkedSnapshot(step) });
      this.change(step, () => ({ mark: { isPassed, seed } }));
    }
    if (isPassed) await this.reveal(step, () => true);
    this.change(step, ({ attempts }) => ({ results, attempts: attempts + 1 }));
    if (!isPassed || wasPassed) return;
    // Restarting a later step that Run all only brushed past must not undo this pass, so that step begins anew.
    for (const later of lesson.steps.slice(lesson.steps.indexOf(step) + 1)) {
      const { isStarted, mark } = this.progressOf(later);
      if (isStarted && !mark && isExercise(later)) this.change(later, () => ({ isStarted: false }));
    }
  }

  private async reveal(step: Step, isDue: (prediction: Prediction) => boolean): Promise<void> {
    const reader = new WorkspaceReader(this.kernel, this.state.lesson.names, seedOf(this.state, step));
    for (const prediction of step.predictions.filter(isDue)) {
      if (this.answerTo(step, prediction).actual !== undefined) continue;
      const reading = await reader.read(prediction.query);
      if ("value" in reading) this.setAnswer(step, prediction, { actual: reading.value });
    }
  }

  private answerTo(step: Step, prediction: Prediction): Answer {
    return this.progressOf(step).answers[step.predictions.indexOf(prediction)] ?? {};
  }

  private setAnswer(step: Step, prediction: Prediction, change: Answer): void {
    const answers = step.predictions.map((each) => ({
      ...this.answerTo(step, each),
      ...(each === prediction && change),
    }));
    this.change(step, () => ({ answers }));
  }

  /** Undoing an earlier delete would now bring back a second cell with the same id. */
  private replaceCells(cells: Cell[]): void {
    this.notebook.actions.updateNotebook({ cells });
    this.notebook.setState({ deleted: [] });
  }

  private clearOutputs(cleared: Cell[]): void {
    const cells = this.cells.map((cell) => (cleared.includes(cell) ? { ...cell, outputs: [] } : cell));
    this.notebook.actions.updateNotebook({ cells });
    this.forgetRuns(cleared);
  }

  private forgetRuns(cells: { id: string }[]): void {
    const finished = cells.map(({ id }) => id).filter((id) => hasEnded(this.notebook.getState().runs[id]));
    this.notebook.setState((state) => withRuns(state, finished, undefined));
  }

  private change(step: Step, change: (progress: StepProgress) => Partial<StepProgress>): void {
    const changed = { ...this.progressOf(step), ...change(this.progressOf(step)) };
    this.store.setState(({ progress }) => ({
      progress: { ...progress, steps: { ...progress.steps, [step.id]: changed } },
    }));
  }

  /** One at a time, so that a run never starts halfway through a check or a restore. */
  private inTurn(task: () => Promise<void>): Promise<void> {
    this.work = this.work
      .then(() => (isLocked(this.notebook.getState()) ? undefined : task()))
      .catch((error: unknown) => {
        const wasStopped = error instanceof SparkError && error.condition === "OPERATION_CANCELED";
        if (!wasStopped) this.notebook.actions.setNotice(messageOf(error));
      });
    return this.work;
  }

  private progressOf(step: Step): StepProgress {
    return progressOf(this.state.progress, step);
  }

  private stepOf(cell: Cell): Step {
    return stepOfCell(this.state.lesson, this.cells, cell.id);
  }

  private cellsIn(step: Step): Cell[] {
    return cellsInStep(this.state.lesson, this.cells, step);
  }

  private get state(): GuideState {
    return this.store.getState();
  }

  private get cells(): Cell[] {
    return this.notebook.getState().notebook.cells;
  }

  private get kernel(): Kernel {
    const { kernel } = this.notebook.getState();
    if (!kernel) throw new Error("The workspace is not open yet.");
    return kernel;
  }
}
