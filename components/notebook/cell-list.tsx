"use client";

import { Plus } from "lucide-react";
import { Fragment, memo, type ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import { Button } from "@/components/ui/button";
import { withKind } from "@/lib/notebook/cells";
import type { Placement } from "@/lib/notebook/editing";
import { isLocked } from "@/lib/notebook/state";
import { KIND_NAMES, KINDS } from "./cell-header";
import { CellView } from "./cell-view";
import styles from "./cell.module.css";
import { useNotebook, useNotebookActions } from "./context";

const MANY_CELLS = 60;

interface CellListProps {
  renderCell?(id: string): ReactNode;
}

export function CellList({ renderCell }: CellListProps): ReactNode {
  const shown = useNotebook(useShallow((state) => state.notebook.cells.map(({ id }) => id)));
  const locked = useNotebook(isLocked);
  const last = shown.at(-1);
  return (
    <div className={shown.length > MANY_CELLS ? styles.long : undefined}>
      {shown.map((id) => (
        <Fragment key={id}>
          {renderCell ? renderCell(id) : <CellView id={id} />}
          {id !== last && <Gap id={id} locked={locked} />}
        </Fragment>
      ))}
      {!locked && <AddCellButtons place={last ? { after: last } : "end"} />}
    </div>
  );
}

/** For the pointer alone: with the keyboard, A and B do the same without a tab stop between every two cells. */
const Gap = memo(function Gap({ id, locked }: { id: string; locked: boolean }): ReactNode {
  const { addCell } = useNotebookActions();
  return (
    <div className={styles.gap} aria-hidden>
      {!locked && (
        <button type="button" tabIndex={-1} title="Add a cell here" onClick={() => addCell({ after: id })}>
          +
        </button>
      )}
    </div>
  );
});

function AddCellButtons({ place }: { place: Placement }): ReactNode {
  const { addCell } = useNotebookActions();
  const language = useNotebook((state) => state.notebook.language);
  return (
    <div className={styles.addButtons}>
      {KINDS.map((kind) => (
        <Button
          key={kind}
          variant="ghost"
          icon={Plus}
          aria-label={`Add ${KIND_NAMES[kind]} cell`}
          onClick={() => addCell(place, withKind("", kind, language))}
        >
          {KIND_NAMES[kind]}
        </Button>
      ))}
    </div>
  );
}
