/**
 * The JSON parser. It checks a document and lists its tokens without making any value, so numbers
 * stay exact and text is copied straight from the bytes. A token is an index into the list; an
 * object's tokens alternate between name and value.
 */
import { limitExceeded, LIMITS } from "@/lib/common/limits";
import { encodeText } from "@/lib/common/text";
import { BACKSLASH, CARRIAGE_RETURN, COLON, COMMA, DOUBLE_QUOTE, isDigit, LINE_FEED, MINUS } from "../bytes";
import { bytesBelow, bytesEqual, firstMarked, wordsOf } from "../bytes";
import { NO_BYTES, PLUS, POINT, SPACE, startsWithAt, TAB, textAt, ZERO } from "../bytes";

export const OBJECT = 0;
export const ARRAY = 1;
export const STRING = 2;
/** A string that must be rewritten before use, as it holds an escape or a character that needs one. */
export const ESCAPED_STRING = 3;
export const INTEGER = 4;
export const FRACTION = 5;
export const NON_FINITE = 6;
export const TRUE = 7;
export const FALSE = 8;
export const NULL = 9;

export const ROOT = 0;

/** What the parser accepts beyond strict JSON. */
export interface Leniency {
  singleQuotes?: boolean;
  nonNumericNumbers?: boolean;
  comments?: boolean;
  unquotedNames?: boolean;
  leadingZeros?: boolean;
  anyEscape?: boolean;
  controlCharacters?: boolean;
}

export const NON_FINITE_NUMBERS: [string, number][] = [
  ["NaN", NaN],
  ["Infinity", Infinity],
  ["+Infinity", Infinity],
  ["+INF", Infinity],
  ["-Infinity", -Infinity],
  ["-INF", -Infinity],
];

const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const SINGLE_QUOTE = 0x27;
const SLASH = 0x2f;
const STAR = 0x2a;
const LETTER_E = 0x65;
const CAPITAL_E = 0x45;
const LETTER_U = 0x75;
const WORDS: [Uint8Array, number][] = [
  [encodeText("true"), TRUE],
  [encodeText("false"), FALSE],
  [encodeText("null"), NULL],
  ...NON_FINITE_NUMBERS.map(([word]): [Uint8Array, number] => [encodeText(word), NON_FINITE]),
];
const ESCAPES: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

