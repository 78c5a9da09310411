/**
 * `Value`s to Arrow. Arrow's own builders cost several times as much for each value, and file
 * readers need to append numbers and text without first making a bigint or a string.
 */
import * as arrow from "apache-arrow";
import { textAt } from "@/lib/formats/bytes";
import type { DataType } from "../types/data-type";
import type { Value } from "../values/value";
import { arrowType, storedType } from "./physical";

type Numbers = Uint8Array | Int8Array | Int16Array | Int32Array | Float32Array | Float64Array;

function grown<T extends Numbers>(array: T, needed: number): T {
  const larger = new (array.constructor as new (length: number) => T)(Math.max(needed, array.length * 2, 64));
  larger.set(array);
  return larger;
}

/** Fills `array` from `start` up to `end` with copies of its first `unit` items there. */
function repeatWithin(array: Numbers, start: number, unit: number, end: number): void {
  for (let filled = unit; start + filled < end; filled *= 2)
    array.copyWithin(start + filled, start, Math.min(start + filled, end - filled));
}

export abstract class ColumnBuilder {
  length = 0;
  /** A set bit for each null, the reverse of Arrow's. Rows past its end are not null. */
  private nullBits = new Uint8Array(0);
  private nullCount = 0;

  constructor(protected readonly type: arrow.DataType) {}

  append(value: Value): void {
    if (value === null) this.appendNull();
    else this.appendPresent(value);
  }

  appendMany(value: Value, count: number): void {
    for (let i = 0; i < count; i++) this.append(value);
  }

  appendNull(): void {
    const row = this.length;
    if (row >> 3 >= this.nullBits.length) this.nullBits = grown(this.nullBits, (row >> 3) + 1);
    this.nullBits[row >> 3] |= 1 << (row & 7);
    this.nullCount++;
    this.appendBlank();
  }

  /** Forgets every row from `length` on, as when a record turns out to be malformed. */
  truncate(length: number): void {
    if (length === 0 && this.nullCount > 0) {
      this.nullBits.fill(0, 0, (this.length + 7) >> 3);
      this.nullCount = 0;
    }
    for (let row = length; row < this.length && this.nullCount > 0; row++) {
      if (!this.isNull(row)) continue;
      this.nullBits[row >> 3] &= ~(1 << (row & 7));
      this.nullCount--;
    }
    this.length = length;
  }

  finish(): arrow.Data {
    const { type, length, nullBits, nullCount } = this;
    const nullBitmap = new Uint8Array(nullCount > 0 ? (length + 7) >> 3 : 0);
    for (let at = 0; at < nullBitmap.length; at++) nullBitmap[at] = at < nullBits.length ? ~nullBits[at] : 0xff;
    return arrow.makeData({ type, length, nullCount, nullBitmap, ...this.buffers() });
  }

  /** Reads a row back. `from_json` does so. */
  valueAt(row: number): Value {
    return this.isNull(row) ? null : this.presentAt(row);
  }

  private isNull(row: number): boolean {
    return (this.nullBits[row >> 3] & (1 << (row & 7))) !== 0;
  }

  protected abstract presentAt(row: number): Value;
  protected abstract appendPresent(value: Value): void;
  protected abstract appendBlank(): void;
  protected abstract buffers(): object;
}

/** byte, short, int, float, double and date; boolean as 0 or 1. */
export class NumberBuilder extends ColumnBuilder {
  constructor(
    type: arrow.DataType,
    private values: Numbers,
  ) {
    super(type);
  }

  appendNumber(value: number): void {
    if (this.length === this.values.length) this.values = grown(this.values, 0);
    this.values[this.length++] = value;
  }

  protected presentAt(row: number): Value {
    return arrow.DataType.isBool(this.type) ? this.values[row] === 1 : this.values[row];
  }

  protected appendPresent(value: Value): void {
    this.appendNumber(Number(value));
  }

  protected appendBlank(): void {
    this.appendNumber(0);
  }

