"use client";

import { Download, Send } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useGuide, useGuideState } from "@/components/lesson/guide-context";
import { useNotebook, useNotebookStore } from "@/components/notebook/context";
import { useEngine } from "@/components/notebook/use-engine-query";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { download } from "@/components/ui/download";
import { useTask } from "@/components/ui/use-task";
import { isLocked } from "@/lib/notebook/state";
import { NameField } from "./name-field";
import styles from "./teaching.module.css";

export function HandInButton(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const isUnavailable = useNotebook((state) => isLocked(state) || state.isBusy);
  return (
    <>
      <Button variant="ghost" icon={Send} disabled={isUnavailable} onClick={() => setOpen(true)}>
        Hand in
      </Button>
      {isOpen && <HandInDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function HandInDialog({ onClose }: { onClose(): void }): ReactNode {
  const guide = useGuide();
  const store = useNotebookStore();
  const request = useEngine();
  const task = useTask();
  const student = useGuideState(({ progress }) => progress.student);

  async function handIn(): Promise<void> {
    const { makeHandIn } = await import("@/lib/teaching/hand-in");
    const { name, bytes } = await makeHandIn({ request }, guide.store.getState(), store.getState().notebook);
    download(name, bytes);
    onClose();
  }

  return (
    <Dialog title="Hand in this lesson" onClose={onClose}>
      <form
        className={styles.stack}
        onSubmit={(event) => {
          event.preventDefault();
          task.run(handIn);
        }}
      >
        <p>
          You get one file to give to your teacher. It holds your name, this lesson’s code, files and tables, your
          predictions, and how many attempts and hints you used. Nothing is sent anywhere.
        </p>
        <NameField value={student} onChange={(name) => guide.setStudent(name)} />
        {task.outcome}
        <div className={styles.buttons}>
          <Button type="submit" variant="primary" icon={Download} disabled={task.isBusy || student.trim() === ""}>
            Download my hand-in
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
