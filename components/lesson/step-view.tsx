"use client";

import { Eraser, History } from "lucide-react";
import { memo, useState, type ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import { CellView } from "@/components/notebook/cell-view";
import { useNotebook } from "@/components/notebook/context";
import { Button } from "@/components/ui/button";
import { classNames } from "@/components/ui/class-names";
import { ConfirmDialog } from "@/components/ui/dialog";
import { isExercise, type Step } from "@/lib/lessons/lesson";
import type { StepProgress } from "@/lib/lessons/progress";
import { cellsInStep, isEdited } from "@/lib/lessons/working-copy";
import { isLocked } from "@/lib/notebook/state";
import { CheckPanel } from "./check-panel";
import { useGuide, useGuideState, useStepProgress } from "./guide-context";
import styles from "./lesson.module.css";
import { PracticeFile } from "./practice-file";
import { Predictions } from "./predictions";

export const stepElementId = (step: Step): string => `step-${step.id}`;

/** One step: its cells, with its predictions among them and its checks below. */
export const StepView = memo(function StepView({ step }: { step: Step }): ReactNode {
  const lesson = useGuideState((state) => state.lesson);
  const ids = useNotebook(useShallow((state) => cellsInStep(lesson, state.notebook.cells, step).map(({ id }) => id)));
  const firstCode = step.cells.find(({ isCode }) => isCode)?.id;
  const progress = useStepProgress(step);
  const spoilers = useNotebook((state) => state.readOnly) ? [] : spoilersIn(step, progress);
  return (
    <section id={stepElementId(step)} aria-label={step.title} className={styles.step}>
      {ids.map((id) => (
        <div key={id} className={classNames(styles.cell, spoilers.includes(id) && styles.spoiler)}>
          {step.practiceFolder && id === firstCode && <PracticeFile step={step} />}
          <Predictions step={step} cellId={id} />
          <CellView id={id} />
        </div>
      ))}
      {step.checks.length > 0 && <CheckPanel step={step} />}
      <StepActions step={step} />
    </section>
  );
});

/** The text that follows an open prediction explains the result, and so would give it away. */
function spoilersIn(step: Step, { ranCells, answers }: StepProgress): string[] {
  const open = step.predictions.find(
    ({ cellId }, index) => answers[index]?.actual === undefined && !ranCells.includes(cellId),
  );
  if (!open || isExercise(step)) return [];
  const below = step.cells.slice(step.cells.findIndex(({ id }) => id === open.cellId));
  return below.filter(({ isCode }) => !isCode).map(({ id }) => id);
}

function StepActions({ step }: { step: Step }): ReactNode {
  const guide = useGuide();
  const { isStarted } = useStepProgress(step);
  const locked = useNotebook(isLocked);
  const isBusy = useNotebook((state) => state.isBusy);
  const hasEdits = useNotebook((state) => isEdited(step.cells, state.notebook.cells));
  const [asking, setAsking] = useState<"restart" | "restore">();
  const close = (): void => setAsking(undefined);
  if (locked || !(isStarted || hasEdits)) return null;
  return (
    <div className={styles.stepActions}>
      {hasEdits && (
        <Button variant="ghost" size="small" icon={Eraser} onClick={() => setAsking("restore")}>
          Undo my edits
        </Button>
      )}
      {isStarted && (
        <Button variant="ghost" size="small" icon={History} disabled={isBusy} onClick={() => setAsking("restart")}>
          Restart this step
        </Button>
      )}
      {asking === "restart" && (
        <ConfirmDialog
          title="Restart this step?"
          confirmLabel="Restart the step"
          onConfirm={() => void guide.restartStep(step)}
          onClose={close}
        >
          Files, checkpoints and tables go back to how they were when “{step.title}” began. You will need to run this
          step and the later ones again. Your code stays.
        </ConfirmDialog>
      )}
      {asking === "restore" && (
        <ConfirmDialog
          title="Undo your edits?"
          confirmLabel="Undo the edits"
          onConfirm={() => guide.restoreCells(step)}
          onClose={close}
        >
          The cells that this step came with go back to the lesson’s text. Your exercises and the cells that you added
          stay.
        </ConfirmDialog>
      )}
    </div>
  );
}
