/** Java's `DecimalFormat`, behind `format_number`. */
import { notSupported } from "@/lib/common/errors";
import { formatDecimal, parseDecimal, roundUnscaled } from "../../values/decimal";
import { clearCutDigits, formatDouble, groupDigits } from "../../values/number-text";
import { remembered } from "../declare/javascript";

interface DecimalPattern {
  /** What stands before and after a positive number, and a negative one. */
  affixes: [prefix: string, suffix: string][];
  isPercent: boolean;
  groupSize: number;
  leastDigits: number;
  leastPlaces: number;
  places: number;
  alwaysHasPoint: boolean;
}

const SUBPATTERN = /^([^#0,.E'¤‰]*)((?=.*[#0])[#,]*[0,]*(?<!,)|)(?:(\.)(0*)(#*))?([^#0,.E'¤‰]*)$/;

const patternOf = remembered((pattern): DecimalPattern => {
  const matches = (pattern || "#,##0").split(";").map((part) => SUBPATTERN.exec(part));
  const [positive, negative] = matches;
  if (!positive || matches.length > 2 || matches.includes(null) || /%[^;]*%|^;|;$/.test(pattern)) {
    throw notSupported(`the number pattern '${pattern}'`);
  }
  const [, prefix, whole, point, required = "", optional = "", suffix] = positive;
  const differs = negative && (negative[1] !== prefix || negative[6] !== suffix);
  const places = required.length + optional.length;
  // A pattern with a point and no zero at all is read as if the digit beside the point were one.
  const impliesZero = point !== undefined && !(whole + required).includes("0");
  return {
    affixes: [[prefix, suffix], differs ? [negative[1], negative[6]] : [`-${prefix}`, suffix]],
    isPercent: (prefix + suffix).includes("%"),
    groupSize: whole.includes(",") ? whole.length - 1 - whole.lastIndexOf(",") : 0,
    leastDigits: whole.replace(/[#,]/g, "").length || Number(impliesZero && whole !== ""),
    leastPlaces: required.length || Number(impliesZero && whole === "" && places > 0),
    places,
    alwaysHasPoint: point !== undefined && (places === 0 || whole === ""),
  };
});

/** A half goes to the even digit. A double's half is judged by its exact binary value. */
function roundedDigits(size: string, isDouble: boolean, { isPercent, places }: DecimalPattern): string | undefined {
  const double = Number(size) * (isPercent ? 100 : 1);
  const digits = isDouble && clearCutDigits(double, places);
  if (digits) return digits;
  let number = parseDecimal(isDouble ? formatDouble(double) : size);
  if (!number) return undefined;
  if (isDouble && double < 1e15 && number.scale === places + 1) number = parseDecimal(double.toFixed(100)) ?? number;
  const scale = number.scale - (isPercent && !isDouble ? 2 : 0);
  return formatDecimal(roundUnscaled(number.unscaled, scale, places, "half-even"), places);
}

export function formatByPattern(text: string, isDouble: boolean, patternText: string): string {
  const pattern = patternOf(patternText);
  if (text === "NaN") return text;
  const { groupSize, leastDigits, leastPlaces, places } = pattern;
  const signs = Number(text.startsWith("-"));
  const [prefix, suffix] = pattern.affixes[signs];
  const rounded = roundedDigits(text.slice(signs), isDouble, pattern);
  if (rounded === undefined) return `${prefix}∞${suffix}`;
  const point = rounded.length - (places > 0 ? places + 1 : 0);
  let end = rounded.length;
  while (end > point + 1 + leastPlaces && rounded[end - 1] === "0") end--;
  const fraction = rounded.slice(point + 1, end);
  const whole = rounded
    .slice(Number(rounded.startsWith("0")), point)
    .padStart(leastDigits || Number(fraction === ""), "0");
  const grouped = groupSize ? groupDigits(whole, groupSize) : whole;
  return prefix + grouped + (fraction || pattern.alwaysHasPoint ? "." : "") + fraction + suffix;
}
