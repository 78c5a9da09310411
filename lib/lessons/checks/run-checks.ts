import type { EngineAccess } from "@/lib/kernel/kernel";
import type { Check, Lesson, Step } from "../lesson";
import { isAtLeast, sameValue } from "./compare";
import { WorkspaceReader } from "./workspace-reader";

export interface CheckResult {
  label: string;
  isPassed: boolean;
  expected: string;
  /** Absent when the query could not run. `advice` then says why. */
  found?: string;
  advice?: string;
}

export const allPassed = (results: CheckResult[] | undefined): boolean =>
  results !== undefined && results.every(({ isPassed }) => isPassed);

/** Checks a step against the workspace as it is now. A step with `@practice` needs its file's seed. */
export async function runChecks(
  engine: EngineAccess,
  lesson: Lesson,
  step: Step,
  seed?: string,
): Promise<CheckResult[]> {
  const reader = new WorkspaceReader(engine, lesson.names, seed);
  const results: CheckResult[] = [];
  for (const check of step.checks) results.push(await runCheck(reader, check));
  return results;
}

async function runCheck(reader: WorkspaceReader, check: Check): Promise<CheckResult> {
  const { label, comparison } = check;
  const wanted = reader.fillKnown(check.expected);
  const expected = comparison === "=" ? wanted : `at least ${wanted}`;
  const reading = await reader.read(check.query);
  if ("problem" in reading) return { label, isPassed: false, expected, advice: reading.problem };

  const found = reading.value;
  const isPassed = comparison === "=" ? sameValue(found, wanted) : isAtLeast(found, wanted);
  const advice = isPassed ? undefined : check.advice.find((each) => sameValue(each.found, found))?.text;
  return { label, isPassed, expected, found, advice };
}
