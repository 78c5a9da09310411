/** How a value from the workspace is compared with what a lesson expects, or a learner predicted. */

const NUMBER = /^-?(\d+\.?\d*|\.\d+)$/;
const GROUPED_NUMBER = /^-?\d{1,3}([, ]\d{3})+(\.\d+)?$/;

/** Numbers match by value, so 71 is 71.00. Anything else must be the same text. */
export function sameValue(a: string, b: string): boolean {
  const [left, right] = [a, b].map((text) => text.trim().split(/\s*([,;])\s*/));
  return left.length === right.length && left.every((part, index) => canonical(part) === canonical(right[index]));
}

export const isAtLeast = (found: string, least: string): boolean =>
  NUMBER.test(found) && Number(found) >= Number(least);

/** A person typed the guess, so letter case, thousands separators and a decimal comma are forgiven. */
export function isRightGuess(guess: string, actual: string): boolean {
  const typed = guess.trim().toLowerCase();
  const readings = [typed, typed.replace(",", "."), GROUPED_NUMBER.test(typed) ? typed.replace(/[, ]/g, "") : typed];
  return readings.some((reading) => sameValue(reading, actual.toLowerCase()));
}

/** Works on the digits, because a bigint or a decimal may not fit a JavaScript number. */
function canonical(text: string): string {
  if (!NUMBER.test(text) || !text.includes(".")) return text;
  return text.replace(/^(-?)\./, "$10.").replace(/\.?0*$/, "");
}
