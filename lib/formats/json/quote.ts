import { BACKSLASH, DOUBLE_QUOTE, SPACE, type ByteBuffer } from "../bytes";

/** A JSON string as Spark writes it, with capitals in `\u001F`. */
export function quoteJson(text: string): string {
  const quoted = JSON.stringify(text);
  if (!quoted.includes("\\u")) return quoted;
  return quoted.replace(/\\(?:u(\w{4})|.)/g, (escape, hex?: string) => (hex ? `\\u${hex.toUpperCase()}` : escape));
}

/** Ends a JSON string whose opening quote and plain text have been written, the text from `start` on. */
export function closeJsonString(out: ByteBuffer, start: number): void {
  const { bytes, length } = out;
  let at = start;
  while (at < length && bytes[at] >= SPACE && bytes[at] !== DOUBLE_QUOTE && bytes[at] !== BACKSLASH) at++;
  if (at === length) out.push(DOUBLE_QUOTE);
  else out.pushText(quoteJson(out.popText(start)).slice(1));
}
