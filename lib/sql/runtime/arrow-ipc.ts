import { AsyncByteQueue, RecordBatchStreamWriter, type Table } from "apache-arrow";
import { joinInScratch } from "@/lib/common/threads/scratch";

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
