import { notSupported } from "@/lib/common/errors";
import { sha224, sha384, sha512 } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { storedType } from "../../runtime/physical";
import { LONG_DIGITS } from "../../types/coercion";
import { BINARY, containsKind, INT, LONG, STRING, type DataType } from "../../types/data-type";
import { family, type Call, type Rule } from "../declare/define";
import { mismatch } from "../declare/errors";
import { inJavaScript } from "../declare/javascript";
import type { Namer } from "../declare/share";
import { asInt, asLong, asText, fieldOf, mapList, when } from "../declare/sql";
import { crc32, murmur3, xxHash64 } from "./algorithms";

const define = family("hash");

const SEED = 42;

/**
 * Spark hashes a row by feeding each value that is not null into the next as its seed. This lists those
 * values as words: a letter that says how the value becomes bytes, then its text. Null gives no word.
 */
function wordsSql(sql: string, dataType: DataType, emit: Namer): string {
  const word = (letter: string, text: string): string => `(' ${letter}' || ${asText(text)})`;
  // Spark's two ways of running a query give different hashes for these.
  if (dataType.kind === "calendarInterval") throw notSupported("a hash of an INTERVAL of both months and days");
  const type = storedType(dataType);
  switch (type.kind) {
    case "array":
      return `list_aggregate(${mapList(emit, sql, (element) => wordsSql(element, type.element, emit))}, 'string_agg', '')`;
    case "struct":
      return `concat(${type.fields.map((field, i) => wordsSql(fieldOf(sql, i), field.type, emit)).join(", ")})`;
    case "string":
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

const scratch = new DataView(new ArrayBuffer(8));
const [FOUR_BYTES, EIGHT_BYTES] = [4, 8].map((size) => new Uint8Array(scratch.buffer, 0, size));

/** The bytes of a number last only until the next call. */
function bytesOf(word: string): Uint8Array {
  const [letter, text] = [word[0], word.slice(1)];
  if (letter === "b") return hexToBytes(text);
  if (letter === "n") return shortestBytes(BigInt(text));
  if (letter === "i") scratch.setInt32(0, Number(text), true);
  else if (letter === "f") scratch.setFloat32(0, realOf(text), true);
  else if (letter === "l") scratch.setBigInt64(0, BigInt(text), true);
  else scratch.setFloat64(0, realOf(text), true);
  return letter === "i" || letter === "f" ? FOUR_BYTES : EIGHT_BYTES;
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

const chained =
  <Hash>(hash: (bytes: Uint8Array, seed: Hash) => Hash, first: Hash) =>
  (words: string): Hash =>
    words
      .split(" ")
      .slice(1)
      .reduce((seed, word) => hash(bytesOf(word), seed), first);

const murmurOfWords = inJavaScript(["string"], "int", chained(murmur3, SEED));
const xxHashOfWords = inJavaScript(["string"], "long", chained(xxHash64, BigInt(SEED)));

const allWords = (values: string[], types: DataType[], emit: Namer): string =>
  `concat(${values.map((value, i) => wordsSql(value, types[i], emit)).join(", ")})`;

export const murmurSql = (value: string, type: DataType, emit: Namer): string =>
  murmurOfWords(allWords([value], [type], emit));

export const xxHashSql = (value: string, type: DataType, emit: Namer): string =>
  xxHashOfWords(allWords([value], [type], emit));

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
    takes: [BINARY],
    returns: LONG,
    sql: ([bytes]) => asLong(checksum(bytes)),
  }),
];
