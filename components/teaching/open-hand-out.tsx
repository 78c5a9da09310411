"use client";

import { ArrowRight, GraduationCap, Upload } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, useSyncExternalStore, type ReactNode } from "react";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { DropZone, FileButton } from "@/components/ui/file-picking";
import { useLoaded } from "@/components/ui/use-loaded";
import { useTask } from "@/components/ui/use-task";
import { limitExceeded, LIMITS, megabytes } from "@/lib/common/limits";
import { countOf } from "@/lib/common/text";
import { lessonPath } from "@/lib/lessons/course";
import { parseLesson } from "@/lib/lessons/format/parse";
import type { Lesson } from "@/lib/lessons/lesson";
import { addLesson } from "@/lib/lessons/open-lesson";
import { lessonInFragment } from "@/lib/teaching/hand-out";
import { asFile } from "./as-file";
import { NameField } from "./name-field";
import styles from "./teaching.module.css";

function onFragmentChange(listener: () => void): () => void {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

/** Where a teacher's link or file arrives. Nothing is stored until the student says so, and nothing is run. */
export function OpenHandOut(): ReactNode {
  const fragment = useSyncExternalStore(
    onFragmentChange,
    () => location.hash,
    () => "",
  );
  const [file, setFile] = useState<File>();
  const { value, problem } = useLoaded(file ? `${file.name} ${file.lastModified}` : fragment, async () => {
    if (file && file.size > LIMITS.notebookBytes) throw limitExceeded(file.name, megabytes(LIMITS.notebookBytes));
    const source = await (file ? file.text() : lessonInFragment(fragment));
    return source === undefined ? undefined : { source, lesson: parseLesson(source) };
  });
  return (
    <div className={styles.narrow}>
      <h1>Add your teacher’s lesson</h1>
      {problem && <Banner tone="danger">{problem}</Banner>}
      {value ? (
        <Invitation {...value} />
      ) : (
        <DropZone
          hint="Drop the lesson’s file"
          className={styles.card}
          onDrop={([chosen]) => setFile(chosen && asFile(chosen))}
        >
          <EmptyState
            icon={GraduationCap}
            title="Open the link that you were given, or drop the file here"
            actions={
              <FileButton label="Lesson file" icon={Upload} onChoose={([chosen]) => setFile(asFile(chosen))}>
                Choose the file
              </FileButton>
            }
          />
        </DropZone>
      )}
    </div>
  );
}

function Invitation({ source, lesson }: { source: string; lesson: Lesson }): ReactNode {
  const router = useRouter();
  const task = useTask();
  const [name, setName] = useState("");
  return (
    <form
      className={`${styles.card} ${styles.stack}`}
      onSubmit={(event) => {
        event.preventDefault();
        task.run(async () => router.push(lessonPath(await addLesson(source, name.trim()))));
      }}
    >
      <h2>{lesson.title}</h2>
      <p>
        {countOf(lesson.steps.length - 1, "step")}. It gets a workspace of its own, and no code runs until you run it.
      </p>
      <NameField value={name} onChange={setName} />
      {task.outcome}
      <div className={styles.buttons}>
        <Button type="submit" variant="primary" disabled={task.isBusy}>
          Start the lesson <ArrowRight aria-hidden />
        </Button>
      </div>
    </form>
  );
}
