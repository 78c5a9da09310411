import { toSparkError, type ErrorData } from "../errors";

/** Work that needs nothing but its input, so that any thread can do it. Input and output must survive `postMessage`. */
export interface Job<Input, Output> {
  name: string;
  /** `onProgress` is heard only when the job runs on the thread that asked for it. */
  run(input: Input, onProgress?: (amount: number) => void): Output;
  /** The arrays that move between the threads without a copy. Each must have its buffer to itself. */
  movedIn(input: Input): Uint8Array[];
  movedOut(output: Output): Uint8Array[];
}

/** Either end of the line between the engine and a helper thread. */
export interface Line<Sent, Received> {
  postMessage(message: Sent, transfer: ArrayBuffer[]): void;
  onmessage: ((event: { data: Received }) => void) | null;
}

export interface Order {
  name: string;
  input: unknown;
}

/** A helper answers its orders in turn. */
export type Delivery = { output: unknown } | { failure: ErrorData };

export const buffersOf = (arrays: Uint8Array[]): ArrayBuffer[] => arrays.map(({ buffer }) => buffer as ArrayBuffer);

/**
 * A helper's one shared number: how many more orders it can take. The engine reads it in the middle
 * of blocking work, when no message could reach it.
 */
export type Room = Int32Array;

/** One order in hand and one waiting, so that a helper need not wait for the engine. */
const ORDERS_AT_ONCE = 2;

/** For a helper thread. */
export function serveJobs(line: Line<Delivery, Order>, room: Room, jobs: Job<never, unknown>[]): void {
  line.onmessage = ({ data }) => {
    try {
      const job = jobs.find(({ name }) => name === data.name);
      if (!job) throw new Error(`There is no job named ${data.name}`);
      const output = job.run(data.input as never);
      line.postMessage({ output }, buffersOf(job.movedOut(output)));
      Atomics.add(room, 0, 1);
    } catch (error) {
      // Its state is unknown now, so it takes no more orders.
      Atomics.store(room, 0, -ORDERS_AT_ONCE);
      line.postMessage({ failure: toSparkError(error).toData() }, []);
    }
  };
  Atomics.store(room, 0, ORDERS_AT_ONCE);
}
