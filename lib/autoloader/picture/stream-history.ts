import { sum } from "@/lib/common/sum";
import { uncommittedPath } from "@/lib/delta/commit";
import type { Snapshot } from "@/lib/delta/log";
import type { Context } from "@/lib/session/context";
import { Checkpoint } from "@/lib/streaming/checkpoint";
import type { KnownPipeline } from "@/lib/streaming/known-pipelines";
import { FileLog, type LogEntry } from "../file-log";
import { entriesUpTo } from "../file-offset";
import { cloudFilesOptions, selectionOf, type FileStream } from "../file-stream";
import { hasChanged } from "../fingerprints";
import type { History, LandingFolder, PastBatch, TakenFile } from "./history";
import type { BatchStage } from "./types";

export async function streamHistory(context: Context, pipeline: KnownPipeline, table?: Snapshot): Promise<History> {
  const checkpoint = await Checkpoint.open(context, pipeline.checkpointPath ?? "");
  const exists = checkpoint.queryId === pipeline.id;
  const offsets = exists ? await checkpoint.offsetsAt(checkpoint.lastBatch) : [];
  const folders: LandingFolder[] = [];
  const entries: LogEntry[] = [];
  for (const [index, { definition }] of pipeline.origins.entries()) {
    if (!definition) continue;
    const log = exists
      ? await FileLog.open(context, checkpoint.sourceFolder(index), entriesUpTo(offsets[index] ?? null))
      : undefined;
    folders.push(landingFolder(definition as unknown as FileStream, log));
    for (const entry of log?.entries ?? []) entries.push(entry);
  }
  return { exists, folders, batches: exists ? batchesOf(context, checkpoint, entries, table) : [] };
}

function landingFolder({ kind, path, plan }: FileStream, log: FileLog | undefined): LandingFolder {
  const selection = selectionOf(kind, path, plan.options);
  const reloadsChanges = kind === "cloudFiles" && cloudFilesOptions(plan.options).flag("cloudFiles.allowOverwrites");
  return {
    root: selection.root,
    reloadsChanges,
    planFor: async () => plan,
    whySkipped(file) {
      const excluded = log?.excluded.get(file.path);
      const isExcluded = excluded && !(reloadsChanges && excluded.modifiedAt !== file.modifiedAt);
      return (
        selection.whySkipped(file) ??
        (isExcluded ? "it was there before the first run, and `includeExistingFiles` was false" : undefined)
      );
    },
  };
}

function batchesOf({ files }: Context, checkpoint: Checkpoint, entries: LogEntry[], table?: Snapshot): PastBatch[] {
  const versions = new Map<number, number>();
  for (const { version, transactions } of table?.log.commits ?? []) {
    for (const txn of transactions) if (txn.appId === checkpoint.queryId) versions.set(txn.version, version);
  }
  const byBatch = new Map<number, LogEntry[]>();
  for (const entry of entries) byBatch.set(entry.batchId, [...(byBatch.get(entry.batchId) ?? []), entry]);
  const stageOf = (id: number): BatchStage => {
    if (checkpoint.isCommitted(id)) return "committed";
    if (versions.has(id)) return "inTable";
    return table && files.stat(uncommittedPath(table.log)) ? "written" : "planned";
  };
  const runs = new Set<string | number>();

  return Array.from({ length: checkpoint.lastBatch + 1 }, (_, id) => {
    const own = byBatch.get(id) ?? [];
    const stage = stageOf(id);
    const taken = own.flatMap(({ files: planned, outcome }) =>
      planned.map((file, index): TakenFile => {
        const result = stage === "committed" ? outcome?.files[index] : undefined;
        return { path: file.path, result, hasChanged: (now) => hasChanged(files, now, file, result?.fingerprint) };
      }),
    );
    const isCounted = stage === "committed" && taken.length > 0;
    return {
      id,
      run: runs.add(own[0]?.runId ?? id).size,
      stage,
      files: taken.length,
      rows: isCounted ? sum(taken.map(({ result }) => result?.rows ?? 0)) : undefined,
      version: versions.get(id),
      plannedAt: files.stat(`${checkpoint.path}/offsets/${id}`)?.sequence ?? 0,
      endedAt: files.stat(`${checkpoint.path}/commits/${id}`)?.sequence ?? Infinity,
      taken,
    };
  });
}
