import { optionsFor } from "./definition";

// prettier-ignore
export const DELTA_OPTIONS = [
  ...optionsFor(["deltaReader"], [
    ["path", "text", undefined, "The table's folder, in place of the argument of `load`."],
    ["versionAsOf", "integer", undefined, "Reads the table as it was at this version."],
    ["timestampAsOf", "text", undefined, "Reads the table as it was at this time."],
    ["readChangeFeed", "boolean", "false", "Reads the change data feed.", { aliases: ["readChangeData"] }],
    ["endingVersion", "integer", undefined, "The last version of the change data feed to read."],
    ["endingTimestamp", "text", undefined, "Reads the change data feed up to this time."],
  ]),
  ...optionsFor(["deltaReader", "deltaStream"], [
    ["startingVersion", "text", undefined, "The first version to stream, or `latest`; the first of the change data feed."],
    ["startingTimestamp", "text", undefined, "Reads the versions from this time on."],
  ]),
  ...optionsFor(["deltaStream"], [
    ["maxFilesPerTrigger", "integer", "1000", "The most table files in one micro-batch."],
    ["maxBytesPerTrigger", "text", undefined, "Ends a micro-batch once it reaches this size."],
    ["skipChangeCommits", "boolean", "false", "Skips versions that update or delete rows."],
    ["ignoreDeletes", "boolean", "false", "Skips versions that only delete."],
    ["ignoreChanges", "boolean", "false", "Streams rewritten files again, which can duplicate rows."],
  ]),
  ...optionsFor(["deltaWriter"], [
    ["mergeSchema", "boolean", "false", "Lets the table gain the data's new columns."],
    ["overwriteSchema", "boolean", "false", "Lets an overwrite replace the table's schema."],
    ["replaceWhere", "text", undefined, "Makes an overwrite replace only the rows that match this condition."],
    ["txnAppId", "text", undefined, "With `txnVersion`, makes a repeated write do nothing."],
    ["txnVersion", "integer", undefined, "A number that grows with each write of one `txnAppId`."],
    ["optimizeWrite", "boolean", "false", "Writes fewer, larger files, as the lab always does."],
    ["userMetadata", "text", undefined, "Text to keep in the table's history."],
  ]),
];
