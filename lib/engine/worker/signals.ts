/**
 * Memory that the page and both workers share. A blocked or busy worker gets no messages, so
 * Stop, and the engine's answers to Python, go through here.
 */
import { decodeText, encodeText } from "@/lib/common/text";
import type { Mail } from "./messages";

const SLOTS = {
  /** Pyodide's interrupt buffer. */
  interrupt: 0,
  /** The number of the newest run that Stop was pressed on. */
  stoppedRun: 1,
  /** Grows when the page replaces the engine worker. */
  engineEpoch: 2,
  /** Grows whenever a waiting Python should look at the other slots again. */
  wake: 3,
  pythonWaitsForEngine: 4,
  callbackWaiting: 5,
  /** The ticket that the mailbox answers, so that a late answer from a replaced engine is not mistaken. */
  mailTicket: 6,
  mailLength: 7,
  /** How many of the mail's bytes come before its text, or -1 if it is text alone. */
  mailAttached: 8,
  /** The newest `stoppedRun` that Python has been told of. */
  heardRun: 9,
};

const HEADER_BYTES = 64;
const MAILBOX_BYTES = 4 * 1024 * 1024;
const SIGINT = 2;

export type Slot = keyof typeof SLOTS;

export class Signals {
  private readonly slots: Int32Array;
  private readonly mailbox: Uint8Array;

  constructor(readonly buffer = new SharedArrayBuffer(HEADER_BYTES + MAILBOX_BYTES)) {
    this.slots = new Int32Array(buffer, 0, HEADER_BYTES / 4);
    this.mailbox = new Uint8Array(buffer, HEADER_BYTES);
  }

  get interruptBuffer(): Int32Array {
    return this.slots;
  }

  get(slot: Slot): number {
    return Atomics.load(this.slots, SLOTS[slot]);
  }

  set(slot: Slot, value: number): void {
    Atomics.store(this.slots, SLOTS[slot], value);
  }

  /** Sets a slot that Python may be waiting on. */
  announce(slot: Slot, value: number): void {
    this.set(slot, value);
    Atomics.add(this.slots, SLOTS.wake, 1);
    Atomics.notify(this.slots, SLOTS.wake);
  }

  stop(run: number): void {
    this.set("stoppedRun", run);
    this.announce("interrupt", SIGINT);
  }

  /** Pyodide reads the interrupt and then clears it, which loses one that comes in between. */
  repeatUnheardStop(): void {
    if (this.get("heardRun") !== this.get("stoppedRun")) this.announce("interrupt", SIGINT);
  }

  /** For Python. True only the first time for each Stop, as a second interrupt would land in the code that handles it. */
  hearStop(): boolean {
    const run = this.get("stoppedRun");
    return Atomics.exchange(this.slots, SLOTS.heardRun, run) !== run;
  }

  /** Blocks until `isDone` or until the time is up. */
  waitUntil(isDone: () => boolean, milliseconds = Infinity): void {
    const end = performance.now() + milliseconds;
    for (let wake = this.get("wake"); !isDone() && performance.now() < end; wake = this.get("wake")) {
      Atomics.wait(this.slots, SLOTS.wake, wake, end - performance.now());
    }
  }

  /** Puts the start of `mail` in the mailbox and returns what did not fit. */
  post(ticket: number, { text, bytes }: Mail): Uint8Array {
    const encoded = encodeText(text);
    const whole = new Uint8Array((bytes?.length ?? 0) + encoded.length);
    whole.set(bytes ?? []);
    whole.set(encoded, whole.length - encoded.length);
    this.set("mailLength", whole.length);
    this.set("mailAttached", bytes?.length ?? -1);
    return this.postMore(ticket, whole);
  }

  postMore(ticket: number, bytes: Uint8Array): Uint8Array {
    this.mailbox.set(bytes.subarray(0, MAILBOX_BYTES));
    this.announce("mailTicket", ticket);
    return bytes.subarray(MAILBOX_BYTES);
  }

  /** Takes the posted mail. `awaitMore` must block until the next part of a long one is posted. */
  collect(awaitMore: () => void): Mail {
    const attached = this.get("mailAttached");
    const bytes = new Uint8Array(this.get("mailLength"));
    for (let at = 0; at < bytes.length; at += MAILBOX_BYTES) {
      if (at > 0) awaitMore();
      bytes.set(this.mailbox.subarray(0, Math.min(MAILBOX_BYTES, bytes.length - at)), at);
    }
    if (attached < 0) return { text: decodeText(bytes) };
    return { text: decodeText(bytes.subarray(attached)), bytes: bytes.subarray(0, attached) };
  }
}
