/** Ends the next micro-batch at a chosen step, leaving storage just as a real crash there would. */
import { sparkError } from "@/lib/common/errors";
import type { Session } from "@/lib/sql/session";

export const CRASH_SETTING = "bronzeLab.crashAt";
export const CRASH_CONDITION = "LAB_SIMULATED_CRASH";

const MOMENTS = {
  afterPlan: "after its plan was recorded, before any data was written",
  afterWrite: "after its data was written, before the table's commit",
  afterTableCommit: "after the table's commit, before the checkpoint's",
  afterCheckpointCommit: "after the checkpoint's commit",
};

export type CrashStep = keyof typeof MOMENTS;

export const CRASH_STEPS = Object.keys(MOMENTS) as CrashStep[];

export function armCrash(session: Session, step: CrashStep | null): void {
  if (step) session.settings[CRASH_SETTING] = step;
  else Reflect.deleteProperty(session.settings, CRASH_SETTING);
}

export function armedCrash(session: Session): CrashStep | undefined {
  const value = session.settings[CRASH_SETTING];
  return CRASH_STEPS.find((step) => step.toLowerCase() === value?.toLowerCase());
}

export function checkCrashSetting(session: Session): void {
  const value = session.settings[CRASH_SETTING];
  if (!value || armedCrash(session)) return;
  throw sparkError(
    "INVALID_CONF_VALUE.OUT_OF_RANGE_OF_OPTIONS",
    `The value '${value}' in the config "${CRASH_SETTING}" is invalid. It should be one of '${CRASH_STEPS.join(", ")}'.`,
    { exception: "IllegalArgumentException", sqlState: "22022" },
  );
}

/** Throws if the switch is set to `step`, and turns it off so that the restart goes through. */
export function crashIfArmed(session: Session, step: CrashStep, batchId: number): void {
  if (armedCrash(session) !== step) return;
  armCrash(session, null);
  throw sparkError(CRASH_CONDITION, `The crash switch stopped batch ${batchId} ${MOMENTS[step]}.`, {
    exception: "SparkException",
  });
}
