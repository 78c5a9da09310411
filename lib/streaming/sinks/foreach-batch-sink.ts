import { sparkError, stopped, toSparkError } from "@/lib/common/errors";
import type { Json } from "@/lib/common/json";
import { analyze, stage } from "@/lib/sql/query";
import type { Database } from "@/lib/sql/runtime/database";
import type { Sink } from "./sink";

/** How long a stopping stream waits for the function, which may itself be the one that asked to stop. */
const STOP_GRACE_MS = 800;
/** A function may keep its DataFrame, as a temporary view does, so recent batches stay readable. */
const KEPT = { batches: 100, rows: 200_000 };

const keptBatches = new WeakMap<Database, { table: string; rows: number }[]>();

/** At least once: a batch that is replayed reaches the function again, under the same id. */
export function foreachBatchSink(callback: number, stopping: AbortSignal): Sink {
  return {
    description: "ForeachBatchSink",
    destination: { kind: "foreachBatch", label: "foreachBatch" },

    async addBatch({ id, context, rows }) {
      const staged = await stage(context, await analyze(context, rows));
      try {
        await unlessStopped(context.callPython(callback, [staged as unknown as Json, id]), stopping);
      } catch (thrown) {
        const cause = toSparkError(thrown);
        if (cause.exception === "KeyboardInterrupt") throw cause;
        throw sparkError(
          "FOREACH_BATCH_USER_FUNCTION_ERROR",
          `An error occurred in the user provided function in foreach batch sink. Reason: ${cause.message}`,
          { exception: "SparkException", sqlState: "39000", cause },
        );
      } finally {
        keep(context.db, staged.table);
      }
      return -1;
    },
  };
}

function unlessStopped<T>(work: Promise<T>, stopping: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => void setTimeout(() => reject(stopped()), STOP_GRACE_MS);
    if (stopping.aborted) giveUp();
    stopping.addEventListener("abort", giveUp);
    work.then(resolve, reject).finally(() => stopping.removeEventListener("abort", giveUp));
  });
}

function keep(db: Database, table: string): void {
  const rows = db.count(table);
  const kept = [...(keptBatches.get(db) ?? []), { table, rows }];
  const isTooMuch = (): boolean =>
    kept.length > KEPT.batches || kept.reduce((total, each) => total + each.rows, 0) > KEPT.rows;
  while (kept.length > 1 && isTooMuch()) db.drop(kept.splice(0, 1)[0].table);
  keptBatches.set(db, kept);
}
