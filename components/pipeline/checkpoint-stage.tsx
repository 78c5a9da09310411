import { BookmarkCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { BatchStage, Picture, PictureBatch } from "@/lib/autoloader/picture/types";
import { countOf } from "@/lib/common/text";
import { ItemList } from "./item-list";
import rows from "./item-list.module.css";
import { Stage } from "./stage";
import { batchName, capitalized } from "./wording";

const STAGES: Record<BatchStage, string> = {
  planned: "planned",
  written: "data written",
  inTable: "in the table",
  committed: "committed",
};
const STEPS = Object.keys(STAGES);

export function CheckpointStage({ picture, markedBatch }: { picture: Picture; markedBatch?: number }): ReactNode {
  const { path, exists, batches } = picture.checkpoint;
  const isCopy = picture.kind === "copyInto";
  const missing = isCopy ? "It went with the table." : "Deleted or moved. The next run starts a new one.";
  const unnamed = { copyInto: "in the table's own log", streamingTable: "managed by the table", stream: "temporary" }[
    picture.kind
  ];
  return (
    <Stage
      icon={BookmarkCheck}
      title={isCopy ? "File memory" : "Checkpoint"}
      place={path ?? unnamed}
      summary={exists && (isCopy ? countOf(batches.length, "load") : countOf(batches.length, "batch", "batches"))}
      hint={exists ? (batches.length === 0 ? "Nothing is recorded yet." : undefined) : missing}
      isMissing={!exists}
    >
      <ItemList
        label="Batches"
        items={batches}
        visibleRows={3}
        keyOf={({ id }) => id}
        marked={batches.findIndex(({ id }) => id === markedBatch)}
      >
        {(batch) => <BatchRow batch={batch} picture={picture} />}
      </ItemList>
    </Stage>
  );
}

function BatchRow({ batch, picture }: { batch: PictureBatch; picture: Picture }): ReactNode {
  const { id, stage, files } = batch;
  const amounts = [files > 0 && countOf(files, "file"), batch.rows !== undefined && countOf(batch.rows, "row")];
  return (
    <>
      <strong className={rows.label}>{capitalized(batchName(picture, id))}</strong>{" "}
      <span className={rows.facts}>{amounts.filter(Boolean).join(", ")}</span>{" "}
      <span
        className={rows.steps}
        data-done={stage === "committed" || undefined}
        title={Object.values(STAGES).join(" → ")}
      >
        <span>{STAGES[stage]}</span>
        {STEPS.map((step, index) => (
          <i key={step} data-reached={index <= STEPS.indexOf(stage) || undefined} />
        ))}
      </span>
    </>
  );
}
