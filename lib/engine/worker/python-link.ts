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
  type Mail,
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
  private readonly callbacks: Mail[] = [];
  private readonly awaited = new Map<
    number,
    { resolve(result: Json | Uint8Array): void; reject(error: unknown): void }
  >();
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

  call(handle: number, args: Json[], cellId?: string, bytes?: Uint8Array): Promise<Json | Uint8Array> {
    const id = ++this.callbackCount;
    const result = new Promise<Json | Uint8Array>((resolve, reject) => this.awaited.set(id, { resolve, reject }));
    const callback: Callback = { id, handle, args, cellId };
    this.callbacks.push({ text: MAIL.callback + JSON.stringify(callback), bytes });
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
        if (message.bytes) params.bytes = message.bytes;
        this.waiting = { ticket: message.ticket, id: message.id };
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
        this.unsent = this.signals.postMore(message.ticket, this.unsent);
    }
  }

  private settle({ id, outcome: sent }: CallbackDone): void {
    const outcome: Outcome<Json | Uint8Array> = typeof sent === "string" ? JSON.parse(sent) : { result: sent };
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

  private nextMail(id: number | undefined): Mail | undefined {
    const outcome = id === undefined ? undefined : this.outcomes.get(id);
    if (outcome && id !== undefined) {
      this.outcomes.delete(id);
      return "result" in outcome && outcome.result instanceof Uint8Array
        ? { text: MAIL.outcome, bytes: outcome.result }
        : { text: MAIL.outcome + JSON.stringify(outcome) };
    }
    return this.callbacks.shift() ?? (id === undefined ? { text: MAIL.nothing } : undefined);
  }
}
