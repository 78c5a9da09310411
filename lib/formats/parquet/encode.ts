import { Compression, EnabledStatistics, Table, WriterPropertiesBuilder, writeParquet } from "parquet-wasm/esm";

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

/** An Arrow IPC stream as one Parquet file. */
export function encodeStream(stream: Uint8Array, codec: ParquetCodec = "snappy"): ParquetFile {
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
    .setWriteBatchSize(2048)
    .build();
  return { bytes: writeParquet(table, properties), rowCount };
}
