/** Case, length, padding and joining. */
import { arrayOf, BINARY, INT, LONG, STRING, type DataType } from "../../types/data-type";
import { family, firstType, type Call, type Rule } from "../declare/define";
import { isBinary } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { share } from "../declare/share";
import { withinSizeLimit } from "../declare/sizes";
import { asInt, filterList, joinList, unlessNull, when } from "../declare/sql";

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

const toTitle = inJavaScript(["string"], "string", (text) =>
  text.toLowerCase().replace(/(?<=^| )[^ ]/gu, (first) => {
    if (/\p{Script=Georgian}/u.test(first)) return first;
    const [capital, ...rest] = TITLE_LETTERS.get(first) ?? first.toUpperCase();
    return capital + rest.join("").toLowerCase();
  }),
);

/** DuckDB maps one letter to one letter, which is right only for ASCII. */
export const lowerCase = (text: string): string => when(isAscii(text), `lower(${text})`, toLower(text));
const upperCase = (text: string): string => when(isAscii(text), `upper(${text})`, toUpper(text));

const textToText = (sql: (text: string) => string): Rule => ({
  takes: [STRING],
  returns: STRING,
  sql: ([text]) => sql(text),
});

export const lengthOf = (value: string, type: DataType): string =>
  `${isBinary(type) ? "octet_length" : "length"}(${value})`;
const byteCount = (value: string, call: Call): string =>
  `${isBinary(call.types[0]) ? "octet_length" : "strlen"}(${value})`;

const measure = (sql: (value: string, call: Call) => string): Rule => ({
  takes: [TEXT_OR_BYTES],
  returns: INT,
  sql: ([value], call) => asInt(sql(value, call)),
});

const LENGTH = measure((value, { types }) => lengthOf(value, types[0]));

/** In SQL the characters to remove come first. */
const trimming = (name: string, side: string): Rule => ({
  takes: [STRING],
  returns: STRING,
  label: ([first, text]) => (text === undefined ? `${name}(${first})` : `TRIM(${side} ${first} FROM ${text})`),
  sql: ([first, text]) => (text ? `${name}(${text}, ${first})` : `${name}(${first}, ' ')`),
});

const padding = (name: string): Rule => ({
  takes: [STRING, INT, STRING],
  lacks: isBinary,
  defaults: [" "],
  returns: STRING,
  sql: ([text, size, pad]) =>
    when(
      `${pad} = ''`,
      `left(${text}, ${when(`${size} < 0`, "0", size)})`,
      withinSizeLimit(size, `${name}(${text}, ${size}, ${pad})`),
    ),
});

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
    takes: [STRING],
    returns: STRING,
    sql: ([text, characters = "' '"]) => `trim(${text}, ${characters})`,
  }),
  define("lpad(col, 'len, 'pad?)", "Pads on the left, or cuts, to a length.", padding("lpad")),
  define("rpad(col, 'len, 'pad?)", "Pads on the right, or cuts, to a length.", padding("rpad")),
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
    takes: [STRING],
    returns: INT,
    sql: ([text]) => `ascii(${text})`,
  }),
  define("char(col)", "The character with a code, taken modulo 256.", CHARACTER),
  define("chr(n)", "The same as `char`.", CHARACTER),
  define("concat_ws('sep, ...cols)", "Joins strings and arrays of strings with a separator, skipping nulls.", {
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
