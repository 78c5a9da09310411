/** A query's rows as a folder's CSV, JSON, text or Parquet files. */
import type { Data } from "apache-arrow";
import { sparkError } from "@/lib/common/errors";
import { partitionFolder } from "@/lib/delta/partition-folder";
import { partitionRows } from "@/lib/delta/partition-rows";
import { fileFormat } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import { splitColumns, withHeldColumns } from "@/lib/sql/held-columns";
import type { Options } from "@/lib/sql/plan/relation";
import { withSql, type Query } from "@/lib/sql/query";
import { batchesOf, resultOf, type ResultRows } from "@/lib/sql/runtime/result-rows";
import { sameName, structOf, type StructType } from "@/lib/sql/types/data-type";
import { simpleString } from "@/lib/sql/types/text";
import type { FileChange } from "@/lib/storage/file-store";
import { joinPath } from "@/lib/storage/path";
import { checkColumns } from "../column-checks";
import { checkPartitionType } from "../partitions";
import { lineEncoder, parquetEncoder } from "./file-encoders";
import { writerOptions, type WritableFormat } from "./write-lines";

export interface FileOutput {
  format: string;
  options: Options;
  partitionBy?: string[];
  /** A store path. */
  folder: string;
}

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
  const { fields } = query.schema;
  const keys = partitionPositions(query.schema, output.partitionBy ?? []);
  const kept = [...fields.keys()].filter((position) => !keys.includes(position));
  const schema = structOf(kept.map((position) => fields[position]));
  checkColumns(format, schema, "write");
  const { options } = output;
  const encoder =
    format === "parquet" ? parquetEncoder(context, schema, options) : lineEncoder(context, { format, schema, options });
  const rowsPerFile = Math.max(writerOptions(format, options).integer("maxRecordsPerFile") ?? 0, 0);
  const id = crypto.randomUUID();

  const files = await withRows(context, query, async (all) => {
    const partitions = partitionRows(all, fields, keys, kept);
    const started = partitions.flatMap(({ texts, rows }, partition) => {
      const folders = keys.map((key, i) => partitionFolder(fields[key].name, texts[i]));
      return Array.from(rowsPerFile > 0 ? inFilesOf(rowsPerFile, rows) : [rows], (own, number) => {
        const name = `part-00000-${id}-c${String(number).padStart(3, "0")}${encoder.extension}`;
        const bytes = encoder.encode(own, partition < partitions.length - 1);
        return { path: joinPath(output.folder, ...folders, name), bytes };
      });
    });
    return Promise.all(started.map(async ({ path, bytes }) => ({ path, bytes: await bytes })));
  });
  return files.map((file) => ({ kind: "write", ...file }));
}

function withRows<T>(context: Context, query: Query, use: (rows: ResultRows) => Promise<T>): Promise<T> {
  const { schema } = query;
  const split = splitColumns(query, [...schema.fields.keys()]);
  if (split) return withHeldColumns(context, split, schema, use);
  return withSql(context, query, (sql) => use(resultOf(context.db, sql, schema.fields)));
}

/** With no rows there is one empty file. */
function* inFilesOf(rowsPerFile: number, rows: ResultRows): Generator<ResultRows> {
  let batches: Data[][] = [];
  let room = rowsPerFile;
  for (const columns of batchesOf(rows)) {
    for (let start = 0; start < columns[0].length;) {
      if (room === 0) {
        yield { batches };
        [batches, room] = [[], rowsPerFile];
      }
      const count = Math.min(room, columns[0].length - start);
      batches.push(columns.map((column) => column.slice(start, count)));
      start += count;
      room -= count;
    }
  }
  yield { batches };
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
    checkPartitionType(schema.fields[position]);
    return position;
  });
  if (names.length === 0 || positions.length < schema.fields.length) return positions;
  throw sparkError("ALL_PARTITION_COLUMNS_NOT_ALLOWED", "Cannot use all columns for partition columns.", {
    sqlState: "KD005",
  });
}
