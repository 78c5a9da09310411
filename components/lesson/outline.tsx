"use client";

import { BookOpen, Circle, CircleCheck, CircleX, Pencil } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { useNotebookActions, useNotebookStore } from "@/components/notebook/context";
import { ProgressBar } from "@/components/ui/progress-bar";
import { hasCode, isExercise, type Step } from "@/lib/lessons/lesson";
import { isDone, progressOf, tally, type Progress } from "@/lib/lessons/progress";
import { cellsInStep } from "@/lib/lessons/working-copy";
import { useGuideState } from "./guide-context";
import styles from "./outline.module.css";
import { stepElementId } from "./step-view";

const STATES = {
  done: { icon: CircleCheck, text: "done" },
  failing: { icon: CircleX, text: "not passed yet" },
  exercise: { icon: Pencil, text: "your turn" },
  toRun: { icon: Circle, text: "to do" },
  reading: { icon: BookOpen, text: "reading" },
};

function stateOf(progress: Progress, step: Step): keyof typeof STATES {
  if (isDone(progress, step)) return "done";
  if (progressOf(progress, step).mark) return "failing";
  if (isExercise(step)) return "exercise";
  return hasCode(step) ? "toRun" : "reading";
}

export function Outline(): ReactNode {
  const lesson = useGuideState((state) => state.lesson);
  const progress = useGuideState((state) => state.progress);
  const notebook = useNotebookStore();
  const { select } = useNotebookActions();
  const current = useStepInView(lesson.steps);
  const { done, total } = tally(lesson, progress);

  const [resumeAt] = useState(() =>
    done > 0 ? lesson.steps.find((step) => hasCode(step) && !isDone(progress, step)) : undefined,
  );
  useEffect(() => scrollToStep(resumeAt), [resumeAt]);

  function goTo(step: Step): void {
    const [first] = cellsInStep(lesson, notebook.getState().notebook.cells, step);
    scrollToStep(step);
    if (first) select(first.id);
  }

  return (
    <nav aria-label="Lesson steps" className={styles.outline}>
      <div className={styles.tally}>
        <span>
          {done} of {total} steps done
        </span>
        <ProgressBar label="Steps done" fraction={done / total} />
      </div>
      <ol>
        {lesson.steps.map((step) => {
          const state = stateOf(progress, step);
          const { icon: Icon, text } = STATES[state];
          return (
            <li key={step.id} ref={step === current ? keepInView : undefined}>
              <button
                type="button"
                data-state={state}
                aria-current={step === current ? "step" : undefined}
                onClick={() => goTo(step)}
              >
                <Icon size={15} aria-hidden />
                {step.title}
                <span className="visually-hidden">, {text}</span>
              </button>
            </li>
          );
        })}
      </ol>
    </nav>
  );
}

/** On a narrow screen the outline is one row that scrolls sideways. */
function keepInView(item: HTMLLIElement | null): void {
  item?.parentElement?.scrollTo({ left: item.offsetLeft - item.offsetWidth });
}

function scrollToStep(step: Step | undefined): void {
  if (step) document.getElementById(stepElementId(step))?.scrollIntoView();
}

/** The step that crosses a line a quarter of the way down the cells' part of the window. */
function useStepInView(steps: Step[]): Step {
  const [current, setCurrent] = useState(steps[0]);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => {
        const id = entries.findLast(({ isIntersecting }) => isIntersecting)?.target.id;
        setCurrent((before) => steps.find((step) => stepElementId(step) === id) ?? before);
      },
      { root: document.querySelector("main"), rootMargin: "-25% 0px -75% 0px" },
    );
    for (const step of steps) {
      const element = document.getElementById(stepElementId(step));
      if (element) observer.observe(element);
    }
    return () => observer.disconnect();
  }, [steps]);
  return current;
}
