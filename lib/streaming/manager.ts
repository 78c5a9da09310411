/** The streams of one engine, as `spark.streams` and the end of a cell see them. */
import { sparkError } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import type { Database } from "@/lib/sql/runtime/database";
import type { Source } from "@/lib/sql/source";
import { CRASH_CONDITION } from "./crash-switch";
import { waitUntil, type Stream } from "./stream";

/** Python may ask about a query long after it has ended. */
const KEPT_STREAMS = 2000;
/** No load on Databricks ends sooner than this. */
const SHORTEST_LOAD_MS = 1000;

export class StreamManager {
  private readonly streams = new Map<string, Stream>();
  /** Those whose cell has not ended yet. */
  private readonly unsettled = new Set<Stream>();
  /** Those that `awaitAnyTermination` counts. */
  private readonly watched = new Set<Stream>();

  get active(): Stream[] {
    return [...this.watched].filter((stream) => stream.isActive);
  }

  /** The newest run of a query. */
  latestRun(queryId: string): Stream | undefined {
    return [...this.streams.values()].findLast((stream) => stream.facts.identity.id === queryId);
  }

  add(stream: Stream): void {
    this.streams.set(stream.facts.identity.runId, stream);
    this.unsettled.add(stream);
    this.watched.add(stream);
    for (const [runId, old] of this.streams) {
      if (this.streams.size <= KEPT_STREAMS) break;
      if (old.isActive) continue;
      this.streams.delete(runId);
      this.forget(old);
    }
  }

  /** For a stream whose starter deals with its end. */
  forget(stream: Stream): void {
    this.unsettled.delete(stream);
    this.watched.delete(stream);
  }

  find(runId: string): Stream {
    const stream = this.streams.get(runId);
    if (stream) return stream;
    throw sparkError("STREAM_NOT_FOUND", "This query ended when the engine restarted. Start it again.", {
      exception: "StreamingQueryException",
    });
  }

  async awaitEnd(context: Context, stream: Stream, timeoutMs?: number): Promise<boolean> {
    if (!stream.facts.isBounded && stream.isActive && timeoutMs === undefined) noteEndlessWait(context);
    const hasEnded = await waitUntil([stream], () => !stream.isActive, { ...context, timeoutMs });
    stream.isAwaited ||= hasEnded;
    stream.throwFailure();
    return hasEnded;
  }

  async awaitAnyEnd(context: Context, timeoutMs?: number): Promise<boolean> {
    const ended = (): Stream[] => [...this.watched].filter((stream) => !stream.isActive);
    const isEndless = ended().length === 0 && this.active.every((stream) => !stream.facts.isBounded);
    if (isEndless && timeoutMs === undefined) noteEndlessWait(context);
    const hasEnded = await waitUntil(this.active, () => ended().length > 0, { ...context, timeoutMs });
    for (const stream of ended()) stream.isAwaited = true;
    ended()
      .findLast((stream) => stream.cause)
      ?.throwFailure();
    return hasEnded;
  }

  resetTerminated(): void {
    for (const stream of this.watched) if (!stream.isActive) this.watched.delete(stream);
  }

  async awaitCaughtUp(context: Context, stream: Stream): Promise<void> {
    const { sequence } = context.files;
    stream.wake();
    await waitUntil([stream], () => !stream.isActive || stream.caughtUpTo >= sequence, context);
    stream.isAwaited = true;
    stream.throwFailure();
  }

  async stop(streams: Stream[]): Promise<void> {
    for (const stream of streams) {
      stream.isAwaited = true;
      stream.requestStop();
    }
    await waitUntil(streams, () => streams.every((stream) => !stream.isActive), { checkStopped() {} });
  }

  /** Waits for the cell's bounded streams, and for the first trigger of its live ones. */
  async finishCell(context: Context): Promise<void> {
    const streams = [...this.unsettled].filter((stream) => stream.facts.cellId === context.cellId);
    const isSettled = (stream: Stream): boolean => !stream.isActive || stream.triggers > 0;
    await waitUntil(streams, () => streams.every(isSettled), context);
    this.settle(streams);
    for (const stream of streams) if (!stream.isFailureSeen) stream.throwFailure();
    if (streams.some(({ cause }) => cause && cause.condition !== CRASH_CONDITION)) {
      context.note({
        id: "stream-failure-caught",
        text:
          "Your code caught the stream's failure, so the cell went on. Databricks would still fail this cell, " +
          "because a stream that it started has died. There, start the stream in one cell and check it in the next.",
      });
    }
  }

  /** Their cell is over, so a later run of it does not answer for them. */
  settle(streams: Stream[]): void {
    for (const stream of streams) this.unsettled.delete(stream);
  }

  startedBy(cellId: string | undefined): Stream[] {
    return [...this.unsettled].filter((stream) => stream.facts.cellId === cellId);
  }

  /** The same table, with a note for a cell that reads it while its own load may still be under way. */
  watchingReads(context: Context, table: Source): Source {
    const scan: Source["scan"] = (...what) => {
      this.noteUnfinishedLoad(context, table.qualifier?.join("."));
      return table.scan(...what);
    };
    return { ...table, scan };
  }

  private noteUnfinishedLoad(context: Context, tableName: string | undefined): void {
    const isUnfinished = (stream: Stream): boolean =>
      stream.facts.isBounded &&
      stream.facts.destination.label === tableName &&
      !stream.isAwaited &&
      (stream.isActive || Date.now() - stream.startedAt < SHORTEST_LOAD_MS);
    if (!this.startedBy(context.cellId).some(isUnfinished)) return;
    context.note({
      id: "stale-count",
      text:
        "This cell reads the table without waiting for the stream that loads it, so it may see the rows from before " +
        "the load. `toTable` and `start` return at once: call `awaitTermination()` on the query first.",
    });
  }
}

function noteEndlessWait(context: Context): void {
  context.note({
    id: "endless-stream",
    text:
      "This stream waits for new data for ever, so `awaitTermination()` will not return until you press Stop. " +
      "To load what is there and then end, use `.trigger(availableNow=True)`.",
  });
}

const managers = new WeakMap<Database, StreamManager>();

export function streamsOf({ db }: Pick<Context, "db">): StreamManager {
  const manager = managers.get(db) ?? new StreamManager();
  managers.set(db, manager);
  return manager;
}
