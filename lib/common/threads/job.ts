/** Work that needs nothing but its input, so that any thread can do it. Input and output must survive `postMessage`. */
export interface Job<Input, Output> {
  name: string;
  /** `onProgress` is heard only when the job runs on the thread that asked for it. */
  run(input: Input, onProgress?: (amount: number) => void): Output;
  /** The arrays of a result that can move to another thread without a copy. */
  movable(output: Output): Uint8Array[];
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

/** A helper answers its orders in turn. It gives no output for a job that threw. */
export interface Delivery {
  output?: unknown;
}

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
      const output = job?.run(data.input as never);
      line.postMessage({ output }, job?.movable(output).map(({ buffer }) => buffer as ArrayBuffer) ?? []);
      Atomics.add(room, 0, 1);
    } catch {
      // Its state is unknown now, so it takes no more orders.
      Atomics.store(room, 0, -ORDERS_AT_ONCE);
      line.postMessage({}, []);
    }
  };
  Atomics.store(room, 0, ORDERS_AT_ONCE);
}
