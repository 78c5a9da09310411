import { notSupported } from "@/lib/common/errors";
import { ByteBuffer, SPACE, textAt } from "@/lib/formats/bytes";
import { readInteger } from "@/lib/formats/values/numbers";
import { sha224, sha384, sha512 } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { storedType } from "../../runtime/physical";
import { LONG_DIGITS } from "../../types/coercion";
import { BINARY, containsKind, INT, LONG, STRING, type DataType } from "../../types/data-type";
import { family, type Call, type Rule } from "../declare/define";
import { mismatch } from "../declare/errors";
import { isBinary, ONLY_STRING } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import type { Namer } from "../declare/share";
import { asInt, asLong, asText, fieldOf, mapList, when } from "../declare/sql";
import { crc32, murmur3, xxHash64 } from "./algorithms";
import { Word64 } from "./word64";

const define = family("hash");

const SEED = 42;

/**
 * Spark hashes a row by feeding each value that is not null into the next as its seed. This lists those
 * values as words: a letter that says how the value becomes bytes, then its text and a space. A string is its
 * size in bytes, with the string itself after the space. Null gives no word.
 */
function wordsSql(sql: string, dataType: DataType, emit: Namer): string {
  const word = (letter: string, text: string): string => `('${letter}' || ${asText(text)} || ' ')`;
  // Spark's two ways of running a query give different hashes for these.
  if (dataType.kind === "calendarInterval") throw notSupported("a hash of an INTERVAL of both months and days");
  const type = storedType(dataType);
  switch (type.kind) {
    case "array":
      return `list_aggregate(${mapList(emit, sql, (element) => wordsSql(element, type.element, emit))}, 'string_agg', '')`;
    case "struct":
      return `concat(${type.fields.map((field, i) => wordsSql(fieldOf(sql, i), field.type, emit)).join(", ")})`;
    case "string":
      return `(${word("s", `strlen(${sql})`)} || ${sql})`;
    case "binary":
      return word("b", `hex(${sql})`);
    case "decimal":
      return word(type.precision > LONG_DIGITS ? "n" : "l", `replace(${asText(sql)}, '.', '')`);
    case "float":
    case "double":
      return word(type.kind[0], sql);
    case "date":
      return word("i", `${sql} - DATE '1970-01-01'`);
    case "timestamp":
      return word("l", `epoch_us(${sql})`);
    default:
      return type.kind === "long" ? word("l", sql) : word("i", asInt(sql));
  }
}

/** Adding zero turns -0.0 into 0.0. */
const realOf = (text: string): number => Number(text.replace("inf", "Infinity")) + 0;

const number = new DataView(new ArrayBuffer(8));
const NUMBER_BYTES = new Uint8Array(number.buffer);

/** Puts a word's number into `number`, and gives how many bytes it takes. */
function readNumber(letter: string, bytes: Uint8Array, start: number, end: number): number {
  if (letter === "f") number.setFloat32(0, realOf(textAt(bytes, start, end)), true);
  else if (letter === "d") number.setFloat64(0, realOf(textAt(bytes, start, end)), true);
  else {
    const whole = readInteger(bytes, start, end) ?? 0;
    if (typeof whole === "bigint") number.setBigInt64(0, whole, true);
    else {
      number.setInt32(0, whole, true);
      number.setInt32(4, Math.floor(whole / 2 ** 32), true);
    }
  }
  return letter === "i" || letter === "f" ? 4 : 8;
}

function shortestBytes(value: bigint): Uint8Array {
  let size = 1;
  while (BigInt.asIntN(8 * size, value) !== value) size++;
  return hexToBytes(
    BigInt.asUintN(8 * size, value)
      .toString(16)
      .padStart(2 * size, "0"),
  );
}

const buffer = new ByteBuffer();

type Step<Hash> = (bytes: Uint8Array, seed: Hash, start: number, end: number) => Hash;