const tableOf = (pattern: RegExp): Uint8Array =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(pattern.test(String.fromCharCode(byte))));
const STRING_STOPS = tableOf(/["'\\]|[^ -\xff]/);
const STANDARD_ESCAPES = tableOf(/["\\/bfnrt]/);
const HEX_DIGITS = tableOf(/[\da-f]/i);
const NAME_BYTES = tableOf(/[\w$@#*+\-\x80-\xff]/);
const WORD_BYTES = tableOf(/[A-Za-z\d_]/);

/** A token is its kind, its start, its end and the token after it. */
const STRIDE = 4;
const FAILED = -1;

export class Tape {
  bytes = NO_BYTES;
  words = wordsOf(NO_BYTES);
  private tokens = new Int32Array(64 * STRIDE);
  private size = 0;
  private limit = 0;
  private documentEnd = 0;

  constructor(private readonly leniency: Leniency) {}

  /** Parses the first value in `bytes[start, end)`. As in Spark, whatever follows it is not looked at. */
  parse(bytes: Uint8Array, start = 0, end = bytes.length): "parsed" | "blank" | "broken" {
    if (bytes !== this.bytes) this.words = wordsOf(bytes);
    this.bytes = bytes;
    this.limit = end;
    this.size = 0;
    const first = this.skipSpace(start);
    if (first >= end) return "blank";
    this.documentEnd = this.readValue(first, 0);
    return this.documentEnd === FAILED ? "broken" : "parsed";
  }

  /** The start of whatever follows the value that was parsed. */
  get rest(): string {
    const start = this.skipSpace(this.documentEnd);
    return start < this.limit ? textAt(this.bytes, start, Math.min(this.limit, start + 20)) : "";
  }

  kind(token: number): number {
    return this.tokens[token];
  }

  /** For a string, `start` and `end` lie inside the quotes. */
  start(token: number): number {
    return this.tokens[token + 1];
  }

  end(token: number): number {
    return this.tokens[token + 2];
  }

  /** The token after this one and all that it contains. */
  after(token: number): number {
    return this.tokens[token + 3];
  }

  /** A container's first token, which is `after(token)` when it is empty. */
  first(token: number): number {
    return token + STRIDE;
  }

  /** An array's elements, or an object's names: the value of each is `after` it. */
  children(token: number): number[] {
    const children: number[] = [];
    const isObject = this.kind(token) === OBJECT;
    for (let child = this.first(token); child < this.after(token); child = this.after(child)) {
      children.push(child);
      if (isObject) child = this.after(child);
    }
    return children;
  }

  isString(token: number): boolean {
    return this.kind(token) === STRING || this.kind(token) === ESCAPED_STRING;
  }

  /** Whether it is a number, a boolean or null, and written as strict JSON writes it. */
  isStrictLiteral(token: number): boolean {
    const kind = this.kind(token);
    return kind === INTEGER || kind === FRACTION ? !this.leniency.leadingZeros : kind >= TRUE;
  }

  /** A string's contents, or anything else as it was written. */
  text(token: number): string {
    const text = textAt(this.bytes, this.start(token), this.end(token));
    if (this.kind(token) !== ESCAPED_STRING) return text;
    return text.replace(/\\(?:u([\da-fA-F]{4})|(.))/gs, (_, hex: string | undefined, letter: string) =>
      hex ? String.fromCharCode(parseInt(hex, 16)) : (ESCAPES[letter] ?? letter),
    );
  }

  /** The value as it was written, with a string's quotes. */
  json(token: number): string {
    const quotes = this.isString(token) ? 1 : 0;
    return textAt(this.bytes, this.start(token) - quotes, this.end(token) + quotes);
  }

  /** After a broken parse, ends the open containers where the fault lies. Returns them, outermost first. */
  closeAtFault(): number[] {
    const open: number[] = [];
    for (let token = ROOT; token < this.size; token += STRIDE) {
      if (this.kind(token) <= ARRAY && this.start(token) === this.end(token)) open.push(token);
    }
    for (const token of open) this.endAt(token, this.size);
    return open;
  }

  /** Leaves a container only its tokens before `next`. */
  endAt(container: number, next: number): void {
    this.tokens[container + 3] = next;
  }

  private add(kind: number, start: number, end: number): number {
    const token = this.size;
    if (token === this.tokens.length) {
      const larger = new Int32Array(token * 2);
      larger.set(this.tokens);
      this.tokens = larger;
    }
    const { tokens } = this;
    tokens[token] = kind;
    tokens[token + 1] = start;
    tokens[token + 2] = end;
    tokens[token + 3] = this.size = token + STRIDE;
    return token;
  }

  private peek(at: number): number {
    return at < this.limit ? this.bytes[at] : 0;
  }

  private skipSpace(at: number): number {
    const next = this.peek(at) === SPACE ? at + 1 : at;
    const byte = this.peek(next);
    return byte > SPACE && byte !== SLASH ? next : this.skipSpaceAndComments(next);
  }

  private skipSpaceAndComments(from: number): number {
    for (let at = from; ; at++) {
      const byte = this.peek(at);
      if (byte === SPACE || byte === LINE_FEED || byte === CARRIAGE_RETURN || byte === TAB) continue;
      const commentEnd = byte === SLASH && this.leniency.comments ? this.lastByteOfComment(at) : FAILED;
      if (commentEnd === FAILED) return at;
      at = commentEnd;
    }
  }

  private lastByteOfComment(start: number): number {
    const isBlock = this.peek(start + 1) === STAR;
    if (!isBlock && this.peek(start + 1) !== SLASH) return FAILED;
    for (let at = start + 2; at < this.limit; at++) {
      if (isBlock ? this.peek(at) === STAR && this.peek(at + 1) === SLASH : this.peek(at + 1) === LINE_FEED)
        return at + 1;
    }
    return isBlock ? FAILED : this.limit - 1;
  }

  /** Each `read…` returns the position after what it read, or FAILED. */
  private readValue(at: number, depth: number): number {
    const byte = this.peek(at);
    if (byte === DOUBLE_QUOTE) return this.readString(at, byte);
    if (isDigit(byte) || (byte === MINUS && isDigit(this.peek(at + 1)))) return this.readNumber(at, depth);
    if (byte === OPEN_BRACE || byte === OPEN_BRACKET) return this.readContainer(at, depth + 1);
    return byte === SINGLE_QUOTE && this.leniency.singleQuotes ? this.readString(at, byte) : this.readWord(at);
  }

  private readContainer(start: number, depth: number): number {
    if (depth > LIMITS.jsonDepth) throw limitExceeded("The nesting of this JSON", `${LIMITS.jsonDepth} levels`);
    const isObject = this.bytes[start] === OPEN_BRACE;
    const closing = isObject ? CLOSE_BRACE : CLOSE_BRACKET;
    const token = this.add(isObject ? OBJECT : ARRAY, start, start);
    let at = this.skipSpace(start + 1);
    for (let hasMore = this.peek(at) !== closing; hasMore;) {
      if (isObject) at = this.readName(at);
      if (at !== FAILED) at = this.readValue(at, depth);
      if (at === FAILED) return FAILED;
      at = this.skipSpace(at);
      hasMore = this.peek(at) === COMMA;
      if (hasMore) at = this.skipSpace(at + 1);
    }
    if (this.peek(at) !== closing) return FAILED;
    this.tokens[token + 2] = at + 1;
    this.tokens[token + 3] = this.size;
    return at + 1;
  }

  /** Reads a member's name and its colon. */
  private readName(start: number): number {
    const byte = this.peek(start);
    let at = start;
    if (byte === DOUBLE_QUOTE || (byte === SINGLE_QUOTE && this.leniency.singleQuotes)) {
      at = this.readString(start, byte);
    } else if (this.leniency.unquotedNames) {
      while (NAME_BYTES[this.peek(at)]) at++;
      this.add(STRING, start, at);
    }
    if (at <= start) return FAILED;
    at = this.skipSpace(at);
    return this.peek(at) === COLON ? this.skipSpace(at + 1) : FAILED;
  }

  private readString(opening: number, quote: number): number {
    const { bytes, words, limit } = this;
    let kind = STRING;
    for (let at = opening + 1; at < limit; at++) {
      for (; at + 4 < limit; at += 4) {
        const word = words.getInt32(at, true);
        const marks = bytesBelow(word, SINGLE_QUOTE + 1) | bytesEqual(word, BACKSLASH);
        if (marks === 0) continue;
        at += firstMarked(marks);
        break;
      }
      const byte = bytes[at];
      if (STRING_STOPS[byte] === 0) continue;
      if (byte === quote) {
        this.add(kind, opening + 1, at);
        return at + 1;
      }
      if (byte === SINGLE_QUOTE) continue;
      if (byte === BACKSLASH ? !this.isEscape(++at) : byte < SPACE && !this.leniency.controlCharacters) break;
      kind = ESCAPED_STRING;
    }
    return FAILED;
  }

  private isEscape(at: number): boolean {
    const byte = this.peek(at);
    if (byte === LETTER_U) return [1, 2, 3, 4].every((offset) => HEX_DIGITS[this.peek(at + offset)]);
    const { anyEscape = false, singleQuotes = false } = this.leniency;
    return STANDARD_ESCAPES[byte] === 1 || anyEscape || (singleQuotes && byte === SINGLE_QUOTE);
  }

  /** Returns the position after one digit or more. */
  private readDigits(start: number): number {
    const { bytes, limit } = this;
    let at = start;
    while (at < limit && isDigit(bytes[at])) at++;
    return at > start ? at : FAILED;
  }

  private readNumber(start: number, depth: number): number {
    const first = this.bytes[start] === MINUS ? start + 1 : start;
    const wholeEnd = this.readDigits(first);
    if (this.bytes[first] === ZERO && wholeEnd > first + 1 && !this.leniency.leadingZeros) return FAILED;
    let at = this.peek(wholeEnd) === POINT ? this.readDigits(wholeEnd + 1) : wholeEnd;
    if (at !== FAILED && (this.peek(at) === LETTER_E || this.peek(at) === CAPITAL_E)) {
      at = this.readDigits(this.peek(at + 1) === MINUS || this.peek(at + 1) === PLUS ? at + 2 : at + 1);
    }
    if (at === FAILED || (depth === 0 && this.peek(at) > SPACE)) return FAILED;
    this.add(at === wholeEnd ? INTEGER : FRACTION, start, at);
    return at;
  }

  private readWord(start: number): number {
    for (const [word, kind] of WORDS) {
      const end = start + word.length;
      if (end > this.limit || !startsWithAt(this.bytes, start, word)) continue;
      if (WORD_BYTES[this.peek(end)] || (kind === NON_FINITE && !this.leniency.nonNumericNumbers)) break;
      this.add(kind, start, end);
      return end;
    }
    return FAILED;
  }
}
