/** `df.write` to a folder of CSV, JSON, text or Parquet files. */
import { gzipSync } from "fflate";
import { resolvePath } from "@/lib/catalog/paths";
import { notSupported, sparkError } from "@/lib/common/errors";
import { encodeText } from "@/lib/common/text";
import { partitionFolder } from "@/lib/delta/partition-folder";
import { csvHeader, csvWriter } from "@/lib/formats/csv/write";
import { jsonWriter } from "@/lib/formats/json/write";
import { checkOptions, fileFormat, OptionSet, type FileFormat } from "@/lib/formats/options";
import type { ParquetCodec } from "@/lib/formats/parquet/encode";
import { writeParquet } from "@/lib/formats/parquet/write";
import type { Context } from "@/lib/session/context";
import type { Options } from "@/lib/sql/plan/relation";
import type { Write } from "@/lib/sql/plan/statement";
import { analyze, toArrow, type Query } from "@/lib/sql/query";
import { tableFromRows } from "@/lib/sql/runtime/arrow-builder";
import { readRows } from "@/lib/sql/runtime/arrow-reader";
import { isNested, sameName, structOf, type StructType } from "@/lib/sql/types/data-type";
import { simpleString, sqlTypeName } from "@/lib/sql/types/text";
import { valueToText } from "@/lib/sql/values/text";
import type { Row } from "@/lib/sql/values/value";
import type { FileChange } from "@/lib/storage/file-store";
import { joinPath, parentOf } from "@/lib/storage/path";
import { checkColumns } from "./column-checks";
import { checkWithinVolume } from "./operations";

type WritableFormat = Exclude<FileFormat, "binaryFile">;

export interface FileOutput {
  format: string;
  options: Options;
  partitionBy?: string[];
  /** A store path. */
  folder: string;
}

const EXTENSIONS = { csv: "csv", json: "json", text: "txt", parquet: "parquet" };
const CODEC_EXTENSIONS: Record<string, string> = { snappy: ".snappy", gzip: ".gz", zstd: ".zstd" };
const MODES = ["append", "overwrite", "ignore", "error", "errorifexists", "default"];

function writableFormat(name: string): WritableFormat {
  const format = fileFormat(name);
  if (format !== "binaryFile") return format;
  throw sparkError("UNSUPPORTED_DATA_SOURCE_WRITE", "Write is not supported for binary file data source.", {
    exception: "UnsupportedOperationException",
  });
}

export async function writeFiles(context: Context, write: Write): Promise<void> {
  if (!("path" in write.target)) throw notSupported(`tables in the ${write.format} format`, "Use Delta.");
  const format = writableFormat(write.format ?? "parquet");
  const options = checkOptions(context, write.options, ["writer", `${format}Writer`]);
  const mode = write.mode?.toLowerCase() ?? "error";
  if (!MODES.includes(mode)) {
    throw sparkError(
      "INVALID_SAVE_MODE",
      `The specified save mode "${write.mode}" is invalid. Valid save modes include "append", "overwrite", "ignore" and "error".`,
      { sqlState: "42000" },
    );
  }
  const folder = resolvePath(context, write.target.path);
  const query = await analyze(context, write.input);
  const existing = context.files.stat(folder);
  if (existing && mode === "ignore") return;
  if (existing && mode !== "append" && mode !== "overwrite") {
    throw sparkError(
      "PATH_ALREADY_EXISTS",
      `Path dbfs:${folder} already exists. Set mode as "overwrite" to overwrite the existing path.`,
      { sqlState: "42K04" },
    );
  }
  if (context.files.stat(joinPath(folder, "_delta_log"))) {
    throw sparkError(
      "DELTA_INVALID_FORMAT",
      `Incompatible format detected. ${folder} is a Delta table, but you are trying to write to it using format("${format}"). You must use format("delta").`,
      { sqlState: "22000" },
    );
  }
  checkWithinVolume(folder);
  const parts = await encodeFiles(context, query, {
    format,
    options: write.options,
    partitionBy: write.partitionBy,
    folder,
  });
  const keepsOtherPartitions = write.partitionBy?.length && isDynamicOverwrite(context, options);
  const cleared = keepsOtherPartitions ? new Set(parts.map(({ path }) => parentOf(path))) : [folder];
  const removals: FileChange[] = mode === "overwrite" ? [...cleared].map((path) => ({ kind: "remove", path })) : [];
  const marker: FileChange = {
    kind: "write",
    path: joinPath(folder, "_SUCCESS"),
    bytes: new Uint8Array(),
    overwrite: true,
  };
  await context.files.apply([...removals, ...parts, marker]);
}

