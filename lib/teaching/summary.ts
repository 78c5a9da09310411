/** What a class's hand-ins say as a whole. */
import { isRightGuess } from "@/lib/lessons/checks/compare";
import type { Step } from "@/lib/lessons/lesson";
import { progressOf, type Progress } from "@/lib/lessons/progress";
import { spreadsheetCsv } from "@/lib/notebook/tables/csv";
import { checkedSteps } from "./marking";
import type { ClassReview } from "./review";

export type Verdict = "passed" | "failed" | "not tried";

/** Something that `students` of the class had in common. */
export interface Finding {
  label: string;
  detail?: string;
  students: number;
}

const MANY_ATTEMPTS = 3;

export function verdictOf(progress: Progress, step: Step): Verdict {
  const { mark } = progressOf(progress, step);
  return mark ? (mark.isPassed ? "passed" : "failed") : "not tried";
}

export const scoreOf = (progress: Progress, steps: Step[]): number =>
  steps.filter((step) => verdictOf(progress, step) === "passed").length;

const mostFirst = (findings: Finding[]): Finding[] =>
  findings.filter(({ students }) => students > 0).sort((a, b) => b.students - a.students);

/** How often each value occurs, the commonest first. */
function tallied(values: string[]): Finding[] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return mostFirst([...counts].map(([label, students]) => ({ label, students })));
}

/** Stuck means that the step was tried and not passed, or passed only with hints, the solution or many attempts. */
export function stuckSteps({ lesson, students }: ClassReview): Finding[] {
  return mostFirst(
    checkedSteps(lesson).map((step) => {
      const stuck = students.filter(({ progress }) => {
        const { attempts, hintsUsed, sawSolution } = progressOf(progress, step);
        return verdictOf(progress, step) === "failed" || attempts >= MANY_ATTEMPTS || hintsUsed > 0 || sawSolution;
      });
      const unpassed = stuck.length - stuck.filter(({ progress }) => verdictOf(progress, step) === "passed").length;
      return {
        label: step.title,
        students: stuck.length,
        detail: unpassed > 0 ? `${unpassed} did not pass` : "All passed in the end",
      };
    }),
  );
}

export function commonErrors({ students }: ClassReview): Finding[] {
  const errorsOf = ({ steps }: Progress): string[] =>
    Object.values(steps).flatMap(({ errors }) => errors.map(({ name }) => name));
  return tallied(students.flatMap(({ progress }) => [...new Set(errorsOf(progress))]));
}

export function wrongPredictions({ lesson, students }: ClassReview): Finding[] {
  return mostFirst(
    lesson.steps.flatMap((step) =>
      step.predictions.map(({ question }, index) => {
        const guesses = students.flatMap(({ progress }) => {
          const { guess = "", actual } = progressOf(progress, step).answers[index] ?? {};
          return guess.trim() && actual !== undefined && !isRightGuess(guess, actual)
            ? [`Said ${guess.trim()}; it was ${actual}`]
            : [];
        });
        return { label: question, students: guesses.length, detail: tallied(guesses)[0]?.label };
      }),
    ),
  );
}

export function gradebookCsv({ lesson, students }: ClassReview): string {
  const steps = checkedSteps(lesson);
  const header = [
    "Student",
    "Passed",
    "Out of",
    ...steps.map(({ title }) => title),
    "Attempts",
    "Hints",
    "Solutions seen",
    "Handed in",
    "Remarks",
  ];
  const rows = students.map(({ progress, record, remarks }) => {
    const work = steps.map((step) => progressOf(progress, step));
    const total = (amount: (step: (typeof work)[number]) => number): number =>
      work.reduce((sum, step) => sum + amount(step), 0);
    return [
      record.student,
      scoreOf(progress, steps),
      steps.length,
      ...steps.map((step) => scoreOf(progress, [step])),
      total(({ attempts }) => attempts),
      total(({ hintsUsed }) => hintsUsed),
      total(({ sawSolution }) => Number(sawSolution)),
      new Date(record.createdAt).toISOString(),
      remarks.join(" ") || null,
    ].map((value) => (value === null ? null : String(value)));
  });
  return spreadsheetCsv([header, ...rows]);
}
