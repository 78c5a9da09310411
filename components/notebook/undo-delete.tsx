"use client";

import { Undo2 } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { useNotebookStore } from "./context";
import styles from "./notebook-screen.module.css";

const UNDO_MILLISECONDS = 10_000;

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
