import { Compression, EnabledStatistics, Table, WriterPropertiesBuilder, writeParquet } from "parquet-wasm/esm";
import type { Job } from "@/lib/common/threads/job";

const CODECS = {
  snappy: Compression.SNAPPY,
  gzip: Compression.GZIP,
  zstd: Compression.ZSTD,
  none: Compression.UNCOMPRESSED,
  uncompressed: Compression.UNCOMPRESSED,
};

export type ParquetCodec = keyof typeof CODECS;

export interface ParquetFile {
  bytes: Uint8Array;
  rowCount: number;
}

export interface Encoding {
  /** Arrow IPC. */
  stream: Uint8Array;
  codec?: ParquetCodec;
  /** The names of columns that hold few distinct values. */
  repetitive?: string[];
}

export function encodeStream({ stream, codec = "snappy", repetitive = [] }: Encoding): ParquetFile {
  const table = Table.fromIPCStream(stream);
  let rowCount = 0;
  for (const batch of table.recordBatches()) {
    rowCount += batch.numRows;
    batch.free();
  }
  const properties = new WriterPropertiesBuilder()
    .setCompression(CODECS[codec])
    .setStatisticsEnabled(EnabledStatistics.None)
    // Snappy removes most of the same repetition in a third of the time.
    .setDictionaryEnabled(false)
    .setWriteBatchSize(2048);
  const tuned = repetitive.reduce((builder, name) => builder.setColumnDictionaryEnabled(name, true), properties);
  return { bytes: writeParquet(table, tuned.build()), rowCount };
}

export const ENCODE_PARQUET: Job<Encoding, ParquetFile> = {
  name: "encodeParquet",
  run: encodeStream,
  movable: ({ bytes }) => [bytes],
};
