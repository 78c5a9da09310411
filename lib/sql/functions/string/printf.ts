/** Java's `String.format`. */
import { notSupported } from "@/lib/common/errors";
import { formatDecimal, parseDecimal, rescale } from "../../values/decimal";
import { runtimeError } from "../declare/errors";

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

export const groupThousands = (digits: string): string => digits.replace(/\B(?=(?:\d{3})+$)/g, ",");

export function javaFormat(format: string, args: Printed[]): string {
  let [next, previous] = [0, -1];
  return format.replace(SPECIFIER, (piece, position: string | undefined, flags, width, precision, conversion) => {
    if (conversion === "%" || conversion === "n") return conversion === "n" ? "\n" : "%";
    previous = position === "<" ? previous : position ? parseInt(position) - 1 : next++;
    const arg = args[previous];
    if (!arg) throw runtimeError("INVALID_ARGUMENT", `Format specifier '${piece}' has no argument.`);
    const specifier = {
      flags,
      width: Number(width ?? 0),
      precision: precision && Number(precision),
      conversion: conversion.toLowerCase(),
    };
    const text = convert(arg, specifier);
    const cased = conversion === specifier.conversion ? text : text.toUpperCase();
    return flags.includes("-") ? cased.padEnd(specifier.width) : cased.padStart(specifier.width);
  });
}

function convert({ kind, text }: Printed, specifier: Specifier): string {
  const { conversion, precision, flags } = specifier;
  if ("tgah".includes(conversion) && conversion) throw notSupported(`%${conversion} in a format`);
  if (conversion === "b") return kind === "boolean" ? (text ?? "false") : String(text !== null);
  if (conversion === "s" || (text === null && /[dxocfe]/.test(conversion))) return (text ?? "null").slice(0, precision);
  const bits = BITS.get(kind);
  if (text !== null && bits && precision === undefined) {
    if (conversion === "d") return signed(text, specifier);
    if (conversion === "c") return String.fromCodePoint(Number(text));
    if (conversion === "x" || conversion === "o") {
      const prefix = flags.includes("#") ? (conversion === "x" ? "0x" : "0") : "";
      const digits = BigInt.asUintN(bits, BigInt(text)).toString(conversion === "x" ? 16 : 8);
      return prefix + digits.padStart(flags.includes("0") ? specifier.width - prefix.length : 0, "0");
    }
  }
  if (text !== null && (kind === "double" || kind === "float") && (conversion === "f" || conversion === "e")) {
    return real(kind === "float" ? Math.fround(Number(text)) : Number(text), specifier);
  }
  throw runtimeError("INVALID_ARGUMENT", `The conversion %${conversion} does not suit a value of the type ${kind}.`);
}

function real(value: number, specifier: Specifier): string {
  const { conversion, precision = 6 } = specifier;
  const number = parseDecimal(String(Math.abs(value)));
  if (!number) return String(value);
  const sign = value < 0 || Object.is(value, -0) ? "-" : "";
  const at = (places: number): bigint => rescale(number.unscaled, number.scale, places);
  if (conversion === "f") return signed(sign + formatDecimal(at(precision), precision), specifier);
  let exponent = value === 0 ? 0 : String(number.unscaled).length - 1 - number.scale;
  if (String(at(precision - exponent)).length > precision + 1) exponent++;
  const power = `e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
  return signed(sign + formatDecimal(at(precision - exponent), precision) + power, specifier);
}

function signed(number: string, { flags, width }: Specifier): string {
  const isNegative = number.startsWith("-");
  const plus = flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";
  const [before, after] = isNegative ? (flags.includes("(") ? ["(", ")"] : ["-", ""]) : [plus, ""];
  const size = number
    .slice(Number(isNegative))
    .replace(/^\d+/, (whole) => (flags.includes(",") ? groupThousands(whole) : whole));
  return before + size.padStart(flags.includes("0") ? width - before.length - after.length : 0, "0") + after;
}
