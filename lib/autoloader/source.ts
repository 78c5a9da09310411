/** Every streaming leaf of a plan, turned into the input that feeds it. */
import { openTable, type TableRef } from "@/lib/catalog/tables";
import { resolvePath } from "@/lib/catalog/paths";
import { notSupported, sparkError, SparkError } from "@/lib/common/errors";
import type { Json } from "@/lib/common/json";
import { listFiles } from "@/lib/files/listing";
import { detectFormat, readFilesArguments } from "@/lib/files/read-files";
import { checkOptions, findOption, OptionSet } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import { resolveSchemaSpec } from "@/lib/sql/parser/parse";
import type { ExternalRelation, Options, ReadRelation, TableFunctionRelation } from "@/lib/sql/plan/relation";
import type { Source } from "@/lib/sql/source";
import { changeFeedInput } from "@/lib/streaming/change-feed-input";
import { explaining } from "@/lib/streaming/failure-notes";
import type { StreamInput } from "@/lib/streaming/input";
import { withoutRows } from "@/lib/streaming/streaming-query";
import { tableInput } from "@/lib/streaming/table-input";
import { defineCloudFiles, definePlainStream } from "./define";
import { fileInput } from "./file-input";
import { cloudFilesOptions, PREFIX, selectionOf, withOption, type FileStream } from "./file-stream";

export { resolveCloudFilesState } from "./cloud-files-state";

const OUTSIDE_SOURCES = ["rate", "rate-micro-batch", "socket", "kafka", "kinesis", "eventhubs", "pubsub", "pulsar"];

export async function resolveStream(relation: ExternalRelation, context: Context): Promise<Source> {
  return withoutRows(await findInput(relation, context));
}

/** A stream of files keeps its schema from `load()` on. A table's is read afresh at each start. */
export async function pinStream(relation: ExternalRelation, context: Context): Promise<Json> {
  return (await findInput(relation, context)).origin.definition ?? null;
}

export function findInput(
  relation: ExternalRelation,
  context: Context,
  managedLocation?: string,
): Promise<StreamInput> {
  return explaining(context, async () => {
    if (relation.kind === "table") return deltaInput(context, { table: relation.name }, relation.options ?? {});
    if (relation.pinned) return fileInput(relation.pinned as unknown as FileStream);
    if (relation.kind === "tableFunction") return fileInput(await defineReadFiles(context, relation, managedLocation));
    const { options } = relation;
    const format = relation.format.toLowerCase();
    if (OUTSIDE_SOURCES.includes(format))
      throw notSupported(`the ${format} source`, "Stream from files or from a table.");
    const path = pathOf(relation);
    if (format === "delta") return deltaInput(context, { path }, options);
    const load = {
      path,
      options,
      schema: relation.schema === undefined ? undefined : resolveSchemaSpec(relation.schema),
    };
    return fileInput(
      await (format === "cloudfiles" ? defineCloudFiles(context, load) : definePlainStream(context, format, load)),
    );
  });
}

async function deltaInput(context: Context, ref: TableRef, raw: Options): Promise<StreamInput> {
  const options = checkOptions(context, raw, ["deltaStream", "deltaReader"]);
  if (options.has("versionAsOf") || options.has("timestampAsOf")) {
    throw sparkError(
      "DELTA_UNSUPPORTED_TIME_TRAVEL_VIEWS",
      "Cannot time travel views, subqueries, streams or change data feed queries.",
      { sqlState: "0AKDC" },
    );
  }
  const table = await openTable(context, ref).catch((error: unknown) => {
    const isView = error instanceof SparkError && error.condition.startsWith("EXPECT_TABLE_NOT_VIEW");
    throw isView ? notSupported("a stream from a view", "Stream from the view's table.") : error;
  });
  return (options.flag("readChangeFeed") ? changeFeedInput : tableInput)(context, table, raw, options);
}

function pathOf({ paths, options }: ReadRelation): string {
  const path = paths[0] ?? new OptionSet(options, ["files"]).text("path");
  if (path !== undefined) return path;
  throw sparkError("STREAMING_SOURCE_PATH_MISSING", "'path' is not specified. Pass it to load().", {
    exception: "IllegalArgumentException",
  });
}

/** `STREAM read_files(…)` is Auto Loader without the prefix on its options, and with other defaults. */
async function defineReadFiles(
  context: Context,
  relation: TableFunctionRelation,
  managedLocation?: string,
): Promise<FileStream> {
  if (relation.name.toLowerCase() !== "read_files") throw notSupported(`STREAM ${relation.name}(…)`, "Use read_files.");
  const { path, options: given, schema } = readFilesArguments(relation);
  let options: Options = { "cloudFiles.inferColumnTypes": "true", "cloudFiles.useStrictGlobber": "true" };
  for (const [key, value] of Object.entries(given)) {
    options = withOption(options, findOption(PREFIX + key, ["cloudFiles"])?.name ?? key, value);
  }
  if (!cloudFilesOptions(options).has("cloudFiles.format")) {
    const files = listFiles(context.files, selectionOf("cloudFiles", resolvePath(context, path), options));
    options["cloudFiles.format"] = detectFormat(files);
  }
  return defineCloudFiles(context, {
    path,
    options,
    schema: schema === undefined ? undefined : resolveSchemaSpec(schema),
    managedLocation,
  });
}
