/** Text as bytes, and codes made from text. */
import { notSupported, sparkError } from "@/lib/common/errors";
import { encodeText } from "@/lib/common/text";
import { lookUp } from "../../session";
import { BINARY, BOOLEAN, STRING, type DataType } from "../../types/data-type";
import { castSql } from "../cast/cast";
import { orFail } from "../cast/conversion";
import { repairedText } from "../cast/to-text";
import { commonType, constantText, requireConstant } from "../declare/arguments";
import { family, type Call, type Form, type Rule } from "../declare/define";
import { message, mismatch, raise, runtimeError, shown } from "../declare/errors";
import { ANY, isBinary, ONLY_STRING } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { choose, when, type Branch } from "../declare/sql";
import { fromHex } from "../math/integers";
import { comparedType } from "../operators/comparison";
import { TEXT_OR_BYTES } from "./basic";

const define = family("string");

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

const encoded = inJavaScript(["string", "string"], "binary", (text, name) =>
  withCharset(name, (charset) => charset.encode(text)),
);
const decoded = inJavaScript(["binary", "string"], "string", (bytes, name) =>
  withCharset(name, (charset) => charset.decode(bytes)),
);
const validText = inJavaScript(["binary"], "string", strictDecoder("utf-8"));

/** `decode(value, search, result, …, default)` is a CASE in which null matches null. */
function decodeAsCase(call: Call): Form {
  const last = call.types.length - 1;
  const isSearch = (i: number): boolean => i % 2 === 1 && i < last;
  const returns = commonType(call, [
    ...call.types.filter((_, i) => i > 0 && !isSearch(i)),
    ...(last % 2 === 0 ? [STRING] : []),
  ]);
  const inputs = call.types.map((_, i) => (i === 0 ? undefined : isSearch(i) ? comparedType(call, 0, i) : returns));
  return {
    inputs,
    returns,
    nullable: last % 2 === 0 || call.args.some((arg, i) => i > 0 && !isSearch(i) && arg.nullable),
    sql: (args, { emit, mode, types }) => {
      const branches = args.flatMap((search, i): Branch[] =>
        isSearch(i)
          ? [[`${castSql(args[0], types[0], types[i], mode, emit)} IS NOT DISTINCT FROM ${search}`, args[i + 1]]]
          : [],
      );
      return choose(branches, last % 2 === 1 ? args[last] : "NULL");
    },
  };
}

const BASE64 = "([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}(==)?|[A-Za-z0-9+/]{3}=?)?";

/** Skips whatever is not a digit of base 64, as Java's MIME decoder does. */
const fromBase64 = inJavaScript(["string"], "binary", (text) => {
  const digits = text.replace(/[^A-Za-z0-9+/=]/g, "");
  if (!new RegExp(`^${BASE64}$`).test(digits))
    throw runtimeError("INVALID_ARGUMENT", `'${text}' is not valid base 64.`);
  return Uint8Array.from(unitsOf(atob(digits)));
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

const toBase64 = (bytes: string): string =>
  `rtrim(regexp_replace(base64(${bytes}), '.{76}', '\\0' || chr(13) || chr(10), 'g'), chr(13) || chr(10))`;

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

const SOUNDEX_CODES = "01230127022455012623017202";

const soundex = inJavaScript(["string"], "string", (text) => {
  if (!/^[a-z]/i.test(text)) return text;
  const codeOf = (character: string): string =>
    /[a-z]/i.test(character) ? SOUNDEX_CODES[parseInt(character, 36) - 10] : "0";
  // H and W, coded 7, do not separate equal codes.
  const codes = codeOf(text[0]) + Array.from(text.slice(1), codeOf).join("").replaceAll("7", "");
  const digits = codes
    .replace(/(.)\1+/g, "$1")
    .slice(1)
    .replaceAll("0", "");
  return (text[0].toUpperCase() + digits).padEnd(4, "0").slice(0, 4);
});

/** An empty replacement keeps the characters of that kind. */
const masked = inJavaScript(
  ["string", "string", "string", "string", "string"],
  "string",
  (text, upper, lower, digit, other) =>
    text.replace(
      /(\p{Lu})|(\p{Ll})|(\p{Nd})|[^]/gu,
      (character, ...kinds) => (kinds[0] ? upper : kinds[1] ? lower : kinds[2] ? digit : other) || character,
    ),
);

const passesLuhn = inJavaScript(["string"], "boolean", (text) => {
  const digits = Array.from(text, Number).reverse();
  const sum = digits.reduce(
    (total, digit, i) => total + (i % 2 === 0 ? digit : ((digit * 2) % 10) + Math.floor(digit / 5)),
    0,
  );
  return /^\d+$/.test(text) && sum % 10 === 0;
});

/** A string is always valid here, so only bytes can fail these checks. */
const ofUtf8 = (returns: DataType, sql: (bytes: string) => string): Rule => ({
  takes: [TEXT_OR_BYTES],
  returns,
  nullable: true,
  sql: ([value], { types }) => sql(isBinary(types[0]) ? value : `encode(${value})`),
});

export const CODE_FUNCTIONS = [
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
  define("soundex(col)", "A code for how a name sounds in English.", {
    takes: [ONLY_STRING],
    returns: STRING,
    sql: ([text]) => soundex(text),
  }),
  define("mask(col, upperChar?, lowerChar?, digitChar?, otherChar?)", "Hides letters and digits behind X, x and n.", {
    takes: [ONLY_STRING],
    defaults: ["X", "x", "n", null],
    form: (call) => {
      if ([1, 2, 3, 4].some((i) => (constantText(call, i) ?? "x").length !== 1)) {
        throw mismatch(call, "INPUT_SIZE_NOT_ONE", "Length of each replacement should be 1.");
      }
      return {
        returns: STRING,
        nullable: true,
        sql: ([text, ...marks]) => masked(text, ...marks.map((mark) => `coalesce(${mark}, '')`)),
      };
    },
  }),
  define("luhn_check(str)", "Whether digits pass the check that card numbers use.", {
    sqlOnly: true,
    takes: [STRING],
    returns: BOOLEAN,
    nullable: true,
    sql: ([text]) => passesLuhn(text),
  }),
];
