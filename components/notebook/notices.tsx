"use client";

import { Undo2 } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { InlineText } from "@/components/ui/markdown";
import { describeRun } from "@/lib/notebook/describe-run";
import { indexOfCell } from "@/lib/notebook/cells";
import { notebookLibrary, NOTHING_IS_KEPT } from "@/lib/notebook/saving/library";
import { useNotebook, useNotebookActions, useNotebookStore, useRunHooks } from "./context";
import styles from "./notebook-screen.module.css";

const UNDO_MILLISECONDS = 10_000;

/** What the learner must know about the notebook as a whole. */
export function Notices(): ReactNode {
  const actions = useNotebookActions();
  const kernel = useNotebook((state) => state.kernel);
  const kernelState = useNotebook((state) => state.kernelState);
  const notice = useNotebook((state) => state.notice);
  const [dismissed, setDismissed] = useState<string>();
  const [isRefused, setRefused] = useState(false);
  useEffect(() => void notebookLibrary().then(({ records }) => setRefused(!records.isDurable)), []);
  const kernelNotice = kernelState.phase === "ready" ? kernelState.notice : undefined;
  const storageNotice = isRefused ? NOTHING_IS_KEPT : kernelNotice;

  return (
    <div className={styles.notices}>
      {kernelState.phase === "inUseElsewhere" && (
        <Banner
          tone="warning"
          actions={
            <Button size="small" variant="primary" onClick={() => kernel?.takeOver()}>
              Use it here
            </Button>
          }
        >
          This workspace is open in another tab, so it is read-only here. Moving it here keeps that tab’s edits.
        </Banner>
      )}
      {kernelState.phase === "failed" && (
        <Banner
          tone="danger"
          actions={
            <Button size="small" onClick={() => location.reload()}>
              Reload
            </Button>
          }
        >
          {kernelState.message}
        </Banner>
      )}
      {storageNotice && storageNotice !== dismissed && (
        <Banner tone="warning" onDismiss={() => setDismissed(storageNotice)}>
          {storageNotice}
        </Banner>
      )}
      {notice && (
        <Banner tone={notice.tone} onDismiss={() => actions.setNotice(undefined)}>
          <InlineText text={notice.text} />
        </Banner>
      )}
    </div>
  );
}

export function UndoDelete(): ReactNode {
  const store = useNotebookStore();
  const [isShown, setShown] = useState(false);

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    return store.subscribe(({ deleted }, before) => {
      if (deleted === before.deleted) return;
      setShown(deleted.length > before.deleted.length);
      clearTimeout(timer);
      timer = setTimeout(() => setShown(false), UNDO_MILLISECONDS);
    });
  }, [store]);

  return (
    isShown && (
      <div role="status" className={styles.toast}>
        Cell deleted
        <Button size="small" icon={Undo2} onClick={store.actions.undoDelete}>
          Undo
        </Button>
      </div>
    )
  );
}

/** The learner has usually moved on by the end of a run, so this tells a screen reader, and brings an error into view. */
export function RunAnnouncer(): ReactNode {
  const store = useNotebookStore();
  const [text, setText] = useState("");
  useRunHooks({
    afterRun(cell, outcome) {
      if (outcome === "error") requestAnimationFrame(() => revealError(cell.id));
      setText(
        `Cell ${indexOfCell(store.getState().notebook.cells, cell.id) + 1} ${describeRun(cell.outputs, outcome)}`,
      );
    },
  });
  return (
    <div aria-live="polite" className="visually-hidden">
      {text}
    </div>
  );
}

function revealError(cellId: string): void {
  const cell = document.querySelector(`[data-cell-id="${CSS.escape(cellId)}"]`);
  const isTypingElsewhere =
    document.activeElement?.matches("input, textarea") && !cell?.contains(document.activeElement);
  if (!isTypingElsewhere) cell?.querySelector("[data-error]")?.scrollIntoView({ block: "nearest" });
}
