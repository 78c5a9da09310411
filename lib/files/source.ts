/** Files as the leaf of a batch query: `spark.read`, `read_files` and ``json.`path` ``. */
import { resolvePath } from "@/lib/catalog/paths";
import { SparkError, sparkError } from "@/lib/common/errors";
import type { Json } from "@/lib/common/json";
import { countOf, decodeText } from "@/lib/common/text";
import { checkOptions, fileFormat } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import { parseName, resolveSchemaSpec } from "@/lib/sql/parser/parse";
import type { ExternalRelation, ReadRelation, TableRelation } from "@/lib/sql/plan/relation";
import type { Source } from "@/lib/sql/source";
import { isWithin, nameOf, normalizePath } from "@/lib/storage/path";
import { findFiles, type FoundFile } from "./find";
import type { DataFile } from "./listing";
import { partitionsOf } from "./partitions";
import { largestFirst, planRead } from "./plan";
import { fileSource, type ReadPlan } from "./read";
import { planReadFiles } from "./read-files";

/** What `load()` found. As in Spark, a DataFrame never sees files that arrive later. */
interface Pinned {
  id: string;
  paths: string[];
  plan: ReadPlan;
}

export async function resolveFiles(relation: ExternalRelation, context: Context): Promise<Source> {
  const pinned = relation.kind === "table" ? undefined : (relation.pinned as Pinned | undefined);
  const found = pinned ?? (await pin(relation, context));
  const { id, paths } = context.session.relistedFiles[found.id] ?? found;
  const files = paths.map((path) => context.files.stat(path) ?? { path, size: 0, modifiedAt: 0 });
  // Rows cached from a pinned read outlast changes to its files that Spark did not make.
  const version = (): string => JSON.stringify([context.files.generation, pinned ? id : files]);
  return { ...fileSource(context, files, found.plan), version, filePaths: () => paths };
}

/** Whether a pinned read is of `path`, or of something inside it. */
export function readsWithin({ paths, options }: ReadRelation, path: string): boolean {
  const stored = (text: string): string => normalizePath(text.replace(/^dbfs:/, ""));
  return [...paths, options.path].some((each) => each !== undefined && isWithin(stored(each), stored(path)));
}

/** From now on, a pinned read sees the files that are there now. It keeps its schema. */
export async function relistFiles(context: Context, read: ReadRelation): Promise<void> {
  const pinned = read.pinned as unknown as Pinned;
  const { id, paths } = await pin({ ...read, schema: pinned.plan.schema }, context).catch((error: unknown) => {
    if (!(error instanceof SparkError)) throw error;
    // The write has succeeded, so it is for the next read to report the files that are gone.
    return { id: crypto.randomUUID(), paths: pinned.paths };
  });
  context.session.relistedFiles[pinned.id] = { id, paths };
}

export async function pinFiles(relation: ExternalRelation, context: Context): Promise<Json> {
  return (await pin(relation, context)) as unknown as Json;
}

async function pin(relation: ExternalRelation, context: Context): Promise<Pinned> {
  const { files, plan } =
    relation.kind === "tableFunction"
      ? await planReadFiles(context, relation)
      : await planLoad(context, relation.kind === "table" ? asRead(relation) : relation);
  return { id: crypto.randomUUID(), paths: largestFirst(files).map(({ path }) => path), plan };
}

function asRead({ name, options = {} }: TableRelation): ReadRelation {
  const [format, path] = parseName(name);
  return { kind: "read", format, paths: [path], options, isStreaming: false };
}

async function planLoad(context: Context, relation: ReadRelation): Promise<{ files: DataFile[]; plan: ReadPlan }> {
  const format = fileFormat(relation.format);
  const pathOption = checkOptions(context, relation.options, ["files", format]).text("path");
  if (pathOption !== undefined && relation.paths.length > 0) {
    throw sparkError(
      "PATH_OPTION_NOT_SET_CORRECTLY",
      "There is a 'path' option set and load() is called with a path. Use one of them.",
    );
  }
  const paths = pathOption === undefined ? relation.paths : [pathOption];
  if (format === "parquet") for (const path of paths) rejectDeltaTable(context, path);
  const listed = paths.flatMap((path) => findFiles(context, path, relation.options, { style: "batch" }));
  const found = paths.length === 1 ? await committedBySink(context, resolvePath(context, paths[0]), listed) : listed;
  const schema = relation.schema === undefined ? undefined : resolveSchemaSpec(relation.schema);
  const plan = await planRead(context, { format, options: relation.options, schema, files: found, root: "/" });
  return { files: plan.partitionColumns.length > 0 ? withinPartitions(context, found) : found, plan };
}

/** In the folder of a stream's file sink, Spark reads only the files that `_spark_metadata` names. */
async function committedBySink(context: Context, folder: string, files: FoundFile[]): Promise<FoundFile[]> {
  const log = `${folder}/_spark_metadata`;
  if (!context.files.stat(log)) return files;
  const named = new Set<string>();
  for (const { path } of context.files.walk(log)) {
    const text = decodeText(await context.files.read(path));
    for (const [name] of text.matchAll(/part-[^/"]+(?=")/g)) named.add(name);
  }
  const committed = files.filter(({ path }) => named.has(nameOf(path)));
  if (committed.length < files.length) {
    context.note({
      id: "files-skipped",
      text: `${countOf(files.length - committed.length, "file")} went unread: a stream writes this folder, and only its own files count.`,
    });
  }
  return committed;
}

/** Once a folder has partitions, Spark reads nothing that lies beside them. */
function withinPartitions(context: Context, files: FoundFile[]): FoundFile[] {
  const inside = files.filter(({ path }) => partitionsOf(path).length > 0);
  if (inside.length < files.length) {
    context.note({
      id: "files-skipped",
      text: "This folder has `key=value` subfolders, so the files beside them were not read.",
    });
  }
  return inside;
}

function rejectDeltaTable(context: Context, path: string): void {
  if (!context.files.stat(`${resolvePath(context, path)}/_delta_log`)) return;
  throw sparkError(
    "DELTA_INVALID_FORMAT",
    `Incompatible format detected. A transaction log for Delta was found at \`${path}/_delta_log\`, but you are ` +
      `trying to read from it using format("parquet"). You must use format("delta") when reading and writing to a Delta table.`,
    { sqlState: "22000" },
  );
}
