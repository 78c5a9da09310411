"use client";

import { Workflow } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useEngineQuery } from "@/components/notebook/use-engine-query";
import { Banner } from "@/components/ui/banner";
import type { PipelineSummary } from "@/lib/autoloader/picture/types";
import { EmptyPicture } from "./empty-picture";
import { PipelineView } from "./pipeline-view";
import styles from "./pipeline.module.css";

const KINDS = { stream: "Stream", streamingTable: "Streaming table", copyInto: "COPY INTO" };

const titleOf = ({ kind, from, to }: PipelineSummary): string => `${KINDS[kind]}: ${from} → ${to}`;

/** Landing folder, checkpoint and table of one load. It follows the newest until the learner chooses another. */
export function PipelinePanel(): ReactNode {
  const { data, error } = useEngineQuery("listPipelines", {});
  const [choice, setChoice] = useState<{ id: string; over: string }>();
  if (error) return <Banner tone="warning">{error}</Banner>;
  if (!data?.pipelines.length) return <EmptyPicture />;

  const { pipelines, crashStep } = data;
  const [newest] = pipelines;
  const shown = pipelines.find(({ id }) => id === choice?.id && choice.over === newest.id) ?? newest;
  const title = (
    <h2 className={styles.title}>
      <Workflow size={15} aria-hidden />
      {pipelines.length === 1 ? (
        <span>{titleOf(shown)}</span>
      ) : (
        <select
          aria-label="Load to show"
          value={shown.id}
          onChange={({ target }) => setChoice({ id: target.value, over: newest.id })}
        >
          {pipelines.map((each) => (
            <option key={each.id} value={each.id}>
              {titleOf(each)}
            </option>
          ))}
        </select>
      )}
    </h2>
  );
  return (
    <div className={styles.panel}>
      {title}
      <PipelineView key={shown.id} id={shown.id} crashStep={crashStep} />
    </div>
  );
}
