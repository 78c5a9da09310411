/**
 * Sines, cosines and tangents rounded to the nearest double. The JVM's are the nearest too for all but a few inputs
 * in a thousand, and those of browsers and DuckDB are not. The work is done with twice a double's digits.
 */
import { polynomial } from "./powers";

/** A number as the sum of a double and a far smaller one. */
type Wide = [high: number, low: number];

function exactSum(a: number, b: number): Wide {
  const sum = a + b;
  const fromB = sum - a;
  return [sum, a - (sum - fromB) + (b - fromB)];
}

function upperHalf(x: number): number {
  const spread = x * (2 ** 27 + 1);
  return spread - (spread - x);
}

function exactProduct(a: number, b: number): Wide {
  const [product, aHigh, bHigh] = [a * b, upperHalf(a), upperHalf(b)];
  const [aLow, bLow] = [a - aHigh, b - bHigh];
  return [product, aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow];
}

function add(a: Wide, b: Wide): Wide {
  const sum = exactSum(a[0], b[0]);
  return exactSum(sum[0], sum[1] + a[1] + b[1]);
}

function multiply(a: Wide, b: Wide): Wide {
  const product = exactProduct(a[0], b[0]);
  return exactSum(product[0], product[1] + a[0] * b[1] + a[1] * b[0]);
}

function divide(a: Wide, b: Wide): Wide {
  const quotient = a[0] / b[0];
  return exactSum(quotient, add(a, multiply(b, [-quotient, 0]))[0] / b[0]);
}

const ONE: Wide = [1, 0];
const HALF_PI_PARTS = [Math.PI / 2, 6.123233995736766e-17, -1.4973849048591698e-33];
/** Below the first the sine is the angle, and above the second the parts of π are too short. */
const [LEAST_ANGLE, GREATEST_ANGLE] = [1e-9, 1e14];
const [WIDE_TERMS, ALL_TERMS] = [3, 11];

/** Taylor's series in the square of the angle: the cosine's from the power 0, and the sine's from 1. */
function series(firstPower: number): (square: Wide) => Wide {
  const terms = [ONE];
  for (let power = firstPower + 2; terms.length < ALL_TERMS; power += 2) {
    terms.push(divide(terms[terms.length - 1], [-power * (power - 1), 0]));
  }
  const [large, small] = [terms.slice(0, WIDE_TERMS), terms.slice(WIDE_TERMS).map(([high]) => high)];
  return (square) =>
    large.reduceRight((total, term) => add(term, multiply(total, square)), [polynomial(square[0], small), 0]);
}

const [cosineSeries, sineSeries] = [series(0), series(1)];

/** The sine of an angle plus some quarter turns. */
function wideSine(angle: number, extraQuarters: number): Wide {
  const quarters = Math.round(angle / HALF_PI_PARTS[0]);
  const rest = HALF_PI_PARTS.reduce<Wide>((left, part) => add(left, exactProduct(-quarters, part)), [angle, 0]);
  const square = multiply(rest, rest);
  const quadrant = (quarters + extraQuarters) & 3;
  const [high, low] = quadrant % 2 === 0 ? multiply(rest, sineSeries(square)) : cosineSeries(square);
  return quadrant < 2 ? [high, low] : [-high, -low];
}

const isReducible = (angle: number): boolean => Math.abs(angle) > LEAST_ANGLE && Math.abs(angle) < GREATEST_ANGLE;

export const sine = (angle: number): number => (isReducible(angle) ? wideSine(angle, 0)[0] : Math.sin(angle));

export const cosine = (angle: number): number => (isReducible(angle) ? wideSine(angle, 1)[0] : Math.cos(angle));

export const tangent = (angle: number): number =>
  isReducible(angle) ? divide(wideSine(angle, 0), wideSine(angle, 1))[0] : Math.tan(angle);
