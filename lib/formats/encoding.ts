import { notSupported, sparkError } from "@/lib/common/errors";
import { encodeText } from "@/lib/common/text";
import { startsWithAt } from "./bytes";
import { forEachLine } from "./lines";

const UTF8_MARK = [0xef, 0xbb, 0xbf];
const LITTLE_ENDIAN_MARK = [0xff, 0xfe];
const BIG_ENDIAN_MARK = [0xfe, 0xff];

export const REPLACEMENT_CHARACTER = "\uFFFD";

export const hasUtf16Mark = (bytes: Uint8Array): boolean =>
  startsWithAt(bytes, 0, LITTLE_ENDIAN_MARK) || startsWithAt(bytes, 0, BIG_ENDIAN_MARK);

/** Turns a file in the character set `name` into valid UTF-8 without a byte order mark. */
export class Charset {
  private readonly decoder: TextDecoder;
  /** In Java, plain "UTF-16" is big-endian unless the text begins with the other mark. */
  private readonly littleEndian?: TextDecoder;

  constructor(readonly name: string) {
    const isPlainUtf16 = /^utf-?16$/i.test(name);
    this.decoder = decoderFor(isPlainUtf16 ? "utf-16be" : name);
    if (isPlainUtf16) this.littleEndian = decoderFor("utf-16le");
  }

  get isUtf16(): boolean {
    return this.decoder.encoding.startsWith("utf-16");
  }

  /** `hasUnreadable` says that some bytes were no character, and became U+FFFD. */
  toUtf8(bytes: Uint8Array): { bytes: Uint8Array; hasUnreadable: boolean } {
    const text = this.decode(bytes);
    const hasUnreadable = text.includes(REPLACEMENT_CHARACTER);
    if (hasUnreadable || this.decoder.encoding !== "utf-8") return { bytes: encodeText(text), hasUnreadable };
    return { bytes: startsWithAt(bytes, 0, UTF8_MARK) ? bytes.subarray(UTF8_MARK.length) : bytes, hasUnreadable };
  }

  /** Spark cuts lines at single bytes before it decodes them, which garbles UTF-16. */
  linesToUtf8(bytes: Uint8Array): Uint8Array {
    const lines: string[] = [];
    forEachLine(bytes, undefined, (start, end) => lines.push(this.decode(bytes.subarray(start, end))));
    return encodeText(lines.join("\n"));
  }

  private decode(bytes: Uint8Array): string {
    const { littleEndian, decoder } = this;
    return (littleEndian && startsWithAt(bytes, 0, LITTLE_ENDIAN_MARK) ? littleEndian : decoder).decode(bytes);
  }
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
