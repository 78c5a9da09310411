"use client";

import { FileQuestion } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useEffect, useState, type ReactNode } from "react";
import { Page } from "@/components/shell/page";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { messageOf } from "@/lib/common/errors";
import type { Notebook } from "@/lib/notebook/notebook";
import { loadNotebook } from "@/lib/notebook/saving/saved-notebooks";
import { NotebookProvider } from "./notebook-provider";
import { NotebookScreen } from "./notebook-screen";
import { NotebooksPanel } from "./notebooks-panel";

const PANEL_TABS = [{ id: "notebooks", label: "Notebooks", content: <NotebooksPanel /> }];
const MISSING = "It is not saved in this browser. Notebooks stay on the computer where they were made or imported.";

/** The learner's own notebook that the address names. */
export function SavedNotebook(): ReactNode {
  const query = useSearchParams();
  const id = query.get("id") ?? "";
  const [opened, setOpened] = useState<{ id: string; notebook?: Notebook; problem?: string }>();

  useEffect(() => {
    loadNotebook(id).then(
      (notebook) => setOpened({ id, notebook }),
      (error: unknown) => setOpened({ id, problem: messageOf(error) }),
    );
  }, [id]);

  if (opened?.id !== id) return null;
  return opened.notebook ? (
    <NotebookProvider key={id} notebook={opened.notebook}>
      <NotebookScreen panelTabs={PANEL_TABS} initialPanel={query.get("panel") ?? undefined} />
    </NotebookProvider>
  ) : (
    <Page>
      <h1 className="visually-hidden">Notebook</h1>
      <EmptyState
        icon={FileQuestion}
        title="This notebook cannot be opened"
        actions={<ButtonLink href="/">Go to the home page</ButtonLink>}
      >
        {opened.problem ?? MISSING}
      </EmptyState>
    </Page>
  );
}
