"use client";

import { FolderUp, NotebookPen, NotebookText as NotebookIcon, Plus, Trash2, Upload } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { useOwnNotebooks } from "@/components/notebook/use-own-notebooks";
import { Badge } from "@/components/ui/badge";
import { Banner } from "@/components/ui/banner";
import { Button, IconButton } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { DropZone, FileButton } from "@/components/ui/file-picking";
import { formatTime } from "@/components/ui/format";
import { InlineText } from "@/components/ui/markdown";
import { messageOf } from "@/lib/common/errors";
import { countOf } from "@/lib/common/text";
import { newNotebook, notebookHref, UNTITLED } from "@/lib/notebook/notebook";
import type { NotebookText } from "@/lib/notebook/saving/library";
import { deleteNotebook, saveNotebook } from "@/lib/notebook/saving/saved-notebooks";
import styles from "./home.module.css";
import { useImport, type ImportReport } from "./use-import";

const SHOWN_PROBLEMS = 20;

export function OwnNotebooks(): ReactNode {
  const router = useRouter();
  const { notebooks, error, refresh } = useOwnNotebooks();
  const { isBusy, report, dismiss, importChosen } = useImport(refresh);
  const [doomed, setDoomed] = useState<NotebookText>();
  const [failure, setFailure] = useState<string>();
  const fail = (cause: unknown): void => setFailure(messageOf(cause));

  function create(): void {
    const notebook = newNotebook({ name: unusedName(notebooks ?? []) });
    saveNotebook(notebook).then(() => router.push(notebookHref(notebook.id)), fail);
  }

  return (
    <section aria-labelledby="notebooks" className={styles.section}>
      <div className={styles.heading}>
        <h2 id="notebooks">Your notebooks</h2>
        <FileButton label="Import folder" choosesFolder icon={FolderUp} variant="ghost" onChoose={importChosen}>
          Import a folder
        </FileButton>
        <FileButton label="Import notebook" icon={Upload} onChoose={importChosen}>
          Import files
        </FileButton>
        <Button icon={Plus} onClick={create}>
          New notebook
        </Button>
      </div>
      {isBusy && <Banner>Importing…</Banner>}
      {report && <ImportBanner report={report} onDismiss={dismiss} />}
      {(failure ?? error) && <Banner tone="danger">{failure ?? error}</Banner>}
      <DropZone hint="Drop to import" className={styles.shelf} onDrop={importChosen}>
        {notebooks?.length ? (
          <ul>
            {notebooks.map((notebook) => (
              <NotebookRow key={notebook.id} notebook={notebook} onDelete={() => setDoomed(notebook)} />
            ))}
          </ul>
        ) : (
          <EmptyState icon={NotebookPen} title="A place to experiment">
            Start a blank notebook, or drop Databricks notebooks here: .py, .sql, .ipynb, .dbc, or a zip or folder with
            their data.
          </EmptyState>
        )}
      </DropZone>
      {doomed && (
        <ConfirmDialog
          title={`Delete “${doomed.name}”?`}
          confirmLabel="Delete"
          onConfirm={() => void deleteNotebook(doomed.id).then(refresh, fail)}
          onClose={() => setDoomed(undefined)}
        >
          <p>This cannot be undone. The files and tables that it made stay in your workspace.</p>
        </ConfirmDialog>
      )}
    </section>
  );
}

function unusedName(notebooks: NotebookText[]): string {
  for (let number = 1; ; number++) {
    const name = number === 1 ? UNTITLED : `${UNTITLED} ${number}`;
    if (!notebooks.some((notebook) => notebook.name === name)) return name;
  }
}

function NotebookRow({ notebook, onDelete }: { notebook: NotebookText; onDelete(): void }): ReactNode {
  const { id, name, folder, language, cells, updatedAt } = notebook;
  return (
    <li className={styles.row}>
      <Link href={notebookHref(id)} prefetch={false}>
        <NotebookIcon size={17} aria-hidden />
        <span className={styles.name}>
          {folder !== "/" && <span>{folder.slice(1)}/</span>}
          {name}
        </span>
        {language === "sql" && <Badge>SQL</Badge>}
        <small>
          {countOf(cells.length, "cell")} · {formatTime(updatedAt)}
        </small>
      </Link>
      <IconButton label={`Delete ${name}`} icon={Trash2} onClick={onDelete} />
    </li>
  );
}

function ImportBanner({
  report: { summary, problems },
  onDismiss,
}: {
  report: ImportReport;
  onDismiss(): void;
}): ReactNode {
  return (
    <Banner tone={problems.length > 0 ? "warning" : "info"} onDismiss={onDismiss}>
      <InlineText text={summary} />
      {problems.length > 0 && (
        <ul>
          {problems.slice(0, SHOWN_PROBLEMS).map((problem, index) => (
            <li key={index}>
              <InlineText text={problem} />
            </li>
          ))}
          {problems.length > SHOWN_PROBLEMS && <li>And {countOf(problems.length - SHOWN_PROBLEMS, "other file")}.</li>}
        </ul>
      )}
    </Banner>
  );
}
