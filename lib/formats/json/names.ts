import { equalsAt, wordsOf } from "../bytes";
import type { Tape } from "./tape";

interface Entry<T> {
  written: Uint8Array;
  words: DataView;
  value: T;
  /** The name that came after this one last time. */
  next?: Entry<T>;
}

function isWrittenAs(tape: Tape, token: number, { written, words }: Entry<unknown>): boolean {
  const start = tape.start(token);
  const { length } = written;
  if (length < 4 || tape.end(token) - start !== length) return equalsAt(tape.bytes, start, tape.end(token), written);
  const last = length - 4;
  for (let at = 0; at < last; at += 4)
    if (tape.words.getInt32(start + at, true) !== words.getInt32(at, true)) return false;
  return tape.words.getInt32(start + last, true) === words.getInt32(last, true);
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
    if (!entry || !isWrittenAs(tape, token, entry)) {
      const name = tape.text(token);
      entry = this.entries.get(name);
      if (!entry) {
        const written = new Uint8Array(tape.bytes.subarray(tape.start(token), tape.end(token)));
        this.entries.set(
          name,
          (entry = { written, words: wordsOf(written), value: this.create(name), next: undefined }),
        );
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
