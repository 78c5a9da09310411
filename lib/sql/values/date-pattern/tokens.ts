/** Splits a Java date pattern into its parts, refusing what Spark refuses. */
import { sparkError, type SparkError } from "@/lib/common/errors";

export type PatternToken =
  | { kind: "text"; text: string }
  | { kind: "field"; letter: string; count: number }
  | { kind: "optional"; tokens: PatternToken[] };

export type FieldToken = Extract<PatternToken, { kind: "field" }>;

/** How often each letter may repeat. */
const MAX_COUNT = new Map(
  Object.entries({
    ...{ G: 4, y: 6, D: 3, M: 4, L: 4, d: 2, Q: 4, q: 4, E: 4, F: 1, a: 1 },
    ...{ h: 2, K: 2, k: 2, H: 2, m: 2, s: 2, S: 9, V: 2, z: 4, O: 4, X: 5, x: 5, Z: 5 },
  }),
);
const WEEK_BASED = /[YWwuec]/;
/** The letters of Spark 2's patterns. A pattern that only Spark 2 takes gets an error of its own. */
const OLD_LETTERS = /^[GyYMLwWDdFEuaHkKhmsSzZX]*$/;
const PIECE = /'((?:[^']|'')*)'|([a-zA-Z])\2*|[^]/g;

const lettersOf = (pattern: string): string => pattern.replace(/'[^']*'|[^a-zA-Z']/g, "");

export function tokenizePattern(pattern: string): PatternToken[] {
  const weekBased = WEEK_BASED.exec(lettersOf(pattern));
  if (weekBased) throw weekBasedLetter(weekBased[0], pattern);
  const open: PatternToken[][] = [[]];
  for (const [piece, quoted, letter] of pattern.matchAll(PIECE)) {
    const tokens = open[open.length - 1];
    if (quoted !== undefined) tokens.push({ kind: "text", text: quoted.replaceAll("''", "'") || "'" });
    else if (letter) tokens.push(checkedField(letter, piece.length, pattern));
    else if (piece === "[") {
      const inner: PatternToken[] = [];
      tokens.push({ kind: "optional", tokens: inner });
      open.push(inner);
    } else if (piece === "]" && open.length > 1) open.pop();
    else if ("]{}#'".includes(piece)) throw unrecognizedPattern(pattern);
    else tokens.push({ kind: "text", text: piece });
  }
  return open[0];
}

function checkedField(letter: string, count: number, pattern: string): FieldToken {
  if ("ABnNp".includes(letter)) throw illegalLetter(letter, pattern);
  const isTooShort = (letter === "V" && count < 2) || (letter === "O" && count !== 1 && count < 4);
  if (count > (MAX_COUNT.get(letter) ?? 0) || isTooShort) throw unrecognizedPattern(pattern);
  return { kind: "field", letter, count };
}

function weekBasedLetter(letter: string, pattern: string): SparkError {
  const advice = `The week-based letter ${letter} is not allowed: a year is y, and EXTRACT gives weeks.`;
  if (OLD_LETTERS.test(lettersOf(pattern))) return unrecognizedPattern(pattern, ` ${advice}`);
  const text = `You may get a different result due to the upgrading to Spark >= 3.0: ${advice}`;
  return sparkError("INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN", text, {
    exception: "IllegalArgumentException",
    sqlState: "42K0B",
  });
}

export function illegalLetter(letter: string, pattern: string): SparkError {
  const text = `Unrecognized datetime pattern: ${pattern}. Illegal pattern character: ${letter}.`;
  return sparkError("INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER", text, {
    exception: "IllegalArgumentException",
    sqlState: "22007",
  });
}

export function unrecognizedPattern(pattern: string, advice = ""): SparkError {
  if (OLD_LETTERS.test(lettersOf(pattern))) {
    const text = `You may get a different result due to the upgrading to Spark >= 3.0: Fail to recognize '${pattern}' pattern in the DateTimeFormatter.${advice}`;
    return sparkError("INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION", text, {
      exception: "SparkUpgradeException",
      sqlState: "42K0B",
    });
  }
  return sparkError(
    "INVALID_DATETIME_PATTERN.WITH_SUGGESTION",
    `Unrecognized datetime pattern: '${pattern}'.${advice}`,
    {
      exception: "SparkRuntimeException",
      sqlState: "22007",
    },
  );
}

export const MONTH_NAMES =
  "January February March April May June July August September October November December".split(" ");
export const DAY_NAMES = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ");
