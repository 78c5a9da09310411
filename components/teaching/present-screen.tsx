"use client";

import { ChevronLeft, ChevronRight, StickyNote, Undo2 } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useEffect, useEffectEvent, useState, type ReactNode } from "react";
import { GuideProvider, useGuide, useGuideState } from "@/components/lesson/guide-context";
import { LessonBanners } from "@/components/lesson/lesson-banners";
import { StepView } from "@/components/lesson/step-view";
import { useNotebook } from "@/components/notebook/context";
import { NotebookProvider } from "@/components/notebook/notebook-provider";
import { NotebookScreen } from "@/components/notebook/notebook-screen";
import { CannotOpen } from "@/components/shell/cannot-open";
import { Banner } from "@/components/ui/banner";
import { Button, IconButton } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/dialog";
import { InlineText } from "@/components/ui/markdown";
import { useLoaded } from "@/components/ui/use-loaded";
import { openLesson } from "@/lib/lessons/open-lesson";
import { PRESENTING } from "@/lib/lessons/saved-lessons";
import { isLocked } from "@/lib/notebook/state";
import { teacherSource } from "@/lib/teaching/drafts";
import styles from "./present.module.css";

/** Controls that use the arrow keys themselves. */
const KEEPS_ARROWS = "input, textarea, select, dialog, aside, [role=grid], [role=menu], [data-cell-source]";

export function PresentRoute(): ReactNode {
  const id = useSearchParams().get("id") ?? "";
  const { value: opened, problem } = useLoaded(id, async () => openLesson(PRESENTING + id, await teacherSource(id)));
  if (!opened) return <CannotOpen what="lesson" back="/teach/" problem={problem} />;
  return (
    <NotebookProvider key={id} notebook={opened.notebook}>
      <GuideProvider opened={opened} isSaved>
        <PresentScreen />
      </GuideProvider>
    </NotebookProvider>
  );
}

function PresentScreen(): ReactNode {
  const guide = useGuide();
  const { steps } = useGuideState((state) => state.lesson);
  const locked = useNotebook(isLocked);
  const [wanted, setWanted] = useState(0);
  const [showsNotes, setShowsNotes] = useState(false);
  const [isResetting, setResetting] = useState(false);
  const index = Math.min(wanted, steps.length - 1);
  const step = steps[index];

  function move(by: number): void {
    setWanted(Math.max(0, Math.min(steps.length - 1, index + by)));
    setShowsNotes(false);
  }
  useArrowKeys(move);

  const position = (
    <nav aria-label="Steps" className={styles.position}>
      <IconButton label="Previous step" icon={ChevronLeft} disabled={index === 0} onClick={() => move(-1)} />
      <strong aria-live="polite">
        {index + 1} of {steps.length}
      </strong>
      <IconButton label="Next step" icon={ChevronRight} disabled={index === steps.length - 1} onClick={() => move(1)} />
    </nav>
  );
  const controls = (
    <>
      <Button
        variant="ghost"
        icon={StickyNote}
        aria-pressed={showsNotes}
        disabled={step.teacherNotes.length === 0}
        onClick={() => setShowsNotes(!showsNotes)}
      >
        Notes
      </Button>
      <Button variant="ghost" icon={Undo2} disabled={locked} onClick={() => setResetting(true)}>
        Reset
      </Button>
    </>
  );
  return (
    <div className={styles.stage}>
      <NotebookScreen title={position} toolbar={controls}>
        <LessonBanners onUpdate={() => setResetting(true)} />
        {showsNotes &&
          step.teacherNotes.map((note) => (
            <Banner key={note}>
              <InlineText text={note} />
            </Banner>
          ))}
        <div key={step.id} ref={scrollToTop} className={styles.slide}>
          <StepView step={step} />
        </div>
      </NotebookScreen>
      {isResetting && (
        <ConfirmDialog
          title="Reset for the next class?"
          confirmLabel="Reset the presentation"
          onConfirm={() => void guide.reset().then(() => setWanted(0))}
          onClose={() => setResetting(false)}
        >
          This presentation’s files, tables, outputs and edits go. Your lesson and your own progress in it stay.
        </ConfirmDialog>
      )}
    </div>
  );
}

const scrollToTop = (slide: HTMLElement | null): void => slide?.parentElement?.scrollIntoView();

function useArrowKeys(move: (by: number) => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const by = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[event.key];
    if (!by || event.altKey || event.metaKey || (event.target as Element).closest(KEEPS_ARROWS)) return;
    event.preventDefault();
    move(by);
  });
  useEffect(() => {
    const listening = new AbortController();
    addEventListener("keydown", (event) => onKeyDown(event), listening);
    return () => listening.abort();
  }, []);
}
