"use client";

import { Download, Trash2, Upload } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/dialog";
import { download } from "@/components/ui/download";
import { FileButton } from "@/components/ui/file-picking";
import { Spinner } from "@/components/ui/spinner";
import { useTask } from "@/components/ui/use-task";
import { limitExceeded, LIMITS, megabytes } from "@/lib/common/limits";
import { asFile } from "./as-file";
import styles from "./teaching.module.css";

const everything = () => import("@/lib/teaching/everything");

/** Carrying all work to another computer, and clearing a shared one. */
export function MoveWork(): ReactNode {
  const { isBusy, outcome, run } = useTask();
  const [asking, setAsking] = useState<File | "clear">();
  const close = (): void => setAsking(undefined);

  async function exportAll(): Promise<void> {
    download(
      `Bronze Lab ${new Date().toISOString().slice(0, 10)}.bronzelab`,
      await (await everything()).exportEverything(),
    );
  }

  async function importAll(file: File): Promise<void> {
    if (file.size > LIMITS.unpackedArchiveBytes) throw limitExceeded(file.name, megabytes(LIMITS.unpackedArchiveBytes));
    await (await everything()).importEverything(new Uint8Array(await file.arrayBuffer()));
    location.reload();
  }

  async function clearAll(): Promise<void> {
    await (await everything()).clearEverything();
    location.reload();
  }

  return (
    <>
      <div className={styles.buttons}>
        <Button icon={Download} disabled={isBusy} onClick={() => run(exportAll)}>
          Export everything
        </Button>
        <FileButton
          label="Import everything"
          icon={Upload}
          disabled={isBusy}
          onChoose={([chosen]) => setAsking(asFile(chosen))}
        >
          Import everything
        </FileButton>
        <Button variant="ghost" icon={Trash2} disabled={isBusy} onClick={() => setAsking("clear")}>
          Clear this computer
        </Button>
        {isBusy && <Spinner />}
      </div>
      {outcome}
      {asking === "clear" && (
        <ConfirmDialog
          title="Clear this computer?"
          confirmLabel="Clear everything"
          onConfirm={() => run(clearAll)}
          onClose={close}
        >
          This removes every notebook, lesson, file and table that Bronze Lab keeps in this browser, and your name. To
          keep them, export everything first.
        </ConfirmDialog>
      )}
      {asking instanceof File && (
        <ConfirmDialog
          title="Replace the work in this browser?"
          confirmLabel="Replace everything"
          onConfirm={() => run(() => importAll(asking))}
          onClose={close}
        >
          Every notebook, lesson, file and table here gives way to those in {asking.name}. To keep what is here, export
          it first.
        </ConfirmDialog>
      )}
    </>
  );
}
