/** Shares large jobs between the engine's own thread and helpers on other cores. */
import { SparkError, toSparkError } from "../errors";
import { awaitedLater } from "../promises";
import { buffersOf, type Delivery, type Job, type Line, type Order, type Room } from "./job";

/** Starts a thread that calls `serveJobs`. `onLost` says that it will answer no more. */
export type StartHelper = (room: Room, onLost: () => void) => Line<Order, Delivery>;

export interface Placement {
  /** The caller has more jobs to start, so it gains by handing this one over. */
  isFollowed: boolean;
  onProgress?(amount: number): void;
}

class Helper {
  private readonly shared: Room = new Int32Array(new SharedArrayBuffer(4));
  private readonly line: Line<Order, Delivery>;
  private readonly waiting: ((delivery: Delivery) => void)[] = [];
  private isLost = false;

  constructor(start: StartHelper) {
    this.line = start(this.shared, () => {
      this.isLost = true;
      const failure = toSparkError("A helper thread ended.").toData();
      for (const deliver of this.waiting.splice(0)) deliver({ failure });
    });
    this.line.onmessage = ({ data }) => this.waiting.shift()?.(data);
  }

  /** 0 until the thread has started. */
  get room(): number {
    return this.isLost ? 0 : Atomics.load(this.shared, 0);
  }

  order(order: Order, moved: Uint8Array[]): Promise<Delivery> {
    this.line.postMessage(order, buffersOf(moved));
    Atomics.sub(this.shared, 0, 1);
    return new Promise((deliver) => this.waiting.push(deliver));
  }
}

export class Threads {
  private helpers?: Helper[];

  /** Helpers start with the first job that could use one, which no lesson has. */
  constructor(private readonly starters: StartHelper[] = []) {}

  /** Including the engine's own. */
  get count(): number {
    return this.starters.length + 1;
  }

  /** With no helper free, the job runs before this returns. The caller gives up `input`. */
  run<Input, Output>(job: Job<Input, Output>, input: Input, { isFollowed, onProgress }: Placement): Promise<Output> {
    const helper = isFollowed ? this.leastBusy() : undefined;
    if (!helper) return Promise.resolve(job.run(input, onProgress));
    const result = helper.order({ name: job.name, input }, job.movedIn(input)).then((delivery) => {
      if ("failure" in delivery) throw SparkError.fromData(delivery.failure);
      return delivery.output as Output;
    });
    return awaitedLater(result);
  }

  private leastBusy(): Helper | undefined {
    this.helpers ??= this.starters.map((start) => new Helper(start));
    return this.helpers.filter(({ room }) => room > 0).sort((a, b) => b.room - a.room)[0];
  }
}
