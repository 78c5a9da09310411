"use client";

import { useEffect, useState, type ReactNode } from "react";
import { useNotebook, useNotebookStore } from "@/components/notebook/context";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { ProgressBar } from "@/components/ui/progress-bar";
import { messageOf } from "@/lib/common/errors";
import type { Problem } from "@/lib/lessons/validate";
import { cellAtLine, readDraft } from "@/lib/teaching/drafts";
import { validateApart } from "@/lib/teaching/validation";
import styles from "./teaching.module.css";

/** What keeps the draft from being a lesson at all. */
export function DraftProblem(): ReactNode {
  const draft = useNotebook(({ notebook }) => readDraft(notebook));
  return "problem" in draft && <ProblemLine problem={draft.problem} />;
}

function ProblemLine({ problem: { line, text }, onShow }: { problem: Problem; onShow?(): void }): ReactNode {
  const store = useNotebookStore();
  function show(): void {
    const { notebook } = store.getState();
    onShow?.();
    store.actions.select(notebook.cells[cellAtLine(notebook, line)].id, "edit");
  }
  const button = (
    <Button size="small" onClick={show}>
      Go to the cell
    </Button>
  );
  return (
    <Banner tone="warning" actions={button}>
      Line {line}: {text}
    </Banner>
  );
}

export function ValidationDialog({ onClose }: { onClose(): void }): ReactNode {
  const store = useNotebookStore();
  const [fraction, setFraction] = useState(0);
  const [problems, setProblems] = useState<Problem[]>();

  useEffect(() => {
    const draft = readDraft(store.getState().notebook);
    if (!("lesson" in draft)) return;
    const { lesson } = draft;
    const closing = new AbortController();
    validateApart(lesson, (done) => setFraction(done / lesson.steps.length), closing.signal).then(
      setProblems,
      (error) => setProblems([{ line: 1, text: messageOf(error) }]),
    );
    return () => closing.abort();
  }, [store]);

  return (
    <Dialog title="Validate this lesson" onClose={onClose} wide>
      <div className={styles.stack}>
        <p>
          The lesson is played from the start in an empty workspace. Each solution must pass its checks, and each
          starter must not.
        </p>
        {!problems && <ProgressBar label="Steps played" fraction={fraction} />}
        {problems?.length === 0 && (
          <Banner tone="success">The lesson is sound: every solution passes, and no starter does.</Banner>
        )}
        {problems?.map((problem, index) => (
          <ProblemLine key={index} problem={problem} onShow={onClose} />
        ))}
      </div>
    </Dialog>
  );
}
