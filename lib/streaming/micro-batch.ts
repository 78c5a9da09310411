/** One micro-batch, from finding new input to recording that it is done. */
import type { Context } from "@/lib/session/context";
import type { Session } from "@/lib/sql/session";
import type { BatchPlan, Checkpoint, Offsets } from "./checkpoint";
import { armedCrash, crashIfArmed, type CrashStep } from "./crash-switch";
import type { InputReader, InputRows } from "./input";
import type { Sink } from "./sinks/sink";
import type { Transform } from "./transform";

/** The parts of a started stream. */
export interface Pipeline {
  context: Context;
  /** The notebook's own session, which holds the crash switch. `context` has a copy from the start. */
  notebookSession: Session;
  runId: string;
  checkpoint: Checkpoint;
  readers: InputReader[];
  transform: Transform;
  sink: Sink;
  /** Sees each batch's input before it is written. */
  inspect(inputs: InputRows[]): void;
}

export interface BatchResult {
  plan: BatchPlan;
  inputRows: number[];
  outputRows: number;
}

/** The batch that a crash left unfinished, else a new one from the backlog, recorded before any work. */
export async function planBatch(pipeline: Pipeline, limits: "capped" | "uncapped"): Promise<BatchPlan | undefined> {
  const { checkpoint, readers } = pipeline;
  checkpoint.checkIntact();
  if (checkpoint.hasUnfinishedBatch) return checkpoint.readPlan(checkpoint.lastBatch);

  const id = checkpoint.lastBatch + 1;
  const taken = readers.map((reader) => reader.take(id, limits));
  if (taken.every((each) => !each)) return undefined;
  const start = await checkpoint.offsetsAt(id - 1);
  const end: Offsets = taken.map((each, index) => each?.offset ?? start[index] ?? null);
  const plan = { id, plannedAt: Date.now(), start, end, isReplay: false };
  await checkpoint.recordPlan(
    plan,
    taken.flatMap((each) => each?.records ?? []),
  );
  return plan;
}

/** A crash anywhere in here replays the same plan, and the sink skips a batch id that it already has. */
export async function runBatch(pipeline: Pipeline, plan: BatchPlan): Promise<BatchResult> {
  const { checkpoint, readers, transform, sink, notebookSession } = pipeline;
  const { id, start, end, isReplay } = plan;
  const reach = (step: CrashStep): void => crashIfArmed(notebookSession, step, id);
  const inputs: InputRows[] = [];
  try {
    reach("afterPlan");
    for (const [i, reader] of readers.entries()) inputs.push(await reader.read(start[i] ?? null, end[i]));
    pipeline.inspect(inputs);
    const { context, rows, records } = await transform.apply(id, inputs);

    const afterWrite = armedCrash(notebookSession) === "afterWrite" ? () => reach("afterWrite") : undefined;
    const outputRows = await sink.addBatch({ id, isReplay, queryId: checkpoint.queryId, context, rows, afterWrite });
    // A sink that writes and commits in one step has not called it.
    afterWrite?.();
    reach("afterTableCommit");

    await checkpoint.recordCommit(id, [...records, ...inputs.flatMap((input) => input.records())]);
    reach("afterCheckpointCommit");
    return { plan, inputRows: inputs.map((input) => input.rowCount), outputRows };
  } finally {
    transform.endBatch();
    for (const input of inputs) input.release();
  }
}
