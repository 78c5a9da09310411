/** Java's date patterns, such as `dd/MM/yyyy HH:mm`, in UTC and American English. */
import { toCivilTime } from "./calendar";
import { formatTokens } from "./date-pattern/format";
import { compileParser, type PatternParser } from "./date-pattern/parse";
import { tokenizePattern } from "./date-pattern/tokens";

export interface DatePattern {
  /** Microseconds since 1970, or undefined when the text does not fit. TIMESTAMP_NTZ passes `ignoreZone`. */
  parse: PatternParser;
  format(micros: bigint): string;
}

/** Throws Spark's error for a pattern that it refuses. */
export function compileDatePattern(pattern: string): DatePattern {
  const tokens = tokenizePattern(pattern);
  const hasEra = pattern.includes("G");
  // Some letters are only for formatting, so the parser is made when it is first needed.
  let parser: PatternParser | undefined;
  return {
    parse: (text, ignoreZone) => (parser ??= compileParser(tokens, pattern))(text, ignoreZone),
    format: (micros) => formatTokens(tokens, toCivilTime(micros), hasEra),
  };
}
