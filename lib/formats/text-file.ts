/** A stored file as the UTF-8 text that the CSV, JSON and text readers take. */
import { Gunzip } from "fflate";
import { notSupported, sparkError, SparkError } from "@/lib/common/errors";
import { limitExceeded, LIMITS, megabytes } from "@/lib/common/limits";
import { ByteBuffer } from "./bytes";
import { Charset, linesToUtf8, utf16Name } from "./encoding";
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
  const cutsAtBytes = !options.flag("multiLine") && !options.has("lineSep");
  if (format === "json" && cutsAtBytes && !declared.isUtf8) {
    throw sparkError(
      "INVALID_OPTION_VALUE",
      `The lineSep option must be specified for the ${declared.name} encoding, unless multiLine is set.`,
      { exception: "IllegalArgumentException" },
    );
  }
  /** Unless it is told the encoding, Spark's JSON parser goes by how each document begins. */
  const isUndeclaredJson = format === "json" && !options.has("encoding");
  const charsetOf = (bytes: Uint8Array): Charset => {
    const name = isUndeclaredJson && utf16Name(bytes);
    return name ? new Charset(name) : declared;
  };
  return (stored) => {
    const raw = unpacked(stored, findings.file);
    const charset = charsetOf(raw);
    findings.breaksOnUnreadable = false;
    if (charset.isUtf16 && cutsAtBytes) {
      if (options.text("mode") !== "DROPMALFORMED" || format !== "json") noteUtf16Lines(findings, format);
      return linesToUtf8(raw, charsetOf);
    }
    const { bytes, hasUnreadable } = charset.toUtf8(raw);
    findings.breaksOnUnreadable = hasUnreadable && isUndeclaredJson;
    if (!inspectFileKind(findings, raw, format)) inspectEncoding(findings, raw, format, charset, hasUnreadable);
    return bytes;
  };
}
