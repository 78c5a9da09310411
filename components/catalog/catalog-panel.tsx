"use client";

import { useState, type ReactNode } from "react";
import { useNotebook, useNotebookStore } from "@/components/notebook/context";
import { EmptyState } from "@/components/ui/empty-state";
import { CatalogTree } from "./catalog-tree";
import { FileView } from "./file-view";
import { FolderView } from "./folder-view";
import type { Place } from "./place";
import { TableView } from "./table-view";

/** By open notebook, so that a look at another tab does not lose the place. */
const lastPlaces = new WeakMap<object, Place | undefined>();

/** Browses the workspace one place at a time, which suits a narrow panel. */
export function CatalogPanel(): ReactNode {
  const store = useNotebookStore();
  const [place, setPlace] = useState(() => lastPlaces.get(store));
  const phase = useNotebook((state) => state.kernelState.phase);

  function go(next: Place | undefined): void {
    // Whatever was pressed is about to leave the page, and must not take the focus with it.
    document.activeElement?.closest<HTMLElement>('[role="tabpanel"]')?.focus();
    lastPlaces.set(store, next);
    setPlace(next);
  }

  if (phase === "inUseElsewhere" || phase === "failed") return <EmptyState title="The workspace is not open here" />;
  switch (place?.kind) {
    case undefined:
      return <CatalogTree go={go} />;
    case "table":
      return <TableView name={place.name} go={go} />;
    case "folder":
      return <FolderView key={place.path} place={place} go={go} />;
    case "file":
      return <FileView key={place.path} place={place} go={go} />;
  }
}
