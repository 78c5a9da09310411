/** `approx_count_distinct`, by HyperLogLog++. */
import { notSupported } from "@/lib/common/errors";
import { containsKind, DOUBLE, LONG } from "../../types/data-type";
import { constantNumber } from "../declare/arguments";
import { family } from "../declare/define";
import { ANY } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { asLong, asText, mapList } from "../declare/sql";
import { xxHashSql } from "../hash/hashes";
import { BIASES, MEASURED_BITS, RAW_ESTIMATES } from "./estimate-bias";
import { itemsOf, valuesOf } from "./values";

const USUAL_DEVIATION = 0.05;
const [LEAST_BITS, MOST_BITS] = [4, 18];
const NEIGHBOURS = 6;

/** The counts up to which the empty registers alone give the estimate, for 2^4 registers and up. */
const LINEAR_COUNTING_LIMITS = [10, 20, 40, 80, 220, 400, 900, 1800, 3100, 6500, 15500, 20000, 50000, 120000, 350000];
const ALPHAS_OF_FEW_REGISTERS = [0.673, 0.697, 0.709];

/** A hash's first bits pick a register, which keeps the furthest position of the first 1 among the rest. */
function registersOf(hashes: bigint[], bits: number): Uint8Array {
  const registers = new Uint8Array(2 ** bits);
  const restBits = 64 - bits;
  for (const hash of hashes) {
    const index = Number(BigInt.asUintN(64, hash) >> BigInt(restBits));
    const rest = BigInt.asUintN(restBits, hash);
    registers[index] = Math.max(registers[index], restBits + 1 - (rest === 0n ? 0 : rest.toString(2).length));
  }
  return registers;
}

function biasAt(estimate: number): number {
  const nearest = RAW_ESTIMATES.map((raw, i) => ({ distance: Math.abs(raw - estimate), bias: BIASES[i] }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, NEIGHBOURS);
  return nearest.reduce((total, { bias }) => total + bias, 0) / NEIGHBOURS;
}

function estimateOf(hashes: bigint[], bits: number): number {
  const registers = registersOf(hashes, bits);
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

const estimated = inJavaScript(["string", "int"], "double", (hashes, bits) =>
  Math.round(estimateOf(itemsOf(hashes).map(BigInt), bits)),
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
      const hashes = mapList(emit, `list_distinct(${valuesOf(x, writer)})`, (each) => xxHashSql(each, types[0], emit));
      return `coalesce(${asLong(estimated(asText(hashes), bits))}, 0)`;
    },
  },
);
