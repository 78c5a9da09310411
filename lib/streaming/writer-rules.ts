/** A writer's trigger, output mode and checkpoint location, and what serverless compute refuses of them. */
import { resolvePath } from "@/lib/catalog/paths";
import { notSupported, sparkError } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import { parseDuration } from "./amounts";
import { TEMPORARY_CHECKPOINTS } from "./known-pipelines";
import type { SinkChoice } from "./sinks/choose-sink";
import type { OutputMode } from "./sinks/sink";
import type { Trigger } from "./stream-spec";
import type { Schedule } from "./trigger-loop";

const OUTPUT_MODES: OutputMode[] = ["append", "complete", "update"];

export function readOutputMode(text = "append"): OutputMode {
  const mode = OUTPUT_MODES.find((each) => each === text.toLowerCase());
  if (mode) return mode;
  throw sparkError(
    "STREAMING_OUTPUT_MODE.INVALID",
    `Invalid streaming output mode: ${text}. Accepted output modes are 'Append', 'Complete', 'Update'.`,
    { exception: "IllegalArgumentException", sqlState: "42KDE" },
  );
}

export function readSchedule({ session }: Context, trigger: Trigger | undefined): Schedule {
  if (trigger && !("interval" in trigger)) return trigger;
  if (session.compute === "serverless") {
    throw sparkError(
      "INFINITE_STREAMING_TRIGGER_NOT_SUPPORTED",
      `Trigger type ${trigger?.kind === "continuous" ? "Continuous" : "ProcessingTime"} is not supported for this ` +
        "cluster type. Use a different trigger type e.g. AvailableNow, Once.",
      { sqlState: "0A000" },
    );
  }
  if (trigger?.kind === "continuous") throw notSupported("the continuous trigger", "Use processingTime.");
  return { kind: "processingTime", intervalMs: trigger ? parseDuration("processingTime", trigger.interval) : 0 };
}

export function findCheckpointPath(context: Context, sink: SinkChoice, name: string | undefined): string {
  const given = sink.options.text("checkpointLocation");
  if (given !== undefined) return resolvePath(context, given);
  const shared = context.session.settings["spark.sql.streaming.checkpointLocation"];
  if (shared) return resolvePath(context, `${shared}/${name ?? crypto.randomUUID()}`);
  if (!sink.allowsTemporaryCheckpoint) {
    throw sparkError(
      "STREAMING_CHECKPOINT_LOCATION_NOT_SPECIFIED",
      'checkpointLocation must be specified either through option("checkpointLocation", ...) or ' +
        'SparkSession.conf.set("spark.sql.streaming.checkpointLocation", ...).',
      { sqlState: "42601" },
    );
  }
  if (context.session.compute === "serverless") {
    throw sparkError(
      "TEMP_CHECKPOINT_LOCATION_NOT_SUPPORTED",
      "Implicit temporary streaming checkpoint locations are not supported in the current workspace, please specify " +
        'a checkpoint location explicitly. For display(), use display(df, checkpointLocation = "your_path"). ' +
        'For all other streaming queries, use .option("checkpointLocation", "your_path").',
      { sqlState: "0A000" },
    );
  }
  return `${TEMPORARY_CHECKPOINTS}/${crypto.randomUUID()}`;
}
