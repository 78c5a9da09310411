/**
 * A VARIANT is held as compact JSON with sorted names, in a spelling that also tells each value's type:
 *
 * | Type                                     | Held as                                    | Shown as       |
 * | ---------------------------------------- | ------------------------------------------ | -------------- |
 * | a whole number                           | `15`                                       | the same       |
 * | a decimal                                | `1.5`, or `1.50e0` to keep zeros, or `5e0` | `1.5`, `5`     |
 * | a double                                 | `2.0`, `1.5E10`, or else `1.5E0`           | without `E0`   |
 * | any type that JSON lacks, NaN, ±Infinity | `{"\/date":"2024-02-29"}`                  | `"2024-02-29"` |
 *
 * No other text in a VARIANT escapes a slash, so a user's object is never taken for the last form.
 */
import type { DataType, SimpleKind } from "../types/data-type";
import { formatDecimal } from "./decimal";
import { formatDouble } from "./number-text";

export function heldDecimal(unscaled: bigint, scale: number): string {
  return formatDecimal(unscaled, scale) + (scale === 0 || unscaled % 10n === 0n ? "e0" : "");
}

export function heldDouble(value: number): string {
  const text = formatDouble(value);
  if (!Number.isFinite(value)) return tagged("double", `"${text}"`);
  return isHeldDouble(text) ? text : `${text}E0`;
}

/** For the text of a number. */
export const isHeldDouble = (number: string): boolean => number.endsWith(".0") || number.includes("E");

export const TAG_START = '{"\\/';

/** `json` is how the value shows. */
export const tagged = (kind: DataType["kind"], json: string): string => `${TAG_START}${kind}":${json}}`;

const TAGGED = String.raw`\{"\\/(\w+)":([^}]*)\}`;
const ONLY_TAGGED = new RegExp(`^${TAGGED}$`);

/** The type and the text, without quotes, of a value that `tagged` wrote. */
export function untagged(variant: string): { kind: SimpleKind; text: string } | undefined {
  const match = variant.startsWith(TAG_START) && ONLY_TAGGED.exec(variant);
  return match ? { kind: match[1] as SimpleKind, text: match[2].replaceAll('"', "") } : undefined;
}

const MAY_HAVE_MARK = /\d[eE]0|\\\//;
const MARK_OR_STRING = new RegExp(String.raw`${TAGGED}|"(?:[^"\\]|\\.)*"|(\.\d*|\d)([eE])0\b`, "g");

/** The JSON that Spark shows for a VARIANT. */
export function variantText(variant: string): string {
  if (!MAY_HAVE_MARK.test(variant)) return variant;
  return variant.replace(MARK_OR_STRING, (piece, _kind, json?: string, digits?: string, letter?: string) => {
    if (digits === undefined) return json ?? piece;
    return letter === "e" && digits.startsWith(".") ? digits.replace(/\.?0*$/, "") : digits;
  });
}
