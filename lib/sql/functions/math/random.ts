/** Random values. With a seed they are the ones that Spark draws for a single partition. */
import { notSupported, sparkError } from "@/lib/common/errors";
import { encodeText } from "@/lib/common/text";
import { newSeed } from "../../seeds";
import { DOUBLE, INT, LONG, STRING } from "../../types/data-type";
import { castSql } from "../cast/cast";
import { commonType, constantAt, constantText } from "../declare/arguments";
import { family, firstType, labelledAs, type Call, type Rule } from "../declare/define";
import { ARRAY, exactly, NUMERIC } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { withinSizeLimit } from "../declare/sizes";
import { asDouble, asText, mapList } from "../declare/sql";
import { murmur3 } from "../hash/algorithms";

const ARRAY_SEED = 0x3c074a61;
const ALPHANUMERIC = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

const HEX_DIGITS = encodeText("0123456789abcdef");

const UUID_SHAPE = "00000000-0000-0000-0000-000000000000";
const uuidCodes = [...encodeText(UUID_SHAPE)];
const DIGIT_PLACES = [...UUID_SHAPE].flatMap((each, at) => (each === "-" ? [] : at));

/** Spark's XORShiftRandom. */
class Generator {
  /** The halves of its 64 bits of state. */
  private high: number;
  private low: number;
  private spareGaussian?: number;

  constructor(seed: bigint) {
    const bytes = new Uint8Array(BigInt64Array.of(seed).buffer).reverse();
    this.low = murmur3(bytes, ARRAY_SEED);
    this.high = murmur3(bytes, this.low);
  }

  bits(count: number): number {
    this.mixLeft(21);
    this.low ^= this.high >>> 3;
    this.mixLeft(4);
    return (this.low << (32 - count)) >>> (32 - count);
  }

  private mixLeft(shift: number): void {
    this.high ^= (this.high << shift) | (this.low >>> (32 - shift));
    this.low ^= this.low << shift;
  }

  /** Version 4. */
  uuid(): string {
    const words = [this.bits(32), (this.bits(32) & 0xffff0fff) | 0x4000, this.bits(30) | 0x80000000, this.bits(32)];
    for (let i = 0; i < DIGIT_PLACES.length; i++) {
      uuidCodes[DIGIT_PLACES[i]] = HEX_DIGITS[(words[i >> 3] >>> (28 - 4 * (i & 7))) & 15];
    }
    return String.fromCharCode(...uuidCodes);
  }

  uniform(): number {
    return (this.bits(26) * 2 ** 27 + this.bits(27)) / 2 ** 53;
  }

  gaussian(): number {
    const spare = this.spareGaussian;
    this.spareGaussian = undefined;
    if (spare !== undefined) return spare;
    for (;;) {
      const [x, y] = [2 * this.uniform() - 1, 2 * this.uniform() - 1];
      const square = x * x + y * y;
      if (square >= 1 || square === 0) continue;
      const factor = Math.sqrt((-2 * Math.log(square)) / square);
      this.spareGaussian = y * factor;
      return x * factor;
    }
  }
}

/** Each compiled call draws from a generator of its own. Those of long-finished queries are replaced. */
const generators: Generator[] = [];
const MAX_GENERATORS = 4096;
let compiledCalls = 0;

/** The arguments of a draw. `random()` is there only to make DuckDB call it for every row. */
function source(call: Call, seedIndex: number): [number, string] {
  if (call.args.length > seedIndex && call.args[seedIndex].constant() === undefined && seedIndex === 0) {
    const text = `The seed expression "${call.args[seedIndex].label}" of the expression "${call.label}" must be foldable.`;
    throw sparkError("SEED_EXPRESSION_IS_UNFOLDABLE", text, { sqlState: "42K08" });
  }
  const seed = call.args.length > seedIndex ? (constantText(call, seedIndex) ?? 0) : (call.seed ?? newSeed());
  const slot = compiledCalls++ % MAX_GENERATORS;
  generators[slot] = new Generator(BigInt(seed));
  return [slot, "random()"];
}

const drawUniform = inJavaScript(["int", "double"], "double", (slot) => generators[slot].uniform());
const drawGaussian = inJavaScript(["int", "double"], "double", (slot) => generators[slot].gaussian());
const drawUuid = inJavaScript(["int", "double"], "string", (slot) => generators[slot].uuid());
const drawText = inJavaScript(["int", "int", "double"], "string", (length, slot) =>
  Array.from({ length }, () => ALPHANUMERIC[Math.abs((generators[slot].bits(32) | 0) % 62)]).join(""),
);

const SEED = [exactly(INT), exactly(LONG)];

const isSeeded = (call: Call, seedIndex: number): boolean => call.args.length > seedIndex || call.seed !== undefined;

const uniformSql = (call: Call, seedIndex: number): string =>
  isSeeded(call, seedIndex) ? drawUniform(...source(call, seedIndex)) : "random()";

const drawing = (sql: (call: Call) => string): Rule => ({
  isVolatile: true,
  takes: [SEED],
  returns: DOUBLE,
  nullable: false,
  sql: (_, call) => sql(call),
});

function refuseSeed(call: Call, index: number): void {
  if (call.args.length > index) throw notSupported(`a seed for ${call.name}`);
}

export const RANDOM_FUNCTIONS = [
  family("math")("rand('seed?)", "A random number from 0 up to 1.", {
    ...drawing((call) => uniformSql(call, 0)),
    aliases: ["random"],
    label: labelledAs("rand"),
  }),
  family("math")(
    "randn('seed?)",
    "A random number from the standard normal distribution.",
    drawing((call) => drawGaussian(...source(call, 0))),
  ),
  family("math")("uniform('min, 'max, 'seed?)", "A random number between two constants; whole if both are.", {
    isVolatile: true,
    takes: [NUMERIC, NUMERIC, SEED],
    form: (call) => {
      const hasNull = [0, 1].some((i) => constantAt(call, i) === null);
      const returns = commonType(call, call.types.slice(0, 2));
      return {
        returns,
        nullable: hasNull,
        sql: ([low, high], { emit, mode }) =>
          castSql(
            `${asDouble(low)} + (${asDouble(high)} - ${low}) * ${uniformSql(call, 2)}`,
            DOUBLE,
            returns,
            mode,
            emit,
          ),
      };
    },
  }),
  family("string")("randstr('length, 'seed?)", "Random letters and digits.", {
    isVolatile: true,
    takes: [INT, SEED],
    returns: STRING,
    nullable: false,
    sql: ([length], call) => withinSizeLimit(length, drawText(length, ...source(call, 1))),
  }),
  family("misc")("uuid('seed?)", "A random UUID.", {
    isVolatile: true,
    form: (call) => {
      refuseSeed(call, 0);
      return { returns: STRING, sql: () => (isSeeded(call, 0) ? drawUuid(...source(call, 0)) : asText("uuid()")) };
    },
  }),
  family("collection")("shuffle(col, 'seed?)", "The elements in random order.", {
    isVolatile: true,
    takes: [ARRAY, SEED],
    form: (call) => {
      refuseSeed(call, 1);
      return {
        returns: firstType,
        sql: ([list], { emit }) => {
          // DuckDB would map a constant list only once for all the rows.
          const perRow = `(CASE WHEN random() < 1 THEN ${list} END)`;
          return `list_select(${list}, list_grade_up(${mapList(emit, perRow, () => uniformSql(call, 1))}))`;
        },
      };
    },
  }),
];
