/** A stored file as the UTF-8 text that the CSV, JSON and text readers take. */
import { Gunzip } from "fflate";
import { notSupported, sparkError, SparkError } from "@/lib/common/errors";
import { limitExceeded, LIMITS, megabytes } from "@/lib/common/limits";
import { ByteBuffer } from "./bytes";
import { Charset, hasUtf16Mark } from "./encoding";
import type { Findings } from "./findings";
import { inspectEncoding, inspectFileKind, noteUtf16Lines } from "./notes/file-kind";
import type { FileFormat, OptionSet } from "./options";

/** Small enough that one step cannot unpack to far beyond the limit. */
const GZIP_STEP = 16 * 1024;

export const CORRUPT_FILE = "CANNOT_DECOMPRESS_FILE";

function gunzip(bytes: Uint8Array, path: string): Uint8Array {
  const output = new ByteBuffer();
  const stream = new Gunzip((chunk) => {
    if (output.length + chunk.length > LIMITS.fileBytes) {
      throw limitExceeded(`${path}, once unpacked,`, `${megabytes(LIMITS.fileBytes)} a file`);
    }
    output.pushRange(chunk);
  });
  try {
    for (let at = 0; at < bytes.length; at += GZIP_STEP) {
      stream.push(bytes.subarray(at, at + GZIP_STEP), at + GZIP_STEP >= bytes.length);
    }
  } catch (error) {
    if (error instanceof SparkError) throw error;
    throw sparkError(CORRUPT_FILE, "java.io.IOException: not a whole gzip file", { exception: "SparkException" });
  }
  return output.bytes.subarray(0, output.length);
}

function unpacked(bytes: Uint8Array, path: string): Uint8Array {
  const codec = /\.(gz|bz2|deflate|lz4|snappy|zst)$/.exec(path)?.[1];
  if (codec && codec !== "gz") throw notSupported(`files compressed as .${codec}`, "Use gzip, or unpack them first.");
  return codec ? gunzip(bytes, path) : bytes;
}

/** Returns the function that opens `findings.file`, given its stored bytes. */
export function textFileOpener(
  format: FileFormat,
  options: OptionSet,
  findings: Findings,
): (stored: Uint8Array) => Uint8Array {
  const declared = new Charset(options.text("encoding") ?? "UTF-8");
  const multiLine = options.flag("multiLine");
  const cutsBeforeDecoding = declared.isUtf16 && !multiLine && !options.has("lineSep");
  if (cutsBeforeDecoding && format === "json") {
    throw sparkError(
      "INVALID_OPTION_VALUE",
      `JSON in ${declared.name} needs the option multiLine, or else the option lineSep with UTF-16LE or UTF-16BE.`,
      { exception: "IllegalArgumentException" },
    );
  }
  const followsMark = format === "json" && multiLine && !options.has("encoding");
  return (stored) => {
    const raw = unpacked(stored, findings.file);
    if (cutsBeforeDecoding) {
      noteUtf16Lines(findings);
      return declared.linesToUtf8(raw);
    }
    const charset = followsMark && hasUtf16Mark(raw) ? new Charset("UTF-16") : declared;
    const { bytes, hasUnreadable } = charset.toUtf8(raw);
    if (!inspectFileKind(findings, raw, format)) {
      inspectEncoding(findings, raw, { format, encoding: charset.name, asUtf16: charset.isUtf16, hasUnreadable });
    }
    return bytes;
  };
}
