"use client";

import type { ReactNode } from "react";
import { isLocked } from "@/lib/notebook/state";
import type { Compute } from "@/lib/sql/session";
import { useNotebook, useNotebookActions } from "./context";
import styles from "./toolbar.module.css";

const EXPLANATION: Record<Compute, string> = {
  classic: "Classic compute accepts DBFS paths and streams that stay on.",
  serverless: "Serverless compute refuses what Databricks Free Edition refuses, so what runs here will carry over.",
};

export function ComputeSelector(): ReactNode {
  const actions = useNotebookActions();
  const compute = useNotebook((state) => state.notebook.compute);
  const disabled = useNotebook((state) => isLocked(state) || state.isBusy);

  function choose(next: Compute): void {
    actions.updateNotebook({ compute: next });
    actions.setNotice(EXPLANATION[next], "info");
  }

  return (
    <select
      aria-label="Compute"
      title={EXPLANATION[compute]}
      className={styles.compute}
      value={compute}
      disabled={disabled}
      onChange={(event) => choose(event.target.value as Compute)}
    >
      <option value="classic">Classic</option>
      <option value="serverless">Serverless</option>
    </select>
  );
}
