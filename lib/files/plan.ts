/** How `spark.read` and COPY INTO decide a read's columns, by Spark's rules. */
import { resolvePath } from "@/lib/catalog/paths";
import { sparkError } from "@/lib/common/errors";
import type { FileFormat } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import type { Options } from "@/lib/sql/plan/relation";
import { asNullable, field, findField, sameName, STRING, structOf } from "@/lib/sql/types/data-type";
import type { Field, StructType } from "@/lib/sql/types/data-type";
import { checkColumns } from "./column-checks";
import { inferSchema, type InferenceRequest } from "./infer";
import type { DataFile } from "./listing";
import { conflictingPartitions, layoutsOf, partitionFields, partitionsOf } from "./partitions";
import { readerOptions, type ReadPlan } from "./read-plan";

export interface ReadRequest {
  format: FileFormat;
  options: Options;
  schema?: StructType;
  /** A file's `base` is the folder below which its partition folders lie. It defaults to `root`. */
  files: (DataFile & { base?: string })[];
  root: string;
  /** The data columns, when the caller has inferred them itself. */
  inferred?: StructType;
  /** `read_files` infers as Auto Loader does. */
  inference?: Pick<InferenceRequest, "style" | "inferColumnTypes" | "hints">;
  /** In place of the partition columns that the folders show. */
  partitions?: Field[];
}

/** Spark reads the largest files first, which decides the order of rows and whose header names the columns. */
export const largestFirst = <File extends DataFile>(files: File[]): File[] => files.toSorted((a, b) => b.size - a.size);

export async function planRead(context: Context, request: ReadRequest): Promise<ReadPlan> {
  const { format, schema: declared, inference = { style: "spark" } } = request;
  const options = readerOptions(format, request.options);
  const sample = format === "csv" ? largestFirst(request.files) : request.files;
  const given = declared ?? request.inferred;
  const data = given ?? (await inferSchema(context, sample, { format, options: request.options, ...inference }));
  if (!given && data.fields.length === 0 && (request.files.length === 0 || format === "parquet")) {
    throw sparkError(
      "UNABLE_TO_INFER_SCHEMA",
      `Unable to infer schema for ${format === "parquet" ? "Parquet" : format.toUpperCase()}. It must be specified manually.`,
      { sqlState: "42KD9" },
    );
  }
  const partitions = request.partitions ?? findPartitions(context, request);
  const isPartition = ({ name }: Field) => partitions.some((each) => sameName(each.name, name));
  const typed = partitions.map((each) => (declared && findField(declared, each.name)) ?? each);
  // A column that both the files and their folders hold keeps its place, unless the schema was declared.
  const own = declared
    ? data.fields.filter((each) => !isPartition(each))
    : data.fields.map((each) => typed.find(({ name }) => sameName(name, each.name)) ?? each);
  const fields = [...own, ...typed.filter((each) => !own.includes(each))];
  const rescuedColumn = options.text("rescuedDataColumn");
  if (rescuedColumn && !findField(structOf(fields), rescuedColumn)) fields.push(field(rescuedColumn, STRING));
  checkColumns(format, structOf(fields.filter((each) => !isPartition(each))), "read");
  return {
    format,
    options: request.options,
    schema: asNullable(structOf(fields)),
    partitionColumns: partitions.map(({ name }) => name),
    shadowedColumns: own.filter(isPartition).map(({ name }) => name),
    rescuedColumn: rescuedColumn || undefined,
    isInferred: !declared && inference.style === "autoLoader",
    pathPrefix: "dbfs:",
  };
}

function findPartitions(context: Context, { format, options: raw, files, root }: ReadRequest): Field[] {
  const options = readerOptions(format, raw);
  if (options.flag("recursiveFileLookup")) return [];
  const basePath = options.text("basePath");
  const sharedBase = basePath === undefined ? undefined : resolvePath(context, basePath);
  const partitions = files.map(({ path, base }) => partitionsOf(path, sharedBase ?? base ?? root));
  const layouts = layoutsOf(partitions).filter((names) => names.length > 0);
  if (layouts.length > 1) throw conflictingPartitions(layouts);
  return partitionFields(partitions, layouts[0] ?? [], true);
}
