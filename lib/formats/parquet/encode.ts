import { Compression, EnabledStatistics, Table, WriterPropertiesBuilder, writeParquet } from "parquet-wasm/esm";
import type { Job } from "@/lib/common/threads/job";
import { usingScratch } from "@/lib/common/threads/scratch";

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
  /** Arrow IPC, in scratch memory. */
  stream: Uint8Array;
  codec?: ParquetCodec;
}

export function encodeStream({ stream, codec = "snappy" }: Encoding): ParquetFile {
  const table = usingScratch(stream, (bytes) => Table.fromIPCStream(bytes));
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
    .setWriteBatchSize(2048)
    .build();
  return { bytes: writeParquet(table, properties), rowCount };
}

export const ENCODE_PARQUET: Job<Encoding, ParquetFile> = {
  name: "encodeParquet",
  run: encodeStream,
  movedIn: () => [],
  movedOut: ({ bytes }) => [bytes],
};
