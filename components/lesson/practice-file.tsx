"use client";

import { Check, Dices, FileDown } from "lucide-react";
import { useMemo, useRef, type ReactNode } from "react";
import { useNotebook } from "@/components/notebook/context";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { seedOf } from "@/lib/lessons/guide";
import type { Step } from "@/lib/lessons/lesson";
import { practiceOrders } from "@/lib/lessons/orders";
import { isLocked } from "@/lib/notebook/state";
import { useGuide, useGuideState, useStepProgress } from "./guide-context";
import styles from "./panels.module.css";

/** The generated order file of a step with `@practice`. */
export function PracticeFile({ step }: { step: Step }): ReactNode {
  const guide = useGuide();
  const seed = useGuideState((state) => seedOf(state, step) ?? "");
  const student = useGuideState((state) => state.progress.student);
  const hasLanded = useStepProgress(step).landedSeed !== undefined;
  const disabled = useNotebook((state) => isLocked(state) || state.isBusy);
  const { name, csv } = useMemo(() => practiceOrders(seed), [seed]);
  const panel = useRef<HTMLDivElement>(null);

  function land(): void {
    // The button is about to be disabled, which would drop the focus.
    panel.current?.focus();
    void guide.landPractice(step);
  }

  return (
    <div ref={panel} tabIndex={-1} role="group" aria-label="Practice file" className={styles.practice}>
      <div className={styles.header}>
        <strong>
          <code>{name}</code>
        </strong>
        <Button
          size="small"
          variant="ghost"
          icon={Dices}
          disabled={disabled}
          onClick={() => guide.anotherPractice(step)}
        >
          Another one
        </Button>
        <Button
          size="small"
          variant={hasLanded ? "secondary" : "primary"}
          icon={hasLanded ? Check : FileDown}
          disabled={disabled || hasLanded}
          onClick={land}
        >
          {hasLanded ? "Landed" : "Land this file"}
        </Button>
      </div>
      <CodeBlock code={csv.trimEnd()} />
      <label>
        In a class? Your name gives you a file of your own.
        <input
          autoComplete="name"
          placeholder="Your name"
          maxLength={100}
          value={student}
          disabled={disabled || hasLanded}
          onChange={(event) => guide.setStudent(event.target.value)}
        />
      </label>
    </div>
  );
}
