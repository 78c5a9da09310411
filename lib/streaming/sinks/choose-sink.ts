/** From what a `DataStreamWriter` collected to the sink that it means. */
import { resolvePath } from "@/lib/catalog/paths";
import type { TableRef } from "@/lib/catalog/tables";
import { notSupported, sparkError } from "@/lib/common/errors";
import { checkOptions, fileFormat, type FileFormat, OptionSet, type Scope } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import type { StructType } from "@/lib/sql/types/data-type";
import type { StreamSpec } from "../stream-spec";
import { fileSink } from "./file-sink";
import { foreachBatchSink } from "./foreach-batch-sink";
import { memorySink, noopSink, shownSink } from "./memory-sinks";
import type { OutputMode, Sink } from "./sink";
import { prepareTable, tableSink } from "./table-sink";

export interface SinkRequest {
  schema: StructType;
  outputMode: OutputMode;
  stopping: AbortSignal;
}

/** A sink that has been checked but not yet made, since making it may create a table. */
export interface SinkChoice {
  options: OptionSet;
  /** Whether a stream into it may go without a checkpoint of its own. */
  allowsTemporaryCheckpoint: boolean;
  /** Whether it can carry on from an earlier run's checkpoint. */
  canRecover(outputMode: OutputMode): boolean;
  open(request: SinkRequest): Promise<Sink> | Sink;
}

export const DISPLAY_FORMAT = "bronzeLab.display";

export function chooseSink(context: Context, spec: StreamSpec): SinkChoice {
  const format = spec.format?.toLowerCase() ?? "delta";
  const { foreachBatch, target } = spec;
  const temporary = (scopes: Scope[], open: SinkChoice["open"]): SinkChoice => ({
    options: checkOptions(context, spec.options, ["streamWriter", ...scopes]),
    allowsTemporaryCheckpoint: true,
    canRecover: () => true,
    open,
  });
  if (target && "table" in target) {
    if (format !== "delta") throw notSupported(`a stream into a table of the format ${spec.format}`, "Use Delta.");
    return chooseTable(context, spec, target);
  }
  // Lessons often leave a Delta writer's options beside foreachBatch, where they do no harm.
  if (foreachBatch !== undefined) {
    return temporary(["writer", "deltaWriter"], ({ stopping }) => foreachBatchSink(foreachBatch, stopping));
  }
  switch (format) {
    case "delta":
      return chooseTable(context, spec, { path: pathOf(spec) });
    case "memory":
      return {
        ...temporary([], ({ schema, outputMode }) => memorySink(context.session, nameOf(spec), schema, outputMode)),
        canRecover: (outputMode) => outputMode === "complete",
      };
    case "console":
      return temporary(["consoleWriter"], ({ schema, outputMode }) =>
        shownSink("console", schema, outputMode, new OptionSet(spec.options, ["consoleWriter"]).integer("numRows")),
      );
    case DISPLAY_FORMAT.toLowerCase():
      return temporary([], ({ schema, outputMode }) => shownSink("display", schema, outputMode));
    case "noop":
      return temporary([], noopSink);
    default:
      return chooseFiles(context, spec, format === "cloudfiles" ? undefined : fileFormat(format));
  }
}

function chooseTable(context: Context, spec: StreamSpec, ref: TableRef): SinkChoice {
  const options = checkOptions(context, spec.options, ["streamWriter", "writer", "deltaWriter"]);
  const { partitionBy, clusterBy } = spec;
  return {
    options,
    allowsTemporaryCheckpoint: false,
    canRecover: () => true,
    async open({ schema, outputMode }) {
      if (outputMode === "update") {
        throw sparkError(
          "DELTA_UNSUPPORTED_OUTPUT_MODE",
          "Data source com.databricks.sql.transaction.tahoe.sources.DeltaDataSource does not support Update output mode",
          { sqlState: "0AKDC" },
        );
      }
      const table = await prepareTable(context, ref, schema, {
        partitionBy,
        clusterBy,
        location: options.text("path"),
      });
      if (table.entry && table.entry.kind !== "table") {
        throw notSupported(`a stream into ${table.label}, which its own query fills`, "Use REFRESH.");
      }
      const [mergeSchema, overwriteSchema] = [options.flag("mergeSchema"), options.flag("overwriteSchema")];
      const userMetadata = options.text("userMetadata");
      return tableSink(table, ref, { outputMode, mergeSchema, overwriteSchema, partitionBy, clusterBy, userMetadata });
    },
  };
}

function chooseFiles(context: Context, spec: StreamSpec, format: FileFormat | undefined): SinkChoice {
  if (!format || format === "binaryFile") {
    throw sparkError("STREAMING_SINK_NOT_SUPPORTED", `Data source ${spec.format} does not support streamed writing.`, {
      exception: "UnsupportedOperationException",
      sqlState: "0A000",
    });
  }
  const folder = resolvePath(context, pathOf(spec));
  return {
    options: checkOptions(context, spec.options, ["streamWriter", "writer", `${format}Writer`]),
    allowsTemporaryCheckpoint: false,
    canRecover: () => true,
    open({ outputMode }) {
      if (outputMode !== "append") {
        const mode = outputMode === "complete" ? "Complete" : "Update";
        throw sparkError(
          "STREAMING_OUTPUT_MODE.UNSUPPORTED_DATASOURCE",
          `Invalid streaming output mode: ${mode}. This output mode is not supported in Data Source ${format}.`,
          { sqlState: "42KDE" },
        );
      }
      return fileSink({ folder, format, options: spec.options, partitionBy: spec.partitionBy });
    },
  };
}

function pathOf({ target, options }: StreamSpec): string {
  const path = target && "path" in target ? target.path : new OptionSet(options, ["writer"]).text("path");
  if (path === undefined) {
    const text = "'path' is not specified. Pass it to start(), or use toTable().";
    throw sparkError("_LEGACY_ERROR_TEMP_2047", text, { exception: "IllegalArgumentException" });
  }
  return path;
}

function nameOf({ queryName, options }: StreamSpec): string {
  const name = queryName ?? new OptionSet(options, ["streamWriter"]).text("queryName");
  if (name === undefined) throw sparkError("_LEGACY_ERROR_TEMP_1194", "queryName must be specified for memory sink.");
  return name;
}
