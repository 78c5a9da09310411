import { optionsFor, UNSUPPORTED } from "./definition";

const EVOLUTION_MODES = ["addNewColumns", "addNewColumnsWithTypeWidening", "rescue", "failOnNewColumns", "none"];

// prettier-ignore
export const STREAM_OPTIONS = [
  ...optionsFor(["cloudFiles"], [
    ["cloudFiles.format", "text", undefined, "The files' format: csv, json, parquet, text or binaryFile. Required."],
    ["cloudFiles.schemaLocation", "text", undefined, "The folder that keeps the inferred schema. It may be the checkpoint."],
    ["cloudFiles.inferColumnTypes", "boolean", "false", "Infers real types for CSV and JSON, rather than strings."],
    ["cloudFiles.schemaHints", "text", undefined, "Types that replace inferred ones, such as `amount DECIMAL(10,2), user.age INT`."],
    ["cloudFiles.schemaEvolutionMode", EVOLUTION_MODES, undefined, "What a new column does. `addNewColumns` when inferring, and `none` with a declared schema."],
    ["cloudFiles.rescuedDataColumn", "text", undefined, "Another spelling of `rescuedDataColumn`."],
    ["cloudFiles.partitionColumns", "text", undefined, "The `key=value` folders that become columns, with commas between. Empty for none."],
    ["cloudFiles.includeExistingFiles", "boolean", "true", "Loads the files that are there when a checkpoint first starts."],
    ["cloudFiles.allowOverwrites", "boolean", "false", "Loads a rewritten file again. Its old rows stay."],
    ["cloudFiles.maxFilesPerTrigger", "integer", "1000", "The most files in one micro-batch."],
    ["cloudFiles.maxBytesPerTrigger", "text", undefined, "Ends a micro-batch once it reaches this size, such as `10m`."],
    ["cloudFiles.cleanSource", ["OFF", "DELETE", "MOVE"], "OFF", "Deletes or moves files once they are loaded."],
    ["cloudFiles.cleanSource.retentionDuration", "text", "30 days", "How long a loaded file stays. DELETE needs over 7 days."],
    ["cloudFiles.cleanSource.moveDestination", "text", undefined, "Where MOVE puts files. Not inside the source."],
    ["cloudFiles.maxFileAge", "text", undefined, "How long a file is remembered. At least 14 days."],
    ["cloudFiles.backfillInterval", "text", undefined, "How often a notification stream lists the whole folder, such as `1 day`."],
    ["cloudFiles.useStrictGlobber", "boolean", "false", "Makes globs match as in `spark.read`, where `*` stays within one folder."],
    ["cloudFiles.validateOptions", "boolean", "true", "Rejects unknown `cloudFiles.` options."],
    ["cloudFiles.useNotifications", "boolean", "false", "Finds new files from a queue of file events rather than by listing."],
    ["cloudFiles.useManagedFileEvents", "boolean", "false", "Lists once, then finds new files from the volume's file events."],
    ["cloudFiles.useIncrementalListing", ["auto", "true", "false"], "false", "Deprecated. It changes how files are listed, not which ones load."],
    ["cloudFiles.fetchParallelism", "integer", "1", "The number of threads that read the queue. It does not change what loads."],
    ["cloudFiles.queueUrl", "text", undefined, "A cloud queue to read.", UNSUPPORTED],
    ["cloudFiles.queueName", "text", undefined, "A cloud queue to read.", UNSUPPORTED],
    ["cloudFiles.region", "text", undefined, "The cloud region of the queue.", UNSUPPORTED],
    ["cloudFiles.pathRewrites", "text", undefined, "Maps buckets to mount points.", UNSUPPORTED],
    ["cloudFiles.resourceTag", "text", undefined, "Tags for the cloud resources.", UNSUPPORTED],
  ]),
  ...optionsFor(["fileStream"], [
    ["maxFilesPerTrigger", "integer", undefined, "The most files in one micro-batch."],
    ["maxBytesPerTrigger", "text", undefined, "The most bytes in one micro-batch."],
    ["latestFirst", "boolean", "false", "Loads the newest files first."],
    ["fileNameOnly", "boolean", "false", "Knows a file by its name rather than its path.", UNSUPPORTED],
    ["maxFileAge", "text", "7d", "Skips files this much older than the newest.", UNSUPPORTED],
    ["cleanSource", ["off", "archive", "delete"], "off", "Archives or deletes files once they are loaded.", UNSUPPORTED],
  ]),
  ...optionsFor(["streamWriter"], [
    ["checkpointLocation", "text", undefined, "The folder where the stream records what it has loaded. One for each query."],
    ["queryName", "text", undefined, "The stream's name."],
  ]),
  ...optionsFor(["consoleWriter"], [
    ["numRows", "integer", "20", "The most rows that the console sink shows of each batch."],
    ["truncate", "boolean", "true", "Shortens long values. The lab shows the console's rows in a grid, so it changes nothing."],
  ]),
];
