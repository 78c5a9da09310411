/** `histogram_numeric`: each value starts a bin, and when there are too many the two closest become one. */
import { isDatetime, isInterval } from "../../types/coercion";
import { arrayOf, DOUBLE, field, INT, structOf } from "../../types/data-type";
import { castSql } from "../cast/cast";
import { constantNumber } from "../declare/arguments";
import { family } from "../declare/define";
import { argumentOutOfRange, mismatch } from "../declare/errors";
import { NUMERIC } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { asDouble, asText, mapList, structSql, typed } from "../declare/sql";
import { numbersOf, valuesOf } from "./values";

type Bin = [centre: number, height: number];

const TIE_SEED = 31183n;

/** The numbers from 0 up to 1 that `java.util.Random` draws. */
function javaRandom(seed: bigint): () => number {
  const multiplier = 0x5deece66dn;
  let state = seed ^ multiplier;
  const bits = (count: bigint): number => {
    state = BigInt.asUintN(48, state * multiplier + 11n);
    return Number(state >> (48n - count));
  };
  return () => (bits(26n) * 2 ** 27 + bits(27n)) / 2 ** 53;
}

function mergeClosest(bins: Bin[], random: () => number): void {
  const gapAfter = (i: number): number => bins[i + 1][0] - bins[i][0];
  let [closest, ties] = [0, 1];
  for (let i = 1; i < bins.length - 1; i++) {
    if (gapAfter(i) < gapAfter(closest)) [closest, ties] = [i, 1];
    else if (gapAfter(i) === gapAfter(closest) && random() <= 1 / ++ties) closest = i;
  }
  const [[left, leftHeight], [right, rightHeight]] = bins.slice(closest);
  const height = leftHeight + rightHeight;
  bins.splice(closest, 2, [left * (leftHeight / height) + (right / height) * rightHeight, height]);
}

const binned = inJavaScript(["string", "int"], "string", (values, count) => {
  const bins: Bin[] = [];
  const random = javaRandom(TIE_SEED);
  for (const value of numbersOf(values)) {
    const at = bins.findLastIndex(([centre]) => centre <= value);
    if (bins[at]?.[0] === value) bins[at][1]++;
    else bins.splice(at + 1, 0, [value, 1]);
    if (bins.length > count) mergeClosest(bins, random);
  }
  return `[${bins.map((bin) => `[${bin}]`)}]`;
});

export const HISTOGRAM = family("aggregate")(
  "histogram_numeric(col, nBins)",
  "The centres and heights of some bins of unequal width.",
  {
    takes: [NUMERIC, INT],
    lacks: (type) => isDatetime(type) || isInterval(type),
    form: (call) => {
      const [[type], count] = [call.types, constantNumber(call, 1)];
      if (count === null) throw mismatch(call, "UNEXPECTED_NULL", "The nb must not be null.");
      if (count < 2) {
        throw argumentOutOfRange(call, "nb", count, "[2, 2147483647]");
      }
      return {
        returns: arrayOf(structOf([field("x", type), field("y", DOUBLE)])),
        nullable: true,
        sql: ([x], writer) => {
          const { emit } = writer;
          const bins = typed(binned(asText(valuesOf(asDouble(x), writer)), count), arrayOf(arrayOf(DOUBLE)));
          return mapList(emit, bins, (bin) =>
            structSql([castSql(`${bin}[1]`, DOUBLE, type, "legacy", emit), `${bin}[2]`]),
          );
        },
      };
    },
  },
);
