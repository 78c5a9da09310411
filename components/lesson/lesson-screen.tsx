"use client";

import { ArrowRight, Undo2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useNotebook } from "@/components/notebook/context";
import { NotebookProvider } from "@/components/notebook/notebook-provider";
import { NotebookScreen } from "@/components/notebook/notebook-screen";
import { Badge } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/dialog";
import { COURSE, lessonPath } from "@/lib/lessons/course";
import { cellsOf } from "@/lib/lessons/lesson";
import type { OpenedLesson } from "@/lib/lessons/open-lesson";
import { isLocked } from "@/lib/notebook/state";
import { isEdited } from "@/lib/lessons/working-copy";
import { GuideProvider, useGuide, useGuideState } from "./guide-context";
import { LessonBanners } from "./lesson-banners";
import styles from "./lesson.module.css";
import { Outline } from "./outline";
import { StepView } from "./step-view";

interface LayoutProps {
  /** More controls for the toolbar. They may call `useGuide`. */
  toolbar?: ReactNode;
}

interface LessonScreenProps extends LayoutProps {
  /** Read once. Give the screen a new `key` to open another. */
  opened: OpenedLesson;
  readOnly?: boolean;
  /** Off for a preview, which saves neither cells nor progress. */
  isSaved?: boolean;
}

export function LessonScreen({ opened, readOnly = false, isSaved = !readOnly, toolbar }: LessonScreenProps): ReactNode {
  return (
    <NotebookProvider notebook={opened.notebook} readOnly={readOnly} isSaved={isSaved}>
      <GuideProvider opened={opened} isSaved={isSaved}>
        <Layout toolbar={toolbar} />
      </GuideProvider>
    </NotebookProvider>
  );
}

function Layout({ toolbar }: LayoutProps): ReactNode {
  const guide = useGuide();
  const lesson = useGuideState((state) => state.lesson);
  const locked = useNotebook(isLocked);
  const readOnly = useNotebook((state) => state.readOnly);
  const [isResetting, setResetting] = useState(false);
  const askToReset = (): void => setResetting(true);
  return (
    <NotebookScreen
      title={<Title />}
      outline={<Outline />}
      toolbar={
        <>
          {toolbar}
          {!readOnly && (
            <Button variant="ghost" icon={Undo2} disabled={locked} onClick={askToReset}>
              Reset
            </Button>
          )}
        </>
      }
    >
      <LessonBanners onUpdate={askToReset} />
      {lesson.steps.map((step) => (
        <StepView key={step.id} step={step} />
      ))}
      <WhatNext />
      {isResetting && (
        <ConfirmDialog
          title="Reset this lesson?"
          confirmLabel="Reset the lesson"
          onConfirm={() => void guide.reset()}
          onClose={() => setResetting(false)}
        >
          This removes the lesson’s files, tables and checkpoints, your progress and the code that you wrote in it. Your
          other lessons and notebooks stay. To keep your code, export the notebook first.
        </ConfirmDialog>
      )}
    </NotebookScreen>
  );
}

function Title(): ReactNode {
  const lesson = useGuideState((state) => state.lesson);
  const hasEdits = useNotebook((state) => isEdited(cellsOf(lesson), state.notebook.cells));
  return (
    <div className={styles.title}>
      <strong>{lesson.title}</strong>
      {hasEdits && <Badge tone="warning">Edited</Badge>}
    </div>
  );
}

function WhatNext(): ReactNode {
  const key = useGuideState((state) => state.key);
  const position = COURSE.findIndex(({ id }) => id === key);
  const next = position < 0 ? undefined : COURSE[position + 1];
  return (
    <div className={styles.next}>
      {next && (
        <ButtonLink href={lessonPath(next.id)} variant="primary">
          Next: {next.title} <ArrowRight aria-hidden />
        </ButtonLink>
      )}
      <ButtonLink href="/cheat-sheet/">Cheat sheet</ButtonLink>
      <ButtonLink href="/" variant="ghost">
        All lessons
      </ButtonLink>
    </div>
  );
}
