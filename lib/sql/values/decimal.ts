/** Decimals are unscaled bigints: 12.50 at scale 2 is 1250n. */
import { floorDivide } from "./calendar";

const NUMBER = /^([+-]?)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d{1,4}))?$/;

const POWERS_OF_TEN = Array.from({ length: 80 }, (_, exponent) => 10n ** BigInt(exponent));

const powerOfTen = (exponent: number): bigint => POWERS_OF_TEN[exponent] ?? 10n ** BigInt(exponent);

export function formatDecimal(unscaled: bigint, scale: number): string {
  if (scale <= 0) return rescale(unscaled, scale, 0).toString();
  const digits = (unscaled < 0n ? -unscaled : unscaled).toString().padStart(scale + 1, "0");
  return `${unscaled < 0n ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/**
 * The digits that Python gets. Below a millionth, Java hands them over with an exponent that is a multiple
 * of three, and adds zeros where that needs them: 0.00000001 arrives as 10E-9.
 */
export function formatDecimalForPython(unscaled: bigint, scale: number): string {
  const text = formatDecimal(unscaled, scale);
  if (scale <= 6 || unscaled === 0n || !fitsPrecision(unscaled, 2)) return text;
  const digits = fitsPrecision(unscaled, 1) ? 1 : 2;
  const leadingZeros = scale - digits;
  return leadingZeros < 6 ? text : text + "0".repeat(Math.max(0, 3 - (leadingZeros % 3) - digits));
}

/** Reads Java's BigDecimal syntax exactly. The scale is as written, and negative for `1e3`. */
export function parseDecimal(text: string): { unscaled: bigint; scale: number } | undefined {
  const [, sign, whole = "", fraction = "", exponent = "0"] = NUMBER.exec(text) ?? [];
  if (whole === "" && fraction === "") return undefined;
  const magnitude = BigInt(whole + fraction);
  return { unscaled: sign === "-" ? -magnitude : magnitude, scale: fraction.length - Number(exponent) };
}

/** Changes the scale, rounding half away from zero. */
export function rescale(unscaled: bigint, from: number, to: number): bigint {
  if (to >= from) return to === from ? unscaled : unscaled * powerOfTen(to - from);
  const divisor = powerOfTen(from - to);
  return (unscaled + (unscaled < 0n ? -divisor : divisor) / 2n) / divisor;
}

export function fitsPrecision(unscaled: bigint, precision: number): boolean {
  return (unscaled < 0n ? -unscaled : unscaled) < powerOfTen(precision);
}

/** Gives the unscaled value at scale `to`. */
export function roundUnscaled(unscaled: bigint, from: number, to: number, rounding: string): bigint {
  if (to >= from) return rescale(unscaled, from, to);
  const unit = powerOfTen(from - to);
  if (rounding === "floor") return floorDivide(unscaled, unit);
  if (rounding === "ceil") return -floorDivide(-unscaled, unit);
  const away = rescale(unscaled, from, to);
  const isTie = (unscaled * 2n) % unit === 0n && unscaled % unit !== 0n;
  return rounding === "half-even" && isTie && away % 2n !== 0n ? unscaled / unit : away;
}