  protected buffers(): object {
    const values = this.values.subarray(0, this.length);
    if (!arrow.DataType.isBool(this.type)) return { data: values };
    const bits = new Uint8Array((this.length + 7) >> 3);
    for (let i = 0; i < values.length; i++) bits[i >> 3] |= values[i] << (i & 7);
    return { data: bits };
  }
}

/** long and timestamp (two 32-bit words a value) and decimal (four). */
export class WideBuilder extends ColumnBuilder {
  private words = new Int32Array(0);

  constructor(
    type: arrow.DataType,
    private readonly width: 2 | 4,
  ) {
    super(type);
  }

  /** `value` must be a safe integer; for a decimal, the unscaled one. */
  appendNumber(value: number): void {
    const at = this.reserve();
    const { words } = this;
    words[at] = value;
    words[at + 1] = Math.floor(value / 2 ** 32);
    if (this.width === 4) words[at + 2] = words[at + 3] = value < 0 ? -1 : 0;
  }

  override appendMany(value: Value, count: number): void {
    if (value === null || count === 0) return super.appendMany(value, count);
    const start = this.length * this.width;
    this.appendPresent(value);
    this.length += count - 1;
    const end = this.length * this.width;
    if (end > this.words.length) this.words = grown(this.words, end);
    repeatWithin(this.words, start, this.width, end);
  }

  protected presentAt(row: number): Value {
    const words = this.words.subarray(row * this.width, (row + 1) * this.width);
    return BigInt.asIntN(
      32 * this.width,
      words.reduceRight((high, word) => (high << 32n) | BigInt(word >>> 0), 0n),
    );
  }

  protected appendPresent(value: Value): void {
    const small = Number(value);
    if (Number.isSafeInteger(small)) return this.appendNumber(small);
    const at = this.reserve();
    for (let word = 0; word < this.width; word++) {
      this.words[at + word] = Number(BigInt.asIntN(32, (value as bigint) >> BigInt(32 * word)));
    }
  }

  protected appendBlank(): void {
    this.appendNumber(0);
  }

  protected buffers(): object {
    const Values = this.width === 2 ? BigInt64Array : Uint32Array;
    return { data: new Values(this.words.buffer, 0, this.width === 2 ? this.length : this.length * 4) };
  }

  private reserve(): number {
    const at = this.length++ * this.width;
    if (at === this.words.length) this.words = grown(this.words, 0);
    return at;
  }
}

abstract class VariableBuilder extends ColumnBuilder {
  protected offsets = new Int32Array(64);

  protected get end(): number {
    return this.offsets[this.length];
  }

  protected endRowAt(end: number): void {
    if (++this.length === this.offsets.length) this.offsets = grown(this.offsets, 0);
    this.offsets[this.length] = end;
  }

  protected appendBlank(): void {
    this.endRowAt(this.end);
  }
}

const utf8 = new TextEncoder();
/** Below this many bytes, a loop beats the call into `set` or `encodeInto`. */
const SHORT = 32;

/** string, variant and binary. */
export class BytesBuilder extends VariableBuilder {
  private bytes = new Uint8Array(0);

  /** For a string column the bytes must be valid UTF-8. */
  appendBytes(source: Uint8Array, start: number, end: number): void {
    let at = this.reserve(end - start);
    const { bytes } = this;
    this.endRowAt(at + end - start);
    if (end - start > SHORT) bytes.set(source.subarray(start, end), at);
    else for (let i = start; i < end; i++) bytes[at++] = source[i];
  }

  override appendMany(value: Value, count: number): void {
    if (value === null || count === 0) return super.appendMany(value, count);
    const start = this.end;
    this.appendPresent(value);
    const unit = this.end - start;
    this.reserve(unit * (count - 1));
    for (let made = 2; made <= count; made++) this.endRowAt(start + made * unit);
    repeatWithin(this.bytes, start, unit, this.end);
  }

  /** Adds to the value that was appended last. */
  extendLast(more: Uint8Array): void {
    const at = this.reserve(more.length);
    this.bytes.set(more, at);
    this.offsets[this.length] = at + more.length;
  }

