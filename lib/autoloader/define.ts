/** What `readStream…load()` settles: the format, the schema, and what becomes of data that does not fit it. */
import { resolvePath } from "@/lib/catalog/paths";
import { noteNearPath, pathNotFound } from "@/lib/files/find";
import { listFiles, type FileSelection } from "@/lib/files/listing";
import { planRead } from "@/lib/files/plan";
import { checkOptions, fileFormat, type FileFormat } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import type { Options } from "@/lib/sql/plan/relation";
import { asNullable, field, findField, STRING, structOf, type StructType } from "@/lib/sql/types/data-type";
import { cloudFilesOptions, selectionOf, withOption, type EvolutionMode, type FileStream } from "./file-stream";
import { partitionsOf, storedOrInferredSchema, type Reading } from "./inference";
import type { InferredSchema } from "./schema-store";
import { invalid, noteUnknownKeys, unknownKeys } from "./settings";

export interface Load {
  /** As the user wrote it. */
  path: string;
  options: Options;
  schema?: StructType;
  /** A streaming table's own schema location. */
  managedLocation?: string;
}

const hasFixedSchema = (format: FileFormat): boolean => format === "text" || format === "binaryFile";

export async function defineCloudFiles(context: Context, load: Load): Promise<FileStream> {
  noteUnknownKeys(context, unknownKeys(load.options));
  const format = formatOf(load.options);
  checkReaderOptions(context, load.options, format);
  const path = resolvePath(context, load.path);
  const evolution = evolutionModeOf(load, format);
  const rescuedColumn = rescuedColumnOf(load.options, evolution, format);
  const options =
    evolution === "addNewColumnsWithTypeWidening" ? withOption(load.options, "prefersDecimal", "true") : load.options;
  const reading = { format, options };
  const selection = selectionOf("cloudFiles", path, options);
  if (!context.files.stat(selection.root)) noteNearPath(context, selection.root);

  const schemaLocation = load.schema || hasFixedSchema(format) ? undefined : schemaLocationOf(context, load);
  const { data, partitions } = schemaLocation
    ? await storedOrInferredSchema(context, schemaLocation, selection, reading)
    : await declaredSchema(context, selection, reading, load.schema);
  // What a batch read would refuse, such as an array in CSV, a stream refuses too.
  await planRead(context, { ...reading, schema: data, partitions: partitions.fields, files: [], root: path });
  const rescue = rescuedColumn ? [field(rescuedColumn, STRING)] : [];
  const added = [...partitions.fields, ...rescue].filter(({ name }) => !findField(data, name));
  const plan = {
    ...reading,
    schema: structOf([...data.fields, ...added]),
    partitionColumns: partitions.fields.map(({ name }) => name),
    rescuedColumn,
    isInferred: schemaLocation !== undefined,
    pathPrefix: path.startsWith("/Volumes/") || !load.path.startsWith("dbfs:") ? "" : "dbfs:",
  } as const;
  return { kind: "cloudFiles", path, plan, evolution, schemaLocation };
}

/** `readStream.csv(…)` and its kin: Spark's own file source, which neither infers nor evolves. */
export async function definePlainStream(context: Context, formatName: string, load: Load): Promise<FileStream> {
  const { options, schema } = load;
  const format = fileFormat(formatName);
  checkOptions(context, options, ["fileStream", "files", format]);
  const mayInfer = context.session.settings["spark.sql.streaming.schemaInference"]?.toLowerCase() === "true";
  if (!schema && format !== "text" && !mayInfer) {
    throw invalid(
      "STREAMING_SCHEMA_NOT_SPECIFIED",
      "Schema must be specified when creating a streaming source DataFrame. If some files already exist in the " +
        "directory, then depending on the file format you may be able to create a static DataFrame on that directory " +
        "with 'spark.read.load(directory)' and infer schema from it.",
    );
  }
  const path = resolvePath(context, load.path);
  const selection = selectionOf("fileStream", path, options);
  if (selection.root === path && !context.files.stat(path)) {
    noteNearPath(context, path);
    throw pathNotFound(path);
  }
  const files = listFiles(context.files, selection);
  const plan = await planRead(context, { format, options, schema, files, root: selection.root });
  return { kind: "fileStream", path, plan, evolution: "none" };
}

