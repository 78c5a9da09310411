"use client";

import { NotebookText } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { notebookHref, notebookPath } from "@/lib/notebook/notebook";
import { useNotebook } from "./context";
import { useOwnNotebooks } from "./use-own-notebooks";
import styles from "./notebook-screen.module.css";

/** The notebooks that share this workspace, by the paths that `%run` knows them by. */
export function NotebooksPanel(): ReactNode {
  const { notebooks = [] } = useOwnNotebooks();
  const openId = useNotebook((state) => state.notebook.id);
  const openPath = useNotebook((state) => notebookPath(state.notebook));
  const entries = notebooks
    .map((notebook) => ({ id: notebook.id, path: notebook.id === openId ? openPath : notebookPath(notebook) }))
    .sort((a, b) => a.path.localeCompare(b.path, "en", { numeric: true }));

  return (
    <ul className={styles.notebooks}>
      {entries.map(({ id, path }) => (
        <li key={id}>
          <Link href={`${notebookHref(id)}&panel=notebooks`} prefetch={false} aria-current={id === openId && "page"}>
            <NotebookText size={15} aria-hidden />
            {path.slice(1)}
          </Link>
        </li>
      ))}
    </ul>
  );
}
