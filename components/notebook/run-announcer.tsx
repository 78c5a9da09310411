"use client";

import { useState, type ReactNode } from "react";
import { indexOfCell } from "@/lib/notebook/cells";
import { describeRun } from "@/lib/notebook/describe-run";
import { useNotebookStore, useRunHooks } from "./context";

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
