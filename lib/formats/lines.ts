import { sparkError } from "@/lib/common/errors";
import { encodeText } from "@/lib/common/text";
import { bytesBelow, CARRIAGE_RETURN, firstMarked, LINE_FEED, startsWithAt, wordsOf } from "./bytes";
import type { OptionSet } from "./options";

/** The bytes of the `lineSep` option, when it is set. */
export function lineSeparator(options: OptionSet): Uint8Array | undefined {
  const text = options.text("lineSep");
  if (text !== "") return text === undefined ? undefined : encodeText(text);
  throw sparkError("INVALID_OPTION_VALUE", "'lineSep' cannot be an empty string.", {
    exception: "IllegalArgumentException",
  });
}

/** The bytes from `start` up to `end`. */
export interface Span {
  start: number;
  end: number;
}

/** One of `count` parts of about equal size. */
export interface Share {
  index: number;
  count: number;
}

export const wholeOf = (bytes: Uint8Array): Span => ({ start: 0, end: bytes.length });

/** Shares meet after a line feed, so each line lies in exactly one. */
export function shareOfLines(bytes: Uint8Array, { index, count }: Share): Span {
  const edge = (number: number): number =>
    number === 0 ? 0 : bytes.indexOf(LINE_FEED, Math.floor((bytes.length * number) / count)) + 1 || bytes.length;
  return { start: edge(index), end: edge(index + 1) };
}

/** Visits each line without its ending. With no `separator`, LF, CRLF and CR all end a line. */
export function forEachLine(
  bytes: Uint8Array,
  separator: Uint8Array | undefined,
  visit: (start: number, end: number) => void,
  span = wholeOf(bytes),
): void {
  const find = (byte: number, from: number): number => {
    const at = bytes.indexOf(byte, from);
    return at < 0 ? bytes.length : at;
  };
  const words = wordsOf(bytes);
  for (let { start } = span; start < span.end;) {
    if (separator) {
      let end = find(separator[0], start);
      while (end < bytes.length && !startsWithAt(bytes, end, separator)) end = find(separator[0], end + 1);
      visit(start, end);
      start = end + separator.length;
    } else {
      const end = lineEnd(bytes, words, start);
      visit(start, end);
      start = bytes[end] === CARRIAGE_RETURN && bytes[end + 1] === LINE_FEED ? end + 2 : end + 1;
    }
  }
}

/** Passes over four bytes at a time while none of them is as small as a line ending. */
function lineEnd(bytes: Uint8Array, words: DataView, start: number): number {
  const { length } = bytes;
  for (let at = start; at < length; at++) {
    for (; at + 4 < length; at += 4) {
      const marks = bytesBelow(words.getInt32(at, true), CARRIAGE_RETURN + 1);
      if (marks === 0) continue;
      at += firstMarked(marks);
      break;
    }
    if (bytes[at] === LINE_FEED || bytes[at] === CARRIAGE_RETURN) return at;
  }
  return length;
}

/** The line, counted from 1, of each of the ascending `offsets`. */
export function lineNumbers(bytes: Uint8Array, offsets: number[]): number[] {
  const numbers: number[] = [];
  let line = 0;
  forEachLine(bytes, undefined, (_, end) => {
    line++;
    while (offsets[numbers.length] <= end) numbers.push(line);
  });
  return numbers;
}
