/** A query's rows as a folder's CSV, JSON, text or Parquet files. */
import { concatBytes } from "@noble/hashes/utils.js";
import { gzipSync } from "fflate";
import { sparkError } from "@/lib/common/errors";
import { encodeText } from "@/lib/common/text";
import { csvHeader } from "@/lib/formats/csv/write";
import { fileFormat } from "@/lib/formats/options";
import { batchesAsFiles, messagesAsFiles, type FileEncoding } from "@/lib/formats/parquet/write";
import type { Context } from "@/lib/session/context";
import { splitColumns, withHeldColumns } from "@/lib/sql/held-columns";
import type { Options } from "@/lib/sql/plan/relation";
import { withSql, type Query } from "@/lib/sql/query";
import { exactColumns } from "@/lib/sql/runtime/physical";
import { isNested, sameName, type StructType } from "@/lib/sql/types/data-type";
import { simpleString, sqlTypeName } from "@/lib/sql/types/text";
import type { FileChange } from "@/lib/storage/file-store";
import { joinPath } from "@/lib/storage/path";
import { checkColumns } from "../column-checks";
import { makesWholeFiles, rowEncoder, storedSchema, WRITE_ROWS, writerOptions } from "./write-rows";
import type { Layout, Piece, WritableFormat } from "./write-rows";

export interface FileOutput {
  format: string;
  options: Options;
  partitionBy?: string[];
  /** A store path. */
  folder: string;
}

const EXTENSIONS = { csv: "csv", json: "json", text: "txt", parquet: "parquet" };
const CODEC_EXTENSIONS: Record<string, string> = { snappy: ".snappy", gzip: ".gz", zstd: ".zstd" };
/** Lines are written from about this much Arrow at a time. */
const JOB_ARROW_BYTES = 512 * 1024;

export function writableFormat(name: string): WritableFormat {
  const format = fileFormat(name);
  if (format !== "binaryFile") return format;
  throw sparkError("UNSUPPORTED_DATA_SOURCE_WRITE", "Write is not supported for binary file data source.", {
    exception: "UnsupportedOperationException",
  });
}

/** Nothing is stored until the caller applies them. */
export async function encodeFiles(
  context: Context,
  query: Query,
  output: FileOutput,
): Promise<(FileChange & { kind: "write" })[]> {
  const format = writableFormat(output.format);
  const keys = partitionPositions(query.schema, output.partitionBy ?? []);
  const layout: Layout = { format, options: output.options, schema: query.schema, keys };
  const [schema, options] = [storedSchema(layout), writerOptions(layout)];
  checkColumns(format, schema, "write");
  const empty = rowEncoder(layout)([]);
  const pieces = await piecesOf(context, query, layout);
  if (pieces.length === 0 && keys.length === 0) pieces.push({ folder: "", bytes: empty });

  const hasHeader = format === "csv" && options.flag("header");
  const header = encodeText(hasHeader ? csvHeader(schema, options) + options.text("lineSep") : "");
  const isZipped = format !== "parquet" && options.text("compression") === "gzip";
  const codec = CODEC_EXTENSIONS[options.text("compression") ?? ""] ?? "";
  const ending = format === "parquet" ? `${codec}.${EXTENSIONS[format]}` : `.${EXTENSIONS[format]}${codec}`;
  const id = crypto.randomUUID();
  return [...byFolder(pieces)].flatMap(([folder, own]) =>
    (makesWholeFiles(layout) ? own.map((bytes) => [bytes]) : [own]).map((parts, number) => {
      const bytes = format === "parquet" ? parts[0] : concatBytes(header, ...parts);
      const name = `part-00000-${id}-c${String(number).padStart(3, "0")}${ending}`;
      return {
        kind: "write",
        path: joinPath(output.folder, folder, name),
        bytes: isZipped ? gzipSync(bytes) : bytes,
      } as const;
    }),
  );
}

function byFolder(pieces: Piece[]): Map<string, Uint8Array[]> {
  const folders = new Map(pieces.map(({ folder }) => [folder, [] as Uint8Array[]]));
  for (const { folder, bytes } of pieces) folders.get(folder)?.push(bytes);
  return folders;
}

function piecesOf(context: Context, query: Query, layout: Layout): Promise<Piece[]> {
  const { schema } = query;
  const size = makesWholeFiles(layout) ? Infinity : JOB_ARROW_BYTES;
  async function write(streams: Iterable<FileEncoding>): Promise<Piece[]> {
    const jobs: Promise<Piece[]>[] = [];
    for (const { stream, isFollowed } of streams) {
      context.checkStopped();
      jobs.push(context.threads.run(WRITE_ROWS, { ...layout, stream }, { isFollowed }));
    }
    return (await Promise.all(jobs)).flat();
  }
  const split = splitColumns(query, [...schema.fields.keys()]);
  if (split) return withHeldColumns(context, split, schema, (batches) => write(batchesAsFiles(schema, batches, size)));
  return withSql(context, query, (sql) =>
    write(messagesAsFiles(schema, context.db.queryStream(`SELECT ${exactColumns(schema.fields)} FROM (${sql})`), size)),
  );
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
