/** Notes about files that are not the text that the reader takes them for. */
import { encodeText } from "@/lib/common/text";
import { startsWithAt } from "../bytes";
import { utf16Name, type Charset } from "../encoding";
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

export function inspectEncoding(
  findings: Findings,
  bytes: Uint8Array,
  format: FileFormat,
  charset: Charset,
  hasUnreadable: boolean,
): void {
  const { fileName } = findings;
  const utf16 = charset.isUtf16 ? undefined : utf16Name(bytes);
  const advice = (encoding: string, more: string): string =>
    format === "text"
      ? "The text format reads only UTF-8: save it so."
      : `Set ${setOption("encoding", encoding)}${more}.`;
  if (utf16) {
    const fix = advice(utf16, " and `multiLine` to `true`");
    findings.note("file-encoding", `${fileName} is saved as UTF-16, but it was read as ${charset.name}. ${fix}`);
  } else if (hasUnreadable) {
    const effect = findings.breaksOnUnreadable ? "its records with accents are broken" : "some characters became `�`";
    const fix = advice(
      "windows-1252",
      format === "json" ? ", and either `multiLine` to `true` or `lineSep` to `\\n`" : "",
    );
    findings.note(
      findings.breaksOnUnreadable ? "file-encoding" : "unreadable-characters",
      `${fileName} is not valid ${charset.name}, so ${effect}. Excel on Windows saves as Windows-1252. ${fix}`,
    );
  }
}

export function noteUtf16Lines(findings: Findings, format: FileFormat): void {
  const forLines = ` if it is one JSON document, or ${setOption("mode", "DROPMALFORMED")} if it has a record on each line`;
  findings.note(
    "file-encoding",
    `${findings.fileName} is saved as UTF-16 and was cut into lines before it was decoded, which leaves stray rows. ` +
      `Set ${setOption("multiLine", "true")}${format === "json" ? forLines : ""}.`,
  );
}
