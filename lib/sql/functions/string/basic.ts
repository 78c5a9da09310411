/** Case, length, padding and joining. */
import { arrayOf, BINARY, INT, LONG, STRING, type DataType } from "../../types/data-type";
import { family, firstType, labelledAs, type Call, type Rule } from "../declare/define";
import { raise } from "../declare/errors";
import { isBinary } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { share } from "../declare/share";
import { withinSizeLimit } from "../declare/sizes";
import { asInt, filterList, joinList, present, unlessNull, when } from "../declare/sql";
import type { CallSite, FunctionDefinition } from "../definition";

const define = family("string");

export const TEXT_OR_BYTES = [STRING, BINARY];

export const isAscii = (text: string): string => `coalesce(strlen(${text}) = length(${text}), TRUE)`;

const toUpper = inJavaScript(["string"], "string", (text) => text.toUpperCase());
const toLower = inJavaScript(["string"], "string", (text) => text.toLowerCase());

/** The title-case letters, such as ǅ, by their lower case. They all lie in two blocks. */
const TITLE_LETTERS = new Map(
  [0x1c0, 0x1f80]
    .flatMap((start) => Array.from({ length: 0x80 }, (_, i) => String.fromCodePoint(start + i)))
    .filter((letter) => /\p{Lt}/u.test(letter))
    .map((letter) => [letter.toLowerCase(), letter]),
);

const [SMALL_A, SMALL_Z, CAPITAL_A] = [..."azA"].map((letter) => letter.charCodeAt(0));

function titleLetter(letter: string): string {
  if (/\p{Script=Georgian}/u.test(letter)) return letter;
  const [capital, ...rest] = TITLE_LETTERS.get(letter.toLowerCase()) ?? letter.toUpperCase();
  return capital + rest.join("").toLowerCase();
}

/** A word is lowered whole, as the form of a sigma depends on what stands before it. */
const titleWord = (word: string, first: string): string =>
  titleLetter(first) + word.toLowerCase().slice(first.toLowerCase().length);

function asciiTitle(text: string): string {
  const lower = text.toLowerCase();
  let title = "";
  for (let start = 0; start < lower.length;) {
    const end = lower.indexOf(" ", start) + 1 || lower.length;
    const first = lower.charCodeAt(start);
    title +=
      first >= SMALL_A && first <= SMALL_Z
        ? String.fromCharCode(first - SMALL_A + CAPITAL_A) + lower.slice(start + 1, end)
        : lower.slice(start, end);
    start = end;
  }
  return title;
}

const toTitle = inJavaScript(["string"], "string", (text) =>
  /[^ -~]/.test(text) ? text.replace(/([^ ])[^ ]*/gu, titleWord) : asciiTitle(text),
);

/** DuckDB maps one letter to one letter, which is right only for ASCII. */
export const lowerCase = (text: string): string => when(isAscii(text), `lower(${text})`, toLower(text));
const upperCase = (text: string): string => when(isAscii(text), `upper(${text})`, toUpper(text));

const textToText = (sql: (text: string) => string): Rule => ({
  takesAnyValue: true,
  takes: [STRING],
  returns: STRING,
  sql: ([text]) => sql(text),
});

export const lengthOf = (value: string, type: DataType): string =>
  `${isBinary(type) ? "octet_length" : "length"}(${value})`;
const byteCount = (value: string, call: Call): string =>
  `${isBinary(call.types[0]) ? "octet_length" : "strlen"}(${value})`;

const measure = (sql: (value: string, call: Call) => string): Rule => ({
  takesAnyValue: true,
  takes: [TEXT_OR_BYTES],
  returns: INT,
  sql: ([value], call) => asInt(sql(value, call)),
});

const LENGTH = measure((value, { types }) => lengthOf(value, types[0]));

/** In SQL the characters to remove come first. */
const trimming = (name: string, side: string): Rule => ({
  takesAnyValue: true,
  takes: [STRING],
  returns: STRING,
  label: ([first, text]) => (text === undefined ? `${name}(${first})` : `TRIM(${side} ${first} FROM ${text})`),
  sql: ([first, text]) => (text ? `${name}(${text}, ${first})` : `${name}(${first}, ' ')`),
});

const padded = (name: string, text: string, size: string, pad: string): string =>
  when(
    `${pad} = ''`,
    `left(${text}, ${when(`${size} < 0`, "0", size)})`,
    withinSizeLimit(size, `${name}(${text}, ${size}, ${pad})`),
  );

const textPadding = (name: string): Rule => ({
  takesAnyValue: true,
  takes: [STRING, INT, STRING],
  defaults: [" "],
  returns: STRING,
  sql: ([text, size, pad]) => padded(name, text, size, pad),
});

