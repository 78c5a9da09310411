/** One run of a streaming query, as the rest of the engine sees it: its status, and ways to wait for it. */
import { sparkError, type SparkError } from "@/lib/common/errors";
import type { StreamSummary } from "@/lib/session/events";
import type { Progress } from "./progress";
import type { Destination } from "./sinks/sink";

const KEPT_PROGRESS = 100;
/** Stop is a flag in shared memory, so a wait has to look at it now and then. */
const STOP_CHECK_MS = 50;

export interface StreamIdentity {
  id: string;
  runId: string;
  name: string | null;
}

export interface StreamStatus {
  isActive: boolean;
  message: string;
  isDataAvailable: boolean;
  isTriggerActive: boolean;
}

export interface StreamFacts {
  identity: StreamIdentity;
  cellId?: string;
  checkpointPath: string;
  destination: Destination;
  /** Whether it ends by itself. */
  isBounded: boolean;
}

export class Stream {
  state: StreamSummary["state"] = "running";
  message = "Initializing sources";
  readonly startedAt = Date.now();
  readonly progress: Progress[] = [];
  /** What ended it. */
  cause?: SparkError;
  triggers = 0;
  batches = 0;
  rows = 0;
  /** The store's `sequence` up to which all input has been processed. */
  caughtUpTo = -1;
  /** Whether the notebook has waited for its end, or has seen it. */
  isAwaited = false;
  isFailureSeen = false;
  private readonly waiters = new Set<() => void>();

  constructor(
    readonly facts: StreamFacts,
    private readonly stopping: AbortController,
  ) {}

  get isStopping(): boolean {
    return this.stopping.signal.aborted;
  }

  get isActive(): boolean {
    return this.state === "running" || this.state === "waiting";
  }

  get status(): StreamStatus {
    const isBusy = this.state === "running";
    return { isActive: this.isActive, message: this.message, isDataAvailable: isBusy, isTriggerActive: isBusy };
  }

  /** Its failure, as Python gets it. */
  get failure(): SparkError | undefined {
    if (!this.cause) return undefined;
    const { id, runId } = this.facts.identity;
    return sparkError(
      "STREAM_FAILED",
      `Query [id = ${id}, runId = ${runId}] terminated with exception: ${this.cause.message}`,
      { exception: "StreamingQueryException", sqlState: "XXKST", cause: this.cause },
    );
  }

  throwFailure(): void {
    const { failure } = this;
    if (!failure) return;
    this.isFailureSeen = true;
    throw failure;
  }

  addProgress(progress: Progress): void {
    if (this.progress.push(progress) > KEPT_PROGRESS) this.progress.shift();
  }

  requestStop(): void {
    this.stopping.abort();
    this.wake();
  }

  /** Makes everything that waits on this stream, its own loop included, look again. */
  wake(): void {
    for (const waiter of [...this.waiters]) waiter();
  }

  /** Resolves at the next `wake`, or after `milliseconds`. */
  pause(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        clearTimeout(timer);
        this.waiters.delete(done);
        resolve();
      };
      const timer = setTimeout(done, milliseconds);
      this.waiters.add(done);
    });
  }
}

export interface Wait {
  checkStopped(): void;
  timeoutMs?: number;
}

/** Whether `isDone` came true in time. It is asked whenever one of `streams` changes. */
export async function waitUntil(streams: Stream[], isDone: () => boolean, wait: Wait): Promise<boolean> {
  const deadline = Date.now() + (wait.timeoutMs ?? Infinity);
  while (!isDone()) {
    wait.checkStopped();
    const pause = Math.min(STOP_CHECK_MS, deadline - Date.now());
    if (pause <= 0) return false;
    await (streams.length > 0 ? Promise.race(streams.map((stream) => stream.pause(pause))) : sleep(pause));
  }
  return true;
}

export const sleep = (milliseconds: number): Promise<void> => new Promise((done) => setTimeout(done, milliseconds));
