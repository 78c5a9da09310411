/**
 * Encoding Parquet on a second core while DuckDB produces the next file. The engine is in the middle
 * of a blocking query, so the two threads pass one job at a time through shared memory.
 */
import { encodeStream, type ParquetFile } from "./encode";

const [STATE, LENGTH, ROWS] = [0, 1, 2];
const [ABSENT, IDLE, WORKING, DONE] = [0, 1, 2, 3];
const HEADER_BYTES = 16;
const CAPACITY = 24 * 1024 * 1024;

interface Desk {
  slots: Int32Array;
  /** The Arrow stream on the way in, and the Parquet file on the way out. */
  bytes: Uint8Array;
}

const deskIn = (shared: SharedArrayBuffer): Desk => ({
  slots: new Int32Array(shared, 0, HEADER_BYTES / 4),
  bytes: new Uint8Array(shared, HEADER_BYTES),
});

let desk: Desk | undefined;

/** For the engine: the memory to hand to the thread that calls `serveEncoding`. */
export function shareEncoding(): SharedArrayBuffer {
  const shared = new SharedArrayBuffer(HEADER_BYTES + CAPACITY);
  desk = deskIn(shared);
  return shared;
}

/** Returns the function that waits for the file. Call it before starting another, or never. */
export function startEncoding(stream: Uint8Array): () => ParquetFile {
  // A write that failed may have left its last job running.
  if (!desk || stream.length > CAPACITY || waitWhile(desk.slots, WORKING) === ABSENT) {
    const file = encodeStream(stream);
    return () => file;
  }
  const { slots, bytes } = desk;
  bytes.set(stream);
  slots[LENGTH] = stream.length;
  setState(slots, WORKING);
  return () => {
    const isDone = waitWhile(slots, WORKING) === DONE;
    const result = bytes.slice(0, slots[LENGTH]);
    // The thread leaves a job that it could not do as it was, so doing it here raises the real error.
    return isDone ? { bytes: result, rowCount: slots[ROWS] } : encodeStream(result);
  };
}

/** For the thread. It returns only after a job has failed. */
export function serveEncoding(shared: SharedArrayBuffer): void {
  const { slots, bytes } = deskIn(shared);
  try {
    for (let state = IDLE; ; state = DONE) {
      setState(slots, state);
      waitWhile(slots, state);
      const file = encodeStream(bytes.subarray(0, slots[LENGTH]));
      bytes.set(file.bytes);
      slots[LENGTH] = file.bytes.length;
      slots[ROWS] = file.rowCount;
    }
  } catch {
    setState(slots, ABSENT);
  }
}

function setState(slots: Int32Array, state: number): void {
  Atomics.store(slots, STATE, state);
  Atomics.notify(slots, STATE);
}

/** Gives the state that follows. */
function waitWhile(slots: Int32Array, state: number): number {
  while (Atomics.load(slots, STATE) === state) Atomics.wait(slots, STATE, state);
  return Atomics.load(slots, STATE);
}
