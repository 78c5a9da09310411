"use client";

import { Download, Inbox, Upload } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { RuntimeGate } from "@/components/offline/runtime-gate";
import { CannotOpen } from "@/components/shell/cannot-open";
import { Page } from "@/components/shell/page";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { download } from "@/components/ui/download";
import { EmptyState } from "@/components/ui/empty-state";
import { DropZone, FileButton } from "@/components/ui/file-picking";
import { ProgressBar } from "@/components/ui/progress-bar";
import { useLoaded } from "@/components/ui/use-loaded";
import { countOf } from "@/lib/common/text";
import { browserPlatform } from "@/lib/kernel/start";
import { parseLesson } from "@/lib/lessons/format/parse";
import type { ChosenFile } from "@/lib/notebook/importing/import-files";
import { teacherSource } from "@/lib/teaching/drafts";
import { safeFileName } from "@/lib/teaching/hand-out";
import { Reviewer, type ClassReview, type Reviewed } from "@/lib/teaching/review";
import { gradebookCsv } from "@/lib/teaching/summary";
import { asFile } from "./as-file";
import { ClassFindings, ClassTable } from "./class-table";
import { HandInViewer } from "./hand-in-viewer";
import styles from "./teaching.module.css";

export function ReviewRoute(): ReactNode {
  const id = useSearchParams().get("id") ?? "";
  const { value, problem } = useLoaded(id, async () => {
    const source = await teacherSource(id);
    return { source, title: parseLesson(source).title };
  });
  if (!value) return <CannotOpen what="lesson" back="/teach/" problem={problem} />;
  return (
    <RuntimeGate>
      <ReviewScreen key={id} {...value} />
    </RuntimeGate>
  );
}

function useReview(source: string): {
  review?: ClassReview;
  done: number;
  total: number;
  add(files: ChosenFile[]): void;
} {
  const [reviewer] = useState(() => new Reviewer(browserPlatform(), source));
  const [state, setState] = useState<{ review?: ClassReview; done: number; total: number }>({ done: 0, total: 0 });
  const queue = useRef(Promise.resolve());
  useEffect(() => () => void queue.current.then(() => reviewer.dispose()), [reviewer]);

  function add(files: ChosenFile[]): void {
    setState((now) => ({ ...now, total: now.total + files.length }));
    for (const file of files.map(asFile)) {
      queue.current = queue.current.then(async () => {
        const review = await reviewer.add(file);
        setState((now) => ({ ...now, review, done: now.done + 1 }));
      });
    }
  }
  return { ...state, add };
}

function ReviewScreen({ source, title }: { source: string; title: string }): ReactNode {
  const { review, done, total, add } = useReview(source);
  const [opened, setOpened] = useState<Reviewed>();
  if (opened) return <HandInViewer source={source} student={opened} onClose={() => setOpened(undefined)} />;

  const hasStudents = review !== undefined && review.students.length > 0;
  return (
    <Page>
      <DropZone hint="Drop the hand-ins" className={styles.page} onDrop={add}>
        <header>
          <h1>Review: {title}</h1>
          <p>
            Every mark is worked out again from your checks and the student’s tables. Nothing here is kept when you
            leave, so download the gradebook.
          </p>
        </header>
        <div className={styles.buttons}>
          <FileButton label="Hand-ins" variant={hasStudents ? "secondary" : "primary"} icon={Upload} onChoose={add}>
            Add hand-ins
          </FileButton>
          {hasStudents && (
            <Button
              variant="primary"
              icon={Download}
              disabled={done < total}
              onClick={() => download(`${safeFileName(title)} marks.csv`, gradebookCsv(review), "text/csv")}
            >
              Gradebook CSV
            </Button>
          )}
          <span role="status" aria-label="Review">
            {total > 0 &&
              (done < total
                ? `Marking ${done + 1} of ${total}`
                : `Marked ${countOf(review?.students.length ?? 0, "hand-in")}`)}
          </span>
        </div>
        {done < total && <ProgressBar label="Hand-ins marked" fraction={done / total} />}
        {review && review.problems.length > 0 && (
          <Banner tone="warning">
            {countOf(review.problems.length, "file was", "files were")} set aside:
            <ul>
              {review.problems.map(({ file, text }, index) => (
                <li key={index}>
                  <strong>{file}</strong>: {text}
                </li>
              ))}
            </ul>
          </Banner>
        )}
        {hasStudents ? (
          <>
            <ClassFindings review={review} />
            <ClassTable review={review} onOpen={setOpened} />
          </>
        ) : (
          <div className={styles.card}>
            <EmptyState icon={Inbox} title="Drop the hand-ins here">
              Students get theirs from Hand in, above the lesson. A whole folder works too.
            </EmptyState>
          </div>
        )}
      </DropZone>
    </Page>
  );
}
