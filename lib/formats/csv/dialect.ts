import { notSupported, sparkError } from "@/lib/common/errors";
import { encodeText } from "@/lib/common/text";
import { lineSeparator } from "../lines";
import type { OptionSet } from "../options";
import { valueRules, type ValueRules } from "../values/parser";

/** In place of a byte, for a quote, escape or comment character that is turned off. */
export const NONE = -1;

/** The options that decide where records and values begin and end. */
export interface Dialect {
  separator: Uint8Array;
  quote: number;
  escape: number;
  /** What escapes the escape character. */
  escapeEscape: number;
  comment: number;
  lineSeparator?: Uint8Array;
  multiLine: boolean;
  trimsStart: boolean;
  trimsEnd: boolean;
  maxColumns: number;
}

const SPELLED_OUT: Record<string, string> = { t: "\t", r: "\r", b: "\b", f: "\f", '"': '"', "'": "'", "\\": "\\" };

/** `sep` may spell a character as Java does: a backslash and `t` is a tab. */
export function separatorOf(options: OptionSet): string {
  const invalid = (text: string) =>
    sparkError("INVALID_DELIMITER_VALUE", `Invalid value for delimiter. ${text}`, {
      exception: "IllegalArgumentException",
      sqlState: "42602",
    });
  const text = options.text("sep");
  if (!text) throw invalid("Delimiter cannot be an empty string.");
  return text.replace(/\\(u0000|.?)/gs, (spelling, letter: string) => {
    if (letter === "u0000") return "\0";
    if (Object.hasOwn(SPELLED_OUT, letter)) return SPELLED_OUT[letter];
    throw invalid(`Unsupported special character for delimiter: ${spelling}. For a backslash, write two.`);
  });
}

function characterOf(options: OptionSet, name: string): number {
  const code = options.text(name)?.charCodeAt(0);
  if (code && code >= 0x80) throw notSupported(`a character outside ASCII as the option ${name}`);
  return code || NONE;
}

export function csvDialect(options: OptionSet): Dialect {
  const [quote, escape] = [characterOf(options, "quote"), characterOf(options, "escape")];
  const escapeEscape = characterOf(options, "charToEscapeQuoteEscaping");
  return {
    separator: encodeText(separatorOf(options)),
    quote,
    escape,
    escapeEscape: escapeEscape === NONE && escape !== quote ? escape : escapeEscape,
    comment: characterOf(options, "comment"),
    lineSeparator: lineSeparator(options),
    multiLine: options.flag("multiLine"),
    trimsStart: options.flag("ignoreLeadingWhiteSpace"),
    trimsEnd: options.flag("ignoreTrailingWhiteSpace"),
    maxColumns: options.integer("maxColumns") ?? Infinity,
  };
}

export function csvValueRules(options: OptionSet): ValueRules {
  const spelling = (name: string) => options.text(name) ?? "";
  return valueRules(options, [
    [spelling("nanValue"), NaN],
    [spelling("positiveInf"), Infinity],
    [spelling("negativeInf"), -Infinity],
  ]);
}
