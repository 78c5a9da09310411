"use client";

import { useEffect, useState, type ReactNode } from "react";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { InlineText } from "@/components/ui/markdown";
import { notebookLibrary, NOTHING_IS_KEPT } from "@/lib/notebook/saving/library";
import { useNotebook, useNotebookActions } from "./context";
import styles from "./notebook-screen.module.css";

/** What the learner must know about the notebook as a whole. */
export function Notices(): ReactNode {
  const actions = useNotebookActions();
  const kernel = useNotebook((state) => state.kernel);
  const kernelState = useNotebook((state) => state.kernelState);
  const notice = useNotebook((state) => state.notice);
  const [dismissed, setDismissed] = useState<string>();
  const [isRefused, setRefused] = useState(false);
  useEffect(() => void notebookLibrary().then(({ records }) => setRefused(!records.isDurable)), []);
  const kernelNotice = kernelState.phase === "ready" ? kernelState.notice : undefined;
  const storageNotice = isRefused ? NOTHING_IS_KEPT : kernelNotice;

  return (
    <div className={styles.notices}>
      {kernelState.phase === "inUseElsewhere" && (
        <Banner
          tone="warning"
          actions={
            <Button size="small" variant="primary" onClick={() => kernel?.takeOver()}>
              Use it here
            </Button>
          }
        >
          This workspace is open in another tab, so it is read-only here. Moving it here keeps that tab’s edits.
        </Banner>
      )}
      {kernelState.phase === "failed" && (
        <Banner
          tone="danger"
          actions={
            <Button size="small" onClick={() => location.reload()}>
              Reload
            </Button>
          }
        >
          {kernelState.message}
        </Banner>
      )}
      {storageNotice && storageNotice !== dismissed && (
        <Banner tone="warning" onDismiss={() => setDismissed(storageNotice)}>
          {storageNotice}
        </Banner>
      )}
      {notice && (
        <Banner tone={notice.tone} onDismiss={() => actions.setNotice(undefined)}>
          <InlineText text={notice.text} />
        </Banner>
      )}
    </div>
  );
}
