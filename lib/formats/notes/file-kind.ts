/** Notes about files that are not the text that the reader takes them for. */
import { encodeText } from "@/lib/common/text";
import { startsWithAt } from "../bytes";
import { hasUtf16Mark } from "../encoding";
import type { Findings } from "../findings";
import type { FileFormat } from "../options";
import { setOption } from "./wording";

const SAVE_AS_CSV = "No option reads it here: save the sheet as CSV UTF-8 and load that.";

const SIGNATURES: [ArrayLike<number>, (name: string) => string][] = [
  [
    [0x50, 0x4b, 0x03, 0x04],
    (name) =>
      /\.zip$/i.test(name)
        ? "a zip archive. Unpack it first."
        : `an Excel workbook or another zip file. ${SAVE_AS_CSV}`,
  ],
  [[0xd0, 0xcf, 0x11, 0xe0], () => `an Excel workbook. ${SAVE_AS_CSV}`],
  [[0x1f, 0x8b], () => "compressed with gzip. End its name with `.gz`, and it is unpacked as it is read."],
  [encodeText("PAR1\x15"), () => "a Parquet file. Use the format `parquet`, or `delta` for a table's folder."],
  [encodeText("%PDF-"), () => "a PDF. Leave it out with `pathGlobFilter`, or use the format `binaryFile`."],
];

/** Returns whether the file is of another kind. */
export function inspectFileKind(findings: Findings, bytes: Uint8Array, format: FileFormat): boolean {
  const describe = SIGNATURES.find(([signature]) => startsWithAt(bytes, 0, signature))?.[1];
  if (describe)
    findings.note("file-kind", `${findings.fileName} was read as ${format}, but it is ${describe(findings.file)}`);
  return describe !== undefined;
}

/** The name of the kind of UTF-16 that the bytes seem to be: text in a Latin script has a zero in every pair. */
function utf16Name(bytes: Uint8Array): string | undefined {
  if (hasUtf16Mark(bytes)) return "UTF-16";
  if (bytes[0] > 0 && bytes[1] === 0 && bytes[3] === 0) return "UTF-16LE";
  return bytes[1] > 0 && bytes[0] === 0 && bytes[2] === 0 ? "UTF-16BE" : undefined;
}

export function inspectEncoding(
  findings: Findings,
  bytes: Uint8Array,
  read: { format: FileFormat; encoding: string; asUtf16: boolean; hasUnreadable: boolean },
): void {
  const { fileName } = findings;
  const utf16 = read.asUtf16 ? undefined : utf16Name(bytes);
  const advice = (encoding: string, extra = "") =>
    read.format === "text"
      ? "The text format reads only UTF-8: save it so."
      : `Set ${setOption("encoding", encoding)}${extra}.`;
  if (utf16) {
    const fix =
      read.format === "json"
        ? `Set ${setOption("encoding", bytes[0] === 0xfe || bytes[0] === 0 ? "UTF-16BE" : "UTF-16LE")} and \`lineSep\` to a line feed, or save it as UTF-8.`
        : advice(utf16, " and `multiLine` to `true`");
    findings.note("file-encoding", `${fileName} is saved as UTF-16, but it was read as ${read.encoding}. ${fix}`);
  } else if (read.hasUnreadable) {
    findings.note(
      "unreadable-characters",
      `${fileName} is not valid ${read.encoding}, so some characters became \`�\`. ` +
        `Excel on Windows saves as Windows-1252. ${advice("windows-1252")}`,
    );
  }
}

export function noteUtf16Lines(findings: Findings): void {
  findings.note(
    "file-encoding",
    `${findings.fileName} was cut into lines before it was decoded, which garbles UTF-16. Set ${setOption("multiLine", "true")} too.`,
  );
}
