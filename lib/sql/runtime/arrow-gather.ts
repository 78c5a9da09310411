/** Picks rows out of Arrow columns, which the Arrow library cannot do. */
import { DataType, makeData, type Data } from "apache-arrow";
import { isSet } from "./arrow-reader";

/** Some rows of one column, in the order in which they are wanted. */
export interface Picked {
  data: Data;
  rows: Int32Array;
}

/** One column of all the picked rows. There must be a pick, and all must be of one type. */
export function gather(picks: Picked[]): Data {
  const { type } = picks[0].data;
  const length = picks.reduce((sum, { rows }) => sum + rows.length, 0);
  const hasNulls = picks.some(({ data }) => data.nullCount > 0);
  const nullBitmap = hasNulls ? gatherBits(picks, length, (data) => data.nullCount > 0 && data.nullBitmap) : undefined;
  return makeData({ type, length, nullBitmap, nullCount: hasNulls ? -1 : 0, ...gatherValues(type, picks, length) });
}

function gatherValues(type: DataType, picks: Picked[], length: number): object {
  if (DataType.isBool(type)) return { data: gatherBits(picks, length, ({ values }) => values) };
  if (DataType.isStruct(type)) {
    const field = (i: number): Picked[] => picks.map(({ data, rows }) => ({ data: data.children[i], rows }));
    return { children: type.children.map((_, i) => gather(field(i))) };
  }
  if (!picks[0].data.valueOffsets) return { data: gatherFixed(picks, length) };
  const valueOffsets = gatherOffsets(picks, length);
  if (!type.children) return { valueOffsets, data: gatherBytes(picks, valueOffsets[length]) };
  return { valueOffsets, child: gather(picks.map(elementsOf)) };
}

/** Where `bitsOf` gives none, every bit is set. */
function gatherBits(picks: Picked[], length: number, bitsOf: (data: Data) => Uint8Array | false): Uint8Array {
  const gathered = new Uint8Array((length + 7) >> 3);
  let at = 0;
  for (const { data, rows } of picks) {
    const bits = bitsOf(data);
    for (let i = 0; i < rows.length; i++, at++) {
      if (!bits || isSet(bits, data.offset + rows[i])) gathered[at >> 3] |= 1 << (at & 7);
    }
  }
  return gathered;
}

/** Values move as whole words, which keeps the bits of a NaN and makes no bigint. */
function gatherFixed(picks: Picked[], length: number): ArrayBuffer {
  const { values, stride } = picks[0].data;
  const width = values.BYTES_PER_ELEMENT * stride;
  const Words = width === 1 ? Int8Array : width === 2 ? Int16Array : Int32Array;
  const count = width / Words.BYTES_PER_ELEMENT;
  const gathered = new Words(length * count);
  let at = 0;
  for (const { data, rows } of picks) {
    const words = new Words(
      data.values.buffer,
      data.values.byteOffset,
      data.values.byteLength / Words.BYTES_PER_ELEMENT,
    );
    for (let i = 0; i < rows.length; i++) {
      for (let from = rows[i] * count, end = from + count; from < end; from++) gathered[at++] = words[from];
    }
  }
  return gathered.buffer;
}

function gatherOffsets(picks: Picked[], length: number): Int32Array {
  const gathered = new Int32Array(length + 1);
  let at = 0;
  for (const { data, rows } of picks) {
    const offsets: Int32Array = data.valueOffsets;
    for (let i = 0; i < rows.length; i++, at++)
      gathered[at + 1] = gathered[at] + offsets[rows[i] + 1] - offsets[rows[i]];
  }
  return gathered;
}

function gatherBytes(picks: Picked[], size: number): Uint8Array {
  const gathered = new Uint8Array(size);
  let at = 0;
  for (const { data, rows } of picks) {
    const [bytes, offsets]: [Uint8Array, Int32Array] = [data.values, data.valueOffsets];
    for (let i = 0; i < rows.length; i++) {
      for (let from = offsets[rows[i]], end = offsets[rows[i] + 1]; from < end; from++) gathered[at++] = bytes[from];
    }
  }
  return gathered;
}

function elementsOf({ data: { children, valueOffsets: offsets }, rows }: Picked): Picked {
  const elements: number[] = [];
  for (const row of rows)
    for (let element = offsets[row]; element < offsets[row + 1]; element++) elements.push(element);
  return { data: children[0], rows: Int32Array.from(elements) };
}
