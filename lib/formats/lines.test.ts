import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeText, encodeText } from "@/lib/common/text";
import { forEachLine } from "./lines";

test("LF, CRLF and CR end a line wherever they fall, and blank lines are kept", () => {
  const pieces = fc.array(fc.constantFrom("\n", "\r", "\r\n", "\t", "a", "é", "longer text"), { maxLength: 20 });
  const property = fc.property(pieces, (parts) => {
    const text = parts.join("");
    const bytes = encodeText(text);
    const lines: string[] = [];
    forEachLine(bytes, undefined, (start, end) => lines.push(decodeText(bytes.subarray(start, end))));
    const expected = text.split(/\r\n|\r|\n/);
    expect(lines).toEqual(expected.at(-1) === "" ? expected.slice(0, -1) : expected);
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});
