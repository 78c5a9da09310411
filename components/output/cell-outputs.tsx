"use client";

import { Lightbulb } from "lucide-react";
import { memo, type ReactNode } from "react";
import { LazyResultGrid } from "@/components/grid/lazy-result-grid";
import { useNotebook, useNotebookActions } from "@/components/notebook/context";
import { Button } from "@/components/ui/button";
import { Guarded } from "@/components/ui/guarded";
import { InlineText } from "@/components/ui/markdown";
import { ProgressBar } from "@/components/ui/progress-bar";
import { countOf } from "@/lib/common/text";
import type { Output } from "@/lib/kernel/output";
import type { LoadProgress } from "@/lib/notebook/state";
import { ErrorOutput } from "./error-output";
import { HtmlOutput } from "./html-output";
import styles from "./output.module.css";
import { StreamOutput } from "./stream-output";
import { TextOutput } from "./text-output";

interface CellOutputsProps {
  id: string;
  number: number;
  outputs: Output[];
}

export const CellOutputs = memo(function CellOutputs({ id, number, outputs }: CellOutputsProps): ReactNode {
  const { toggleOutput } = useNotebookActions();
  const isHidden = useNotebook((state) => state.hiddenOutputs.includes(id));
  const progress = useNotebook(({ runs }) => (runs[id]?.status === "running" ? runs[id].progress : undefined));
  const timesRun = useNotebook((state) => state.timesRun[id]);
  if (outputs.length === 0 && !progress) return null;

  // Notes explain what the cell did, so they come after it, whenever they arrived.
  const notes = outputs.filter(({ kind }) => kind === "note");
  const ordered = [...outputs.filter(({ kind }) => kind !== "note"), ...notes];
  const hasFailed = outputs.some(({ kind }) => kind === "error");
  return (
    <div role="group" aria-label={`Output of cell ${number}`} className={styles.outputs}>
      {isHidden ? (
        <Button size="small" variant="ghost" onClick={() => toggleOutput(id)}>
          Show the hidden output
        </Button>
      ) : (
        ordered.map((output, index) => (
          <Guarded key={`${timesRun} ${index}`}>
            <OutputView output={output} hasFailed={hasFailed} />
          </Guarded>
        ))
      )}
      {progress && <LoadProgressView {...progress} />}
    </div>
  );
});

interface OutputViewProps {
  output: Output;
  hasFailed: boolean;
}

const OutputView = memo(function OutputView({ output, hasFailed }: OutputViewProps): ReactNode {
  switch (output.kind) {
    case "text":
      return <TextOutput text={output.text} isWarning={output.stream === "stderr"} />;
    case "result":
      return <TextOutput text={output.text} />;
    case "table":
      return <LazyResultGrid table={output.table} />;
    case "html":
      return <HtmlOutput html={output.html} />;
    case "error":
      return <ErrorOutput error={output} />;
    case "stream":
      return <StreamOutput stream={output.stream} showsError={!hasFailed} />;
    case "note":
      return (
        <div role="note" className={styles.note}>
          <Lightbulb size={16} aria-hidden />
          <p>
            <InlineText text={output.note.text} />
          </p>
        </div>
      );
  }
});

function LoadProgressView({ files, totalFiles, rows }: LoadProgress): ReactNode {
  return (
    <div className={styles.progress}>
      <ProgressBar label="Files loaded" fraction={files / totalFiles} />
      <span>
        {files.toLocaleString("en-US")} of {countOf(totalFiles, "file")}, {countOf(rows, "row")}
      </span>
    </div>
  );
}
