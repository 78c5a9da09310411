/** Readers scan UTF-8 bytes and make a string only where they must. */

export const TAB = 0x09;
export const LINE_FEED = 0x0a;
export const CARRIAGE_RETURN = 0x0d;
export const SPACE = 0x20;
export const DOUBLE_QUOTE = 0x22;
export const PLUS = 0x2b;
export const COMMA = 0x2c;
export const MINUS = 0x2d;
export const POINT = 0x2e;
export const ZERO = 0x30;
const NINE = 0x39;
export const COLON = 0x3a;
export const BACKSLASH = 0x5c;

export const NO_BYTES: Uint8Array = new Uint8Array(0);

const encoder = new TextEncoder();
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
/** Up to this many bytes, a loop beats the call into the decoder. */
const SHORT = 32;
/** Beyond this many bytes, a call that copies or encodes them beats a loop. */
const LONG = 160;
/** An array of each short length, for spreading into `fromCharCode`. */
const CODES = Array.from({ length: SHORT + 1 }, (_, length) => new Array<number>(length).fill(0));

export const isDigit = (byte: number): boolean => byte >= ZERO && byte <= NINE;

export function textAt(bytes: Uint8Array, start: number, end: number): string {
  if (end - start <= SHORT) {
    const codes = CODES[end - start];
    let bits = 0;
    for (let i = 0; i < codes.length; i++) bits |= codes[i] = bytes[start + i];
    if (bits < 0x80) return String.fromCharCode(...codes);
  }
  return utf8.decode(bytes.subarray(start, end));
}

/**
 * Gives each of `count` texts that lie end to end between `offsets`, and are valid UTF-8. They are decoded
 * at once, as a call of the decoder costs far more than a short text does.
 */
export function textsAt(bytes: Uint8Array, offsets: Int32Array, count: number): (index: number) => string {
  const start = offsets[0];
  const whole = utf8.decode(bytes.subarray(start, offsets[count]));
  if (whole.length === offsets[count] - start) return (i) => whole.slice(offsets[i] - start, offsets[i + 1] - start);
  const places = new Int32Array(count + 1);
  for (let i = 0, units = 0; i < count; places[++i] = units) {
    // A character begins at each byte that continues none, and one of four bytes takes two UTF-16 units.
    for (let at = offsets[i]; at < offsets[i + 1]; at++)
      if (bytes[at] >> 6 !== 0b10) units += bytes[at] >= 0xf0 ? 2 : 1;
  }
  return (i) => whole.slice(places[i], places[i + 1]);
}

export function hasDigit(bytes: Uint8Array, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (isDigit(bytes[at])) return true;
  return false;
}

/** For looking at four bytes at a time. */
export const wordsOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Marks the first byte of a little-endian word that is less than `limit`, and perhaps later ones. */
export const bytesBelow = (word: number, limit: number): number => (word - limit * 0x01010101) & ~word & 0x80808080;

export const bytesEqual = (word: number, byte: number): number => bytesBelow(word ^ (byte * 0x01010101), 1);

/** The position in its word of the first marked byte. */
export const firstMarked = (marks: number): number => (31 - Math.clz32(marks & -marks)) >> 3;

export function isAscii(bytes: Uint8Array): boolean {
  const words = wordsOf(bytes);
  const wordsEnd = bytes.length & ~3;
  for (let at = 0; at < wordsEnd; at += 4) if (words.getInt32(at, true) & 0x80808080) return false;
  return bytes.subarray(wordsEnd).every((byte) => byte < 0x80);
}

export function startsWithAt(bytes: Uint8Array, at: number, prefix: ArrayLike<number>): boolean {
  for (let i = 0; i < prefix.length; i++) if (bytes[at + i] !== prefix[i]) return false;
  return true;
}

export function equalsAt(bytes: Uint8Array, start: number, end: number, other: Uint8Array): boolean {
  return end - start === other.length && startsWithAt(bytes, start, other);
}

/** A scratch area that grows. Setting `length` back forgets what came after. */
export class ByteBuffer {
  bytes: Uint8Array;
  length = 0;

  constructor(room = 256) {
    this.bytes = new Uint8Array(room);
  }

  push(byte: number): void {
    if (this.length === this.bytes.length) this.reserve(1);
    this.bytes[this.length++] = byte;
  }

  pushRange(source: Uint8Array, start = 0, end = source.length): void {
    this.reserve(end - start);
    const { bytes } = this;
    let { length } = this;
    this.length += end - start;
    if (end - start > LONG) bytes.set(source.subarray(start, end), length);
    else for (let at = start; at < end; at++) bytes[length++] = source[at];
  }

  pushText(text: string): void {
    this.reserve(3 * text.length);
    const { bytes, length } = this;
    let ascii = 0;
    for (let code; ascii < text.length && text.length <= LONG && (code = text.charCodeAt(ascii)) < 0x80; ascii++)
      bytes[length + ascii] = code;
    this.length += ascii === text.length ? ascii : encoder.encodeInto(text, bytes.subarray(length)).written;
  }

  /** Returns `bytes`, which now begin with `text` alone. */
  replaceWith(text: string): Uint8Array {
    this.length = 0;
    this.pushText(text);
    return this.bytes;
  }

  /** A safe integer in decimal digits, the last `scale` of them after a point. */
  pushDigits(value: number, scale = 0): void {
    let rest = Math.abs(value);
    let count = 1;
    for (let limit = 10; limit <= rest || count <= scale; limit *= 10) count++;
    if (value < 0) this.push(MINUS);
    this.reserve(count + 1);
    const { bytes, length: start } = this;
    this.length += scale > 0 ? count + 1 : count;
    const point = scale > 0 ? this.length - scale - 1 : -1;
    for (let at = this.length - 1; at >= start; at--) {
      if (at === point) bytes[at--] = POINT;
      // Division of 32-bit integers is several times as fast.
      const higher = rest < 2 ** 31 ? ((rest | 0) / 10) | 0 : Math.floor(rest / 10);
      bytes[at] = ZERO + (rest - higher * 10);
      rest = higher;
    }
  }

  /** Takes back what came after `start`. */
  popText(start: number): string {
    const text = textAt(this.bytes, start, this.length);
    this.length = start;
    return text;
  }

  private reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const larger = new Uint8Array(2 * (this.length + count));
    larger.set(this.bytes);
    this.bytes = larger;
  }
}
