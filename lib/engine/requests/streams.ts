import { findInput } from "@/lib/autoloader/source";
import { illegalArgument, sparkError, type ErrorData } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import type { Options, Relation } from "@/lib/sql/plan/relation";
import { MICROS_PER_DAY } from "@/lib/sql/values/calendar";
import { parseIntervalParts } from "@/lib/sql/values/interval";
import { armCrash, type CrashStep } from "@/lib/streaming/crash-switch";
import { explaining } from "@/lib/streaming/failure-notes";
import { streamsOf } from "@/lib/streaming/manager";
import type { Progress } from "@/lib/streaming/progress";
import { DISPLAY_FORMAT } from "@/lib/streaming/sinks/choose-sink";
import { startStream } from "@/lib/streaming/start";
import type { StreamIdentity, StreamStatus } from "@/lib/streaming/stream";
import type { StreamSpec, Trigger } from "@/lib/streaming/stream-spec";
import { readOutputMode } from "@/lib/streaming/writer-rules";

type Run = { runId: string };
type Timeout = { timeoutMs?: number | null };

async function start(context: Context, spec: StreamSpec): Promise<StreamIdentity> {
  return (await explaining(context, () => startStream(context, spec, findInput))).facts.identity;
}

export function displayStream(
  context: Context,
  { input, options = {}, trigger }: { input: Relation; options?: Options; trigger?: Trigger },
): Promise<StreamIdentity> {
  const { streamName, outputMode, checkpointLocation } = options;
  const writerOptions: Options = checkpointLocation ? { checkpointLocation } : {};
  return start(context, {
    input,
    format: DISPLAY_FORMAT,
    queryName: streamName,
    outputMode,
    trigger,
    options: writerOptions,
  });
}

/** Spark reads a trigger's interval when it is set, before any stream starts. */
function checkTriggerInterval(_: Context, { text }: { text: string }): null {
  const parts = parseIntervalParts(text);
  if (!parts) {
    const [amount, unit] = text.replace(/^interval\s+/i, "").split(/\s+/);
    const fault = !/^[+-]?[\d.]/.test(amount) ? "UNRECOGNIZED_NUMBER" : unit ? "INVALID_UNIT" : "MISSING_UNIT";
    const message = `Error parsing '${text}' to interval. Write an amount and a unit, such as '10 seconds'.`;
    throw sparkError(`INVALID_INTERVAL_FORMAT.${fault}`, message, {
      exception: "IllegalArgumentException",
      sqlState: "22006",
    });
  }
  if (parts.months !== 0) {
    const message = `Doesn't support month or year interval: ${text}`;
    throw sparkError("_LEGACY_ERROR_TEMP_3262", message, { exception: "IllegalArgumentException" });
  }
  if (BigInt(parts.days) * MICROS_PER_DAY + parts.micros < 0n)
    throw illegalArgument("requirement failed: the interval of trigger should not be negative");
  return null;
}

export const streamRequests = {
  checkTriggerInterval,
  checkOutputMode: (_: Context, { text }: { text: string }): string => readOutputMode(text),
  startStream: start,
  displayStream,

  awaitStream(context: Context, { runId, timeoutMs }: Run & Timeout): Promise<boolean> {
    const streams = streamsOf(context);
    return streams.awaitEnd(context, streams.find(runId), timeoutMs ?? undefined);
  },

  processAllAvailable(context: Context, { runId }: Run): Promise<void> {
    const streams = streamsOf(context);
    return streams.awaitCaughtUp(context, streams.find(runId));
  },

  stopStream(context: Context, { runId }: Run): Promise<void> {
    const streams = streamsOf(context);
    return streams.stop([streams.find(runId)]);
  },

  streamStatus(context: Context, { runId }: Run): StreamStatus {
    const stream = streamsOf(context).find(runId);
    stream.isAwaited ||= !stream.isActive;
    return stream.status;
  },

  streamProgress: (context: Context, { runId }: Run): Progress[] => [...streamsOf(context).find(runId).progress],

  streamException(context: Context, { runId }: Run): ErrorData | null {
    const stream = streamsOf(context).find(runId);
    stream.isFailureSeen ||= stream.cause !== undefined;
    return stream.failure?.toData() ?? null;
  },

  activeStreams: (context: Context): StreamIdentity[] => streamsOf(context).active.map(({ facts }) => facts.identity),

  awaitAnyStream: (context: Context, { timeoutMs }: Timeout): Promise<boolean> =>
    streamsOf(context).awaitAnyEnd(context, timeoutMs ?? undefined),

  resetTerminatedStreams: (context: Context): void => streamsOf(context).resetTerminated(),

  finishCell: (context: Context): Promise<void> => streamsOf(context).finishCell(context),

  /** For a cell that failed. Its streams carry on, and a later run of the cell does not answer for them. */
  abandonCell(context: Context): void {
    const streams = streamsOf(context);
    streams.settle(streams.startedBy(context.cellId));
  },

  /** Stops the streams that the current run of a cell has started, or with no cell, all of them. */
  stopStreams(context: Context, { cellId }: { cellId?: string }): Promise<void> {
    const streams = streamsOf(context);
    const chosen = cellId === undefined ? streams.active : streams.startedBy(cellId);
    streams.settle(chosen);
    return streams.stop(chosen);
  },

  armCrash(context: Context, { step }: { step: CrashStep | null }): void {
    armCrash(context.session, step);
    context.emit({ kind: "workspaceChanged" });
  },
};
