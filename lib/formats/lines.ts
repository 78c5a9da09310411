import { sparkError } from "@/lib/common/errors";
import { encodeText } from "@/lib/common/text";
import { CARRIAGE_RETURN, LINE_FEED, startsWithAt } from "./bytes";
import type { OptionSet } from "./options";

/** The bytes of the `lineSep` option, when it is set. */
export function lineSeparator(options: OptionSet): Uint8Array | undefined {
  const text = options.text("lineSep");
  if (text !== "") return text === undefined ? undefined : encodeText(text);
  throw sparkError("INVALID_OPTION_VALUE", "'lineSep' cannot be an empty string.", {
    exception: "IllegalArgumentException",
  });
}

/** Visits each line without its ending. With no `separator`, LF, CRLF and CR all end a line. */
export function forEachLine(
  bytes: Uint8Array,
  separator: Uint8Array | undefined,
  visit: (start: number, end: number) => void,
): void {
  const find = (byte: number, from: number): number => {
    const at = bytes.indexOf(byte, from);
    return at < 0 ? bytes.length : at;
  };
  let [feed, carriageReturn] = [-1, -1];
  for (let start = 0; start < bytes.length;) {
    if (separator) {
      let end = find(separator[0], start);
      while (end < bytes.length && !startsWithAt(bytes, end, separator)) end = find(separator[0], end + 1);
      visit(start, end);
      start = end + separator.length;
    } else {
      if (feed < start) feed = find(LINE_FEED, start);
      if (carriageReturn < start) carriageReturn = find(CARRIAGE_RETURN, start);
      const end = Math.min(feed, carriageReturn);
      visit(start, end);
      start = feed === end + 1 ? end + 2 : end + 1;
    }
  }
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
