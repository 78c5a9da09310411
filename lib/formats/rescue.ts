import { encodeText } from "@/lib/common/text";
import type { BytesBuilder } from "@/lib/sql/runtime/arrow-builder";
import { ByteBuffer, COMMA, DOUBLE_QUOTE, NO_BYTES } from "./bytes";
import { closeJsonString, quoteJson } from "./json/quote";

const [OPEN_BRACE, OPEN_BRACKET] = encodeText("{[");

/** `"name":`, encoded once for all the rows that rescue it. */
export const rescueKey = (name: string): Uint8Array => encodeText(`${quoteJson(name)}:`);

/** What every rescued row of one file ends with. */
export interface RescueEnding {
  /** What the file's folders add to each row, so that even a clean row has rescued data. */
  members?: Uint8Array;
  closing: Uint8Array;
}

export function rescueEnding(filePath: string, members?: string): RescueEnding {
  return {
    members: members === undefined ? undefined : encodeText(members),
    closing: encodeText(`,"_file_path":${quoteJson(filePath)}}`),
  };
}

/** One row's rescued data: a JSON object, or nothing. */
export class RescuedData extends ByteBuffer {
  /** Grows with each rescued value, which tells a nested value whether it holds any. */
  values = 0;
  ending: RescueEnding = { members: undefined, closing: NO_BYTES };

  /** Appends the row's data or a null, and starts afresh. True when there was any. */
  moveTo(column: BytesBuilder): boolean {
    const { members, closing } = this.ending;
    if (members) this.begin(members);
    if (this.length === 0) {
      column.appendNull();
      return false;
    }
    column.appendBytes(this.bytes, 0, this.length);
    column.extendLast(closing);
    this.length = 0;
    return true;
  }

  /** Starts a member, or with no key an array's element. */
  begin(key?: Uint8Array): void {
    const last = this.length === 0 ? undefined : this.bytes[this.length - 1];
    if (last === undefined) this.push(OPEN_BRACE);
    else if (last !== OPEN_BRACE && last !== OPEN_BRACKET) this.push(COMMA);
    if (key) this.pushRange(key);
  }

  pushString(source: Uint8Array, start: number, end: number): void {
    this.push(DOUBLE_QUOTE);
    this.pushRange(source, start, end);
    closeJsonString(this, this.length - (end - start));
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
