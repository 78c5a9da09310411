/**
 * Cuts CSV into values as Spark does. It is not RFC 4180: a backslash escapes a quote, a line ends a
 * record even inside quotes, and a value with a stray quote is kept as written up to the next separator.
 */
import { sparkError } from "@/lib/common/errors";
import { ByteBuffer, CARRIAGE_RETURN, LINE_FEED, NO_BYTES, SPACE, startsWithAt, textAt } from "../bytes";
import type { Span } from "../lines";
import { NONE, type Dialect } from "./dialect";

const PLAIN = 0;
const QUOTED = 1;
/** Quoted, and rewritten without its escapes into the scratch buffer. */
const REWRITTEN = 2;

/** Bits of the table of bytes at which a scan must look closer. */
const MAY_SEPARATE = 1;
const MAY_END_LINE = 2;
const QUOTING = 4;

export class CsvTokenizer {
  bytes = NO_BYTES;
  /** The number of values in the current record. */
  count = 0;
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  recordStart = 0;
  recordEnd = 0;
  /** Quoting that probably did not read as its author meant, anywhere since `open`. */
  oddQuoting?: "doubled" | "unclosed";
  /** Whether a line ending of another kind than the file's first was read as data, anywhere since `open`. */
  hasMixedEndings = false;
  private at = 0;
  private readonly endsAtLines: boolean;
  /** The only text that ends a line, when not every kind does. */
  private lineEnding?: Uint8Array;
  /** Whether a separator or a line ending can begin with a byte that is not yet proof of one. */
  private hasLongMarks = false;
  private readonly kinds: number[] = [];
  private readonly scratch = new ByteBuffer();
  private readonly stops = new Uint8Array(256);

  constructor(private readonly dialect: Dialect) {
    const { separator, lineSeparator, quote, escape, escapeEscape } = dialect;
    this.stops[separator[0]] |= MAY_SEPARATE;
    for (const byte of lineSeparator ? [lineSeparator[0]] : [LINE_FEED, CARRIAGE_RETURN])
      this.stops[byte] |= MAY_END_LINE;
    for (const byte of [quote, escape, escapeEscape]) if (byte !== NONE) this.stops[byte] |= QUOTING;
    this.endsAtLines = !dialect.multiLine;
  }

  open(bytes: Uint8Array, skippedLines = 0): void {
    this.bytes = bytes;
    this.at = 0;
    this.oddQuoting = undefined;
    this.hasMixedEndings = false;
    const { separator, lineSeparator, multiLine } = this.dialect;
    this.lineEnding = lineSeparator ?? (multiLine ? firstLineEnding(bytes) : undefined);
    this.hasLongMarks = separator.length > 1 || this.lineEnding !== undefined;
    for (let line = 0; line < skippedLines && this.at < bytes.length; line++) this.skipLine();
  }

  keepTo({ start, end }: Span): void {
    this.bytes = this.bytes.subarray(0, end);
    this.at = Math.max(this.at, start);
  }

  /** Moves to the next record, past blank lines and comments. */
  next(): boolean {
    while (this.at < this.bytes.length && this.isAtIgnoredLine()) this.skipLine();
    if (this.at >= this.bytes.length) return false;
    this.readRecord();
    return true;
  }

  /** The bytes that `starts[index]` and `ends[index]` point into. */
  sourceOf(index: number): Uint8Array {
    return this.kinds[index] === REWRITTEN ? this.scratch.bytes : this.bytes;
  }

  isQuoted(index: number): boolean {
    return this.kinds[index] !== PLAIN;
  }

  texts(): string[] {
    return Array.from({ length: this.count }, (_, i) => textAt(this.sourceOf(i), this.starts[i], this.ends[i]));
  }

  /** Reads a record where the tokenizer stands, even a blank one. */
  readRecord(): void {
    const { bytes, dialect } = this;
    let at = (this.recordStart = this.at);
    this.count = this.scratch.length = 0;
    for (;;) {
      if (dialect.trimsStart) at = this.skipSpaces(at);
      if (bytes[at] === dialect.quote) {
        at = this.readQuoted(at);
      } else {
        const start = at;
        at = this.findBoundary(at);
        this.addValue(PLAIN, start, dialect.trimsEnd ? trimmedEnd(bytes, start, at) : at);
      }
      if (!this.isSeparator(at)) break;
      at += dialect.separator.length;
    }
    if (this.count > dialect.maxColumns) throw tooManyColumns(dialect.maxColumns);
    this.recordEnd = dialect.multiLine && bytes[at - 1] === CARRIAGE_RETURN ? at - 1 : at;
    this.at = at + this.lineEndLength(at);
  }

  private addValue(kind: number, start: number, end: number): void {
    const index = this.count++;
    this.kinds[index] = kind;
    this.starts[index] = start;
    this.ends[index] = end;
  }

  private scanTo(from: number, bits: number): number {
    const { bytes, stops } = this;
    const { length } = bytes;
    let at = from;
    while (at < length && (stops[bytes[at]] & bits) === 0) at++;
    return at;
  }

  private findBoundary(from: number): number {
    let at = this.scanTo(from, MAY_SEPARATE | MAY_END_LINE);
    while (this.hasLongMarks && !this.isBoundary(at)) {
      if (!this.dialect.lineSeparator && this.stops[this.bytes[at]] & MAY_END_LINE) this.hasMixedEndings = true;
      at = this.scanTo(at + 1, MAY_SEPARATE | MAY_END_LINE);
    }
    return at;
  }

