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
  switch (tape.kind(token)) {
    case OBJECT:
    case ARRAY: {
      const isObject = tape.kind(token) === OBJECT;
      let text = "";
      for (let child = tape.first(token), count = 0; child < tape.after(token); child = tape.after(child), count++) {
        if (count > 0) text += isObject && count % 2 === 1 ? ":" : ",";
        text += compactJson(tape, child, fractions);
      }
      return isObject ? `{${text}}` : `[${text}]`;
    }
    case STRING:
      return `"${tape.text(token)}"`;
    case ESCAPED_STRING:
      return quoteJson(tape.text(token));
    case NON_FINITE:
      return doubleJson(doubleAt(tape, token));
    case FRACTION:
      return fractions === "asDoubles" ? doubleJson(doubleAt(tape, token)) : withoutLeadingZeros(tape.text(token));
    case INTEGER:
      return plainInteger(tape.text(token));
    default:
      return tape.text(token);
  }
}

const withoutLeadingZeros = (number: string): string => number.replace(/^(-?)0+(?=\d)/, "$1");

const plainInteger = (text: string): string => (text[0] > "0" ? text : withoutLeadingZeros(text).replace(/^-0$/, "0"));
