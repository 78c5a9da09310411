/** Data files as Arrow. It needs neither storage nor DuckDB, and so can run on any thread. */
import type { Data } from "apache-arrow";
import type { Job } from "@/lib/common/threads/job";
import { readParquet } from "@/lib/formats/parquet/read";
import { intColumn, streamOf } from "@/lib/sql/runtime/arrow-ipc";
import { sameType, type StructType } from "@/lib/sql/types/data-type";

interface DecodeRequest {
  contents: Uint8Array[];
  /** The columns to keep, as the files name them. */
  names: string[];
  /** The number of the first file. */
  firstFile: number;
}

/** The rows of consecutive files of one schema. */
export interface Decoded {
  schema: StructType;
  /** Arrow IPC: the columns of `schema`, then the number of each row's file. */
  stream: Uint8Array;
}

function decodeFiles({ contents, names, firstFile }: DecodeRequest): Decoded[] {
  const runs: { schema: StructType; batches: Data[][] }[] = [];
  for (const [index, bytes] of contents.entries()) {
    const { schema, rows } = readParquet(bytes, names);
    for (const { data, numRows } of rows.batches.filter((batch) => batch.numRows > 0)) {
      const columns = data.children.slice(0, schema.fields.length);
      const batch = [...columns, intColumn(new Int32Array(numRows).fill(firstFile + index))];
      const last = runs.at(-1);
      if (last && sameType(last.schema, schema)) last.batches.push(batch);
      else runs.push({ schema, batches: [batch] });
    }
  }
  return runs.map(({ schema, batches }) => ({ schema, stream: streamOf(batches) }));
}

export const DECODE_FILES: Job<DecodeRequest, Decoded[]> = {
  name: "decodeFiles",
  run: decodeFiles,
  movedIn: ({ contents }) => contents,
  movedOut: (runs) => runs.map(({ stream }) => stream),
};
