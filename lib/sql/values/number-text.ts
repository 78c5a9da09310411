/** Numbers and booleans as CAST reads them, and floating-point numbers as Java writes them. */

const SPACE = 0x20;
const DELETE = 0x7f;
const isBlank = (code: number): boolean => code <= SPACE || code === DELETE;

/** Without the spaces and control characters at either end. */
export function trimControl(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && isBlank(text.charCodeAt(start))) start++;
  while (end > start && isBlank(text.charCodeAt(end - 1))) end--;
  return text.slice(start, end);
}

/** Java reads the digits of every script in a decimal or a whole number. Each script has its ten in a row. */
export function asciiDigits(text: string): string {
  const valueOf = (code: number): number => (/\p{Nd}/u.test(String.fromCharCode(code - 1)) ? valueOf(code - 1) + 1 : 0);
  return text.replace(/(?!\d)\p{Nd}/gu, (digit) => (digit.length > 1 ? digit : String(valueOf(digit.charCodeAt(0)))));
}

const WHOLE = /^([+-]?)(\d+)$/;
const WITH_FRACTION = /^([+-]?)(?=[\d.])(\d*)(?:\.\d*)?$/;

/** With ANSI off, CAST also takes a fraction and drops it. */
export function parseIntegerText(text: string, bits: number, dropFraction = false): bigint | undefined {
  const match = (dropFraction ? WITH_FRACTION : WHOLE).exec(trimControl(text));
  if (!match) return undefined;
  const value = match[1] === "-" ? -BigInt(match[2]) : BigInt(match[2]);
  return BigInt.asIntN(bits, value) === value ? value : undefined;
}

const JAVA_DOUBLE = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)[fd]?$/i;
const HEX_DOUBLE = /^([+-]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)[fd]?$/i;

export function parseDoubleText(text: string): number | undefined {
  const trimmed = trimControl(text);
  const plain = JAVA_DOUBLE.exec(trimmed);
  if (plain) return Number(plain[1]);
  if (/^[+-]?inf(?:inity)?$/i.test(trimmed)) return trimmed.startsWith("-") ? -Infinity : Infinity;
  if (/^nan$/i.test(trimmed) || /^[+-]NaN$/.test(trimmed)) return NaN;
  const hex = HEX_DOUBLE.exec(trimmed);
  if (!hex) return undefined;
  const [, sign, whole, fraction = "", exponent] = hex;
  return (sign === "-" ? -1 : 1) * parseInt(whole + fraction, 16) * 2 ** (Number(exponent) - 4 * fraction.length);
}

const TRUE_WORDS = ["true", "t", "yes", "y", "1"];
const FALSE_WORDS = ["false", "f", "no", "n", "0"];

export function parseBooleanText(text: string): boolean | undefined {
  const word = trimControl(text).toLowerCase();
  return TRUE_WORDS.includes(word) ? true : FALSE_WORDS.includes(word) ? false : undefined;
}

interface Format {
  significantBits: number;
  leastExponent: number;
  shortest(size: number): string;
}

const DOUBLE: Format = { significantBits: 53, leastExponent: -1074, shortest: (size) => size.toExponential() };
const FLOAT: Format = { significantBits: 24, leastExponent: -149, shortest: shortestFloat };

export function formatDouble(value: number): string {
  const size = Math.abs(value);
  // Where Java writes no exponent, it has JavaScript's digits.
  if (size >= 1e-3 && size < 1e7) return Number.isInteger(value) ? `${value}.0` : String(value);
  return javaText(value, DOUBLE);
}

export const formatFloat = (value: number): string => javaText(Math.fround(value), FLOAT);

/**
 * A size with `places` digits after the point, rounded from the digits that it prints as. Undefined
 * for a half, where ways of rounding differ, and for a size that is very small or large.
 */
export function clearCutDigits(size: number, places: number): string | undefined {
  if (!(size >= 1e-3 && size < 1e15)) return undefined;
  const text = String(size);
  const point = text.indexOf(".");
  const spare = (point < 0 ? 0 : text.length - point - 1) - places;
  if (spare <= 0) return (point < 0 && places > 0 ? `${text}.` : text) + "0".repeat(-spare);
  return spare === 1 && text.endsWith("5") ? undefined : size.toFixed(places);
}

