"use client";

import type { ReactNode } from "react";
import { useNotebook, useNotebookActions } from "@/components/notebook/context";
import { LessonError, readDirectives, type Directive } from "@/lib/lessons/format/directives";
import { cellKind, findCell } from "@/lib/notebook/cells";
import styles from "./teaching.module.css";

/** Directives are comments, which a text cell hides. The lesson's writer needs to see them. */
export function Directives({ cellId }: { cellId: string }): ReactNode {
  const source = useNotebook(({ notebook: { cells, language }, selection }) => {
    const text = findCell(cells, cellId)?.source ?? "";
    const isEditing = selection?.cellId === cellId && selection.mode === "edit";
    return cellKind(text, language) === "markdown" && !isEditing ? text : "";
  });
  const { select } = useNotebookActions();
  const directives = wellFormed(source);
  return (
    directives.length > 0 && (
      <ul className={styles.directives} aria-label="Directives" onDoubleClick={() => select(cellId, "edit")}>
        {directives.map(({ name, argument, body, line }) => (
          <li key={line}>
            <b>@{name}</b> {argument} {body && <code>{body}</code>}
          </li>
        ))}
      </ul>
    )
  );
}

/** The banner above the cells says what is wrong with the others. */
function wellFormed(source: string): Directive[] {
  try {
    return readDirectives(source, 1);
  } catch (error) {
    if (error instanceof LessonError) return [];
    throw error;
  }
}
