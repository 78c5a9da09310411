"use client";

import { createContext, useContext, useEffect, useState, type ReactNode } from "react";
import { useStore } from "zustand";
import { useNotebook, useNotebookStore } from "@/components/notebook/context";
import { Guide, type GuideState } from "@/lib/lessons/guide";
import { keepProgress } from "@/lib/lessons/keep-progress";
import type { Step } from "@/lib/lessons/lesson";
import type { OpenedLesson } from "@/lib/lessons/open-lesson";
import { progressOf, type StepProgress } from "@/lib/lessons/progress";

const GuideContext = createContext<Guide | undefined>(undefined);

interface GuideProviderProps {
  /** Read once, like the notebook of the `NotebookProvider` above. */
  opened: OpenedLesson;
  isSaved: boolean;
  children: ReactNode;
}

export function GuideProvider({ opened, isSaved, children }: GuideProviderProps): ReactNode {
  const notebook = useNotebookStore();
  const isReady = useNotebook((state) => state.kernelState.phase === "ready");
  const [guide] = useState(() => new Guide(notebook, opened));
  useEffect(() => guide.follow(), [guide]);
  useEffect(() => (isSaved ? keepProgress(guide, notebook) : undefined), [guide, notebook, isSaved]);
  useEffect(() => {
    if (isReady) void guide.prepare();
  }, [guide, isReady]);
  return <GuideContext value={guide}>{children}</GuideContext>;
}

export function useGuide(): Guide {
  const guide = useContext(GuideContext);
  if (!guide) throw new Error("This view needs a GuideProvider above it.");
  return guide;
}

export function useGuideState<T>(select: (state: GuideState) => T): T {
  return useStore(useGuide().store, select);
}

export const useStepProgress = (step: Step): StepProgress =>
  useGuideState(({ progress }) => progressOf(progress, step));
