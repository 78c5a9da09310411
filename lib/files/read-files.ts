/** The table function `read_files`, in a batch query. It takes Auto Loader's options without their prefix. */
import { sparkError } from "@/lib/common/errors";
import { checkOptions, fileFormat, findOption, type FileFormat } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import { parseSchema } from "@/lib/sql/parser/parse";
import type { Expression } from "@/lib/sql/plan/expression";
import type { Options, TableFunctionRelation } from "@/lib/sql/plan/relation";
import { findField, structOf } from "@/lib/sql/types/data-type";
import { valueToText } from "@/lib/sql/values/text";
import { fromWire } from "@/lib/sql/values/wire";
import { findFiles } from "./find";
import { applyHints, parseHints } from "./hints";
import type { DataFile } from "./listing";
import { layoutsOf, partitionFields, partitionsOf } from "./partitions";
import { planRead } from "./plan";
import { columnRoles, type ReadPlan } from "./read-plan";

const PREFIX = "cloudFiles.";
const EXTENSIONS: Record<string, string> = {
  jsonl: "json",
  ndjson: "json",
  tsv: "csv",
  txt: "text",
  log: "text",
  xls: "excel",
  xlsx: "excel",
};

export interface ReadFilesArguments {
  path: string;
  /** As they were written, so without `cloudFiles.`. */
  options: Options;
  schema?: string;
}

export function readFilesArguments({ args, namedArgs }: TableFunctionRelation): ReadFilesArguments {
  const named = Object.entries(namedArgs).map(([name, value]) => [name, constantText(name, value)]);
  const take = (wanted: string): string | undefined => {
    const index = named.findIndex(([name]) => name.toLowerCase() === wanted);
    return index < 0 ? undefined : named.splice(index, 1)[0][1];
  };
  const path = args.length === 1 ? constantText("path", args[0]) : take("path");
  if (path === undefined || args.length > 1) {
    throw sparkError(
      "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
      "The `read_files` requires a path, then only named options, as in read_files('/Volumes/…', format => 'csv').",
      { sqlState: "42605" },
    );
  }
  return { path, schema: take("schema"), options: Object.fromEntries(named) };
}

function constantText(name: string, argument: Expression): string {
  if (argument.kind === "literal" && argument.value !== null) {
    return valueToText(fromWire(argument.value, argument.type), argument.type, "cast");
  }
  throw sparkError(
    "NON_FOLDABLE_ARGUMENT",
    `The function \`read_files\` requires \`${name}\` to be a constant that is not null.`,
    {
      sqlState: "42K08",
    },
  );
}

/** By the first file's extension. */
export function detectFormat(files: DataFile[]): FileFormat {
  const known = /\.(csv|tsv|json|jsonl|ndjson|parquet|txt|log|avro|orc|xml|xlsx?)(?:\.gz)?$/i;
  const extension = files.map(({ path }) => known.exec(path)?.[1].toLowerCase()).find(Boolean);
  if (extension) return fileFormat(EXTENSIONS[extension] ?? extension);
  throw sparkError(
    "CF_FAILED_TO_DETECT_FORMAT",
    "read_files found no file whose name shows its format. Name the format, as in format => 'csv'.",
    { sqlState: "42000" },
  );
}

export async function planReadFiles(
  context: Context,
  relation: TableFunctionRelation,
): Promise<{ files: DataFile[]; plan: ReadPlan }> {
  const { path, schema, options: given } = readFilesArguments(relation);
  const isOwn = (key: string) => findOption(PREFIX + key, ["cloudFiles"]) !== undefined;
  const entries = Object.entries(given);
  const ownOptions = Object.fromEntries(
    entries.filter(([key]) => isOwn(key)).map(([key, value]) => [PREFIX + key, value]),
  );
  const options = Object.fromEntries(entries.filter(([key]) => !isOwn(key)));
  const own = checkOptions(context, ownOptions, ["cloudFiles"]);
  const isOn = (name: string) => !own.has(PREFIX + name) || own.flag(PREFIX + name);

  const files = findFiles(context, path, options, { style: "autoLoader", strictGlob: isOn("useStrictGlobber") });
  if (files.length === 0 && schema === undefined) {
    throw sparkError(
      "CF_EMPTY_DIR_FOR_SCHEMA_INFERENCE",
      `Cannot infer schema when the input path \`${path}\` is empty. Add files to it, or specify the schema.`,
      { sqlState: "42000" },
    );
  }
  const formatName = own.text("cloudFiles.format");
  const format = formatName === undefined ? detectFormat(files) : fileFormat(formatName);
  checkOptions(context, options, ["files", format]);
  const rescuesByDefault = schema === undefined && own.text("cloudFiles.schemaEvolutionMode") !== "none";
  const asksForRescue = rescuesByDefault || own.text("cloudFiles.schemaEvolutionMode") === "rescue";
  const rescuedDataColumn = own.text("cloudFiles.rescuedDataColumn") ?? (asksForRescue ? "_rescued_data" : undefined);

  const inferColumnTypes = isOn("inferColumnTypes");
  const hints = parseHints(own.text("cloudFiles.schemaHints") ?? "");
  const folders = files.map((file) => partitionsOf(file.path, file.base));
  const layouts = layoutsOf(folders);
  const listed = own.text("cloudFiles.partitionColumns")?.match(/[^,\s]+/g) ?? [];
  const names = own.has("cloudFiles.partitionColumns") ? listed : layouts.length === 1 ? layouts[0] : [];
  const hinted = applyHints(structOf([]), hints);
  const plan = await planRead(context, {
    format,
    options: rescuedDataColumn === undefined ? options : { ...options, rescuedDataColumn },
    schema: schema === undefined ? undefined : parseSchema(schema),
    files,
    root: "/",
    inference: { style: "autoLoader", inferColumnTypes, hints },
    partitions: partitionFields(folders, names, inferColumnTypes).map((each) => findField(hinted, each.name) ?? each),
  });
  if (columnRoles(plan).data.length > 0 || schema !== undefined) return { files, plan };
  throw sparkError(
    "CF_FAILED_TO_INFER_SCHEMA.OTHER",
    `Failed to infer a schema for format ${format} from the files in \`${path}\`.`,
  );
}
