"use client";

import { ClipboardCheck, Copy, Pencil, Plus, Presentation, Send, Trash2, Upload } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { Button, ButtonLink, IconButton } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/dialog";
import { FileButton } from "@/components/ui/file-picking";
import { Menu } from "@/components/ui/menu";
import { useLoaded } from "@/components/ui/use-loaded";
import { useTask } from "@/components/ui/use-task";
import { COURSE } from "@/lib/lessons/course";
import { newCell } from "@/lib/notebook/cells";
import { OWN_WORKSPACE, type Notebook } from "@/lib/notebook/notebook";
import type { NotebookText } from "@/lib/notebook/saving/library";
import { listNotebooks, saveNotebook } from "@/lib/notebook/saving/saved-notebooks";
import { copyOfBuiltIn, draftOf, listDrafts, teacherSource } from "@/lib/teaching/drafts";
import { asFile } from "./as-file";
import { HandOutDialog } from "./hand-out-dialog";
import { teachingPath } from "./paths";
import styles from "./teaching.module.css";

const LOOP = [
  ["Write", "Copy a lesson, or turn a notebook into one."],
  ["Hand out", "Share a link or a file. It has no solutions."],
  ["Present", "One step at a time, beside the picture."],
  ["Review", "Drop in the hand-ins and see who is stuck."],
];

export function TeachHome(): ReactNode {
  const router = useRouter();
  const task = useTask();
  const [version, setVersion] = useState(0);
  const { value: [drafts, notebooks] = [] } = useLoaded(String(version), () =>
    Promise.all([listDrafts(), listNotebooks(OWN_WORKSPACE)]),
  );
  const [deleting, setDeleting] = useState<NotebookText>();

  const write = (make: () => Promise<Notebook>): void =>
    task.run(async () => {
      const draft = await make();
      await saveNotebook(draft);
      router.push(teachingPath("write", draft.id));
    });
  const fromNotebook = ({ name, cells, ...rest }: NotebookText): Notebook =>
    draftOf(name, { ...rest, cells: cells.map(({ source, title }) => newCell(source, title)) });
  const remove = (draft: NotebookText): void =>
    task.run(async () => {
      await (await import("@/lib/teaching/draft-files")).deleteDraft(draft);
      setVersion(version + 1);
    });

  return (
    <div className={styles.page}>
      <header>
        <h1>Teach a class</h1>
        <p>
          There are no accounts and no server: lessons and hand-ins are files, and everything stays in your browser.
        </p>
      </header>
      <ol className={styles.loop}>
        {LOOP.map(([title, text]) => (
          <li key={title}>
            <strong>{title}</strong> {text}
          </li>
        ))}
      </ol>
      {task.outcome}
      <section aria-labelledby="yours">
        <div className={styles.heading}>
          <h2 id="yours">Your lessons</h2>
          <FileButton
            label="Import a lesson or a notebook"
            icon={Upload}
            onChoose={([chosen]) =>
              write(async () => (await import("@/lib/teaching/draft-files")).draftFromFile(asFile(chosen)))
            }
          >
            Import
          </FileButton>
          <Menu
            label="New lesson"
            icon={Plus}
            items={[
              {
                label: "Start from nothing",
                onSelect: () =>
                  write(async () => draftOf("Untitled lesson", { language: "python", cells: [newCell()] })),
              },
              ...(notebooks ?? []).map((each) => ({
                label: `From “${each.name}”`,
                onSelect: () => write(async () => fromNotebook(each)),
              })),
            ]}
          />
        </div>
        {drafts?.length === 0 && (
          <p className={styles.none}>You have not written a lesson yet. The quickest start is to copy one below.</p>
        )}
        <ul className={styles.rows}>
          {drafts?.map((draft) => (
            <LessonRow key={draft.id} id={draft.id} title={draft.name}>
              <ButtonLink href={teachingPath("write", draft.id)} size="small" variant="ghost" icon={Pencil}>
                Edit
              </ButtonLink>
              <IconButton
                label={`Delete ${draft.name}`}
                size="small"
                icon={Trash2}
                onClick={() => setDeleting(draft)}
              />
            </LessonRow>
          ))}
        </ul>
      </section>
      <section aria-labelledby="built-in">
        <div className={styles.heading}>
          <h2 id="built-in">Built-in lessons</h2>
        </div>
        <ul className={styles.rows}>
          {COURSE.map(({ id, title }) => (
            <LessonRow key={id} id={id} title={title}>
              <Button size="small" variant="ghost" icon={Copy} onClick={() => write(() => copyOfBuiltIn(id, title))}>
                Copy and change
              </Button>
            </LessonRow>
          ))}
        </ul>
      </section>
      {deleting && (
        <ConfirmDialog
          title="Delete this lesson?"
          confirmLabel="Delete the lesson"
          onConfirm={() => remove(deleting)}
          onClose={() => setDeleting(undefined)}
        >
          You need “{deleting.name}” to review its hand-ins. To keep a copy, choose Hand out and download the teacher’s
          file first.
        </ConfirmDialog>
      )}
    </div>
  );
}

function LessonRow({ id, title, children }: { id: string; title: string; children: ReactNode }): ReactNode {
  const [isHandingOut, setHandingOut] = useState(false);
  return (
    <li>
      <strong>{title}</strong>
      <Button size="small" variant="ghost" icon={Send} onClick={() => setHandingOut(true)}>
        Hand out
      </Button>
      <ButtonLink href={teachingPath("present", id)} size="small" variant="ghost" icon={Presentation}>
        Present
      </ButtonLink>
      <ButtonLink href={teachingPath("review", id)} size="small" variant="ghost" icon={ClipboardCheck}>
        Review
      </ButtonLink>
      {children}
      {isHandingOut && <HandOutDialog source={() => teacherSource(id)} onClose={() => setHandingOut(false)} />}
    </li>
  );
}
