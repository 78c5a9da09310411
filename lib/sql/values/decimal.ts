/** Decimals are unscaled bigints: 12.50 at scale 2 is 1250n. */

const NUMBER = /^([+-]?)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d{1,4}))?$/;

export function formatDecimal(unscaled: bigint, scale: number): string {
  if (scale <= 0) return rescale(unscaled, scale, 0).toString();
  const digits = (unscaled < 0n ? -unscaled : unscaled).toString().padStart(scale + 1, "0");
  return `${unscaled < 0n ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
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
  if (to >= from) return to === from ? unscaled : unscaled * 10n ** BigInt(to - from);
  const divisor = 10n ** BigInt(from - to);
  return (unscaled + (unscaled < 0n ? -divisor : divisor) / 2n) / divisor;
}

export function fitsPrecision(unscaled: bigint, precision: number): boolean {
  return (unscaled < 0n ? -unscaled : unscaled) < 10n ** BigInt(precision);
}
