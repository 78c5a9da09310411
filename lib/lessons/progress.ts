/** What one learner has done in one lesson. All of it is JSON, and a teacher may collect it. */
import type { CheckResult } from "./checks/run-checks";
import { hasCode, type Lesson, type Step } from "./lesson";

export interface Answer {
  guess?: string;
  /** Set once the real value has been shown, after which the guess cannot change. */
  actual?: string;
}

export interface StepProgress {
  /** The workspace has a `startSnapshot` for the step. */
  isStarted: boolean;
  /** The lesson's cells that have run without an error. */
  ranCells: string[];
  /** How often the checks have run. */
  attempts: number;
  /** The latest results. */
  results?: CheckResult[];
  /** Set when the workspace has a `checkedSnapshot`: of the latest pass, or else of the latest attempt. */
  mark?: { isPassed: boolean; seed?: string };
  hintsUsed: number;
  /** The solution was opened before the step was passed. */
  sawSolution: boolean;
  /** By the prediction's position in the step. */
  answers: Answer[];
  /** The class of each error that a cell ended in, or the exception's name when it has none. */
  errors: { name: string; count: number }[];
  /** How often "Another one" was chosen. */
  round: number;
  /** The seed of this round's practice file, once it has landed. */
  landedSeed?: string;
}

export interface Progress {
  student: string;
  hasStartingFiles: boolean;
  /** By step id. */
  steps: Record<string, StepProgress>;
}

export const NO_PROGRESS: Progress = { student: "", hasStartingFiles: false, steps: {} };

const UNTOUCHED: StepProgress = {
  isStarted: false,
  ranCells: [],
  attempts: 0,
  hintsUsed: 0,
  sawSolution: false,
  answers: [],
  errors: [],
  round: 0,
};

export const startSnapshot = (step: Step): string => `start/${step.id}`;
export const checkedSnapshot = (step: Step): string => `checked/${step.id}`;

export function progressOf({ steps }: Progress, step: Step): StepProgress {
  return Object.hasOwn(steps, step.id) ? steps[step.id] : UNTOUCHED;
}

/** A step with checks is done when they have passed, and one with only code when that has run. */
export function isDone(progress: Progress, step: Step): boolean {
  const { mark, ranCells } = progressOf(progress, step);
  if (step.checks.length > 0) return mark?.isPassed ?? false;
  return hasCode(step) && step.cells.every(({ id, isCode }) => !isCode || ranCells.includes(id));
}

/** Steps that are only read are not counted. */
export function tally(lesson: Lesson, progress: Progress): { done: number; total: number } {
  const counted = lesson.steps.filter((step) => hasCode(step) || step.checks.length > 0);
  return { done: counted.filter((step) => isDone(progress, step)).length, total: counted.length };
}

/** The step as if it had not been run. What was tried, asked for and predicted stays on record. */
export function rewound(step: StepProgress): StepProgress {
  return { ...step, isStarted: false, ranCells: [], results: undefined, mark: undefined, landedSeed: undefined };
}

export function withError({ errors }: StepProgress, name: string): StepProgress["errors"] {
  const count = (errors.find((error) => error.name === name)?.count ?? 0) + 1;
  return [...errors.filter((error) => error.name !== name), { name, count }];
}