export function groupDigits(digits: string, size = 3): string {
  let grouped = digits.slice(0, digits.length % size || size);
  for (let at = digits.length % size || size; at < digits.length; at += size)
    grouped += `,${digits.slice(at, at + size)}`;
  return grouped;
}

function shortestFloat(size: number): string {
  let digits = 1;
  while (digits < 8 && Math.fround(Number(size.toExponential(digits))) !== Math.fround(size)) digits++;
  return size.toExponential(digits);
}

function javaText(value: number, format: Format): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  const [mantissa, exponentText] = javaDigits(Math.abs(value), format).split("e");
  return (value < 0 ? "-" : "") + placePoint(mantissa.replace(".", "").replace(/0+$/, ""), Number(exponentText));
}

function javaDigits(size: number, format: Format): string {
  const { significantBits, leastExponent } = format;
  if (size >= 2 ** significantBits && size < 2 ** 63) return longDigits(size, significantBits);
  const nearest = Math.round(Math.log2(size));
  const exponent = 2 ** nearest > size ? nearest - 1 : nearest;
  const isUsual = size !== 2 ** exponent && exponent < 63 && exponent > leastExponent + significantBits;
  // A float with few digits may lie halfway between two shorter texts.
  const mayTie = format === FLOAT && Number(size.toPrecision(9)) === size;
  return isUsual && !mayTie ? format.shortest(size) : generatedDigits(size, exponent, format);
}

/**
 * Java 17 writes digits until the rest is strictly within half a step of the number, or a quarter
 * of a step of a power of two. That can take more digits than the shortest text has.
 */
function generatedDigits(size: number, exponent: number, { significantBits, leastExponent }: Format): string {
  const step = Math.max(exponent - significantBits + 1, leastExponent);
  let power = Number(size.toExponential(20).split("e")[1]);
  const factor = (base: bigint, count: number): bigint => base ** BigInt(Math.max(count, 0));
  const quarterStep = factor(2n, step) * factor(10n, -power);
  const unit = 4n * factor(2n, -step) * factor(10n, power);
  let rest = 4n * BigInt(size / 2 ** step) * quarterStep;
  let margin = size === 2 ** exponent ? quarterStep : 2n * quarterStep;
  for (let digits = 0n, count = 1; ; count++, margin *= 10n, rest *= 10n) {
    digits = 10n * digits + rest / unit;
    rest %= unit;
    const [mayDrop, mayRaise] = [rest < margin, rest + margin > unit];
    // With an exponent there is always a digit after the point.
    if (!(mayDrop || mayRaise) || (count === 1 && (power < -3 || power >= 7))) continue;
    const isNearerAbove = 2n * rest > unit || (2n * rest === unit && digits % 2n === 1n);
    if (mayRaise && (!mayDrop || isNearerAbove)) digits++;
    power += String(digits).length - count;
    return `${digits}e${power}`;
  }
}

/** Java 17 writes a large whole number with more digits than it needs to tell it from its neighbours. */
function longDigits(size: number, significantBits: number): string {
  const whole = BigInt(size);
  const spareBits = whole.toString(2).length - significantBits - 2;
  const unit = spareBits > 1 ? 10n ** BigInt(String(2 ** spareBits).length - 1) : 1n;
  const digits = String(((whole + unit / 2n) / unit) * unit);
  return `${digits}e${digits.length - 1}`;
}

function placePoint(digits: string, exponent: number): string {
  if (exponent < -3 || exponent >= 7) return `${digits[0]}.${digits.slice(1) || "0"}E${exponent}`;
  if (exponent < 0) return `0.${"0".repeat(-exponent - 1)}${digits}`;
  return `${digits.slice(0, exponent + 1).padEnd(exponent + 1, "0")}.${digits.slice(exponent + 1) || "0"}`;
}
