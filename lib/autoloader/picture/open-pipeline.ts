import { findTable } from "@/lib/catalog/tables";
import { openLog, type Snapshot } from "@/lib/delta/log";
import type { Context } from "@/lib/session/context";
import { findPipeline, knownPipelines, type KnownPipeline } from "@/lib/streaming/known-pipelines";
import { nameOf } from "@/lib/storage/path";
import { findLastBatch } from "@/lib/streaming/checkpoint";
import { streamsOf } from "@/lib/streaming/manager";
import { copyHistory } from "./copy-history";
import type { History } from "./history";
import { streamHistory } from "./stream-history";
import type { PipelineSummary } from "./types";

/** One pipeline, now or as it was after its first `batchCount` batches. */
export interface Moment {
  id: string;
  batchCount?: number;
}

export interface OpenPipeline {
  pipeline: KnownPipeline;
  /** Cut off at the moment. */
  history: History;
  table?: Snapshot;
  /** Files that arrived after this `sequence` were not there yet. */
  asOf: number;
  totalBatches: number;
}

/** The one that ran last comes first. A checkpoint that was deleted and made again counts once. */
export async function listPipelines(context: Context): Promise<PipelineSummary[]> {
  const { files } = context;
  const newest = new Map<string, KnownPipeline>();
  for (const pipeline of await knownPipelines(files)) {
    const { id, checkpointPath = id, destination } = pipeline;
    const isLeft = [checkpointPath, destination.path].some((path) => path && files.stat(path));
    if (isLeft && !newest.has(checkpointPath)) newest.set(checkpointPath, pipeline);
  }
  const dated = await Promise.all(
    [...newest.values()].map(async (each) => ({ each, at: await lastActive(context, each) })),
  );
  return dated.sort((a, b) => b.at - a.at).map(({ each }) => summaryOf(each));
}

async function lastActive(context: Context, { id, checkpointPath, destination }: KnownPipeline): Promise<number> {
  const startedAt = streamsOf(context).latestRun(id)?.startedAt ?? 0;
  if (checkpointPath === undefined) {
    const { commits } = await openLog(context, destination.path ?? "");
    return commits.findLast(({ info }) => info.copyInto)?.timestamp ?? 0;
  }
  const lastPlan = `${checkpointPath}/offsets/${findLastBatch(context, checkpointPath)}`;
  return Math.max(startedAt, context.files.stat(lastPlan)?.modifiedAt ?? 0);
}

export function summaryOf({ id, kind, name, origins, destination }: KnownPipeline): PipelineSummary {
  const lastPart = (label: string): string =>
    label.startsWith("/") ? nameOf(label) : (label.split(".").at(-1) ?? label);
  const from = origins.map(({ path, label = path }) => lastPart(label)).join(", ");
  return { id, kind, from, to: destination.path ? lastPart(destination.label) : (name ?? destination.label) };
}

export async function openPipeline(context: Context, { id, batchCount }: Moment): Promise<OpenPipeline | undefined> {
  const pipeline = await findPipeline(context.files, id);
  if (!pipeline) return undefined;
  const table = await currentTable(context, pipeline);
  const history =
    pipeline.kind === "copyInto"
      ? copyHistory(context, pipeline, table)
      : await streamHistory(context, pipeline, table);
  const totalBatches = history.batches.length;
  if (batchCount === undefined || totalBatches === 0) return { pipeline, history, table, asOf: Infinity, totalBatches };

  const batches = history.batches.slice(0, batchCount);
  const [first] = history.batches;
  const last = batches.at(-1);
  const version = last ? last.version : first.version && first.version - 1;
  return {
    pipeline,
    history: { ...history, batches },
    table: version === undefined ? tableBefore(table, history, batches.length) : table?.log.at(version),
    asOf: last?.endedAt ?? first.plannedAt,
    totalBatches,
  };
}

/** For a batch that made no version: it is unfinished, or its table has been dropped since. */
function tableBefore(table: Snapshot | undefined, { batches }: History, count: number): Snapshot | undefined {
  return batches[Math.max(0, count - 1)].stage === "committed" ? undefined : table;
}

/** The table that has the pipeline's name now, which may be a newer one than it wrote to. */
async function currentTable(
  context: Context,
  { destination: { kind, label, path = "" } }: KnownPipeline,
): Promise<Snapshot | undefined> {
  if (kind !== "table") return undefined;
  const { latest } = await openLog(context, path);
  if (latest || label === path) return latest;
  return (await findTable(context, { table: label.split(".") }).catch(() => undefined))?.snapshot;
}
