/** Codes, masks and check digits made from text. */
import { BOOLEAN, STRING } from "../../types/data-type";
import { constantText } from "../declare/arguments";
import { family } from "../declare/define";
import { mismatch } from "../declare/errors";
import { ONLY_STRING } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";

const define = family("string");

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

export const CODE_FUNCTIONS = [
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
