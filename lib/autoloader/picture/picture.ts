import type { Context } from "@/lib/session/context";
import { streamsOf } from "@/lib/streaming/manager";
import { isTemporary } from "@/lib/streaming/known-pipelines";
import { landedFiles } from "./landing";
import { openPipeline, summaryOf, type Moment } from "./open-pipeline";
import { tableState } from "./table-state";
import type { FileStatus, Picture } from "./types";

/** The page gets this many files at most. The counts cover all of them. */
const LISTED_FILES = 20_000;

/** With `only`, the list of files holds just those of that status. */
export async function drawPipeline(context: Context, request: Moment & { only?: FileStatus }): Promise<Picture | null> {
  const opened = await openPipeline(context, request);
  if (!opened) return null;
  const { pipeline, history, table, asOf, totalBatches } = opened;
  const files = await landedFiles(context.files, history, asOf);
  const counts = { loaded: 0, loading: 0, new: 0, changed: 0, skipped: 0 };
  for (const { status } of files) counts[status]++;
  const stream = streamsOf(context).latestRun(pipeline.id);
  const isOwnPath = pipeline.kind === "stream" && !isTemporary(pipeline.checkpointPath);

  return {
    ...summaryOf(pipeline),
    run: stream && { state: stream.state, loadedNothing: stream.batches === 0, error: stream.cause?.message },
    landing: {
      isTable: history.folders.length === 0,
      paths: pipeline.origins.map(({ path, label = path }) => label),
      counts,
      files: files.filter(({ status }) => status === (request.only ?? status)).slice(0, LISTED_FILES),
    },
    checkpoint: {
      path: isOwnPath ? pipeline.checkpointPath : undefined,
      exists: history.exists,
      batches: history.batches.map(({ taken, plannedAt, endedAt, ...batch }) => batch).reverse(),
    },
    sink: { ...pipeline.destination, table: table && (await tableState(context, pipeline, table, history.batches)) },
    batchCount: totalBatches,
  };
}
