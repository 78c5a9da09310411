"use client";

import { Circle, CircleCheck, CircleX, Eye, EyeOff, Lightbulb, ListChecks } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { useNotebook, useNotebookActions } from "@/components/notebook/context";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { InlineText } from "@/components/ui/markdown";
import { allPassed, type CheckResult } from "@/lib/lessons/checks/run-checks";
import { isExercise, type LessonCell, type Step } from "@/lib/lessons/lesson";
import { cellKind } from "@/lib/notebook/cells";
import { isLocked } from "@/lib/notebook/state";
import { useGuide, useStepProgress } from "./guide-context";
import styles from "./panels.module.css";

/** A step's checks, with its hints and its solution. */
export function CheckPanel({ step }: { step: Step }): ReactNode {
  const guide = useGuide();
  const { results, attempts, hintsUsed, isStarted } = useStepProgress(step);
  const locked = useNotebook(isLocked);
  const isBusy = useNotebook((state) => state.isBusy);
  const [wantsSolution, setWantsSolution] = useState<boolean>();
  const panel = useRef<HTMLDivElement>(null);
  const isPassed = allPassed(results);
  const solved = step.cells.filter(({ solution }) => solution !== undefined);
  const showsSolution = solved.length > 0 && (wantsSolution ?? isPassed);
  const state = isPassed ? "passed" : results ? "failing" : "waiting";

  // The last hint and a pass each remove their button, so the panel takes the focus from it.
  function showHint(): void {
    guide.showHint(step);
    if (hintsUsed + 1 === step.hints.length) panel.current?.focus();
  }

  function check(): void {
    panel.current?.focus();
    void guide.check(step);
  }

  function toggleSolution(): void {
    if (!showsSolution && !locked) guide.showSolution(step);
    setWantsSolution(!showsSolution);
  }

  // A step that is only run has nothing to say until it has been, and its checks could give a prediction away.
  if (!isExercise(step) && !results && !isStarted && step.cells.some(({ isCode }) => isCode)) return null;
  return (
    <div ref={panel} tabIndex={-1} role="group" aria-label="Checks" className={styles.checks} data-state={state}>
      <div className={styles.header}>
        <strong role="status">{{ passed: "Passed", failing: "Not yet", waiting: "To pass this step" }[state]}</strong>
        {!isPassed && hintsUsed < step.hints.length && (
          <Button size="small" variant="ghost" icon={Lightbulb} disabled={locked} onClick={showHint}>
            {hintsUsed === 0 ? "Show a hint" : "Another hint"}
          </Button>
        )}
        {solved.length > 0 && (
          <Button size="small" variant="ghost" icon={showsSolution ? EyeOff : Eye} onClick={toggleSolution}>
            {showsSolution ? "Hide the solution" : "Show the solution"}
          </Button>
        )}
        {!isPassed && (
          <Button size="small" icon={ListChecks} disabled={locked || isBusy} onClick={check}>
            Check
          </Button>
        )}
      </div>
      <ul className={styles.results}>
        {step.checks.map(({ label }, index) => (
          <ResultLine key={index} label={label} result={results?.[index]} earlier={results?.[index - 1]} />
        ))}
      </ul>
      {state === "failing" && (attempts > 1 || !isExercise(step)) && (
        <p className={styles.wayOut}>
          Earlier runs leave files, tables and checkpoints behind. To undo them, restart this step or an earlier one.
        </p>
      )}
      <div aria-live="polite">
        {!isPassed &&
          step.hints.slice(0, hintsUsed).map((hint, index) => (
            <p key={index} className={styles.hint}>
              <strong>
                Hint {index + 1} of {step.hints.length}.
              </strong>{" "}
              <InlineText text={hint} />
            </p>
          ))}
      </div>
      {showsSolution && solved.map((cell) => <Solution key={cell.id} cell={cell} canUse={!isPassed && !locked} />)}
    </div>
  );
}

interface ResultLineProps {
  label: string;
  result?: CheckResult;
  /** The line above, whose advice is not said twice. */
  earlier?: CheckResult;
}

function ResultLine({ label, result, earlier }: ResultLineProps): ReactNode {
  const Icon = result ? (result.isPassed ? CircleCheck : CircleX) : Circle;
  return (
    <li data-passed={result?.isPassed}>
      <Icon size={15} role="img" aria-label={result ? (result.isPassed ? "Passed" : "Failed") : "Not checked"} />
      <div>
        {label}
        {result?.isPassed && (
          <>
            : <b>{result.found}</b>
          </>
        )}
        {result && !result.isPassed && (
          <>
            : found <b>{result.found ?? "nothing"}</b>, expected <b>{result.expected}</b>.
          </>
        )}
        {result?.advice && result.advice !== earlier?.advice && (
          <p>
            <InlineText text={result.advice} />
          </p>
        )}
      </div>
    </li>
  );
}

function Solution({ cell: { id, solution = "" }, canUse }: { cell: LessonCell; canUse: boolean }): ReactNode {
  const { setSource, select } = useNotebookActions();
  const language = useNotebook((state) => cellKind(solution, state.notebook.language));

  function use(): void {
    setSource(id, solution);
    select(id);
  }

  return (
    <div className={styles.solution}>
      <div className={styles.header}>
        <strong>One solution</strong>
        {canUse && (
          <Button size="small" variant="ghost" onClick={use}>
            Replace my code with this
          </Button>
        )}
      </div>
      <CodeBlock code={solution} language={language} />
    </div>
  );
}
