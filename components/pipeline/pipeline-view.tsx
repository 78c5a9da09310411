"use client";

import { useState, type ReactNode } from "react";
import { useEngineQuery } from "@/components/notebook/use-engine-query";
import { Banner } from "@/components/ui/banner";
import type { FileStatus, Picture } from "@/lib/autoloader/picture/types";
import type { CrashStep } from "@/lib/streaming/crash-switch";
import { CheckpointStage } from "./checkpoint-stage";
import { CrashSwitch } from "./crash-switch";
import { LandingStage } from "./landing-stage";
import styles from "./pipeline.module.css";
import { RowsDrawer, type Focus } from "./rows-drawer";
import { SinkStage } from "./sink-stage";
import { Connector } from "./stage";
import { Timeline } from "./timeline";
import { useSteady } from "./use-steady";
import { batchName, headline, isRunning } from "./wording";

export function PipelineView({ id, crashStep }: { id: string; crashStep: CrashStep | null }): ReactNode {
  const [batchCount, setBatchCount] = useState<number>();
  const [only, setOnly] = useState<FileStatus>();
  const [focus, setFocus] = useState<Focus>();
  const { data, error } = useEngineQuery("pipelinePicture", { id, batchCount, only });
  const picture = useSteady(data);
  if (error) return <Banner tone="warning">{error}</Banner>;
  if (!picture) return null;

  const isPast = batchCount !== undefined && picture.batchCount > 0;
  const caption = isPast ? pastCaption(picture) : headline(picture);
  const file = focus?.file === undefined ? undefined : picture.landing.files.find(({ path }) => path === focus.file);
  const isFlowing = !isPast && isRunning(picture);
  return (
    <>
      <div className={styles.scroller}>
        <p aria-live="polite" className={styles.headline} data-state={isPast ? "past" : picture.run?.state}>
          {caption}
        </p>
        <div className={styles.flow}>
          <LandingStage
            picture={picture}
            only={only}
            chosen={file?.path}
            onFilter={setOnly}
            onChoose={({ path }) => setFocus({ file: path })}
          />
          <Connector label={picture.landing.isTable ? "only new versions" : "only new files"} isFlowing={isFlowing} />
          <CheckpointStage picture={picture} markedBatch={file?.batch} />
          <Connector label="their rows" isFlowing={isFlowing} />
          <SinkStage
            picture={picture}
            markedBatch={file?.batch}
            onShowRows={(onlyRescued) => setFocus({ onlyRescued })}
          />
        </div>
        {picture.kind !== "copyInto" && <CrashSwitch step={crashStep} />}
      </div>
      {focus && (file || !focus.file) && (
        <RowsDrawer
          picture={picture}
          batchCount={batchCount}
          file={file}
          onlyRescued={focus.onlyRescued}
          onClose={() => setFocus(undefined)}
        />
      )}
      {picture.batchCount > 0 && (
        <Timeline
          total={picture.batchCount}
          batchCount={batchCount}
          label={isPast ? caption : "Now"}
          onChange={setBatchCount}
        />
      )}
    </>
  );
}

function pastCaption(picture: Picture): string {
  const [last] = picture.checkpoint.batches;
  return last ? `As it was after run ${last.run}, ${batchName(picture, last.id)}.` : "As it was before the first run.";
}
