/** The number formats of `to_char` and `to_number`, such as `$999,990.00S`. */
import { formatDecimal, rescale } from "../../values/decimal";

export interface NumberFormat {
  /** Each of `$`, `S`, `MI` and `PR`, on the side of the digits where it stands. */
  before: string[];
  after: string[];
  /** The digits and commas before the point. */
  whole: string;
  hasPoint: boolean;
  precision: number;
  scale: number;
}

const FORMAT = /^(MI|S)?(\$)?((?:[09]+(?:,[09]+)*)?)(?:(\.)([09]*))?(\$)?(MI|S|PR)?$/;

const inOneSpelling = (format: string): string => format.toUpperCase().replaceAll("G", ",").replaceAll("D", ".");

export function parseNumberFormat(text: string): NumberFormat | undefined {
  const match = FORMAT.exec(inOneSpelling(text));
  if (!match) return undefined;
  const [, leadingSign, leadingDollar, whole, point, fraction = "", trailingDollar, trailingSign] = match;
  const precision = whole.replaceAll(",", "").length + fraction.length;
  if (precision === 0 || trailingDollar || (leadingSign && leadingSign === trailingSign)) return undefined;
  const [before, after] = [[leadingSign, leadingDollar], [trailingSign]].map((marks) => marks.filter(Boolean));
  return { before, after, whole, hasPoint: point !== undefined, precision, scale: fraction.length };
}

/** Spark's name for the first thing that is wrong with a format. */
export function faultOf(text: string): string {
  const format = inOneSpelling(text);
  const faults: [string, RegExp][] = [
    ["EMPTY", /^$/],
    ["WRONG_NUM_DIGIT", /^[^09,]*$/],
    ["CUR_MUST_BEFORE_DIGIT", /[09,].*\$/],
    ["CUR_MUST_BEFORE_DEC", /\..*\$/],
    ["CONT_THOUSANDS_SEPS", /^[^.]*(?:(?<![09]),|,(?![09]))/],
    ["THOUSANDS_SEPS_MUST_BEFORE_DEC", /\..*,/],
    ["WRONG_NUM_TOKEN", /(\.|S|MI|\$|PR).*\1/],
  ];
  return faults.find(([, shape]) => shape.test(format))?.[0] ?? "UNEXPECTED_TOKEN";
}

export function writeNumber(unscaled: bigint, scale: number, format: NumberFormat): string {
  const isNegative = unscaled < 0n;
  const size = isNegative ? -unscaled : unscaled;
  const scaled = rescale(size, scale, format.scale);
  const fits =
    rescale(scaled, format.scale, scale) === size && (scaled === 0n || String(scaled).length <= format.precision);
  const [wholeDigits, fraction = ""] = formatDecimal(scaled, format.scale).split(".");
  const digits = fits
    ? fillWhole(wholeDigits.replace(/^0$/, ""), format.whole)
    : format.whole.replace(/\d/g, "#").replaceAll(",", " ");
  const point = format.hasPoint ? (format.scale > 0 ? "." : " ") : "";
  const mark = (token: string): string => {
    if (token === "S") return isNegative ? "-" : "+";
    if (token === "PR") return isNegative ? ">" : "  ";
    return token === "MI" ? (isNegative ? "-" : " ") : token;
  };
  const hasDollar = format.before.includes("$");
  const opening = (isNegative && format.after.includes("PR") ? "<" : "") + format.before.map(mark).join("");
  const lead = hasDollar || opening === " " ? opening + digits : digits.replace(/^ */, (spaces) => spaces + opening);
  return (
    (format.hasPoint ? lead.replace(/ $/, "0") : lead) +
    point +
    (fits ? fraction : "#".repeat(format.scale)) +
    format.after.map(mark).join("")
  );
}

/** A format that starts with 0 keeps leading zeros, and one that starts with 9 has spaces there. */
function fillWhole(digits: string, places: string): string {
  const left = [...digits];
  const blank = places.startsWith("0") ? "0" : " ";
  const filled = [...places].reverse().map((place) => {
    if (place === ",") return left.length > 0 || blank === "0" ? "," : " ";
    return left.pop() ?? blank;
  });
  return filled.reverse().join("");
}

/** Java does not count the spaces that forbid a line break. */
const JAVA_WHITESPACE = /(?![\u00a0\u2007\u202f\ufeff])\s/g;

/** The unscaled value, or undefined when the text does not fit the format. */
export function readNumber(text: string, format: NumberFormat): bigint | undefined {
  const source = (token: string): string => ({ S: "[+-]?", MI: "-?", PR: ">?" })[token] ?? "\\$";
  const brackets = format.after.includes("PR") ? "<?" : "";
  const fractionSource = format.hasPoint ? `(?:\\.(\\d{0,${format.scale}}))?` : "";
  const shape = `^${brackets}${format.before.map(source).join("")}([\\d,]*)${fractionSource}${format.after.map(source).join("")}$`;
  const match = new RegExp(shape).exec(text.replace(JAVA_WHITESPACE, ""));
  if (!match || text.includes("<") !== text.includes(">")) return undefined;
  const [, whole, fraction = ""] = match;
  const [found, allowed] = [whole, format.whole].map((part) => part.split(",").reverse());
  // Spark does not look at the digits before the point when the format has none there.
  if (format.whole === "" && /^0+$/.test(whole)) found[0] = "";
  const groupsFit = allowed.every((group, i) => {
    const count = found[i]?.length ?? 0;
    return group.startsWith("0") ? count === group.length : count <= group.length;
  });
  if (!groupsFit || found.length > allowed.length || whole + fraction === "") return undefined;
  const size = BigInt(whole.replaceAll(",", "") + fraction.padEnd(format.scale, "0"));
  return /[-<]/.test(text) ? -size : size;
}
