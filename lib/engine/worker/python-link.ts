/**
 * The engine's end of its line to Python. Python blocks while it waits, so it gets one piece of
 * mail for each ticket: the outcome of its innermost call, or a callback to run in the meantime.
 */
import { sparkError, SparkError } from "@/lib/common/errors";
import type { Json } from "@/lib/common/json";
import {
  MAIL,
  type Callback,
  type CallbackDone,
  type EngineToPython,
  type Outcome,
  type Port,
  type PythonToEngine,
  type Run,
} from "./messages";
import type { Signals } from "./signals";

type Answer = (method: string, params: unknown, run: Run) => Promise<Outcome>;

const pythonGone = (): SparkError =>
  sparkError("PYTHON_RESTARTED", "Python was restarted, so the function that this needs is gone. Run its cell again.", {
    exception: "SparkException",
  });

export class PythonLink {
  private readonly outcomes = new Map<number, Outcome>();
  private readonly callbacks: Callback[] = [];
  private readonly awaited = new Map<number, { resolve(result: Json): void; reject(error: unknown): void }>();
  private callbackCount = 0;
  private waiting?: { ticket: number; id?: number };
  private unsent: Uint8Array = new Uint8Array();

  constructor(
    private readonly port: Port<EngineToPython, PythonToEngine>,
    private readonly signals: Signals,
    private readonly answer: Answer,
  ) {
    port.onmessage = ({ data }) => this.receive(data);
  }

  call(handle: number, args: Json[], cellId?: string): Promise<Json> {
    const id = ++this.callbackCount;
    const result = new Promise<Json>((resolve, reject) => this.awaited.set(id, { resolve, reject }));
    this.callbacks.push({ id, handle, args, cellId });
    this.deliver();
    return result;
  }

  close(): void {
    this.port.onmessage = null;
    this.waiting = undefined;
    this.callbacks.length = 0;
    for (const { reject } of this.awaited.values()) reject(pythonGone());
  }

  private receive(message: PythonToEngine): void {
    switch (message.kind) {
      case "call": {
        const params = typeof message.params === "string" ? JSON.parse(message.params) : message.params;
        this.waiting = message;
        void this.answer(message.method, params, message.run).then((outcome) => {
          this.outcomes.set(message.id, outcome);
          this.deliver();
        });
        return this.deliver();
      }
      case "receive":
        this.waiting = { ticket: message.ticket, id: message.id };
        // Python gets its next piece of work before we read its last.
        this.deliver();
        return message.done && this.settle(message.done);
      case "more":
        this.unsent = this.signals.post(message.ticket, this.unsent);
    }
  }

  private settle({ id, outcome: text }: CallbackDone): void {
    const outcome: Outcome<Json> = JSON.parse(text);
    const caller = this.awaited.get(id);
    this.awaited.delete(id);
    if ("error" in outcome) caller?.reject(SparkError.fromData(outcome.error));
    else caller?.resolve(outcome.result);
  }

  private deliver(): void {
    const { waiting } = this;
    const mail = waiting && this.nextMail(waiting.id);
    const isCallbackWaiting = this.callbacks.length > 0;
    this.signals.announce("callbackWaiting", Number(isCallbackWaiting));
    if (isCallbackWaiting) this.port.postMessage({ kind: "callbackWaiting" });
    if (!waiting || mail === undefined) return;
    this.waiting = undefined;
    this.unsent = this.signals.post(waiting.ticket, mail);
  }

  private nextMail(id: number | undefined): string | Uint8Array | undefined {
    const outcome = id === undefined ? undefined : this.outcomes.get(id);
    if (outcome && id !== undefined) {
      this.outcomes.delete(id);
      return "result" in outcome && outcome.result instanceof Uint8Array
        ? outcome.result
        : MAIL.outcome + JSON.stringify(outcome);
    }
    const callback = this.callbacks.shift();
    if (callback) return MAIL.callback + JSON.stringify(callback);
    return id === undefined ? MAIL.nothing : undefined;
  }
}
