/** Runs a stream's micro-batches in the background, as its trigger says, until it ends. */
import { toSparkError } from "@/lib/common/errors";
import { sum } from "@/lib/common/sum";
import { explainFailure } from "./failure-notes";
import { planBatch, runBatch, type Pipeline } from "./micro-batch";
import { describeProgress } from "./progress";
import { sleep, type Stream } from "./stream";

export type Schedule = { kind: "availableNow" | "once" } | { kind: "processingTime"; intervalMs: number };

/** An idle stream compares one number this often. It looks at its source only when the number has changed. */
const IDLE_CHECK_MS = 100;
/** Storage in memory never gives way to other requests, so a long run of batches has to. */
const YIELD_AFTER_MS = 25;

export class TriggerLoop {
  private previousAt?: number;
  private yieldedAt = Date.now();

  constructor(
    private readonly stream: Stream,
    private readonly pipeline: Pipeline,
    private readonly schedule: Schedule,
  ) {}

  /** Never rejects: a failure is kept on the stream. */
  async run(): Promise<void> {
    const { stream, schedule, pipeline } = this;
    this.show("running", "Initializing sources");
    try {
      if (schedule.kind === "processingTime") await this.runLive(schedule.intervalMs);
      else await this.runBounded(schedule.kind);
    } catch (thrown) {
      const error = toSparkError(thrown);
      if (error.exception === "KeyboardInterrupt") stream.requestStop();
      else stream.cause = error;
    }

    pipeline.transform.close();
    if (stream.cause) {
      explainFailure(pipeline.context, stream.cause);
      this.show("failed", `Terminated with exception: ${stream.cause.message}`);
    } else {
      this.show(stream.isStopping ? "stopped" : "finished", "Stopped");
    }
  }

  private async runBounded(kind: "availableNow" | "once"): Promise<void> {
    await this.discover();
    if (kind === "once") await this.trigger("uncapped");
    else while (!this.stream.isStopping && (await this.trigger("capped"))) await this.giveWay();
    await this.tidy();
  }

  private async runLive(intervalMs: number): Promise<void> {
    const { stream } = this;
    const { files } = this.pipeline.context;
    while (!this.stream.isStopping) {
      const nextAt = Date.now() + intervalMs;
      const { sequence } = files;
      if (sequence !== stream.caughtUpTo) {
        await this.discover();
        if (!(await this.trigger("capped"))) stream.caughtUpTo = sequence;
      }
      await this.tidy();
      stream.triggers++;
      const isIdle = stream.caughtUpTo === sequence;
      if (isIdle || intervalMs > 0)
        this.show("waiting", isIdle ? "Waiting for data to arrive" : "Waiting for next trigger");
      stream.wake();
      if (isIdle && intervalMs === 0 && !this.stream.isStopping) await stream.pause(IDLE_CHECK_MS);
      while (Date.now() < nextAt && !this.stream.isStopping) await stream.pause(Math.min(1000, nextAt - Date.now()));
      await this.giveWay();
    }
  }

  /** Runs one batch, and says whether there was one. */
  private async trigger(limits: "capped" | "uncapped"): Promise<boolean> {
    const { stream, pipeline, previousAt } = this;
    const startedAt = Date.now();
    const plan = await planBatch(pipeline, limits);
    const plannedAt = Date.now();
    if (!plan && stream.progress.length > 0) return false;
    if (plan) this.show("running", "Processing new data");
    const batch = plan && (await runBatch(pipeline, plan));
    const times = { startedAt, plannedAt, endedAt: Date.now(), previousAt };
    stream.addProgress(await describeProgress(pipeline, stream.facts.identity.name ?? undefined, times, batch));
    this.previousAt = startedAt;
    if (!batch) return false;
    stream.batches++;
    stream.rows += sum(batch.inputRows);
    this.report();
    return true;
  }

  private async discover(): Promise<void> {
    for (const reader of this.pipeline.readers) await reader.discover();
  }

  private async tidy(): Promise<void> {
    for (const reader of this.pipeline.readers) if (!this.stream.isStopping) await reader.tidy?.();
  }

  private async giveWay(): Promise<void> {
    if (Date.now() - this.yieldedAt < YIELD_AFTER_MS) return;
    await sleep(0);
    this.yieldedAt = Date.now();
  }

  private show(state: Stream["state"], message: string): void {
    const { stream } = this;
    const isNews = state !== stream.state || this.previousAt === undefined;
    stream.state = state;
    stream.message = message;
    if (isNews) this.report();
    stream.wake();
  }

  private report(): void {
    const { facts, state, cause, batches, rows } = this.stream;
    const { runId, name } = facts.identity;
    const { context, sink } = this.pipeline;
    const stream = {
      runId,
      name: name ?? undefined,
      state,
      batches,
      rows,
      error: cause?.toData(),
      table: sink.shown?.(),
    };
    context.emit({ kind: "stream", cellId: facts.cellId, stream });
    if (state !== "running") context.emit({ kind: "workspaceChanged" });
  }
}
