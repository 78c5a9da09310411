/** Python's end of its line to the engine. Every call blocks; callbacks run while it waits. */
import { stopped, type SparkError } from "@/lib/common/errors";
import { engineLost } from "@/lib/kernel/errors";
import {
  MAIL,
  type EngineToPython,
  type Mail,
  type Port,
  type PythonToEngine,
  type Run,
} from "@/lib/engine/worker/messages";
import type { Signals } from "@/lib/engine/worker/signals";

/** Takes a `Callback` as JSON text. Gives bytes, or an `Outcome` as JSON text. */
type RunCallback = (callback: string, attachment?: Uint8Array) => string | Uint8Array;

type WithoutTicket<Message> = Message extends unknown ? Omit<Message, "ticket"> : never;

class EngineReplaced extends Error {}

export class EngineLine {
  /** The run that calls are made for. */
  run: Run = {};
  private port?: Port<PythonToEngine, EngineToPython>;
  private epoch = -1;
  private calls = 0;

  constructor(
    private readonly signals: Signals,
    private readonly runCallback: RunCallback,
  ) {}

  connect(port: Port<PythonToEngine, EngineToPython>, epoch: number, onIdleCallback: () => void): void {
    this.port = port;
    this.epoch = epoch;
    port.onmessage = onIdleCallback;
  }

  get isStopped(): boolean {
    return this.run.number === this.signals.get("stoppedRun");
  }

  /** Gives bytes, or an `Outcome` as JSON text. */
  call(method: string, params: unknown, bytes?: Uint8Array): string | Uint8Array {
    const id = ++this.calls;
    try {
      const mail = this.afterCallbacks(this.exchange({ kind: "call", id, method, params, bytes, run: this.run }), id);
      return mail.bytes ?? mail.text.slice(1);
    } catch (error) {
      if (!(error instanceof EngineReplaced)) throw error;
      const cause: SparkError = this.isStopped ? stopped() : engineLost();
      return JSON.stringify({ error: cause.toData() });
    }
  }

  /** Runs the callbacks that are waiting, such as a live stream's `foreachBatch`. */
  serveCallbacks(): void {
    try {
      if (this.hasCallback()) this.afterCallbacks(this.exchange({ kind: "receive" }));
    } catch (error) {
      if (!(error instanceof EngineReplaced)) throw error;
    }
  }

  /** Ends early on Stop. */
  sleep(milliseconds: number): void {
    const end = performance.now() + milliseconds;
    do {
      this.signals.waitUntil(() => this.hasCallback() || this.isStopped, end - performance.now());
      if (!this.isStopped) this.serveCallbacks();
    } while (performance.now() < end && !this.isStopped);
  }

  private hasCallback(): boolean {
    return this.signals.get("callbackWaiting") === 1 && this.signals.get("engineEpoch") === this.epoch;
  }

  /** Runs callbacks for as long as the mail is one, and gives the first mail that is not. */
  private afterCallbacks(first: Mail, id?: number): Mail {
    let mail = first;
    while (mail.text.startsWith(MAIL.callback)) {
      const callback = mail.text.slice(1);
      const done = { id: JSON.parse(callback).id, outcome: this.runCallback(callback, mail.bytes) };
      mail = this.exchange({ kind: "receive", id, done });
    }
    return mail;
  }

  private exchange(message: WithoutTicket<PythonToEngine>): Mail {
    this.awaitMail(message);
    return this.signals.collect(() => this.awaitMail({ kind: "more" }));
  }

  private awaitMail(message: WithoutTicket<PythonToEngine>): void {
    const { signals } = this;
    const ticket = signals.get("mailTicket") + 1;
    const isReplaced = (): boolean => signals.get("engineEpoch") !== this.epoch;
    this.port?.postMessage({ ...message, ticket });
    signals.set("pythonWaitsForEngine", 1);
    signals.waitUntil(() => signals.get("mailTicket") === ticket || isReplaced());
    signals.set("pythonWaitsForEngine", 0);
    if (isReplaced()) throw new EngineReplaced();
  }
}
