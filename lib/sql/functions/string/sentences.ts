/** `sentences`, by the rules of Java's `BreakIterator` for text in the Latin alphabet. */
import { notSupported } from "@/lib/common/errors";
import { arrayOf, STRING } from "../../types/data-type";
import { family } from "../declare/define";
import { inJavaScript } from "../declare/javascript";
import { typed } from "../declare/sql";
import { castableText } from "../json/nested-values";

const RESULT = arrayOf(arrayOf(STRING, false), false);
const OTHER_SCRIPT = /[^\t\n -~À-ſ]/;

const SENTENCE_END = /[!?][!?.)\]}"']*\s*|\.[.)\]}"']*\s+(?=[([{"']*\p{Lu})/gu;
/** A full stop before anything but a word, a number or the end, where Java's rules are more tangled. */
const UNCLEAR_STOP = /\.(?![.)\]}"']*(?:\s*$|\s+[([{"']*\p{Lu}|[,!?]| ?[\p{Ll}\d])|\p{Lu}(?!\p{L}))/u;

const WORD = String.raw`\p{L}+(?:[-_"'.]\p{L}+)*`;
const NUMBER = String.raw`\d+(?:["',.]\d+)*`;
const TOKEN = new RegExp(String.raw`(?:[$#.](?=\d)|${WORD})?(?:${NUMBER}${WORD})*(?:${NUMBER}[%&]?)?`, "gu");

const wordsOf = (sentence: string): string[] =>
  (sentence.match(TOKEN) ?? []).filter((token) => /^[\p{L}\d]/u.test(token));

const split = inJavaScript(["string"], "string", (text) => {
  if (OTHER_SCRIPT.test(text)) throw notSupported("sentences of text outside the Latin alphabet");
  if (UNCLEAR_STOP.test(text)) throw notSupported("sentences with a full stop that may or may not end one");
  const sentences = text.replace(SENTENCE_END, "$&\0").split("\0").filter(Boolean);
  return castableText(sentences.map(wordsOf), RESULT);
});

export const SENTENCES = family("string")(
  "sentences(string, language?, country?)",
  "The words of each sentence of a text.",
  { takes: [STRING], defaults: ["", ""], returns: RESULT, nullable: true, sql: ([text]) => typed(split(text), RESULT) },
);
