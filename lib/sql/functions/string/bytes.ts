/** Text as bytes and bytes as text. */
import { lookUp } from "../../session";
import { sparkError } from "@/lib/common/errors";
import { BINARY, BOOLEAN, STRING, type DataType } from "../../types/data-type";
import { orFail } from "../cast/conversion";
import { repairedText } from "../cast/to-text";
import { decodeAsCase } from "../conditional";
import { constantText, requireConstant } from "../declare/arguments";
import { family, type Call, type Form, type Rule } from "../declare/define";
import { message, mismatch, raise, runtimeError, shown } from "../declare/errors";
import { ANY, isBinary } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { when } from "../declare/sql";
import { TEXT_OR_BYTES } from "./basic";
import { decoded, encoded, validText } from "./charsets";

const define = family("string");

function fromHex(text: string): string {
  return when(`regexp_full_match(${text}, '[0-9a-fA-F]*')`, `unhex(${text})`);
}

const BASE64 = "([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}(==)?|[A-Za-z0-9+/]{3}=?)?";

/** Skips whatever is not a digit of base 64, as Java's MIME decoder does. */
const fromBase64 = inJavaScript(["string"], "binary", (text) => {
  const digits = text.replace(/[^A-Za-z0-9+/=]/g, "");
  if (!new RegExp(`^${BASE64}$`).test(digits))
    throw runtimeError("INVALID_ARGUMENT", `'${text}' is not valid base 64.`);
  return Uint8Array.from(atob(digits), (character) => character.charCodeAt(0));
});

const toBinary = (isTry: boolean): Rule => ({
  takes: [STRING],
  form: (call) => {
    const format = call.args.length > 1 ? constantText(call, 1)?.toLowerCase() : "hex";
    const readers: Partial<Record<string, (text: string) => string>> = {
      hex: fromHex,
      base64: (text) =>
        when(`regexp_full_match(regexp_replace(${text}, '\\s', '', 'g'), '${BASE64}')`, fromBase64(text)),
      utf8: (text) => `encode(${text})`,
    };
    const read = format === undefined ? undefined : lookUp(readers, format.replace("utf-8", "utf8"));
    if (!read && format !== undefined && !isTry) {
      throw mismatch(
        call,
        "INVALID_ARG_VALUE",
        `The fmt value must be one of 'hex', 'utf-8', 'utf8' or 'base64', but got '${format}'.`,
      );
    }
    const sql = ([text]: string[]): string => {
      const failure = raise(
        "CONVERSION_INVALID_INPUT",
        message`The value '${shown(text)}' ('${format ?? ""}') cannot be converted to "BINARY" because it is malformed.`,
      );
      return read ? orFail(isTry ? "try" : "ansi", read(text), text, failure) : "CAST(NULL AS BLOB)";
    };
    return { returns: BINARY, nullable: isTry || format !== "base64" || undefined, sql };
  },
});

const BYTES_IN_A_LINE = 57;

function toBase64(bytes: string): string {
  const lines = `rtrim(regexp_replace(base64(${bytes}), '.{76}', '\\0' || chr(13) || chr(10), 'g'), chr(13) || chr(10))`;
  return when(`octet_length(${bytes}) > ${BYTES_IN_A_LINE}`, lines, `base64(${bytes})`);
}

/** `to_char` of a binary value. */
export function bytesAsText(call: Call): Form {
  const writers: Record<string, (bytes: string) => string> = {
    base64: toBase64,
    hex: (bytes) => `hex(${bytes})`,
    "utf-8": (bytes) => decoded(bytes, "'UTF-8'"),
  };
  const format = String(requireConstant(call, 1)).toLowerCase();
  const write = lookUp(writers, format);
  if (write) return { returns: STRING, nullable: format === "utf-8" || undefined, sql: ([bytes]) => write(bytes) };
  const text = `The value of parameter(s) \`format\` in \`${call.name}\` is invalid: expects one of binary formats 'base64', 'hex', 'utf-8', but got '${format}'.`;
  throw sparkError("INVALID_PARAMETER_VALUE.BINARY_FORMAT", text, { sqlState: "22023" });
}

/** A string is always valid here, so only bytes can fail these checks. */
const ofUtf8 = (returns: DataType, sql: (bytes: string) => string): Rule => ({
  takes: [TEXT_OR_BYTES],
  returns,
  nullable: true,
  sql: ([value], { types }) => sql(isBinary(types[0]) ? value : `encode(${value})`),
});

export const BYTE_FUNCTIONS = [
  define("encode(col, 'charset)", "Text as bytes in a character set.", {
    takes: [STRING],
    returns: BINARY,
    nullable: true,
    sql: (args) => encoded(...args),
  }),
  define(
    "decode(col, 'charset, ...more)",
    "Bytes as text in a character set; with more arguments, a lookup like CASE.",
    {
      takes: [ANY],
      form: (call) =>
        call.args.length > 2
          ? decodeAsCase(call)
          : { inputs: [BINARY, STRING], returns: STRING, nullable: true, sql: (args) => decoded(...args) },
    },
  ),
  define("base64(col)", "Bytes in base 64, in lines of 76 characters.", {
    takes: [BINARY],
    returns: STRING,
    sql: ([bytes]) => toBase64(bytes),
  }),
  define("unbase64(col)", "The bytes that base 64 text stands for.", {
    takes: [STRING],
    returns: BINARY,
    sql: ([text]) => fromBase64(text),
  }),
  define("to_binary(col, format?)", "Reads hex, base64 or utf-8 text as bytes.", toBinary(false)),
  define("try_to_binary(col, format?)", "Reads text as bytes, giving null for bad text.", toBinary(true)),
  define(
    "is_valid_utf8(str)",
    "Whether the bytes are valid UTF-8.",
    ofUtf8(BOOLEAN, (bytes) => when(`${bytes} IS NOT NULL`, `${validText(bytes)} IS NOT NULL`)),
  ),
  define("make_valid_utf8(str)", "The text, with U+FFFD in place of invalid bytes.", ofUtf8(STRING, repairedText)),
  define("try_validate_utf8(str)", "The text when it is valid UTF-8, else null.", ofUtf8(STRING, validText)),
  define(
    "validate_utf8(str)",
    "The text when it is valid UTF-8; otherwise it fails.",
    ofUtf8(STRING, (bytes) =>
      orFail(
        "ansi",
        validText(bytes),
        bytes,
        raise("INVALID_UTF8_STRING", message`Invalid UTF8 byte sequence found in string: ${shown(bytes)}.`),
      ),
    ),
  ),
  family("math")("unhex(col)", "The bytes that hexadecimal digits stand for, or null.", {
    takes: [STRING],
    returns: BINARY,
    nullable: true,
    sql: ([text]) => fromHex(text),
  }),
];
