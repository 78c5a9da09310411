/**
 * Powers and roots as Java's `StrictMath` rounds them. Java is bound to the methods of fdlibm, whose last digit is
 * not always the nearest, so these take the same steps with the same constants.
 */

const scratch = new DataView(new ArrayBuffer(8));

/** The sign, the exponent and the first 20 bits of the fraction. */
function highWord(value: number): number {
  scratch.setFloat64(0, value);
  return scratch.getInt32(0);
}

function fromHighWord(word: number): number {
  scratch.setInt32(0, word);
  scratch.setInt32(4, 0);
  return scratch.getFloat64(0);
}

/** The leading bits of a number. The product of two of these is exact. */
const head = (value: number): number => fromHighWord(highWord(value));

export const polynomial = (x: number, coefficients: number[]): number =>
  coefficients.reduceRight((total, coefficient) => coefficient + x * total);

const ONE_IN_EXPONENT = 1 << 20;
const LEAST_NORMAL = 2 ** -1022;
const EXPONENT_BIAS = 1023;

const twoTo = (exponent: number): number => fromHighWord((exponent + EXPONENT_BIAS) * ONE_IN_EXPONENT);

/** In two steps, since the factor alone may not fit a double. */
const scaled = (x: number, exponent: number): number => x * twoTo(exponent >> 1) * twoTo(exponent - (exponent >> 1));

/** A number as its head and the rest. */
type Split = [head: number, tail: number];

const LOG_SERIES = [
  0.5999999999999946, 0.4285714285785502, 0.33333332981837743, 0.272728123808534, 0.23066074577556175,
  0.20697501780033842,
];
const EXP_SERIES = [
  0.16666666666666602, -0.0027777777777015593, 6.613756321437934e-5, -1.6533902205465252e-6, 4.1381367970572385e-8,
];
/** 2 / (3 ln 2). */
const LOG_FACTOR = 0.9617966939259756;
const LOG_FACTOR_PARTS: Split = [0.9617967009544373, -7.028461650952758e-9];
const LOG2_OF_THREE_HALVES: Split = [0.5849624872207642, 1.350039202129749e-8];
const LN2_PARTS: Split = [0.6931471824645996, -1.904654299957768e-9];
/** The first bits of the fractions of √1.5 and √3, between which a logarithm is measured from 1.5. */
const [LOW_CUT, HIGH_CUT] = [0x3988e, 0xbb67a];

function splitLog2(x: number): Split {
  const lift = x < LEAST_NORMAL ? 53 : 0;
  const word = highWord(x * twoTo(lift));
  const fraction = word % ONE_IN_EXPONENT;
  const exponent = (word >> 20) - EXPONENT_BIAS + Number(fraction >= HIGH_CUT);
  const mantissa = scaled(x, lift - exponent);
  const isMiddle = fraction > LOW_CUT && fraction < HIGH_CUT;
  const [centre, [centreHead, centreTail]] = isMiddle ? [1.5, LOG2_OF_THREE_HALVES] : [1, [0, 0]];

  const [difference, inverse] = [mantissa - centre, 1 / (mantissa + centre)];
  const ratio = difference * inverse;
  const ratioHead = head(ratio);
  const sumHead = fromHighWord(((highWord(mantissa) >> 1) | 0x20000000) + (isMiddle ? 0xc0000 : 0x80000));
  const ratioTail = inverse * (difference - ratioHead * sumHead - ratioHead * (mantissa - (sumHead - centre)));

  const [square, headSquare] = [ratio * ratio, ratioHead * ratioHead];
  const rest = square * square * polynomial(square, LOG_SERIES) + ratioTail * (ratioHead + ratio);
  const seriesHead = head(3 + headSquare + rest);
  const seriesTail = rest - (seriesHead - 3 - headSquare);

  const [large, small] = [ratioHead * seriesHead, ratioTail * seriesHead + seriesTail * ratio];
  const productHead = head(large + small);
  const logHead = LOG_FACTOR_PARTS[0] * productHead;
  const logTail = LOG_FACTOR_PARTS[1] * productHead + (small - (productHead - large)) * LOG_FACTOR + centreTail;
  const whole = exponent - lift;
  const total = head(logHead + logTail + centreHead + whole);
  return [total, logTail - (total - whole - centreHead - logHead)];
}

function exp2([large, small]: Split): number {
  const size = Math.abs(head(large + small));
  if (size > 1100) return large > 0 ? Infinity : 0;
  const whole = size > 0.5 ? Math.sign(large + small) * Math.round(size) : 0;
  const fractionHead = head(small + (large - whole));
  const leading = fractionHead * LN2_PARTS[0];
  const trailing = (small - (fractionHead - (large - whole))) * Math.LN2 + fractionHead * LN2_PARTS[1];
  const power = leading + trailing;
  const lost = trailing - (power - leading);
  const reduced = power - power * power * polynomial(power * power, EXP_SERIES);
  const correction = (power * reduced) / (reduced - 2) - (lost + power * lost);
  return scaled(1 - (correction - power), whole);
}

const isOrdinary = (x: number): boolean => Number.isFinite(x) && x !== 0;

export function power(base: number, exponent: number): number {
  if (!isOrdinary(base) || !isOrdinary(exponent) || Math.abs(exponent) > 2 ** 31) return base ** exponent;
  if (exponent === 1) return base;
  if (exponent === 2) return base * base;
  if (exponent === -1) return 1 / base;
  if (exponent === 0.5) return Math.sqrt(base);
  if (base < 0 && !Number.isInteger(exponent)) return NaN;
  const [logHead, logTail] = splitLog2(Math.abs(base));
  const leading = head(exponent);
  const size = exp2([leading * logHead, (exponent - leading) * logHead + exponent * logTail]);
  return base < 0 && exponent % 2 !== 0 ? -size : size;
}

/** Added to a third of a number's high word, it gives the cube root to five bits. */
const ROOT_OFFSET = 715_094_163;

export function cubeRoot(x: number): number {
  const size = Math.abs(x);
  if (!isOrdinary(x) || size < LEAST_NORMAL) return Math.cbrt(x);
  const guess = fromHighWord(Math.trunc(highWord(size) / 3) + ROOT_OFFSET);
  const miss = 19 / 35 + ((guess * guess) / size) * guess;
  const better = guess * (5 / 14 + 45 / 28 / (miss + 99 / 70 + -864 / 1225 / miss));
  const above = fromHighWord(highWord(better) + 1);
  const quotient = size / (above * above);
  return Math.sign(x) * (above + above * ((quotient - above) / (above + above + quotient)));
}

export function hypotenuse(x: number, y: number): number {
  if (!isOrdinary(x) || !isOrdinary(y)) return Math.hypot(x, y);
  const longer = Math.max(Math.abs(x), Math.abs(y));
  const scale = twoTo(longer > 1e150 ? -600 : longer < 1e-100 ? 600 : 0);
  const [a, b] = [longer * scale, Math.min(Math.abs(x), Math.abs(y)) * scale];
  const gap = a - b;
  if (gap > b) return Math.sqrt(head(a) * head(a) - (b * -b - (a - head(a)) * (a + head(a)))) / scale;
  const doubled = head(2 * a);
  return Math.sqrt(doubled * head(b) - (gap * -gap - (doubled * (b - head(b)) + (2 * a - doubled) * b))) / scale;
}
