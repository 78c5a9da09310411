"use client";

import { ArrowLeft, Eye, ListChecks, Plus, Send } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useEffect, useState, type ReactNode } from "react";
import { LessonScreen } from "@/components/lesson/lesson-screen";
import { CellList } from "@/components/notebook/cell-list";
import { CellView } from "@/components/notebook/cell-view";
import { useNotebook, useNotebookStore, useRunHooks } from "@/components/notebook/context";
import { NotebookProvider } from "@/components/notebook/notebook-provider";
import { NotebookScreen } from "@/components/notebook/notebook-screen";
import { useEngine } from "@/components/notebook/use-engine-query";
import { CannotOpen } from "@/components/shell/cannot-open";
import { Button } from "@/components/ui/button";
import { Menu } from "@/components/ui/menu";
import { useLoaded } from "@/components/ui/use-loaded";
import { landStartingFiles } from "@/lib/lessons/landing";
import { freshLesson, type OpenedLesson } from "@/lib/lessons/open-lesson";
import { newCell } from "@/lib/notebook/cells";
import { printSource } from "@/lib/notebook/formats/source";
import { isLocked } from "@/lib/notebook/state";
import { loadNotebook } from "@/lib/notebook/saving/saved-notebooks";
import { keepSettingsInStep } from "@/lib/teaching/draft-settings";
import { readDraft } from "@/lib/teaching/drafts";
import { studentCopy } from "@/lib/teaching/hand-out";
import { TEMPLATES, withTemplate, type Template } from "@/lib/teaching/templates";
import { Directives } from "./directives";
import { HandOutDialog } from "./hand-out-dialog";
import styles from "./teaching.module.css";
import { DraftProblem, ValidationDialog } from "./validation";

export function WriteRoute(): ReactNode {
  const id = useSearchParams().get("id") ?? "";
  const { value: draft, problem } = useLoaded(
    id,
    async () => (await loadNotebook(id)) ?? Promise.reject(new Error("It is not saved in this browser.")),
  );
  if (!draft) return <CannotOpen what="lesson" back="/teach/" problem={problem} />;
  return (
    <NotebookProvider key={id} notebook={draft}>
      <WriteScreen />
    </NotebookProvider>
  );
}

const renderCell = (id: string): ReactNode => <CellView id={id} footer={<Directives cellId={id} />} />;

function WriteScreen(): ReactNode {
  const store = useNotebookStore();
  const request = useEngine();
  const [dialog, setDialog] = useState<"validate" | "handOut">();
  const [preview, setPreview] = useState<OpenedLesson>();
  const isMalformed = useNotebook(({ notebook }) => "problem" in readDraft(notebook));
  const source = (): string => printSource(store.getState().notebook);
  const close = (): void => setDialog(undefined);

  useEffect(() => keepSettingsInStep(store), [store]);
  useRunHooks({
    async beforeRun() {
      const draft = readDraft(store.getState().notebook);
      if ("lesson" in draft) await landStartingFiles({ request }, draft.lesson).catch(() => undefined);
      return true;
    },
  });

  if (preview) {
    const back = (
      <Button icon={ArrowLeft} onClick={() => setPreview(undefined)}>
        Back to writing
      </Button>
    );
    return <LessonScreen opened={preview} isSaved={false} toolbar={back} />;
  }
  return (
    <NotebookScreen initialPanel={null}>
      <div role="group" aria-label="Writing" className={styles.writing}>
        <div className={styles.buttons}>
          <AddMenu />
          <Button
            icon={Eye}
            disabled={isMalformed}
            onClick={() => setPreview(freshLesson("preview", studentCopy(source())))}
          >
            Preview as a student
          </Button>
          <Button icon={ListChecks} disabled={isMalformed} onClick={() => setDialog("validate")}>
            Validate
          </Button>
          <Button icon={Send} disabled={isMalformed} onClick={() => setDialog("handOut")}>
            Hand out
          </Button>
        </div>
        <DraftProblem />
      </div>
      <CellList renderCell={renderCell} />
      {dialog === "validate" && <ValidationDialog onClose={close} />}
      {dialog === "handOut" && <HandOutDialog source={async () => source()} onClose={close} />}
    </NotebookScreen>
  );
}

function AddMenu(): ReactNode {
  const store = useNotebookStore();
  const locked = useNotebook(isLocked);

  function add(template: Template): void {
    const { notebook, selection } = store.getState();
    const { cells, id } = withTemplate(notebook, selection?.cellId, template);
    store.actions.updateNotebook({ cells });
    store.actions.select(id, "edit");
  }

  function addStep(): void {
    const { cells } = store.getState().notebook;
    const heading = newCell(
      `%md\n## Step ${cells.filter(({ source }) => /^## /m.test(source)).length + 1}\n\nSay what to do, and why.`,
    );
    store.actions.updateNotebook({ cells: [...cells, heading, newCell()] });
    store.actions.select(heading.id, "edit");
  }

  const items = [
    { label: "Step", onSelect: addStep },
    ...TEMPLATES.map((template) => ({ label: template.label, onSelect: () => add(template) })),
  ];
  return !locked && <Menu label="Add to the lesson" icon={Plus} items={items} />;
}
