"use client";

import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { LessonOffer } from "@/components/lesson/lesson-offer";
import { CannotOpen } from "@/components/shell/cannot-open";
import { useLoaded } from "@/components/ui/use-loaded";
import { loadNotebook } from "@/lib/notebook/saving/saved-notebooks";
import { CellList } from "./cell-list";
import { NotebookProvider } from "./notebook-provider";
import { NotebookScreen } from "./notebook-screen";
import { NotebooksPanel } from "./notebooks-panel";

const PANEL_TABS = [{ id: "notebooks", label: "Notebooks", content: <NotebooksPanel /> }];
const MISSING = "It is not saved in this browser. Notebooks stay on the computer where they were made or imported.";

/** The learner's own notebook that the address names. */
export function SavedNotebook(): ReactNode {
  const query = useSearchParams();
  const id = query.get("id") ?? "";
  const { value, problem } = useLoaded(id, async () => (await loadNotebook(id)) ?? Promise.reject(new Error(MISSING)));
  if (!value) return <CannotOpen what="notebook" back="/" problem={problem} />;
  return (
    <NotebookProvider key={id} notebook={value}>
      <NotebookScreen panelTabs={PANEL_TABS} initialPanel={query.get("panel") ?? undefined}>
        <LessonOffer />
        <CellList />
      </NotebookScreen>
    </NotebookProvider>
  );
}
