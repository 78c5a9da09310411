"use client";

import { memo, useEffect, useLayoutEffect, useRef, type FocusEvent, type ReactNode } from "react";
import { CodeEditor, type EditorHandle } from "@/components/editor/code-editor";
import { CellOutputs } from "@/components/output/cell-outputs";
import { classNames } from "@/components/ui/class-names";
import { Markdown } from "@/components/ui/markdown";
import { withoutMagic } from "@/lib/kernel/magic";
import { cellKind, findCell, indexOfCell, pythonAbove } from "@/lib/notebook/cells";
import type { Cell } from "@/lib/notebook/notebook";
import { hasEnded, isLocked } from "@/lib/notebook/state";
import { CellHeader, KIND_NAMES, TextCellControls } from "./cell-header";
import styles from "./cell.module.css";
import { useNotebook, useNotebookStore } from "./context";
import { isInEditor, useCellKeys } from "./use-cell-keys";
import { useEngine } from "./use-engine-query";

interface CellViewProps {
  id: string;
  /** Shown under the cell. */
  footer?: ReactNode;
}

export const CellView = memo(function CellView({ id, footer }: CellViewProps): ReactNode {
  const cell = useNotebook((state) => findCell(state.notebook.cells, id));
  return (
    cell && (
      <>
        <PresentCell cell={cell} />
        {footer}
      </>
    )
  );
});

function PresentCell({ cell }: { cell: Cell }): ReactNode {
  const { id, source, title, outputs } = cell;
  const store = useNotebookStore();
  const { actions } = store;
  const request = useEngine();
  const number = useNotebook((state) => indexOfCell(state.notebook.cells, id) + 1);
  const kind = useNotebook((state) => cellKind(source, state.notebook.language));
  const selection = useNotebook((state) => (state.selection?.cellId === id ? state.selection : undefined));
  const locked = useNotebook(isLocked);
  const showsLineNumbers = useNotebook((state) => state.showsLineNumbers);
  const errorLine = useErrorLine(cell);
  const element = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorHandle>(null);
  const keyHandlers = useCellKeys(id, () => editor.current?.selectedText());

  const isEditing = selection?.mode === "edit" && !locked;
  const isProse = kind === "markdown" && !isEditing;

  useLayoutEffect(() => {
    if (!selection?.takesFocus) return;
    if (isEditing) editor.current?.focus();
    else element.current?.focus({ preventScroll: true });
  }, [selection, isEditing]);

  useEffect(() => {
    if (selection?.takesFocus && !isEditing) element.current?.scrollIntoView({ block: "nearest" });
  }, [selection, isEditing]);

  function onFocus({ target, currentTarget }: FocusEvent): void {
    // Menus and dialogs are this cell's children to React, wherever they are in the page.
    if (!currentTarget.contains(target)) return;
    if (isInEditor(target)) actions.select(id, "edit", false);
    else if (target === currentTarget || !selection) actions.select(id, "command", false);
  }

  return (
    <div
      ref={element}
      role="group"
      aria-label={`Cell ${number}, ${KIND_NAMES[kind]}`}
      aria-keyshortcuts="Enter Shift+Enter H"
      data-cell-id={id}
      tabIndex={0}
      className={classNames(styles.cell, isProse ? styles.prose : styles.card, selection && styles.selected)}
      onFocus={onFocus}
      onDoubleClick={isProse ? () => actions.select(id, "edit") : undefined}
      {...keyHandlers}
    >
      {isProse ? (
        <>
          {title && <strong>{title}</strong>}
          <Markdown text={withoutMagic(source).trim() || "*Empty text. Double-click to write.*"} />
          {!locked && <TextCellControls id={id} number={number} />}
        </>
      ) : (
        <>
          <CellHeader id={id} number={number} kind={kind} title={title} locked={locked} />
          <div data-cell-source>
            <CodeEditor
              ref={editor}
              label={`Code of cell ${number}`}
              value={source}
              language={kind === "other" ? "plain" : kind}
              placeholder="Write code here, then press Shift+Enter to run it"
              isActive={isEditing}
              readOnly={locked}
              showsLineNumbers={showsLineNumbers}
              errorLine={errorLine}
              request={request}
              earlierCode={() => pythonAbove(store.getState().notebook, id)}
              onChange={(text) => actions.setSource(id, text)}
            />
          </div>
          {kind !== "markdown" && <CellOutputs id={id} number={number} outputs={outputs} />}
        </>
      )}
    </div>
  );
}

/** The line that failed, until an edit makes its number doubtful. */
function useErrorLine({ id, source, outputs }: Cell): number | undefined {
  const isAsItRan = useNotebook(({ runs }) => {
    const run = runs[id];
    return hasEnded(run) && run.source === source;
  });
  return isAsItRan ? outputs.find((output) => output.kind === "error")?.line : undefined;
}
