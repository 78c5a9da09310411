"use client";

import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { useNotebookStore } from "@/components/notebook/context";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { useTask } from "@/components/ui/use-task";
import { lessonPath } from "@/lib/lessons/course";
import { declaresLesson } from "@/lib/lessons/format/header";
import { printSource } from "@/lib/notebook/formats/source";
import styles from "./lesson.module.css";

/** A lesson's file imports as an ordinary notebook too, which is seldom what a student meant. */
export function LessonOffer(): ReactNode {
  const router = useRouter();
  const store = useNotebookStore();
  const task = useTask();
  const source = (): string => printSource(store.getState().notebook);
  const [isShown, setShown] = useState(() => declaresLesson(source()));

  async function start(): Promise<void> {
    const { addLesson } = await import("@/lib/lessons/open-lesson");
    router.push(lessonPath(await addLesson(source())));
  }

  const button = (
    <Button size="small" variant="primary" disabled={task.isBusy} onClick={() => task.run(start)}>
      Open it as a lesson
    </Button>
  );
  return (
    isShown && (
      <div className={styles.banner}>
        <Banner actions={button} onDismiss={() => setShown(false)}>
          This file is a lesson. As a notebook it has no checks, hints or starting files, and cannot be handed in.
        </Banner>
        {task.outcome}
      </div>
    )
  );
}
