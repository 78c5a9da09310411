/** `approx_count_distinct`, by HyperLogLog++. */
import { notSupported } from "@/lib/common/errors";
import { containsKind, DOUBLE, LONG } from "../../types/data-type";
import { constantNumber } from "../declare/arguments";
import { family } from "../declare/define";
import { ANY } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { asLong, asText, mapList } from "../declare/sql";
import { allWords, xxHashOf } from "../hash/hashes";
import { BIASES, MEASURED_BITS, RAW_ESTIMATES } from "./estimate-bias";
import { numbersOf, valuesOf } from "./values";

const USUAL_DEVIATION = 0.05;
const [LEAST_BITS, MOST_BITS] = [4, 18];
const NEIGHBOURS = 6;

/** The counts up to which the empty registers alone give the estimate, for 2^4 registers and up. */
const LINEAR_COUNTING_LIMITS = [10, 20, 40, 80, 220, 400, 900, 1800, 3100, 6500, 15500, 20000, 50000, 120000, 350000];
const ALPHAS_OF_FEW_REGISTERS = [0.673, 0.697, 0.709];

const RANKS = 64;

/** A hash's first bits pick a register, and its rank is the position of the first 1 among the rest. One number holds both. */
const placeOf = inJavaScript(["string", "int"], "int", (words, bits) => {
  const { high, low } = xxHashOf(words);
  const zeros = high << bits === 0 ? 32 - bits + Math.clz32(low) : Math.clz32(high << bits);
  return (high >>> (32 - bits)) * RANKS + zeros + 1;
});

/** Each register keeps its highest rank. */
function registersOf(places: number[], bits: number): Uint8Array {
  const registers = new Uint8Array(2 ** bits);
  for (const place of places) {
    const index = Math.floor(place / RANKS);
    registers[index] = Math.max(registers[index], place % RANKS);
  }
  return registers;
}

function biasAt(estimate: number): number {
  const nearest = RAW_ESTIMATES.map((raw, i) => ({ distance: Math.abs(raw - estimate), bias: BIASES[i] }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, NEIGHBOURS);
  return nearest.reduce((total, { bias }) => total + bias, 0) / NEIGHBOURS;
}

function estimateOf(places: number[], bits: number): number {
  const registers = registersOf(places, bits);
  const size = registers.length;
  const alpha = ALPHAS_OF_FEW_REGISTERS.at(bits - LEAST_BITS) ?? 0.7213 / (1 + 1.079 / size);
  const raw = (alpha * size * size) / registers.reduce((total, rank) => total + 2 ** -rank, 0);
  const empty = registers.filter((rank) => rank === 0).length;
  const linear = size * Math.log(size / empty);
  if (empty > 0 && (linear <= LINEAR_COUNTING_LIMITS[bits - LEAST_BITS] || raw <= 2.5 * size)) return linear;
  if (raw >= 5 * size) return raw;
  if (bits === MEASURED_BITS) return raw - biasAt(raw);
  throw notSupported("approx_count_distinct of this many values with this `rsd`", "Leave `rsd` out.");
}

const estimated = inJavaScript(["string", "int"], "double", (places, bits) =>
  Math.round(estimateOf(numbersOf(places), bits)),
);

export const APPROXIMATE_COUNT = family("aggregate")(
  "approx_count_distinct(col, 'rsd?)",
  "About how many distinct values there are.",
  {
    takes: [ANY, DOUBLE],
    lacks: (type) => containsKind(type, "map"),
    label: ([x], { distinct }) => `approx_count_distinct(${distinct ? "DISTINCT " : ""}${x})`,
    returns: LONG,
    nullable: false,
    sql: ([x], writer) => {
      const { emit, types, args } = writer;
      const deviation = (args.length > 1 ? constantNumber(writer, 1) : null) ?? USUAL_DEVIATION;
      const bits = Math.ceil(2 * Math.log2(1.106 / deviation));
      if (!(bits >= LEAST_BITS && bits <= MOST_BITS)) {
        throw notSupported(`a relative error of ${deviation} for approx_count_distinct`);
      }
      const places = mapList(emit, `list_distinct(${valuesOf(x, writer)})`, (each) =>
        placeOf(allWords([each], types, emit), bits),
      );
      return `coalesce(${asLong(estimated(asText(`list_distinct(${places})`), bits))}, 0)`;
    },
  },
);
