/** Arrays of numbers and of text, one after another in one buffer. `_parts.py` is Python's side. */
import { encodeText } from "@/lib/common/text";

/** Each part begins with its length in bytes, and is padded so that the next can be viewed as any typed array. */
const ALIGNMENT = 8;
const padded = (length: number): number => Math.ceil(length / ALIGNMENT) * ALIGNMENT;

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

interface ArrayClass<Numbers> {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Numbers;
  BYTES_PER_ELEMENT: number;
}

export class PartWriter {
  private readonly parts: Uint8Array[] = [];

  add({ buffer, byteOffset, byteLength }: ArrayBufferView): void {
    this.parts.push(new Uint8Array(buffer, byteOffset, byteLength));
  }

  addText(text: string): void {
    this.add(encodeText(text));
  }

  /** Two parts: a separator that none of the texts contains, and the texts joined by it. */
  addTexts(texts: string[]): void {
    const separator = texts.some((text) => text.includes("\0")) ? crypto.randomUUID() : "\0";
    this.addText(separator);
    this.addText(texts.join(separator));
  }

  finish(): Uint8Array {
    const bytes = new Uint8Array(this.parts.reduce((total, { length }) => total + ALIGNMENT + padded(length), 0));
    const view = new DataView(bytes.buffer);
    let at = 0;
    for (const part of this.parts) {
      view.setUint32(at, part.length, true);
      bytes.set(part, at + ALIGNMENT);
      at += ALIGNMENT + padded(part.length);
    }
    return bytes;
  }
}

export class PartReader {
  private at: number;

  constructor(private readonly bytes: Uint8Array) {
    this.at = bytes.byteOffset;
  }

  next<Numbers>(Class: ArrayClass<Numbers>): Numbers {
    const { buffer } = this.bytes;
    const [length] = new Uint32Array(buffer, this.at, 1);
    const start = this.at + ALIGNMENT;
    this.at = start + padded(length);
    return new Class(buffer, start, length / Class.BYTES_PER_ELEMENT);
  }

  nextTexts(): string[] {
    const separator = utf8.decode(this.next(Uint8Array));
    return utf8.decode(this.next(Uint8Array)).split(separator);
  }
}