function formatOf(options: Options): FileFormat {
  const name = cloudFilesOptions(options).text("cloudFiles.format");
  if (name !== undefined) return fileFormat(name);
  throw invalid(
    "CF_FILE_FORMAT_REQUIRED",
    "Could not find required option: cloudFiles.format. Please provide the format of your files, such as csv or json.",
  );
}

/** Unknown `cloudFiles.` keys are left for the stream's start to refuse. */
function checkReaderOptions(context: Context, options: Options, format: FileFormat): void {
  const unknown = unknownKeys(options);
  const others = Object.fromEntries(Object.entries(options).filter(([key]) => !unknown.includes(key)));
  checkOptions(context, others, ["cloudFiles", "files", format]);
}

function evolutionModeOf({ options, schema }: Load, format: FileFormat): EvolutionMode {
  const given = cloudFilesOptions(options).text("cloudFiles.schemaEvolutionMode") as EvolutionMode | undefined;
  const mode = given ?? (schema || hasFixedSchema(format) ? "none" : "addNewColumns");
  if (hasFixedSchema(format) && mode !== "none") {
    throw invalid(
      "CF_UNSUPPORTED_SCHEMA_EVOLUTION_MODE",
      `Schema evolution mode ${mode} is not supported for format: ${format}. Please set the schema evolution mode to 'none'.`,
      "0A000",
    );
  }
  if (schema && mode.startsWith("addNewColumns")) {
    throw invalid(
      "CF_ADD_NEW_NOT_SUPPORTED",
      `Schema evolution mode ${mode} is not supported when the schema is specified. To use this mode, you can ` +
        "provide the schema through `cloudFiles.schemaHints` instead.",
      "0A000",
    );
  }
  return mode;
}

function rescuedColumnOf(raw: Options, evolution: EvolutionMode, format: FileFormat): string | undefined {
  if (hasFixedSchema(format)) return undefined;
  const options = cloudFilesOptions(raw);
  const given = options.text("rescuedDataColumn") || options.text("cloudFiles.rescuedDataColumn");
  return given || (evolution === "none" ? undefined : "_rescued_data");
}

function schemaLocationOf(context: Context, { options, managedLocation }: Load): string {
  if (managedLocation) return managedLocation;
  const given = cloudFilesOptions(options).text("cloudFiles.schemaLocation");
  if (given !== undefined) return resolvePath(context, given);
  throw invalid(
    "CLOUDFILES_SCHEMA_LOCATION_REQUIRED",
    "Auto Loader can infer the schema of your data, and needs a place to keep it. Please provide a schema location " +
      "with the option cloudFiles.schemaLocation, or provide a schema.",
    "42601",
  );
}

/** A declared schema takes a folder key as a column only when it, or `partitionColumns`, names that key. */
async function declaredSchema(
  context: Context,
  selection: FileSelection,
  reading: Reading,
  declared: StructType | undefined,
): Promise<InferredSchema> {
  const { root } = selection;
  const data = hasFixedSchema(reading.format)
    ? (await planRead(context, { ...reading, schema: declared, files: [], root })).schema
    : asNullable(declared ?? structOf([]));
  const hasKeys = context.files.walk(root).some(({ path }) => path.includes("=", root.length));
  const found = partitionsOf(hasKeys ? listFiles(context.files, selection) : [], root, reading.options);
  const takesAll = !declared || cloudFilesOptions(reading.options).has("cloudFiles.partitionColumns");
  const partitions = found.flatMap((each) => findField(data, each.name) ?? (takesAll ? each : []));
  return { data, partitions: structOf(partitions) };
}
