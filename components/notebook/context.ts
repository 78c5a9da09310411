"use client";

import { createContext, useContext, useEffect, useEffectEvent } from "react";
import { useStore } from "zustand";
import type { RunHooks } from "@/lib/notebook/run-queue";
import type { NotebookState } from "@/lib/notebook/state";
import type { NotebookActions, NotebookStore } from "@/lib/notebook/store";

export const NotebookContext = createContext<NotebookStore | undefined>(undefined);

export function useNotebookStore(): NotebookStore {
  const store = useContext(NotebookContext);
  if (!store) throw new Error("This view needs a NotebookProvider above it.");
  return store;
}

/** Re-renders only when the selected part changes, so select the least that will do. */
export function useNotebook<T>(select: (state: NotebookState) => T): T {
  return useStore(useNotebookStore(), select);
}

export function useNotebookActions(): NotebookActions {
  return useNotebookStore().actions;
}

export function useRunHooks(hooks: RunHooks): void {
  const actions = useNotebookActions();
  const latest = useEffectEvent(() => hooks);
  useEffect(
    () =>
      actions.addRunHooks({
        beforeRun: (cell) => latest().beforeRun?.(cell),
        afterRun: (cell, outcome) => latest().afterRun?.(cell, outcome),
      }),
    [actions],
  );
}
