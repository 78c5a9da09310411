/** Plays a lesson as its author meant it: solutions must pass their checks, and starters and wrong answers must not. */
import type { Kernel } from "@/lib/kernel/kernel";
import type { Output } from "@/lib/kernel/output";
import { isRightGuess } from "./checks/compare";
import { allPassed, runChecks, type CheckResult } from "./checks/run-checks";
import { WorkspaceReader } from "./checks/workspace-reader";
import { landPracticeFile, landStartingFiles, practiceSeed } from "./landing";
import { isExercise, type Lesson, type LessonCell, type Prediction, type Step } from "./lesson";

export interface Problem {
  line: number;
  text: string;
}

/** One step, played with its solutions. */
export interface StepReport {
  step: Step;
  problems: Problem[];
  outputs: Output[];
  /** The real value of each prediction. */
  answers: string[];
}

const SNAPSHOT = "validation";

/** Empties the kernel's workspace first, so give it a temporary one. */
export async function validateLesson(
  kernel: Kernel,
  lesson: Lesson,
  onStep?: (report: StepReport) => void,
): Promise<StepReport[]> {
  await kernel.request("resetWorkspace", {});
  await kernel.request("runSqlCell", { text: "USE workspace.default" });
  await kernel.request("setCompute", { compute: lesson.compute });
  await landStartingFiles(kernel, lesson);
  const reports: StepReport[] = [];
  for (const step of lesson.steps) {
    const trial = new StepTrial(kernel, lesson, step);
    await trial.playFailingAnswers();
    await trial.playSolutions();
    reports.push(trial.report);
    onStep?.(trial.report);
  }
  return reports;
}

class StepTrial {
  readonly report: StepReport;
  private readonly seed?: string;
  private readonly code: LessonCell[];

  constructor(
    private readonly kernel: Kernel,
    private readonly lesson: Lesson,
    private readonly step: Step,
  ) {
    this.report = { step, problems: [], outputs: [], answers: [] };
    this.seed = step.practiceFolder && practiceSeed(lesson, step, "", 0);
    this.code = step.cells.filter(({ isCode }) => isCode);
  }

  async playFailingAnswers(): Promise<void> {
    if (!isExercise(this.step)) return;
    await this.kernel.request("takeSnapshot", { name: SNAPSHOT });
    for (const exercise of this.code.filter((cell) => cell.isExercise)) {
      if (await this.passesWith(exercise, exercise.source)) {
        this.complain(exercise.line, "The starter already passes the step's checks.");
      }
      for (const { source, line } of exercise.wrongAnswers) {
        if (await this.passesWith(exercise, source)) this.complain(line, "This wrong answer passes the step's checks.");
      }
    }
  }

  async playSolutions(): Promise<void> {
    const { step } = this;
    await this.landPractice();
    for (const cell of this.code) {
      if (cell.isExercise && cell.solution === undefined) this.complain(cell.line, "This exercise has no @solution.");
      const outputs = await this.run(cell, cell.solution ?? cell.source);
      this.report.outputs.push(...outputs);
      const error = outputs.find((output) => output.kind === "error");
      if (error)
        this.complain(
          cell.line,
          `${cell.solution ? "The solution for this" : "This"} cell fails: ${error.name}: ${error.message}`,
        );
      if (!isExercise(step)) await this.answer(step.predictions.filter(({ cellId }) => cellId === cell.id));
    }
    if (isExercise(step)) await this.answer(step.predictions);
    for (const [index, { label, isPassed, found, expected, advice }] of (await this.check()).entries()) {
      const why = found === undefined ? advice : `found ${found}, expected ${expected}.`;
      if (!isPassed) this.complain(step.checks[index].line, `${label}: ${why}`);
    }
  }

  /** Leaves the workspace and Python's definitions as it found them. */
  private async passesWith(exercise: LessonCell, source: string): Promise<boolean> {
    await this.landPractice();
    for (const cell of this.code) await this.run(cell, cell === exercise ? source : (cell.solution ?? cell.source));
    const isPassed = allPassed(await this.check());
    await this.kernel.request("restoreSnapshot", { name: SNAPSHOT });
    const earlier = this.lesson.steps.slice(0, this.lesson.steps.indexOf(this.step)).flatMap(({ cells }) => cells);
    for (const cell of earlier) if (cell.isDefinition) await this.run(cell, cell.solution ?? cell.source);
    return isPassed;
  }

  private async answer(predictions: Prediction[]): Promise<void> {
    const reader = new WorkspaceReader(this.kernel, this.lesson.names, this.seed);
    for (const { query, choices, line } of predictions) {
      const reading = await reader.read(query);
      if ("problem" in reading) {
        this.complain(line, `This prediction has no answer. ${reading.problem}`);
        continue;
      }
      this.report.answers.push(reading.value);
      if (choices.length > 0 && !choices.some((choice) => isRightGuess(choice, reading.value))) {
        this.complain(line, `The real value, ${reading.value}, is not among the choices.`);
      }
    }
  }

  private async run({ id }: LessonCell, source: string): Promise<Output[]> {
    const outputs: Output[] = [];
    const unsubscribe = this.kernel.subscribe((event) => {
      if (event.kind === "output" && event.cellId === id) outputs.push(event.output);
    });
    await this.kernel.run({ id, source, language: this.lesson.language }).finally(unsubscribe);
    return outputs;
  }

  private async landPractice(): Promise<void> {
    if (this.seed) await landPracticeFile(this.kernel, this.lesson, this.step, this.seed);
  }

  private check(): Promise<CheckResult[]> {
    return runChecks(this.kernel, this.lesson, this.step, this.seed);
  }

  private complain(line: number, text: string): void {
    this.report.problems.push({ line, text });
  }
}