  appendText(text: string): void {
    const at = this.reserve(text.length * 3);
    const { bytes } = this;
    let ascii = 0;
    if (text.length <= SHORT) {
      for (let code; ascii < text.length && (code = text.charCodeAt(ascii)) < 0x80; ascii++) bytes[at + ascii] = code;
    }
    this.endRowAt(at + (ascii === text.length ? ascii : utf8.encodeInto(text, bytes.subarray(at)).written));
  }

  protected presentAt(row: number): Value {
    const [start, end] = [this.offsets[row], this.offsets[row + 1]];
    return arrow.DataType.isBinary(this.type) ? this.bytes.slice(start, end) : textAt(this.bytes, start, end);
  }

  protected appendPresent(value: Value): void {
    if (value instanceof Uint8Array) this.appendBytes(value, 0, value.length);
    else this.appendText(value as string);
  }

  protected buffers(): object {
    return { valueOffsets: this.offsets.subarray(0, this.length + 1), data: this.bytes.subarray(0, this.end) };
  }

  private reserve(count: number): number {
    const at = this.end;
    if (at + count > this.bytes.length) this.bytes = grown(this.bytes, at + count);
    return at;
  }
}

/** array, and map, whose elements are structs of a key and a value. */
export class ListBuilder extends VariableBuilder {
  constructor(
    type: arrow.DataType,
    readonly elements: ColumnBuilder,
  ) {
    super(type);
  }

  /** Ends a row whose elements were appended to `elements` directly. */
  endRow(): void {
    this.endRowAt(this.elements.length);
  }

  override truncate(length: number): void {
    super.truncate(length);
    this.elements.truncate(this.end);
  }

  protected presentAt(row: number): Value {
    const start = this.offsets[row];
    return Array.from({ length: this.offsets[row + 1] - start }, (_, i) => this.elements.valueAt(start + i));
  }

  protected appendPresent(value: Value): void {
    for (const element of value as Value[]) this.elements.append(element);
    this.endRow();
  }

  protected buffers(): object {
    return { valueOffsets: this.offsets.subarray(0, this.length + 1), child: this.elements.finish() };
  }
}

export class StructBuilder extends ColumnBuilder {
  constructor(
    type: arrow.DataType,
    readonly fields: ColumnBuilder[],
  ) {
    super(type);
  }

  /** Ends a row whose values were appended to `fields` directly. */
  endRow(): void {
    this.length++;
  }

  override truncate(length: number): void {
    super.truncate(length);
    for (const each of this.fields) each.truncate(length);
  }

  protected presentAt(row: number): Value {
    return this.fields.map((each) => each.valueAt(row));
  }

  protected appendPresent(value: Value): void {
    for (let i = 0; i < this.fields.length; i++) this.fields[i].append((value as Value[])[i] ?? null);
    this.endRow();
  }

  protected appendBlank(): void {
    this.appendPresent([]);
  }

  protected buffers(): object {
    return { children: this.fields.map((each) => each.finish()) };
  }
}

const NUMBER_ARRAYS = {
  boolean: Uint8Array,
  byte: Int8Array,
  short: Int16Array,
  int: Int32Array,
  date: Int32Array,
  float: Float32Array,
  double: Float64Array,
};

export function columnBuilder(dataType: DataType): ColumnBuilder {
  const [type, target] = [storedType(dataType), arrowType(dataType)];
  switch (type.kind) {
    case "long":
    case "timestamp":
      return new WideBuilder(target, 2);
    case "decimal":
      return new WideBuilder(target, 4);
    case "string":
    case "binary":
      return new BytesBuilder(target);
    case "array":
      return new ListBuilder(target, columnBuilder(type.element));
    case "map":
      return new ListBuilder(
        target,
        new StructBuilder(target.children[0].type, [type.key, type.value].map(columnBuilder)),
      );
    case "struct":
      return new StructBuilder(
        target,
        type.fields.map((each) => columnBuilder(each.type)),
      );
    default:
      return new NumberBuilder(target, new NUMBER_ARRAYS[type.kind](0));
  }
}
