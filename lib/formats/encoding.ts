import { notSupported, sparkError } from "@/lib/common/errors";
import { encodeText } from "@/lib/common/text";
import { isAscii, startsWithAt } from "./bytes";
import { forEachLine } from "./lines";

const UTF8_MARK = [0xef, 0xbb, 0xbf];
const LITTLE_ENDIAN_MARK = [0xff, 0xfe];
const BIG_ENDIAN_MARK = [0xfe, 0xff];

export const REPLACEMENT_CHARACTER = "\uFFFD";

type Utf16Name = "UTF-16" | "UTF-16LE" | "UTF-16BE";

/** The UTF-16 that text begins in, if it does: it has a mark, or a zero beside each ASCII character. */
export function utf16Name(bytes: Uint8Array): Utf16Name | undefined {
  if (startsWithAt(bytes, 0, LITTLE_ENDIAN_MARK) || startsWithAt(bytes, 0, BIG_ENDIAN_MARK)) return "UTF-16";
  if (bytes[0] > 0 && bytes[1] === 0 && bytes[3] === 0) return "UTF-16LE";
  return bytes[1] > 0 && bytes[0] === 0 && bytes[2] === 0 ? "UTF-16BE" : undefined;
}

/** Turns a file in the character set `name` into valid UTF-8 without a byte order mark. */
export class Charset {
  private readonly decoder: TextDecoder;
  /** In Java, plain "UTF-16" is big-endian unless the text begins with the other mark. */
  private readonly littleEndian?: TextDecoder;
  /** A browser takes this name for Windows-1252. */
  private readonly isAsciiOnly: boolean;

  constructor(readonly name: string) {
    const isPlainUtf16 = /^utf-?16$/i.test(name);
    this.isAsciiOnly = /^(?:us-)?ascii$/i.test(name);
    this.decoder = decoderFor(isPlainUtf16 ? "utf-16be" : name);
    if (isPlainUtf16) this.littleEndian = decoderFor("utf-16le");
  }

  get isUtf8(): boolean {
    return this.decoder.encoding === "utf-8";
  }

  get isUtf16(): boolean {
    return this.decoder.encoding.startsWith("utf-16");
  }

  /** `hasUnreadable` says that some bytes were no character, and became U+FFFD. */
  toUtf8(bytes: Uint8Array): { bytes: Uint8Array; hasUnreadable: boolean } {
    const { isUtf8 } = this;
    if (isUtf8 && isAscii(bytes)) return { bytes, hasUnreadable: false };
    const text = this.decode(bytes);
    const hasReplacement = text.includes(REPLACEMENT_CHARACTER);
    if (!isUtf8) return { bytes: encodeText(text), hasUnreadable: hasReplacement };
    const unmarked = startsWithAt(bytes, 0, UTF8_MARK) ? bytes.subarray(UTF8_MARK.length) : bytes;
    const valid = hasReplacement ? encodeText(text) : unmarked;
    return { bytes: valid, hasUnreadable: valid.length !== unmarked.length };
  }

  decode(bytes: Uint8Array): string {
    const { littleEndian, decoder } = this;
    if (this.isAsciiOnly) return decoder.decode(bytes).replace(/\P{ASCII}/gu, REPLACEMENT_CHARACTER);
    return (littleEndian && startsWithAt(bytes, 0, LITTLE_ENDIAN_MARK) ? littleEndian : decoder).decode(bytes);
  }
}

/** Spark cuts lines at single bytes before it decodes them, which garbles UTF-16. */
export function linesToUtf8(bytes: Uint8Array, charsetOf: (line: Uint8Array) => Charset): Uint8Array {
  const lines: string[] = [];
  forEachLine(bytes, undefined, (start, end) => {
    const line = bytes.subarray(start, end);
    lines.push(charsetOf(line).decode(line));
  });
  return encodeText(lines.join("\n"));
}

function decoderFor(name: string): TextDecoder {
  if (/^utf-?32/i.test(name)) throw notSupported(`the ${name} encoding`, "Save the file as UTF-8.");
  try {
    return new TextDecoder(name);
  } catch {
    throw sparkError(
      "INVALID_PARAMETER_VALUE.CHARSET",
      `The value of the option \`encoding\` is invalid: expects a character set such as UTF-8, UTF-16, ISO-8859-1 or windows-1252, but got ${name}.`,
      { exception: "IllegalArgumentException", sqlState: "22023" },
    );
  }
}
