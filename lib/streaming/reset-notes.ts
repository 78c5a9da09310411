/** A checkpoint and its table only make sense together. These notes speak up when one has outlived the other. */
import { countOf } from "@/lib/common/text";
import { commitPath, openLog, type Snapshot } from "@/lib/delta/log";
import { OptionSet } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import type { Checkpoint } from "./checkpoint";
import type { InputRows, Origin } from "./input";
import { findPipeline, type KnownPipeline } from "./known-pipelines";

async function tableOf(context: Context, { destination }: KnownPipeline): Promise<Snapshot | undefined> {
  return destination.kind === "table" && destination.path
    ? (await openLog(context, destination.path)).latest
    : undefined;
}

/** The checkpoint says that input is loaded, and the sink does not have it. */
export async function noteLostTable(context: Context, checkpoint: Checkpoint, pipeline: KnownPipeline): Promise<void> {
  if (checkpoint.lastCommittedBatch < 0) return;
  const { kind, label, path = label } = pipeline.destination;
  const before = await findPipeline(context.files, pipeline.id);
  const table = await tableOf(context, pipeline);
  const hasItsBatches = table?.txnVersion(pipeline.id) !== undefined;
  if (before && before.destination.label !== label && before.destination.path !== path) {
    context.note({
      id: "checkpoint-shared",
      text:
        `This checkpoint already serves a query that writes to \`${before.destination.label}\`. What that query has ` +
        `loaded will never reach \`${label}\`. Give each query its own \`checkpointLocation\`.`,
    });
  } else if (kind === "table" && (!hasItsBatches || (table && wasEmptied(table)))) {
    context.note({
      id: "table-dropped",
      text:
        `\`${label}\` was dropped or emptied, but its checkpoint still says that the earlier input is loaded, so those ` +
        `rows will not come back. To load them again, reset both: drop the table and delete \`${checkpoint.path}\`.`,
    });
  }
}

const wasEmptied = ({ rowCount, log, version }: Snapshot): boolean =>
  rowCount === 0 &&
  log.commits[version].removes.length > 0 &&
  log.commits[version].info.operation !== "STREAMING UPDATE";

/** Gives a check for a batch's input: has an earlier checkpoint put the same input into the same table? */
export async function watchForReload(
  context: Context,
  pipeline: KnownPipeline,
  known: KnownPipeline[],
): Promise<(inputs: InputRows[]) => void> {
  const { destination, origins } = pipeline;
  const forerunners = known.filter(
    (other) =>
      other.id !== pipeline.id &&
      other.destination.path === destination.path &&
      other.origins.map(selectionOf).join() === origins.map(selectionOf).join(),
  );
  const table = forerunners.length > 0 ? await tableOf(context, pipeline) : undefined;
  const lastLoad = table?.log.commits.findLast(({ transactions }) =>
    transactions.some(({ appId }) => forerunners.some(({ id }) => id === appId)),
  );
  return (inputs) => {
    if (!table || !lastLoad || table.rowCount === 0) return;
    const loadedAt = context.files.stat(commitPath(table.log.path, lastLoad.version))?.modifiedAt ?? 0;
    if (!inputs.some((input) => input.rowCount > 0 && input.oldestAt <= loadedAt)) return;
    context.note({
      id: "checkpoint-deleted",
      text:
        `This checkpoint is new, so everything in the source counts as new. \`${destination.label}\` already had ` +
        `${countOf(table.rowCount, "row")} from an earlier checkpoint, and now gets them again. ` +
        "Keep the checkpoint where it is, or reset both together: delete the checkpoint and drop the table.",
    });
  };
}

/** Two streams may share a folder and a table when they take different files. */
function selectionOf({ path, options }: Origin): string {
  const selection = new OptionSet(options, ["files"]);
  return [
    path,
    selection.text("pathGlobFilter"),
    selection.text("modifiedAfter"),
    selection.text("modifiedBefore"),
  ].join("\n");
}
