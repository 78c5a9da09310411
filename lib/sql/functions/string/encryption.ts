/** AES, laid out as Spark does: the initialisation vector, then the cipher text. */
import { cbc, ecb, gcm } from "@noble/ciphers/aes.js";
import { concatBytes, randomBytes } from "@noble/hashes/utils.js";
import { messageOf, SparkError, sparkError } from "@/lib/common/errors";
import { BINARY, STRING } from "../../types/data-type";
import { family, type Rule } from "../declare/define";
import { runtimeError } from "../declare/errors";
import { inJavaScript } from "../declare/javascript";

const define = family("string");

type Bytes = Uint8Array;

interface Mode {
  padding: string;
  vectorLength: number;
  cipher(key: Bytes, vector: Bytes, extra: Bytes): Record<"encrypt" | "decrypt", (bytes: Bytes) => Bytes>;
}

const MODES = new Map<string, Mode>([
  ["ECB", { padding: "PKCS", vectorLength: 0, cipher: (key) => ecb(key) }],
  ["CBC", { padding: "PKCS", vectorLength: 16, cipher: (key, vector) => cbc(key, vector) }],
  ["GCM", { padding: "NONE", vectorLength: 12, cipher: gcm }],
]);

const invalid = (subclass: string, name: string, reason: string): SparkError =>
  runtimeError(
    `INVALID_PARAMETER_VALUE.${subclass}`,
    `The value of parameter(s) \`${name}\` in \`aes_encrypt\`/\`aes_decrypt\` is invalid: ${reason}.`,
  );

const unsupported = (subclass: string, what: string): SparkError =>
  sparkError(`UNSUPPORTED_FEATURE.${subclass}`, `The feature is not supported: ${what}.`, {
    exception: "SparkRuntimeException",
    sqlState: "0A000",
  });

function modeOf(key: Bytes, name: string, padding: string, extra: Bytes): Mode {
  if (![16, 24, 32].includes(key.length)) {
    throw invalid(
      "AES_KEY_LENGTH",
      "key",
      `expects a binary value with 16, 24 or 32 bytes, but got ${key.length} bytes`,
    );
  }
  const mode = MODES.get(name.toUpperCase());
  if (!mode || ![mode.padding, "DEFAULT"].includes(padding.toUpperCase())) {
    throw unsupported("AES_MODE", `AES-${name} with the padding ${padding}`);
  }
  if (extra.length > 0 && name.toUpperCase() !== "GCM") {
    throw unsupported("AES_MODE_AAD", `AES-${name} with additional authenticated data`);
  }
  return mode;
}

/** The last argument is there only to make DuckDB call it for every row. */
const encrypted = inJavaScript(
  ["binary", "binary", "string", "string", "binary", "binary", "double"],
  "binary",
  (input, key, name, padding, given, extra) => {
    const { vectorLength, cipher } = modeOf(key, name, padding, extra);
    if (given.length > 0 && vectorLength === 0)
      throw unsupported("AES_MODE_IV", `AES-${name} with an initialization vector`);
    const vector = given.length > 0 ? given : randomBytes(vectorLength);
    if (vector.length !== vectorLength) {
      throw invalid("AES_IV_LENGTH", "iv", `expects ${vectorLength} bytes, but got ${vector.length} bytes`);
    }
    return concatBytes(vector, cipher(key, vector, extra).encrypt(input));
  },
);

const decrypted = inJavaScript(
  ["binary", "binary", "string", "string", "binary", "boolean"],
  "binary",
  (input, key, name, padding, extra, isTry) => {
    try {
      const { vectorLength, cipher } = modeOf(key, name, padding, extra);
      return cipher(key, input.slice(0, vectorLength), extra).decrypt(input.slice(vectorLength));
    } catch (error) {
      if (isTry) return null;
      throw error instanceof SparkError ? error : invalid("AES_CRYPTO_ERROR", "expr, key", messageOf(error));
    }
  },
);

const decrypting = (isTry: boolean): Rule => ({
  takes: [BINARY, BINARY, STRING, STRING, BINARY],
  defaults: ["GCM", "DEFAULT", ""],
  returns: BINARY,
  nullable: true,
  sql: (args) => decrypted(...args, isTry),
});

export const ENCRYPTION_FUNCTIONS = [
  define("aes_encrypt(input, key, mode?, padding?, iv?, aad?)", "Encrypts with AES in the mode GCM, CBC or ECB.", {
    takes: [BINARY, BINARY, STRING, STRING, BINARY],
    defaults: ["GCM", "DEFAULT", "", ""],
    returns: BINARY,
    nullable: true,
    sql: (args) => encrypted(...args, "random()"),
  }),
  define("aes_decrypt(input, key, mode?, padding?, aad?)", "Undoes `aes_encrypt`.", decrypting(false)),
  define(
    "try_aes_decrypt(input, key, mode?, padding?, aad?)",
    "Undoes `aes_encrypt`, giving null where that fails.",
    decrypting(true),
  ),
];
