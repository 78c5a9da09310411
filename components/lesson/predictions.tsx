"use client";

import { CircleCheck, CircleHelp, CircleX } from "lucide-react";
import { useId, type ReactNode } from "react";
import { useNotebook } from "@/components/notebook/context";
import { InlineText } from "@/components/ui/markdown";
import { isRightGuess } from "@/lib/lessons/checks/compare";
import { isExercise, type Prediction, type Step } from "@/lib/lessons/lesson";
import type { Answer } from "@/lib/lessons/progress";
import { isLocked } from "@/lib/notebook/state";
import { useGuide, useStepProgress } from "./guide-context";
import styles from "./panels.module.css";

/** The questions asked before one cell. Each keeps its place, and later shows the real value beside the guess. */
export function Predictions({ step, cellId }: { step: Step; cellId: string }): ReactNode {
  const { answers } = useStepProgress(step);
  const asked = step.predictions
    .map((prediction, index) => ({ prediction, answer: answers[index] ?? {} }))
    .filter(({ prediction }) => prediction.cellId === cellId);
  if (asked.length === 0) return null;
  const isOpen = asked.some(({ answer }) => answer.actual === undefined);
  return (
    <div role="group" aria-label="Predictions" className={styles.predictions}>
      <div className={styles.header}>
        <CircleHelp size={15} aria-hidden />
        <strong>{isOpen ? "Predict first" : "What happened"}</strong>
        {isOpen && (
          <span>{isExercise(step) ? "You see the answers when you pass" : "Then run the cell to find out"}</span>
        )}
      </div>
      {asked.map(({ prediction, answer }) => (
        <Question key={prediction.line} step={step} prediction={prediction} answer={answer} />
      ))}
    </div>
  );
}

function Question({ step, prediction, answer }: { step: Step; prediction: Prediction; answer: Answer }): ReactNode {
  const guide = useGuide();
  const locked = useNotebook(isLocked);
  const id = useId();
  const { guess = "", actual } = answer;
  const setGuess = (text: string): void => guide.predict(step, prediction, text);
  return (
    <div role="group" aria-labelledby={id} className={styles.question}>
      <span id={id}>
        <InlineText text={prediction.question} />
      </span>
      {actual === undefined && prediction.choices.length === 0 && (
        <input
          aria-labelledby={id}
          autoComplete="off"
          maxLength={200}
          value={guess}
          disabled={locked}
          onChange={(event) => setGuess(event.target.value)}
        />
      )}
      {actual === undefined && prediction.choices.length > 0 && (
        <div className={styles.choices}>
          {prediction.choices.map((choice) => (
            <label key={choice}>
              <input
                type="radio"
                name={id}
                checked={guess === choice}
                disabled={locked}
                onChange={() => setGuess(choice)}
              />
              {choice}
            </label>
          ))}
        </div>
      )}
      {actual !== undefined && <Outcome guess={guess.trim()} actual={actual} explanation={prediction.explanation} />}
    </div>
  );
}

function Outcome({ guess, actual, explanation }: { guess: string; actual: string; explanation?: string }): ReactNode {
  const isRight = isRightGuess(guess, actual);
  const Icon = isRight ? CircleCheck : CircleX;
  return (
    <>
      <div className={styles.outcome}>
        {guess && (
          <span data-right={isRight}>
            <Icon size={15} role="img" aria-label={isRight ? "Right" : "Wrong"} /> You said <b>{guess}</b>
          </span>
        )}{" "}
        <span>
          Real value <b>{actual}</b>
        </span>
      </div>
      {explanation && (
        <p>
          <InlineText text={explanation} />
        </p>
      )}
    </>
  );
}
