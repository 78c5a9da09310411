/** Marks one hand-in with the teacher's own checks, on the student's snapshots. No Python runs. */
import type { EngineAccess } from "@/lib/kernel/kernel";
import { allPassed, runChecks, type CheckResult } from "@/lib/lessons/checks/run-checks";
import { practiceSeed } from "@/lib/lessons/landing";
import type { Lesson, Step } from "@/lib/lessons/lesson";
import { checkedSnapshot, NO_PROGRESS, progressOf, type Progress } from "@/lib/lessons/progress";
import { lookUp } from "@/lib/sql/session";
import type { HandIn, HandInRecord } from "./hand-in";

export interface Marked {
  /** The student's record, with every check result and mark replaced by the teacher's own. */
  progress: Progress;
  /** What the teacher should know about this hand-in. */
  remarks: string[];
}

export const checkedSteps = (lesson: Lesson): Step[] => lesson.steps.filter(({ checks }) => checks.length > 0);

/** `engine` must have a workspace in memory, which this replaces. */
export async function markHandIn(engine: EngineAccess, lesson: Lesson, { record, workspace }: HandIn): Promise<Marked> {
  await engine.request("importWorkspace", { bytes: workspace });
  const snapshots = new Set((await engine.request("listSnapshots", {})).map(({ name }) => name));
  const progress: Progress = { student: record.student, hasStartingFiles: true, steps: {} };
  const remarks: string[] = [];
  for (const step of lesson.steps) {
    const { mark: claimed, ...work } = lookUp(record.steps, step.id) ?? {};
    const seed = seedFor(lesson, step, record, claimed?.seed);
    let results: CheckResult[] | undefined;
    if (step.checks.length > 0 && snapshots.has(checkedSnapshot(step))) {
      await engine.request("restoreSnapshot", { name: checkedSnapshot(step) });
      results = await runChecks(engine, lesson, step, seed?.text);
      if (seed?.isBorrowed) remarks.push(`The practice file in “${step.title}” was made for another name.`);
    }
    const mark = results && { isPassed: allPassed(results), seed: seed?.text };
    progress.steps[step.id] = { ...progressOf(NO_PROGRESS, step), ...work, results, mark, landedSeed: mark?.seed };
  }
  return { progress, remarks };
}

/** The file is worked out again from its seed. A student may have given their name only when handing in. */
function seedFor(
  lesson: Lesson,
  step: Step,
  { student }: HandInRecord,
  claimed?: string,
): { text: string; isBorrowed: boolean } | undefined {
  if (!step.practiceFolder) return undefined;
  const round = Number(claimed?.split("/").at(-1) ?? 0);
  const [own, nameless] = [student, ""].map((name) => practiceSeed(lesson, step, name, round));
  return { text: claimed ?? own, isBorrowed: claimed !== undefined && claimed !== own && claimed !== nameless };
}
