import { MAX_PRECISION } from "@/lib/sql/types/coercion";
import { parseDecimal } from "@/lib/sql/values/decimal";
import { heldDecimal, heldDouble } from "@/lib/sql/values/variant";
import { decimalTypeOf } from "../values/infer-value";
import { compactJson, doubleAt } from "./compact";
import { ARRAY, FRACTION, INTEGER, OBJECT, type Tape } from "./tape";

/**
 * A value in the one spelling that a VARIANT has: names sorted, and a number a decimal if it fits
 * one and has no exponent. Undefined when an object repeats a name.
 */
export function variantJson(tape: Tape, token: number): string | undefined {
  const kind = tape.kind(token);
  if (kind === INTEGER || kind === FRACTION) return variantNumber(tape, token);
  if (kind === ARRAY) {
    const elements = tape.children(token).map((child) => variantJson(tape, child));
    return elements.includes(undefined) ? undefined : `[${elements}]`;
  }
  if (kind !== OBJECT) return compactJson(tape, token, "asDoubles");
  const members = tape.children(token).map((name) => ({ name, text: tape.text(name) }));
  if (members.length > 1) members.sort((a, b) => (a.text < b.text ? -1 : 1));
  let json = "";
  for (const [i, { name, text }] of members.entries()) {
    const value = variantJson(tape, tape.after(name));
    if (value === undefined || (i > 0 && text === members[i - 1].text)) return undefined;
    json += `${i > 0 ? "," : ""}${compactJson(tape, name, "asWritten")}:${value}`;
  }
  return `{${json}}`;
}

function variantNumber(tape: Tape, token: number): string {
  if (tape.kind(token) === INTEGER && tape.end(token) - tape.start(token) <= MAX_PRECISION)
    return compactJson(tape, token, "asWritten");
  const text = tape.text(token);
  const exact = /e/i.test(text) ? undefined : parseDecimal(text);
  if (!exact || decimalTypeOf(exact).kind !== "decimal") return heldDouble(doubleAt(tape, token));
  return exact.scale > 0 ? heldDecimal(exact.unscaled, exact.scale) : String(exact.unscaled);
}
