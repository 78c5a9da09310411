import { encodeText } from "@/lib/common/text";
import { BACKSLASH, ByteBuffer, COMMA, DOUBLE_QUOTE, SPACE, textAt } from "./bytes";
import { quoteJson } from "./json/quote";

const [OPEN_BRACE, OPEN_BRACKET] = encodeText("{[");

/** `"name":`, encoded once for all the rows that rescue it. */
export const rescueKey = (name: string): Uint8Array => encodeText(`${quoteJson(name)}:`);

/** What closes the rescued data of every row of a file. SQL adds it, so that rows need not repeat it. */
export const rescueEnding = (filePath: string): string => `,"_file_path":${quoteJson(filePath)}}`;

/** One row's rescued data: a JSON object that lacks its ending, or nothing. */
export class RescuedData extends ByteBuffer {
  /** Grows with each rescued value, which tells a nested value whether it holds any. */
  values = 0;

  /** Starts a member, or with no key an array's element. */
  begin(key?: Uint8Array): void {
    const last = this.length === 0 ? undefined : this.bytes[this.length - 1];
    if (last === undefined) this.push(OPEN_BRACE);
    else if (last !== OPEN_BRACE && last !== OPEN_BRACKET) this.push(COMMA);
    if (key) this.pushRange(key);
  }

  pushString(source: Uint8Array, start: number, end: number): void {
    for (let at = start; at < end; at++) {
      const byte = source[at];
      if (byte < SPACE || byte === DOUBLE_QUOTE || byte === BACKSLASH) {
        return this.pushJson(quoteJson(textAt(source, start, end)));
      }
    }
    this.push(DOUBLE_QUOTE);
    this.pushRange(source, start, end);
    this.push(DOUBLE_QUOTE);
    this.values++;
  }

  pushJson(json: string): void {
    this.pushText(json);
    this.values++;
  }

  /** A number, `true`, `false` or `null`. */
  pushLiteral(source: Uint8Array, start: number, end: number): void {
    this.pushRange(source, start, end);
    this.values++;
  }

  pushMark(mark: "{" | "}" | "[" | "]"): void {
    this.push(mark.charCodeAt(0));
  }

  /** Stands for an element with nothing to rescue, so that the others keep their positions. */
  holdPlace(): void {
    this.begin();
    this.pushText("null");
  }
}
