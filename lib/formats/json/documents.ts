import { forEachLine, lineSeparator } from "../lines";
import type { OptionSet } from "../options";
import { valueRules, type ValueRules } from "../values/parser";
import { NON_FINITE_NUMBERS, Tape, type Leniency } from "./tape";

export const LENIENCY_OPTIONS: Record<keyof Leniency, string> = {
  singleQuotes: "allowSingleQuotes",
  nonNumericNumbers: "allowNonNumericNumbers",
  comments: "allowComments",
  unquotedNames: "allowUnquotedFieldNames",
  leadingZeros: "allowNumericLeadingZeros",
  anyEscape: "allowBackslashEscapingAnyCharacter",
  controlCharacters: "allowUnquotedControlChars",
};

export function leniencyOf(options: OptionSet): Leniency {
  return Object.fromEntries(Object.entries(LENIENCY_OPTIONS).map(([key, name]) => [key, options.flag(name)]));
}

export const tapeFor = (options: OptionSet): Tape => new Tape(leniencyOf(options));

export function jsonValueRules(options: OptionSet): ValueRules {
  return valueRules(options, options.flag("allowNonNumericNumbers") ? NON_FINITE_NUMBERS : []);
}

/** Visits each line of a file, or with `multiLine` the whole of it. */
export function forEachDocument(
  bytes: Uint8Array,
  options: OptionSet,
  visit: (start: number, end: number) => void,
): void {
  if (options.flag("multiLine")) visit(0, bytes.length);
  else forEachLine(bytes, lineSeparator(options), visit);
}
