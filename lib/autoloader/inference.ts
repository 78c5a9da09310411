/** The schema of a stream that declares none: the stored one, or else one inferred from the newest files. */
import { sparkError } from "@/lib/common/errors";
import { applyHints, parseHints, type Hint } from "@/lib/files/hints";
import { inferSchema } from "@/lib/files/infer";
import { listFiles, type DataFile, type FileSelection } from "@/lib/files/listing";
import { checkPartitionType, inferPartitions } from "@/lib/files/partitions";
import type { FileFormat } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import type { Options } from "@/lib/sql/plan/relation";
import { findField, sameType, structOf, type Field, type StructType } from "@/lib/sql/types/data-type";
import { simpleString } from "@/lib/sql/types/text";
import { Budget, parseBytes } from "@/lib/streaming/amounts";
import { cloudFilesOptions } from "./file-stream";
import { readSchema, storeSchema, type InferredSchema } from "./schema-store";

const SAMPLE_SETTING = "spark.databricks.cloudFiles.schemaInference.sampleSize";
/** The note about strings looks no further than this. */
const GLANCE = { files: 3, bytes: 256 * 1024 };

export interface Reading {
  format: FileFormat;
  options: Options;
}

export const hintsOf = (options: Options): Hint[] => {
  const text = cloudFilesOptions(options).text("cloudFiles.schemaHints");
  return text?.trim() ? parseHints(text) : [];
};

export function inferFrom(context: Context, files: DataFile[], { format, options }: Reading): Promise<StructType> {
  const inferColumnTypes = cloudFilesOptions(options).flag("cloudFiles.inferColumnTypes");
  return inferSchema(context, files, {
    format,
    options,
    style: "autoLoader",
    inferColumnTypes,
    hints: hintsOf(options),
  });
}

export function partitionsOf(files: DataFile[], root: string, raw: Options): Field[] {
  const options = cloudFilesOptions(raw);
  const columns = options
    .text("cloudFiles.partitionColumns")
    ?.split(",")
    .map((name) => name.trim())
    .filter(Boolean);
  return inferPartitions(files, root, { inferTypes: options.flag("cloudFiles.inferColumnTypes"), columns });
}

export async function storedOrInferredSchema(
  context: Context,
  location: string,
  selection: FileSelection,
  reading: Reading,
): Promise<InferredSchema> {
  const stored = await readSchema(context.files, location);
  const schema = hinted(stored ?? (await inferFirstSchema(context, selection, reading)), hintsOf(reading.options));
  schema.partitions.fields.forEach(checkPartitionType);
  const isStored = stored && sameType(stored.data, schema.data) && sameType(stored.partitions, schema.partitions);
  if (!isStored) await storeSchema(context.files, location, schema);
  return schema;
}

/** A partition value beats a data column of the same name, and takes that name's hint. */
function hinted({ data, partitions }: InferredSchema, hints: Hint[]): InferredSchema {
  const isPartition = (name: string): boolean => findField(partitions, name) !== undefined;
  return {
    data: structOf(applyHints(data, hints).fields.filter(({ name }) => !isPartition(name))),
    partitions: applyHints(
      partitions,
      hints.filter(({ path }) => isPartition(path[0])),
    ),
  };
}

async function inferFirstSchema(context: Context, selection: FileSelection, reading: Reading): Promise<InferredSchema> {
  const sample = sampleOf(
    context,
    listFiles(context.files, selection).filter((file) => file.size > 0),
  );
  if (sample.length === 0 && hintsOf(reading.options).length === 0) {
    throw sparkError(
      "CF_EMPTY_DIR_FOR_SCHEMA_INFERENCE",
      `Cannot infer schema when the input path \`${selection.root}\` is empty. Please try to start the stream when ` +
        "there are files in the input path, or specify the schema.",
      { sqlState: "42000" },
    );
  }
  const data = await inferFrom(context, sample, reading);
  if (data.fields.length === 0) {
    throw sparkError(
      "CF_FAILED_TO_INFER_SCHEMA.OTHER",
      `Failed to infer schema for format ${reading.format} from existing files in input path ${selection.root}. ` +
        "Please ensure you configured the options properly or explicitly specify the schema.",
      { sqlState: "42000" },
    );
  }
  await noteAllStrings(context, sample, reading);
  return { data, partitions: structOf(partitionsOf(sample, selection.root, reading.options)) };
}

/** The newest files, oldest first, so that a CSV column that came later also comes later in the schema. */
function sampleOf({ session }: Context, files: DataFile[]): DataFile[] {
  const count = Number(session.settings[`${SAMPLE_SETTING}.numFiles`]);
  const bytes = parseBytes(`${SAMPLE_SETTING}.numBytes`, session.settings[`${SAMPLE_SETTING}.numBytes`] ?? "50gb");
  const budget = new Budget({ files: count > 0 ? count : 1000, bytes });
  const newestFirst = files.toSorted((a, b) => b.modifiedAt - a.modifiedAt);
  return newestFirst.filter((file) => budget.admit(file.size)).reverse();
}

async function noteAllStrings(context: Context, sample: DataFile[], { format, options }: Reading): Promise<void> {
  const given = cloudFilesOptions(options);
  if (format === "parquet" || given.has("cloudFiles.inferColumnTypes") || given.has("cloudFiles.schemaHints")) return;
  const few = sample.filter((file) => file.size <= GLANCE.bytes).slice(0, GLANCE.files);
  const quiet = { ...context, note() {} };
  const typed = await inferSchema(quiet, few, { format, options, style: "autoLoader", inferColumnTypes: true });
  const example = typed.fields.find(({ type }) => type.kind !== "string" && type.kind !== "variant");
  if (!example) return;
  const type = example.type.kind === "struct" ? "a struct" : simpleString(example.type);
  context.note({
    id: "all-strings",
    text:
      `Auto Loader reads every ${format.toUpperCase()} column as a string unless it is told otherwise, even ` +
      `\`${example.name}\`, which looks like ${type}. That is safe for bronze. For real types, set ` +
      "`cloudFiles.inferColumnTypes` to true with a new schema location, or name them in `cloudFiles.schemaHints`.",
  });
}
