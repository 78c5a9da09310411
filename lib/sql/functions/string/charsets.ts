/** The character sets of `encode` and `decode`. */
import { notSupported } from "@/lib/common/errors";
import { encodeText } from "@/lib/common/text";
import { runtimeError } from "../declare/errors";
import { inJavaScript } from "../declare/javascript";

interface Charset {
  encode(text: string): Uint8Array | undefined;
  decode(bytes: Uint8Array): string | undefined;
}

function strictDecoder(label: string): Charset["decode"] {
  return (bytes) => {
    try {
      return new TextDecoder(label, { fatal: true, ignoreBOM: true }).decode(bytes);
    } catch {
      return undefined;
    }
  };
}

const unitsOf = (text: string): number[] => text.split("").map((unit) => unit.charCodeAt(0));

const singleByte = (limit: number): Charset => ({
  encode: (text) => (unitsOf(text).every((unit) => unit < limit) ? Uint8Array.from(unitsOf(text)) : undefined),
  decode: (bytes) =>
    bytes.every((byte) => byte < limit) ? Array.from(bytes, (byte) => String.fromCharCode(byte)).join("") : undefined,
});

const utf16 = (order: "be" | "le"): Charset => ({
  encode: (text) =>
    Uint8Array.from(unitsOf(text).flatMap((unit) => (order === "be" ? [unit >> 8, unit] : [unit, unit >> 8]))),
  decode: strictDecoder(`utf-16${order}`),
});

const CHARSETS = new Map<string, Charset>([
  ["UTF-8", { encode: encodeText, decode: strictDecoder("utf-8") }],
  ["US-ASCII", singleByte(128)],
  ["ISO-8859-1", singleByte(256)],
  ["UTF-16BE", utf16("be")],
  ["UTF-16LE", utf16("le")],
  [
    "UTF-16",
    {
      encode: (text) => utf16("be").encode(text && `\ufeff${text}`),
      decode: (bytes) =>
        utf16(bytes[0] === 0xff && bytes[1] === 0xfe ? "le" : "be")
          .decode(bytes)
          ?.replace(/^\ufeff/, ""),
    },
  ],
]);

function withCharset<T>(name: string, convert: (charset: Charset) => T | undefined): T {
  const charset = CHARSETS.get(name.toUpperCase());
  if (name.toUpperCase() === "UTF-32") throw notSupported("the character set UTF-32");
  if (!charset) {
    const text = `The value of parameter(s) \`charset\` is invalid: expects one of ${[...CHARSETS.keys()].join(", ")}, but got ${name}.`;
    throw runtimeError("INVALID_PARAMETER_VALUE.CHARSET", text, "IllegalArgumentException");
  }
  const result = convert(charset);
  if (result === undefined)
    throw runtimeError("MALFORMED_CHARACTER_CODING", `Invalid value found when converting with ${name}.`);
  return result;
}

export const encoded = inJavaScript(["string", "string"], "binary", (text, name) =>
  withCharset(name, (charset) => charset.encode(text)),
);
export const decoded = inJavaScript(["binary", "string"], "string", (bytes, name) =>
  withCharset(name, (charset) => charset.decode(bytes)),
);
export const validText = inJavaScript(["binary"], "string", strictDecoder("utf-8"));
