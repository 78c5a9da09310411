/** Starting a stream: everything that can be refused at once is, and the rest runs in the background. */
import { sparkError, stopped } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import { Checkpoint } from "./checkpoint";
import { checkCrashSetting } from "./crash-switch";
import type { FindInput } from "./input";
import { forgetFinished, isTemporary, knownPipelines, rememberPipeline, type KnownPipeline } from "./known-pipelines";
import { streamsOf } from "./manager";
import { checkOutputMode } from "./query-shape";
import { noteLostTable, watchForReload } from "./reset-notes";
import { chooseSink, DISPLAY_FORMAT } from "./sinks/choose-sink";
import type { OutputMode, Sink } from "./sinks/sink";
import { Stream } from "./stream";
import type { StreamSpec } from "./stream-spec";
import { analyzeStream, type StreamingQuery } from "./streaming-query";
import { Transform } from "./transform";
import { TriggerLoop, type Schedule } from "./trigger-loop";
import { findCheckpointPath, readOutputMode, readSchedule } from "./writer-rules";

export async function startStream(context: Context, spec: StreamSpec, findInput: FindInput): Promise<Stream> {
  const query = await analyzeStream(context, spec.input, findInput);
  const isDisplay = spec.format === DISPLAY_FORMAT;
  const outputMode = readOutputMode(
    spec.outputMode ?? (isDisplay && query.shape.hasAggregate ? "complete" : undefined),
  );
  checkOutputMode(query.shape, outputMode);
  const choice = chooseSink(context, spec);
  const name = spec.queryName ?? choice.options.text("queryName");
  const isOnce = isDisplay && context.session.compute === "serverless";
  const schedule = readSchedule(context, spec.trigger ?? (isOnce ? { kind: "availableNow" } : undefined));
  const stopping = new AbortController();
  const openSink = () => choice.open({ schema: query.schema, outputMode, stopping: stopping.signal });
  // As on Databricks, toTable makes its table before it looks for a checkpoint.
  const tableSink = spec.target && "table" in spec.target ? await openSink() : undefined;

  const checkpointPath = findCheckpointPath(context, choice, name);
  await stopLeftovers(context, name);
  const checkpoint = await claimCheckpoint(context, checkpointPath, name);
  if (checkpoint.lastBatch >= 0 && !choice.canRecover(outputMode)) {
    throw sparkError(
      "STREAMING_CHECKPOINT_NOT_RECOVERABLE",
      `This query does not support recovering from checkpoint location. Delete ${checkpoint.path}/offsets to start over.`,
    );
  }
  const sink = tableSink ?? (await openSink());
  return launch(context, { kind: "stream", name, query, outputMode, schedule, checkpoint, sink, stopping });
}

/** A cell that is run again would otherwise pile up copies of a stream that has no checkpoint, or clash with its own name. */
function stopLeftovers(context: Context, name: string | undefined): Promise<void> {
  const manager = streamsOf(context);
  const thisRun = manager.startedBy(context.cellId);
  const isReplaced = ({ facts }: Stream): boolean =>
    facts.cellId === context.cellId && (facts.identity.name === name || isTemporary(facts.checkpointPath));
  return manager.stop(manager.active.filter((stream) => isReplaced(stream) && !thisRun.includes(stream)));
}

/** Opens a checkpoint for a new run. An older run of the same query is stopped first, as in Spark. */
export async function claimCheckpoint(context: Context, path: string, name?: string): Promise<Checkpoint> {
  const manager = streamsOf(context);
  const { queryId } = await Checkpoint.open(context, path);
  const isOlderRun = ({ facts }: Stream): boolean => facts.checkpointPath === path || facts.identity.id === queryId;
  if (name !== undefined && manager.active.some((stream) => stream.facts.identity.name === name)) {
    throw sparkError(
      "STREAMING_QUERY_NAME_IN_USE",
      `Cannot start query with name ${name} as a query with that name is already active in this SparkSession`,
      { exception: "IllegalArgumentException" },
    );
  }
  await manager.stop(manager.active.filter(isOlderRun));
  return Checkpoint.open(context, path);
}

export interface Launch {
  kind: KnownPipeline["kind"];
  name?: string;
  query: StreamingQuery;
  outputMode: OutputMode;
  schedule: Schedule;
  checkpoint: Checkpoint;
  sink: Sink;
  stopping: AbortController;
  /** Whether the sink itself may leave rows out. */
  dropsRows?: boolean;
}

export async function launch(caller: Context, parts: Launch): Promise<Stream> {
  const { name, query, outputMode, schedule, checkpoint, sink, stopping } = parts;
  const { files } = caller;
  const manager = streamsOf(caller);
  const runId = crypto.randomUUID();
  const isBounded = schedule.kind !== "processingTime";
  checkCrashSetting(caller.session);
  const context = backgroundContext(caller, stopping.signal, isBounded);

  const positions = await checkpoint.offsetsAt(checkpoint.lastBatch);
  checkSourceCount(positions.length, query.inputs.length);
  const keepsEveryRow = sink.destination.path !== undefined && !query.shape.isStateful;
  const readers = await Promise.all(
    query.inputs.map((input, index) =>
      input.open(context, {
        folder: checkpoint.sourceFolder(index),
        position: positions[index] ?? null,
        runId,
        keepsEveryRow,
      }),
    ),
  );

  const pipeline: KnownPipeline = {
    id: checkpoint.queryId,
    kind: parts.kind,
    name,
    origins: query.inputs.map((input) => input.origin),
    checkpointPath: checkpoint.path,
    destination: sink.destination,
    keepsRowOrder: query.shape.keepsRowOrder && !parts.dropsRows,
    untouchedColumns: query.shape.untouchedColumns,
  };
  const known = checkpoint.lastBatch < 0 ? await knownPipelines(files) : [];
  await noteLostTable(context, checkpoint, pipeline);
  const inspect = await watchForReload(context, pipeline, outputMode === "append" ? known : []);
  await checkpoint.create([
    ...forgetFinished(files, known, [pipeline.id, ...manager.active.map((stream) => stream.facts.identity.id)]),
    ...(await rememberPipeline(files, pipeline)),
    ...readers.flatMap((reader) => reader.startRecords),
  ]);

  const identity = { id: checkpoint.queryId, runId, name: name ?? null };
  const { cellId, session: notebookSession } = caller;
  const facts = { identity, cellId, checkpointPath: checkpoint.path, destination: sink.destination, isBounded };
  const stream = new Stream(facts, stopping);
  manager.add(stream);
  const transform = new Transform(context, query, checkpoint, outputMode);
  const running = { context, notebookSession, runId, checkpoint, readers, transform, sink, inspect };
  void new TriggerLoop(stream, running, schedule).run();
  return stream;
}

/** A stream keeps the session as it was at its start, and a live one outlasts its cell's Stop button. */
function backgroundContext(caller: Context, stopping: AbortSignal, isBounded: boolean): Context {
  const { session } = caller;
  return {
    ...caller,
    session: { ...session, settings: { ...session.settings }, temporaryViews: { ...session.temporaryViews } },
    checkStopped() {
      if (stopping.aborted) throw stopped();
      if (isBounded) caller.checkStopped();
    },
  };
}

function checkSourceCount(stored: number, wanted: number): void {
  if (stored === 0 || stored === wanted) return;
  throw sparkError(
    "STREAMING_SOURCES_CHANGED",
    `There are [${stored}] sources in the checkpoint offsets and now there are [${wanted}] sources requested by the ` +
      "query. Cannot continue.",
    { exception: "StreamingQueryException", sqlState: "XXKST" },
  );
}
