/** Java's named sets of characters. Unlike JavaScript's, they hold only ASCII unless they name a Unicode property. */

export type Range = [first: number, last: number];

/** Reads pairs of characters as ranges. */
function ranges(pairs: string): Range[] {
  return Array.from({ length: pairs.length / 2 }, (_, i) => [pairs.charCodeAt(2 * i), pairs.charCodeAt(2 * i + 1)]);
}

export const LINE_ENDS = ranges("\n\n\r\r\u0085\u0085\u2028\u2029");

export const SHORTHANDS = new Map([
  ["d", ranges("09")],
  ["w", ranges("09AZ__az")],
  ["s", ranges("\t\r  ")],
  ["h", ranges("\t\t  \u00a0\u00a0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000")],
  ["v", ranges("\n\r\u0085\u0085\u2028\u2029")],
]);

/** What the flag `(?U)` widens them to, as it stands inside JavaScript's brackets. */
export const UNICODE_SHORTHANDS = new Map([
  ["d", String.raw`\p{Nd}`],
  ["w", String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}`],
  ["s", String.raw`\p{White_Space}`],
]);

export const POSIX_SETS = new Map(
  Object.entries({
    ...{ Lower: "az", Upper: "AZ", Alpha: "AZaz", Digit: "09", Alnum: "09AZaz", XDigit: "09AFaf", ASCII: "\0\x7f" },
    ...{ Punct: "!/:@[`{~", Graph: "!~", Print: " ~", Blank: "\t\t  ", Space: "\t\r  ", Cntrl: "\0\x1f\x7f\x7f" },
  }).map(([name, pairs]) => [name, ranges(pairs)]),
);

const LAST_CODE_POINT = 0x10ffff;

/** `sorted` must be in order. */
export function complement(sorted: Range[]): Range[] {
  const starts = [0, ...sorted.map(([, last]) => last + 1)];
  const gaps = starts.map((start, i): Range => [start, (sorted[i]?.[0] ?? LAST_CODE_POINT + 1) - 1]);
  return gaps.filter(([first, last]) => first <= last);
}

/** The range with the other case of its ASCII letters. */
export function inBothCases([first, last]: Range): Range[] {
  const shifted = ([low, high]: Range, by: number): Range => [Math.max(first, low) + by, Math.min(last, high) + by];
  const [upper, lower] = ranges("AZaz");
  return [[first, last] as Range, shifted(upper, 32), shifted(lower, -32)].filter(([low, high]) => low <= high);
}

const PROPERTY_NAMES = new Map(
  Object.entries({ IsDigit: "Nd", IsPunct: "P", IsWhiteSpace: "White_Space", IsTitlecase: "Lt" }),
);

/** JavaScript's name for a Unicode property of Java's, if it has one. */
export function unicodeProperty(name: string, ignoresCase: boolean): string | undefined {
  const bare = PROPERTY_NAMES.get(name) ?? name.replace(/^(?:Is|gc=|general_category=|sc=|script=)/, "");
  if (ignoresCase && /^L[ult]$/.test(bare)) return "LC";
  if (ignoresCase && /^(?:Lower|Upper)/.test(bare)) return "Cased";
  return [bare, `Script=${bare}`].find((candidate) => {
    try {
      return new RegExp(`\\p{${candidate}}`, "v");
    } catch {
      return false;
    }
  });
}