  private isSeparator(at: number): boolean {
    const { bytes, dialect } = this;
    if (at >= bytes.length || bytes[at] !== dialect.separator[0]) return false;
    return dialect.separator.length === 1 || startsWithAt(bytes, at, dialect.separator);
  }

  private lineEndLength(at: number): number {
    const { bytes, lineEnding } = this;
    if (at >= bytes.length) return 0;
    if (lineEnding) return startsWithAt(bytes, at, lineEnding) ? lineEnding.length : 0;
    if (bytes[at] === CARRIAGE_RETURN) return bytes[at + 1] === LINE_FEED ? 2 : 1;
    return bytes[at] === LINE_FEED ? 1 : 0;
  }

  private isBoundary(at: number): boolean {
    return at >= this.bytes.length || this.isSeparator(at) || this.lineEndLength(at) > 0;
  }

  private skipSpaces(from: number): number {
    let at = from;
    while (this.bytes[at] <= SPACE && !this.isBoundary(at)) at++;
    return at;
  }

  private isAtIgnoredLine(): boolean {
    const { bytes } = this;
    let { at } = this;
    if (bytes[at] === this.dialect.comment) return true;
    if (bytes[at] > SPACE && !(this.stops[bytes[at]] & MAY_END_LINE)) return false;
    if (this.endsAtLines) while (bytes[at] <= SPACE && this.lineEndLength(at) === 0) at++;
    return at >= bytes.length || this.lineEndLength(at) > 0;
  }

  private skipLine(): void {
    let at = this.scanTo(this.at, MAY_END_LINE);
    while (at < this.bytes.length && this.lineEndLength(at) === 0) at = this.scanTo(at + 1, MAY_END_LINE);
    this.at = at + this.lineEndLength(at);
  }

  /** Returns the position of the boundary after the value. */
  private readQuoted(opening: number): number {
    const stop = this.scanTo(opening + 1, QUOTING | MAY_END_LINE);
    if (this.bytes[stop] === this.dialect.quote && this.isBoundary(stop + 1)) {
      this.addValue(QUOTED, opening + 1, stop);
      return stop + 1;
    }
    const start = this.scratch.length;
    const boundary = this.rewriteQuoted(opening + 1, start);
    this.addValue(REWRITTEN, start, this.scratch.length);
    return boundary;
  }

  private rewriteQuoted(from: number, valueStart: number): number {
    const { bytes, scratch } = this;
    const { quote, escape, escapeEscape } = this.dialect;
    /** A quote or escape character whose meaning depends on what follows it. */
    let pending = NONE;
    for (let at = from; ; at++) {
      const byte = bytes[at];
      if (pending === quote && !(byte === quote && at < bytes.length)) {
        const next = this.skipSpaces(at);
        return this.isBoundary(next) ? next : this.keepAsWritten(at, valueStart);
      }
      const lineEnd = this.lineEndLength(at);
      if (at >= bytes.length || (lineEnd > 0 && this.endsAtLines)) {
        if (at === from) scratch.push(quote);
        this.oddQuoting ??= "unclosed";
        return at;
      }
      if (
        pending !== NONE &&
        ((byte === escape && pending === escapeEscape) || (byte === quote && pending === escape))
      ) {
        scratch.push(byte);
        pending = NONE;
        continue;
      }
      if (pending === quote) this.oddQuoting = "doubled";
      if (pending !== NONE) scratch.push(pending);
      pending = this.stops[byte] & QUOTING ? byte : NONE;
      if (lineEnd > 0) {
        scratch.push(LINE_FEED);
        at += lineEnd - 1;
      } else if (pending === NONE) {
        const runEnd = this.scanTo(at + 1, QUOTING | MAY_END_LINE);
        scratch.pushRange(bytes, at, runEnd);
        at = runEnd - 1;
      }
    }
  }

  /** After a stray quote the value gets its quotes back, and runs to the next separator. */
  private keepAsWritten(from: number, valueStart: number): number {
    const { bytes, scratch } = this;
    const { quote, trimsEnd } = this.dialect;
    scratch.push(quote);
    scratch.bytes.copyWithin(valueStart + 1, valueStart, scratch.length - 1);
    scratch.bytes[valueStart] = quote;
    scratch.push(quote);
    const boundary = this.findBoundary(from);
    scratch.pushRange(bytes, from, trimsEnd ? trimmedEnd(bytes, from, boundary) : boundary);
    return boundary;
  }
}

/** With `multiLine`, Spark takes this for the only line ending in the file. */
function firstLineEnding(bytes: Uint8Array): Uint8Array | undefined {
  const at = bytes.findIndex((byte) => byte === LINE_FEED || byte === CARRIAGE_RETURN);
  const length = bytes[at] === CARRIAGE_RETURN && bytes[at + 1] === LINE_FEED ? 2 : 1;
  return at < 0 ? undefined : bytes.subarray(at, at + length);
}

function trimmedEnd(bytes: Uint8Array, start: number, end: number): number {
  let at = end;
  while (at > start && bytes[at - 1] <= SPACE) at--;
  return at;
}

function tooManyColumns(limit: number): Error {
  return sparkError(
    "MALFORMED_CSV_RECORD",
    `A record has more than ${limit} values. Check the separator and line endings, or raise the option maxColumns.`,
    { exception: "SparkRuntimeException", sqlState: "KD000" },
  );
}
