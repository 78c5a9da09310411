/** Reads text by a pattern as Java does in strict mode: one regular expression, then checks on the fields. */
import { notSupported } from "@/lib/common/errors";
import { SECONDS_PER_DAY, toCivilDate, toEpochDays, validEpochDays } from "../calendar";
import { fractionToMicros, toInstant } from "../datetime";
import { findTimeZone, isShortZoneId, UTC, type TimeZone } from "../time-zone";
import { illegalLetter, MONTH_NAMES, unrecognizedPattern, type FieldToken, type PatternToken } from "./tokens";

/** The text of each field found, by its letter. */
type Found = Partial<Record<string, string>>;

const FORMAT_ONLY = "EFQq";
const OFFSETS = ["\\d\\d(?:\\d\\d)?", "\\d{4}", "\\d\\d:\\d\\d", "\\d{4}(?:\\d\\d)?", "\\d\\d:\\d\\d(?::\\d\\d)?"];
const LOCALIZED_OFFSET = "GMT(?:[+-]\\d\\d?(?::\\d\\d){0,2})?";
const SHORT_MONTHS = MONTH_NAMES.map((name) => name.slice(0, 3).toLowerCase());
const ZONE_NAMES = new Map(
  Object.entries({
    ...{ EST: "America/New_York", EDT: "America/New_York", CDT: "America/Chicago", PDT: "America/Los_Angeles" },
    ...{ MST: "America/Denver", MDT: "America/Denver", CEST: "Europe/Paris", BST: "Europe/London", z: "Z" },
  }),
);

export type PatternParser = (text: string, ignoreZone?: boolean) => bigint | undefined;

export function compileParser(tokens: PatternToken[], pattern: string): PatternParser {
  const fields: FieldToken[] = [];
  const sourceOf = (token: PatternToken): string => {
    if (token.kind === "text") return token.text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    if (token.kind === "optional") return `(?:${token.tokens.map(sourceOf).join("")})?`;
    if (FORMAT_ONLY.includes(token.letter))
      throw /q/i.test(token.letter) ? illegalLetter(token.letter, pattern) : unrecognizedPattern(pattern);
    fields.push(token);
    return `(${fieldSource(token)})`;
  };
  const expression = new RegExp(`^${tokens.map(sourceOf).join("")}$`, "i");
  if (hasRunOnFields(tokens)) return () => undefined;
  return (text, ignoreZone = false) => {
    const match = expression.exec(text);
    if (!match) return undefined;
    const found: Found = {};
    for (let i = 0; i < fields.length; i++) {
      const { letter, count } = fields[i];
      const piece: string | undefined = match[i + 1];
      if (piece === undefined) continue;
      const value = letter === "y" && count === 2 ? `20${piece}` : piece;
      if (found[letter] !== undefined && found[letter] !== value) return undefined;
      found[letter] = value;
    }
    const [days, seconds, zone] = [daysOf(found), secondsOf(found), zoneOf(found)];
    if (days === undefined || seconds === undefined || !zone) return undefined;
    return toInstant(days * SECONDS_PER_DAY + seconds, fractionToMicros(found.S), ignoreZone ? UTC : zone);
  };
}

/** Between separators, Java gives all the spare digits to the first field of no fixed width, and a second gets none. */
function hasRunOnFields(tokens: PatternToken[]): boolean {
  const widths = tokens.map((token) => {
    const spelling = token.kind === "field" ? token.letter.repeat(token.count) : "";
    if (/^(?:[yMLdDHhKkms]|y{3,}|DD|SS+)$/.test(spelling)) return "open";
    return /^(?:([yMLdHhKkms])\1|DDD|S)$/.test(spelling) ? "" : " ";
  });
  return widths.join("").includes("openopen");
}

function fieldSource({ letter, count }: FieldToken): string {
  switch (letter) {
    case "G":
      return count === 4 ? "Anno Domini|Before Christ" : "AD|BC";
    case "y":
      if (count === 2) return "\\d\\d";
      return count < 4 ? `-?\\d{${count},9}` : `-?\\d{${count}}|[+-]\\d{${count + 1},9}`;
    case "D":
      return `\\d{${count},3}`;
    case "a":
      return "AM|PM";
    case "S":
      return `\\d{1,${count}}`;
    case "V":
    case "z":
      return "[\\w/+:-]+";
    case "O":
      return LOCALIZED_OFFSET;
    case "X":
      return `Z|[+-]${OFFSETS[count - 1]}`;
    case "x":
      return `[+-]${OFFSETS[count - 1]}`;
    case "Z":
      return count === 4 ? LOCALIZED_OFFSET : count === 5 ? `Z|[+-]${OFFSETS[4]}` : "[+-]\\d{4}";
    default:
      if (count > 2) return (count === 4 ? MONTH_NAMES : SHORT_MONTHS).join("|");
      return count === 2 ? "\\d\\d" : "\\d{1,19}";
  }
}

function daysOf({ G, y = "1970", M, L, d, D }: Found): number | undefined {
  const year = G !== undefined && /^b/i.test(G) ? 1 - Number(y) : Number(y);
  const monthText = M ?? L;
  const month = monthText === undefined ? undefined : monthNumber(monthText);
  if (D === undefined) return validEpochDays(year, month ?? 1, Number(d ?? 1));
  const days = toEpochDays(year, 1, Number(D));
  const date = toCivilDate(days);
  const agrees = date.year === year && date.month === (month ?? date.month) && date.day === Number(d ?? date.day);
  return agrees ? days : undefined;
}

const monthNumber = (text: string): number => Number(text) || SHORT_MONTHS.indexOf(text.slice(0, 3).toLowerCase()) + 1;

function secondsOf(found: Found): number | undefined {
  const [hour, minute, second] = [hourOf(found), Number(found.m ?? 0), Number(found.s ?? 0)];
  return hour === undefined || minute > 59 || second > 59 ? undefined : hour * 3600 + minute * 60 + second;
}

function hourOf({ H, k, h, K, a }: Found): number | undefined {
  const isOutside = (text: string | undefined, low: number, high: number): boolean =>
    text !== undefined && (Number(text) < low || Number(text) > high);
  if (isOutside(H, 0, 23) || isOutside(k, 1, 24) || isOutside(h, 1, 12) || isOutside(K, 0, 11)) return undefined;
  const isAfternoon = a?.toUpperCase() === "PM";
  if (H === undefined && k === undefined) return (Number(h ?? K ?? 0) % 12) + (isAfternoon ? 12 : 0);
  const hour = Number(H ?? k) % 24;
  return a === undefined || isAfternoon === hour >= 12 ? hour : undefined;
}

function zoneOf({ V, z, O, X, x, Z }: Found): TimeZone | undefined {
  const offset = O ?? X ?? x ?? Z;
  if (offset !== undefined) return findTimeZone(offset.toUpperCase());
  if (z === "IST") throw notSupported("the zone name IST, which several zones have", "Use an offset such as +05:30.");
  if (z !== undefined) return findTimeZone(ZONE_NAMES.get(z) ?? z);
  if (V === undefined) return UTC;
  return isShortZoneId(V) ? undefined : findTimeZone(V);
}
