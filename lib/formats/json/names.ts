import { equalsAt } from "../bytes";
import type { Tape } from "./tape";

interface Entry<T> {
  written: Uint8Array;
  value: T;
  /** The name that came after this one last time. */
  next?: Entry<T>;
}

/**
 * What each member name of one kind of object stands for. Records nearly always repeat their order
 * of names, so comparing bytes with the name expected next avoids making a string.
 */
export class NameIndex<T> {
  private readonly entries = new Map<string, Entry<T>>();
  private readonly head: Pick<Entry<T>, "next"> = {};
  private previous = this.head;

  constructor(private readonly create: (name: string) => T) {}

  /** Call at the start of each object. */
  rewind(): void {
    this.previous = this.head;
  }

  find(tape: Tape, token: number): T {
    let entry = this.previous.next;
    if (!entry || !equalsAt(tape.bytes, tape.start(token), tape.end(token), entry.written)) {
      const name = tape.text(token);
      entry = this.entries.get(name);
      if (!entry) {
        const written = new Uint8Array(tape.bytes.subarray(tape.start(token), tape.end(token)));
        this.entries.set(name, (entry = { written, value: this.create(name), next: undefined }));
      }
      this.previous.next = entry;
    }
    this.previous = entry;
    return entry.value;
  }

  all(): [name: string, value: T][] {
    return [...this.entries].map(([name, { value }]) => [name, value]);
  }
}
