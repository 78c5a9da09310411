/**
 * pandas and Polars leave their in-memory types (large lists, string views, durations) in the footer
 * under `ARROW:schema`. Spark goes by Parquet's own types, but the decoder obeys that entry and has no
 * switch for it. So the entry's key is misspelt while the decoder reads.
 */

/** The key as Thrift writes it: a string field and its length, then the start of the value's field. */
const KEY = "\x18\x0cARROW:schema\x18";
/** The footer's length and the magic word. */
const TRAILER_BYTES = 8;

export function withoutArrowHint<T>(bytes: Uint8Array, read: () => T): T {
  const end = bytes.length - TRAILER_BYTES;
  const footerBytes = end < 0 ? 0 : new DataView(bytes.buffer, bytes.byteOffset).getUint32(end, true);
  const start = end - footerBytes;
  const found = start < 0 ? -1 : new TextDecoder("latin1").decode(bytes.subarray(start, end)).lastIndexOf(KEY);
  if (found < 0) return read();
  const letter = start + found + KEY.indexOf("A");
  bytes[letter]++;
  try {
    return read();
  } finally {
    bytes[letter]--;
  }
}
