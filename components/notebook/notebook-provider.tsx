"use client";

import { useEffect, useState, type ReactNode } from "react";
import { loadResultGrid } from "@/components/grid/lazy-result-grid";
import { RuntimeGate } from "@/components/offline/runtime-gate";
import { connectKernel } from "@/lib/notebook/connect";
import type { Notebook } from "@/lib/notebook/notebook";
import { Autosave } from "@/lib/notebook/saving/autosave";
import { LastEdits } from "@/lib/notebook/saving/last-edits";
import { notebookLibrary } from "@/lib/notebook/saving/library";
import { createNotebookStore, type NotebookStore } from "@/lib/notebook/store";
import { NotebookContext, useNotebook, useNotebookStore } from "./context";

interface NotebookProviderProps {
  /** Read once. Give the provider a new `key` to open another. */
  notebook: Notebook;
  readOnly?: boolean;
  /** Off for a preview or someone else's work, which must leave no trace among the saved notebooks. */
  isSaved?: boolean;
  children: ReactNode;
}

/** Opens a notebook for the views inside: its store, its kernel and its saving. */
export function NotebookProvider(props: NotebookProviderProps): ReactNode {
  const { notebook, readOnly = false, isSaved = !readOnly, children } = props;
  const [store] = useState(() => createNotebookStore(notebook, { readOnly }));
  const autosave = useAutosave(store, isSaved);
  return (
    <NotebookContext value={store}>
      <RuntimeGate>
        <KernelConnection autosave={autosave} />
        {children}
      </RuntimeGate>
    </NotebookContext>
  );
}

function useAutosave(store: NotebookStore, isSaved: boolean): Autosave | undefined {
  const [autosave] = useState(() => (isSaved ? new Autosave(store, notebookLibrary(), new LastEdits()) : undefined));
  useEffect(() => {
    if (!autosave) return;
    const stopWatching = autosave.watch();
    const listening = new AbortController();
    const saveNow = (): void => autosave.saveBeforeClosing();
    addEventListener("pagehide", saveNow, listening);
    document.addEventListener("visibilitychange", saveNow, listening);
    return () => {
      listening.abort();
      stopWatching();
    };
  }, [autosave]);
  return autosave;
}

function KernelConnection({ autosave }: { autosave?: Autosave }): null {
  const store = useNotebookStore();
  const isReady = useNotebook((state) => state.kernelState.phase === "ready");
  useEffect(() => connectKernel(store, autosave), [store, autosave]);
  useEffect(() => {
    // Should this fail, the first grid tries again and reports it.
    if (isReady) loadResultGrid().catch(() => undefined);
  }, [isReady]);
  return null;
}
