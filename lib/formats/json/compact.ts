import { formatDouble } from "@/lib/sql/values/number-text";
import { quoteJson } from "./quote";
import { ARRAY, ESCAPED_STRING, FRACTION, INTEGER, NON_FINITE, NON_FINITE_NUMBERS, OBJECT, STRING } from "./tape";
import type { Tape } from "./tape";

const NON_FINITE_VALUES = new Map(NON_FINITE_NUMBERS);

export const doubleAt = (tape: Tape, token: number): number =>
  NON_FINITE_VALUES.get(tape.text(token)) ?? Number(tape.text(token));

/** JSON has no NaN or infinity, so Spark writes them as strings. */
export const doubleJson = (value: number, text = formatDouble(value)): string =>
  Number.isFinite(value) ? text : `"${text}"`;

/** A value as strict JSON with no spaces. Spark's JSON functions pass fractions through a double. */
export function compactJson(tape: Tape, token: number, fractions: "asWritten" | "asDoubles"): string {
  const inner = (child: number): string => compactJson(tape, child, fractions);
  switch (tape.kind(token)) {
    case OBJECT:
      return `{${tape.children(token).map((name) => `${inner(name)}:${inner(tape.after(name))}`)}}`;
    case ARRAY:
      return `[${tape.children(token).map(inner)}]`;
    case STRING:
      return `"${tape.text(token)}"`;
    case ESCAPED_STRING:
      return quoteJson(tape.text(token));
    case NON_FINITE:
      return doubleJson(doubleAt(tape, token));
    case FRACTION:
      return fractions === "asDoubles" ? doubleJson(doubleAt(tape, token)) : withoutLeadingZeros(tape.text(token));
    case INTEGER:
      return withoutLeadingZeros(tape.text(token)).replace(/^-0$/, "0");
    default:
      return tape.text(token);
  }
}

const withoutLeadingZeros = (number: string): string => number.replace(/^(-?)0+(?=\d)/, "$1");
