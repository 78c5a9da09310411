/** Java's `String.format`. */
import { notSupported } from "@/lib/common/errors";
import { formatDecimal, parseDecimal, rescale } from "../../values/decimal";
import { clearCutDigits, formatDouble, groupDigits } from "../../values/number-text";
import { runtimeError } from "../declare/errors";
import { remembered } from "../declare/javascript";
import { withoutHalfPairs } from "../regex/java-regex";

/** An argument's text as CAST writes it, or null, beside the kind of its type. */
export interface Printed {
  kind: string;
  text: string | null;
}

interface Specifier {
  flags: string;
  width: number;
  precision?: number;
  conversion: string;
}

const SPECIFIER = /%(\d+\$|<)?([-#+ 0,(]*)(\d+)?(?:\.(\d+))?([^]?)/g;
const BITS = new Map(Object.entries({ byte: 8, short: 16, int: 32, long: 64 }));

/** The flags that Java allows with each conversion. */
const FLAGS: Partial<Record<string, string>> = {
  ...{ s: "-", b: "-", c: "-", "%": "-", n: "" },
  ...{ d: "-+ 0,(", x: "-#0", o: "-#0", e: "-#+ 0(", f: "-#+ 0,(", g: "-+ 0,(" },
};

function isWellFormed({ flags, width, precision, conversion }: Specifier): boolean {
  if ("tah".includes(conversion) && conversion) throw notSupported(`%${conversion} in a format`);
  const allowed = FLAGS[conversion];
  const clashes = /(.).*\1/.test(flags) || /-.*0|0.*-|\+.* | .*\+/.test(flags) || (/[-0]/.test(flags) && !width);
  const takesPrecision = "sbefg".includes(conversion);
  return (
    allowed !== undefined &&
    [...flags].every((flag) => allowed.includes(flag)) &&
    !clashes &&
    (takesPrecision || precision === undefined)
  );
}

/** A specifier that takes the argument at `index`. */
interface Placeholder extends Specifier {
  written: string;
  index: number;
  isUpperCase: boolean;
}

const padded = (text: string, { flags, width }: Specifier): string =>
  flags.includes("-") ? text.padEnd(width) : text.padStart(width);

const partsOf = remembered((format): (string | Placeholder)[] => {
  const parts: (string | Placeholder)[] = [];
  let [next, index, end] = [0, -1, 0];
  for (const match of format.matchAll(SPECIFIER)) {
    const [written, position, flags, width = "0", precision, letter] = match;
    const conversion = letter.toLowerCase();
    const specifier = { flags, width: Number(width), precision: precision ? Number(precision) : undefined, conversion };
    if (!isWellFormed(specifier) || /[DFON]/.test(letter)) {
      throw runtimeError("INVALID_ARGUMENT", `The format specifier '${written}' is not valid.`);
    }
    parts.push(format.slice(end, match.index));
    end = match.index + written.length;
    if (letter === "%" || letter === "n") parts.push(letter === "n" ? "\n" : padded("%", specifier));
    else {
      if (position !== "<") index = position ? parseInt(position) - 1 : next++;
      parts.push({ ...specifier, written, index, isUpperCase: letter !== conversion });
    }
  }
  return [...parts, format.slice(end)].filter((part) => part !== "");
});

function filled(placeholder: Placeholder, args: Printed[]): string {
  const arg = args[placeholder.index];
  if (!arg) throw runtimeError("INVALID_ARGUMENT", `Format specifier '${placeholder.written}' has no argument.`);
  const text = convert(arg, placeholder);
  return padded(placeholder.isUpperCase ? text.toUpperCase() : text, placeholder);
}

export function javaFormat(format: string, args: Printed[]): string {
  let text = "";
  for (const part of partsOf(format)) text += typeof part === "string" ? part : filled(part, args);
  return text;
}

function convert({ kind, text }: Printed, specifier: Specifier): string {
  const { conversion, precision, flags } = specifier;
  if (conversion === "b") return (kind === "boolean" ? (text ?? "false") : String(text !== null)).slice(0, precision);
  if (conversion === "s" || text === null) {
    const whole = text ?? "null";
    return precision === undefined ? whole : withoutHalfPairs(whole.slice(0, precision));
  }
  const bits = BITS.get(kind);
  if (bits) {
    if (conversion === "d") return signed(text, specifier);
    if (conversion === "c" && Number(text) >= 0 && Number(text) <= 0x10ffff && bits < 64)
      return String.fromCodePoint(Number(text));
    if (conversion === "x" || conversion === "o") {
      const prefix = flags.includes("#") ? (conversion === "x" ? "0x" : "0") : "";
      const digits = BigInt.asUintN(bits, BigInt(text)).toString(conversion === "x" ? 16 : 8);
      return prefix + digits.padStart(flags.includes("0") ? specifier.width - prefix.length : 0, "0");
    }
  }
  if ((kind === "double" || kind === "float") && "efg".includes(conversion)) {
    return real(kind === "float" ? Math.fround(Number(text)) : Number(text), specifier);
  }
  throw runtimeError("INVALID_ARGUMENT", `The conversion %${conversion} does not suit a value of the type ${kind}.`);
}

function real(value: number, specifier: Specifier): string {
  const { conversion, flags, precision = 6 } = specifier;
  if (Number.isNaN(value)) return "NaN";
  const sign = value < 0 || Object.is(value, -0) ? "-" : "";
  const fixed = conversion === "f" && precision > 0 && clearCutDigits(Math.abs(value), precision);
  if (fixed) return signed(sign + fixed, specifier);
  const number = parseDecimal(formatDouble(Math.abs(value)));
  if (!number) return signed(`${sign}Infinity`, { ...specifier, width: 0 });
  const at = (places: number): bigint => rescale(number.unscaled, number.scale, places);
  const written = (digits: bigint, places: number, suffix = ""): string =>
    signed(sign + formatDecimal(digits, places) + (places === 0 && flags.includes("#") ? "." : "") + suffix, specifier);
  if (conversion === "f") return written(at(precision), precision);
  const places = conversion === "g" ? Math.max(precision - 1, 0) : precision;
  let exponent = value === 0 ? 0 : String(number.unscaled).length - 1 - number.scale;
  if (String(at(places - exponent)).length > places + 1) exponent++;
  const digits = at(places - exponent);
  if (conversion === "g" && exponent >= -4 && exponent <= places) return written(digits, places - exponent);
  return written(digits, places, `e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`);
}

function signed(number: string, { flags, width }: Specifier): string {
  const isNegative = number.startsWith("-");
  const plus = flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";
  const [before, after] = isNegative ? (flags.includes("(") ? ["(", ")"] : ["-", ""]) : [plus, ""];
  const digits = number.slice(Number(isNegative));
  const size = flags.includes(",") ? digits.replace(/^\d+/, (whole) => groupDigits(whole)) : digits;
  return before + size.padStart(flags.includes("0") ? width - before.length - after.length : 0, "0") + after;
}
