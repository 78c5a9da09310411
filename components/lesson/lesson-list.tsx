"use client";

import { Check, GraduationCap } from "lucide-react";
import Link from "next/link";
import { useEffect, useState, type ReactNode } from "react";
import { classNames } from "@/components/ui/class-names";
import { ProgressBar } from "@/components/ui/progress-bar";
import { COURSE, lessonPath } from "@/lib/lessons/course";
import { listSavedLessons, PRESENTING, type SavedLesson } from "@/lib/lessons/saved-lessons";
import styles from "./lesson-list.module.css";

/** The course, then any lessons that were handed out, each with the learner's progress. */
export function LessonList(): ReactNode {
  const [saved, setSaved] = useState<SavedLesson[]>([]);
  useEffect(() => void listSavedLessons().then(setSaved), []);
  const handedOut = saved.filter(({ key }) => !key.startsWith(PRESENTING) && !COURSE.some(({ id }) => id === key));
  return (
    <ol className={styles.list}>
      {COURSE.map(({ id, title, summary, minutes }, index) => (
        <LessonCard
          key={id}
          id={id}
          title={title}
          marker={index + 1}
          saved={saved.find(({ key }) => key === id)}
          length={`${minutes} minutes`}
        >
          {summary}
        </LessonCard>
      ))}
      {handedOut.map((lesson) => (
        <LessonCard
          key={lesson.key}
          id={lesson.key}
          title={lesson.summary.title}
          marker={<GraduationCap size={16} />}
          saved={lesson}
          length="Not started"
        >
          A lesson that you added.
        </LessonCard>
      ))}
    </ol>
  );
}

interface LessonCardProps {
  id: string;
  title: string;
  marker: ReactNode;
  /** Shown until a step is done. */
  length: string;
  saved?: SavedLesson;
  children: ReactNode;
}

function LessonCard({ id, title, marker, length, saved, children }: LessonCardProps): ReactNode {
  const { done = 0, total = 0 } = saved?.summary ?? {};
  const isFinished = done > 0 && done === total;
  return (
    <li className={styles.card}>
      <span className={classNames(styles.marker, isFinished && styles.finished)} aria-hidden>
        {isFinished ? <Check size={16} /> : marker}
      </span>
      <h3>
        <Link href={lessonPath(id)} prefetch={false}>
          {title}
        </Link>
      </h3>
      <p>{children}</p>
      <div className={styles.progress}>
        <span>{done === 0 ? length : isFinished ? "Finished" : `${done} of ${total} steps`}</span>
        {done > 0 && <ProgressBar label={`Progress in ${title}`} fraction={done / total} />}
      </div>
    </li>
  );
}
