/** One file's rows as its bytes, with the threads' help. */
import { concatBytes } from "@noble/hashes/utils.js";
import { gzipSync } from "fflate";
import { awaitedLater } from "@/lib/common/promises";
import { encodeText } from "@/lib/common/text";
import { csvHeader } from "@/lib/formats/csv/write";
import { ENCODE_PARQUET, type ParquetCodec } from "@/lib/formats/parquet/encode";
import { asStreams, writeParquet } from "@/lib/formats/parquet/write";
import type { Context } from "@/lib/session/context";
import type { Options } from "@/lib/sql/plan/relation";
import { tableFromRows } from "@/lib/sql/runtime/arrow-table";
import type { ResultRows } from "@/lib/sql/runtime/result-rows";
import type { StructType } from "@/lib/sql/types/data-type";
import { lineWriter, WRITE_LINES, writerOptions, type LineFormat } from "./write-lines";

const CODEC_EXTENSIONS: Record<string, string> = { snappy: ".snappy", gzip: ".gz", zstd: ".zstd" };
/** Lines are written from about this much Arrow at a time. */
const JOB_ARROW_BYTES = 512 * 1024;

export interface FileEncoder {
  extension: string;
  /** `rows` have been read by the time this returns. `hasMore` says that other files will follow. */
  encode(rows: ResultRows, hasMore: boolean): Promise<Uint8Array>;
}

export function parquetEncoder(context: Context, schema: StructType, options: Options): FileEncoder {
  const codec = writerOptions("parquet", options).text("compression") as ParquetCodec;
  return {
    extension: `${CODEC_EXTENSIONS[codec] ?? ""}.parquet`,
    encode(rows, hasMore) {
      context.checkStopped();
      const [whole] = [...asStreams(schema, rows, Infinity, hasMore)];
      if (!whole) return Promise.resolve(writeParquet(schema, tableFromRows(schema, []), codec));
      const file = context.threads.run(ENCODE_PARQUET, { stream: whole.stream, codec }, whole);
      return awaitedLater(file.then(({ bytes }) => bytes));
    },
  };
}

export function lineEncoder(context: Context, request: LineFormat): FileEncoder {
  const { format, schema } = request;
  const options = writerOptions(format, request.options);
  // A write of no rows fails for the same columns and options as any other.
  lineWriter(request);
  const hasHeader = format === "csv" && options.flag("header");
  const header = encodeText(hasHeader ? csvHeader(schema, options) + options.text("lineSep") : "");
  const isZipped = options.text("compression") === "gzip";
  const join = (pieces: Uint8Array[]): Uint8Array => {
    const bytes = concatBytes(header, ...pieces);
    return isZipped ? gzipSync(bytes) : bytes;
  };
  return {
    extension: `.${format === "text" ? "txt" : format}${isZipped ? CODEC_EXTENSIONS.gzip : ""}`,
    encode(rows, hasMore) {
      const pieces = Array.from(asStreams(schema, rows, JOB_ARROW_BYTES, hasMore), ({ stream, isFollowed }) => {
        context.checkStopped();
        return context.threads.run(WRITE_LINES, { ...request, stream }, { isFollowed });
      });
      return awaitedLater(Promise.all(pieces).then(join));
    },
  };
}