function hashOfWords<Hash>(words: string, step: Step<Hash>, seed: Hash): Hash {
  const bytes = buffer.replaceWith(words);
  const { length } = buffer;
  let hash = seed;
  for (let at = 0; at < length;) {
    const letter = String.fromCharCode(bytes[at]);
    const start = at + 1;
    while (bytes[at] !== SPACE) at++;
    const end = at++;
    if (letter === "s") hash = step(bytes, hash, at, (at += Number(readInteger(bytes, start, end))));
    else if (letter === "b" || letter === "n") {
      const text = textAt(bytes, start, end);
      const own = letter === "b" ? hexToBytes(text) : shortestBytes(BigInt(text));
      hash = step(own, hash, 0, own.length);
    } else hash = step(NUMBER_BYTES, hash, 0, readNumber(letter, bytes, start, end));
  }
  return hash;
}

export const xxHashOf = (words: string): Word64 => hashOfWords(words, xxHash64, new Word64().set(0, SEED));

const murmurOfWords = inJavaScript(["string"], "int", (words) => hashOfWords(words, murmur3, SEED));
const xxHashOfWords = inJavaScript(["string"], "long", (words) => xxHashOf(words).toBigInt());

export const allWords = (values: string[], types: DataType[], emit: Namer): string =>
  `concat(${values.map((value, i) => wordsSql(value, types[i], emit)).join(", ")})`;

export const murmurSql = (value: string, type: DataType, emit: Namer): string =>
  murmurOfWords(allWords([value], [type], emit));

function requireHashable(call: Call): void {
  for (const kind of ["map", "variant"] as const) {
    if (!call.types.some((type) => containsKind(type, kind))) continue;
    const name = kind.toUpperCase();
    throw mismatch(
      call,
      `HASH_${name}_TYPE`,
      `Input to the function \`${call.name}\` cannot contain elements of the "${name}" type.`,
    );
  }
}

const rowHash = (returns: DataType, hash: (words: string) => string): Rule => ({
  takesAnyValue: true,
  form: (call) => {
    requireHashable(call);
    return { returns, nullable: false, sql: (values, { emit, types }) => hash(allWords(values, types, emit)) };
  },
});

const OTHER_SHA2 = new Map([224, 384, 512].map((bits, i) => [bits, [sha224, sha384, sha512][i]]));

const otherSha2 = inJavaScript(["binary", "int"], "string", (bytes, bits) => {
  const digest = OTHER_SHA2.get(bits)?.(bytes);
  return digest && bytesToHex(digest);
});

const checksum = inJavaScript(["binary"], "double", crc32);

const textChecksum = inJavaScript(["string"], "double", (text) => {
  const bytes = buffer.replaceWith(text);
  return crc32(bytes, buffer.length);
});

const digest = (name: string): Rule => ({
  takesAnyValue: true,
  takes: [BINARY],
  returns: STRING,
  sql: ([bytes]) => `${name}(${bytes})`,
});

export const HASH_FUNCTIONS = [
  define("hash(col, ...cols)", "A 32-bit Murmur3 hash of the arguments.", rowHash(INT, murmurOfWords)),
  define("xxhash64(col, ...cols)", "A 64-bit xxHash of the arguments.", rowHash(LONG, xxHashOfWords)),
  define("md5(col)", "The MD5 digest, in hexadecimal.", digest("md5")),
  define("sha1(col)", "The SHA-1 digest, in hexadecimal.", { ...digest("sha1"), aliases: ["sha"] }),
  define("sha2(col, 'numBits)", "The SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal.", {
    takesAnyValue: true,
    takes: [BINARY, INT],
    returns: STRING,
    nullable: true,
    sql: ([bytes, bits]) => when(`${bits} IN (0, 256)`, `sha256(${bytes})`, otherSha2(bytes, bits)),
  }),
  define("crc32(col)", "The CRC-32 checksum.", {
    takes: [[BINARY, ONLY_STRING]],
    returns: LONG,
    sql: ([value], { types }) => asLong((isBinary(types[0]) ? checksum : textChecksum)(value)),
  }),
];
