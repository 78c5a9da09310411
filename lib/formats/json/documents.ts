import { textAt } from "../bytes";
import { REPLACEMENT_CHARACTER } from "../encoding";
import type { Findings } from "../findings";
import { forEachLine, lineSeparator, type Span } from "../lines";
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

/** Parses each line of a file onto the tape, or with `multiLine` the whole of it. Blank ones are skipped. */
export function forEachDocument(
  bytes: Uint8Array,
  { tape, options, findings }: { tape: Tape; options: OptionSet; findings: Findings },
  visit: (isParsed: boolean, start: number, end: number) => void,
  span?: Span,
): void {
  const parse = (start: number, end: number): void => {
    const isUnreadable = findings.breaksOnUnreadable && textAt(bytes, start, end).includes(REPLACEMENT_CHARACTER);
    // Parsing nothing empties the tape, so no field of the record before is taken for one of this.
    const outcome = tape.parse(bytes, start, isUnreadable ? start : end);
    if (outcome !== "blank" || isUnreadable) visit(outcome === "parsed", start, end);
  };
  if (options.flag("multiLine")) parse(0, bytes.length);
  else forEachLine(bytes, lineSeparator(options), parse, span);
}