function isDynamicOverwrite({ session }: Context, options: OptionSet): boolean {
  const name = "partitionOverwriteMode";
  const mode = options.has(name) ? options.text(name) : session.settings[`spark.sql.sources.${name}`];
  return mode?.toLowerCase() === "dynamic";
}

/** The files that hold a query's rows. Nothing is stored until the caller applies them. */
export async function encodeFiles(
  context: Context,
  query: Query,
  output: FileOutput,
): Promise<(FileChange & { kind: "write" })[]> {
  const format = writableFormat(output.format);
  const options = new OptionSet(output.options, ["writer", `${format}Writer`]);
  const keys = partitionPositions(query.schema, output.partitionBy ?? []);
  const schema = structOf(query.schema.fields.filter((_, position) => !keys.includes(position)));
  checkColumns(format, schema, "write");
  const isZipped = format !== "parquet" && options.text("compression") === "gzip";
  const codec = CODEC_EXTENSIONS[options.text("compression") ?? ""] ?? "";
  const ending = format === "parquet" ? `${codec}.${EXTENSIONS[format]}` : `.${EXTENSIONS[format]}${codec}`;
  const id = crypto.randomUUID();
  const fileFor = (folder: string, part: number, bytes: Uint8Array) => {
    const name = `part-00000-${id}-c${String(part).padStart(3, "0")}${ending}`;
    return {
      kind: "write",
      path: joinPath(output.folder, folder, name),
      bytes: isZipped ? gzipSync(bytes) : bytes,
    } as const;
  };
  const table = await toArrow(context, query);
  const limit = Math.max(options.integer("maxRecordsPerFile") ?? 0, 0) || Infinity;
  if (format === "parquet" && keys.length === 0 && table.numRows <= limit)
    return [fileFor("", 0, writeParquet(schema, table, parquetCodec(options)))];

  const encode = encoderFor(format, schema, options);
  return [...byPartition(readRows(table, query.schema), query.schema, keys)].flatMap(([folder, rows]) => {
    context.checkStopped();
    const size = Math.min(limit, rows.length) || 1;
    const count = Math.ceil(rows.length / size) || 1;
    return Array.from({ length: count }, (_, part) =>
      fileFor(folder, part, encode(rows.slice(part * size, (part + 1) * size))),
    );
  });
}

function partitionPositions(schema: StructType, names: string[]): number[] {
  const positions = names.map((name) => {
    const position = schema.fields.findIndex((each) => sameName(each.name, name));
    if (position < 0) {
      throw sparkError(
        "_LEGACY_ERROR_TEMP_1155",
        `Partition column \`${name}\` not found in schema ${simpleString(schema)}.`,
      );
    }
    const { type } = schema.fields[position];
    if (!isNested(type) && type.kind !== "variant") return position;
    throw sparkError("INVALID_PARTITION_COLUMN_DATA_TYPE", `Cannot use "${sqlTypeName(type)}" for partition column.`, {
      sqlState: "0A000",
    });
  });
  if (names.length === 0 || positions.length < schema.fields.length) return positions;
  throw sparkError("ALL_PARTITION_COLUMNS_NOT_ALLOWED", "Cannot use all columns for partition columns.", {
    sqlState: "KD005",
  });
}

/** The rows without their keys, by the folder that the keys name. */
function byPartition(rows: Row[], { fields }: StructType, keys: number[]): Map<string, Row[]> {
  if (keys.length === 0) return new Map([["", rows]]);
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const textOf = (key: number) => (row[key] === null ? null : valueToText(row[key], fields[key].type, "cast"));
    const folder = keys.map((key) => partitionFolder(fields[key].name, textOf(key))).join("/");
    if (!groups.has(folder)) groups.set(folder, []);
    groups.get(folder)?.push(row.filter((_, position) => !keys.includes(position)));
  }
  return groups;
}

const parquetCodec = (options: OptionSet): ParquetCodec => options.text("compression") as ParquetCodec;

function encoderFor(format: WritableFormat, schema: StructType, options: OptionSet): (rows: Row[]) => Uint8Array {
  if (format === "parquet") return (rows) => writeParquet(schema, tableFromRows(schema, rows), parquetCodec(options));
  const lineOf =
    format === "text"
      ? ([value]: Row) => String(value ?? "")
      : (format === "csv" ? csvWriter : jsonWriter)(schema, options);
  const header = format === "csv" && options.flag("header") ? [csvHeader(schema, options)] : [];
  return (rows) => {
    // Spark's CSV writer leaves out a line with nothing on it.
    const lines = rows.map((row) => lineOf(row)).filter((line) => line !== "" || format !== "csv");
    return encodeText([...header, ...lines, ""].join(options.text("lineSep")));
  };
}
