import {
  AsyncByteQueue,
  Int32,
  makeData,
  RecordBatchStreamWriter,
  tableToIPC,
  type Data,
  type Table,
} from "apache-arrow";
import { joinInScratch } from "@/lib/common/threads/scratch";
import { tableFromBatches } from "./arrow-table";

class Pieces extends AsyncByteQueue {
  readonly written: Uint8Array[] = [];

  override write(piece: Uint8Array): void {
    this.written.push(piece);
  }
}

/** The table as an Arrow IPC stream, for `usingScratch`. */
export function streamInScratch(table: Table): Uint8Array {
  const pieces = new Pieces();
  new RecordBatchStreamWriter().reset(pieces).writeAll(table);
  return joinInScratch(pieces.written);
}

/** Batches of columns as an Arrow IPC stream that can move to another thread. */
export const streamOf = (batches: Data[][]): Uint8Array => tableToIPC(tableFromBatches(batches), "stream");

export const intColumn = (numbers: Int32Array): Data => makeData({ type: new Int32(), data: numbers });