const bytePadding = (name: string): Rule => ({
  takes: [BINARY, INT, BINARY],
  label: ([bytes, size, pad = "X'00'"]) => labelledAs(name)([bytes, size, pad]),
  returns: BINARY,
  sql: ([bytes, size, pad = "unhex('00')"]) => {
    const failure = raise("INVALID_ARGUMENT", `The length for \`${name}\` of binary values must not be negative.`);
    const digits = padded(name, `hex(${bytes})`, asInt(`2 * ${size}`), `hex(${pad})`);
    return when(`${size} < 0 AND ${present(bytes, pad)}`, failure, `unhex(${digits})`);
  },
});

/** Pads bytes when the value and any padding are both binary, and text otherwise. */
function padding(name: string, help: string): FunctionDefinition {
  const [ofText, ofBytes] = [textPadding, bytePadding].map((rule) =>
    define(`${name}(col, 'len, 'pad?)`, help, rule(name)),
  );
  const padsBytes = ({ args }: CallSite): boolean => args.every(({ type }, i) => i === 1 || isBinary(type));
  return { ...ofText, resolve: (call) => (padsBytes(call) ? ofBytes : ofText).resolve(call) };
}

const CHARACTER: Rule = {
  takes: [LONG],
  returns: STRING,
  sql: ([code]) => when(`${code} < 0`, "''", `chr(${asInt(`${code} % 256`)})`),
};

export const BASIC_STRING_FUNCTIONS = [
  define("upper(col)", "The text in upper case.", textToText(upperCase)),
  define("ucase(str)", "The same as `upper`.", textToText(upperCase)),
  define("lower(col)", "The text in lower case.", textToText(lowerCase)),
  define("lcase(str)", "The same as `lower`.", textToText(lowerCase)),
  define("initcap(col)", "The text with a capital after each space, and the rest in lower case.", textToText(toTitle)),
  define("length(col)", "How many characters a string has, or how many bytes a binary value has.", {
    ...LENGTH,
    aliases: ["len"],
  }),
  define("char_length(str)", "The same as `length`.", { ...LENGTH, aliases: ["character_length"] }),
  define("octet_length(col)", "The size in bytes.", measure(byteCount)),
  define(
    "bit_length(col)",
    "The size in bits.",
    measure((value, call) => `8 * ${byteCount(value, call)}`),
  ),
  define("trim(col, trim?)", "Removes spaces, or the given characters, from both ends.", trimming("trim", "BOTH")),
  define("ltrim(col, trim?)", "Removes spaces, or the given characters, from the start.", trimming("ltrim", "LEADING")),
  define("rtrim(col, trim?)", "Removes spaces, or the given characters, from the end.", trimming("rtrim", "TRAILING")),
  define("btrim(str, trim?)", "Removes spaces, or the given characters, from both ends.", {
    takesAnyValue: true,
    takes: [STRING],
    returns: STRING,
    sql: ([text, characters = "' '"]) => `trim(${text}, ${characters})`,
  }),
  padding("lpad", "Pads on the left, or cuts, to a length."),
  padding("rpad", "Pads on the right, or cuts, to a length."),
  define("repeat(col, n)", "The text several times over.", {
    takes: [STRING, INT],
    returns: firstType,
    sql: ([text, count]) => withinSizeLimit(`strlen(${text}) * ${count}`, `repeat(${text}, ${count})`),
  }),
  define("space(n)", "A number of spaces.", {
    sqlOnly: true,
    takes: [INT],
    returns: STRING,
    sql: ([count]) => withinSizeLimit(count, `repeat(' ', ${count})`),
  }),
  define("ascii(col)", "The code point of the first character.", {
    takesAnyValue: true,
    takes: [STRING],
    returns: INT,
    sql: ([text]) => `ascii(${text})`,
  }),
  define("char(col)", "The character with a code, taken modulo 256.", CHARACTER),
  define("chr(n)", "The same as `char`.", CHARACTER),
  define("concat_ws('sep, ...cols)", "Joins strings and arrays of strings with a separator, skipping nulls.", {
    takesAnyValue: true,
    takes: [STRING, [STRING, arrayOf(STRING)]],
    returns: STRING,
    nullable: ({ args }) => args[0].nullable,
    sql: ([separator, ...parts], { types, emit }) => {
      if (types.every(({ kind }) => kind !== "array")) return `concat_ws(${separator}, ${parts.join(", ") || "''"})`;
      const lists = parts.map((part, i) => (types[i + 1].kind === "array" ? part : `[${part}]`));
      const present = filterList(emit, `flatten([${lists.join(", ")}])`, (part) => `${part} IS NOT NULL`);
      return unlessNull(
        [separator],
        share(emit, [present], (list) => joinList(emit, list, separator)),
      );
    },
  }),
  define("quote(col)", "The text in single quotes, with a backslash before each quote inside it.", {
    ...textToText((text) => `('''' || replace(${text}, '''', '\\''') || '''')`),
    nullable: true,
  }),
];
