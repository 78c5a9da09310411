import type { Json } from "@/lib/common/json";
import { sum } from "@/lib/common/sum";
import type { BatchResult, Pipeline } from "./micro-batch";

export type Progress = Record<string, Json>;

export interface TriggerTimes {
  startedAt: number;
  plannedAt: number;
  endedAt: number;
  /** When the trigger before this one began. */
  previousAt?: number;
}

/** One entry of `recentProgress`. Without `batch`, it reports a trigger that found nothing. */
export async function describeProgress(
  { checkpoint, readers, sink, transform, runId }: Pipeline,
  name: string | undefined,
  { startedAt, plannedAt, endedAt, previousAt }: TriggerTimes,
  batch?: BatchResult,
): Promise<Progress> {
  const end = batch?.plan.end ?? (await checkpoint.offsetsAt(checkpoint.lastBatch));
  const start = batch?.plan.start ?? end;
  const rates = (rows: number) => ({
    numInputRows: rows,
    inputRowsPerSecond: previousAt === undefined ? 0 : perSecond(rows, startedAt - previousAt),
    processedRowsPerSecond: perSecond(rows, endedAt - startedAt),
  });
  return {
    id: checkpoint.queryId,
    runId,
    name: name ?? null,
    timestamp: new Date(startedAt).toISOString(),
    batchId: batch?.plan.id ?? checkpoint.lastBatch + 1,
    batchDuration: endedAt - startedAt,
    ...rates(sum(batch?.inputRows ?? [])),
    durationMs: {
      ...(batch && { addBatch: endedAt - plannedAt }),
      latestOffset: plannedAt - startedAt,
      triggerExecution: endedAt - startedAt,
    },
    stateOperators: batch ? transform.stateProgress : [],
    sources: readers.map((reader, index) => ({
      description: reader.description,
      startOffset: start[index] ?? null,
      endOffset: end[index] ?? null,
      latestOffset: null,
      ...rates(batch?.inputRows[index] ?? 0),
      metrics: reader.metrics(),
    })),
    sink: { description: sink.description, numOutputRows: batch?.outputRows ?? 0 },
  };
}

const perSecond = (rows: number, milliseconds: number): number => (rows * 1000) / Math.max(1, milliseconds);
