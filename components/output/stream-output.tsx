"use client";

import { Square } from "lucide-react";
import type { ReactNode } from "react";
import { LazyResultGrid } from "@/components/grid/lazy-result-grid";
import { useNotebookActions } from "@/components/notebook/context";
import { Badge, type Tone } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Spinner } from "@/components/ui/spinner";
import { countOf } from "@/lib/common/text";
import { isLive } from "@/lib/kernel/output";
import type { StreamSummary } from "@/lib/session/events";
import styles from "./output.module.css";

const STATES: Record<StreamSummary["state"], { label: string; tone: Tone }> = {
  running: { label: "Loading", tone: "accent" },
  waiting: { label: "Waiting for new data", tone: "info" },
  finished: { label: "Finished", tone: "success" },
  stopped: { label: "Stopped", tone: "neutral" },
  failed: { label: "Failed", tone: "danger" },
};

interface StreamOutputProps {
  stream: StreamSummary;
  /** Off when the cell's own error already says why the stream failed. */
  showsError: boolean;
}

export function StreamOutput({ stream, showsError }: StreamOutputProps): ReactNode {
  const { name, state, batches, rows, error, table } = stream;
  const { stopStream } = useNotebookActions();

  return (
    <>
      <div className={styles.stream}>
        {isLive(stream) && <Spinner />}
        <strong>{name ? `Stream ${name}` : "Stream"}</strong>{" "}
        <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>{" "}
        <span>
          {countOf(batches, "batch", "batches")}, {countOf(rows, "row")}
        </span>
        {isLive(stream) && (
          <Button size="small" icon={Square} onClick={() => stopStream(stream.runId)}>
            Stop stream
          </Button>
        )}
      </div>
      {error && showsError && <p className={styles.streamError}>{error.message}</p>}
      {table && <LazyResultGrid table={table} />}
    </>
  );
}
