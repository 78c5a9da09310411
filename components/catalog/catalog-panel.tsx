"use client";

import { useState, type ReactNode } from "react";
import { useNotebook } from "@/components/notebook/context";
import { EmptyState } from "@/components/ui/empty-state";
import { CatalogTree } from "./catalog-tree";
import { FileView } from "./file-view";
import { FolderView } from "./folder-view";
import type { Place } from "./place";
import { TableView } from "./table-view";

/** Browses the workspace one place at a time, which suits a narrow panel. */
export function CatalogPanel(): ReactNode {
  const [place, setPlace] = useState<Place>();
  const phase = useNotebook((state) => state.kernelState.phase);

  if (phase === "inUseElsewhere" || phase === "failed") return <EmptyState title="The workspace is not open here" />;
  switch (place?.kind) {
    case undefined:
      return <CatalogTree go={setPlace} />;
    case "table":
      return <TableView name={place.name} go={setPlace} />;
    case "folder":
      return <FolderView key={place.path} place={place} go={setPlace} />;
    case "file":
      return <FileView key={place.path} place={place} go={setPlace} />;
  }
}
