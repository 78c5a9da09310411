import { BINARY, BYTE, DOUBLE, INT, isIntegral, LONG, STRING } from "../../types/data-type";
import { bitsOf, wrapped } from "../cast/numbers";
import { family, firstType } from "../declare/define";
import { ANSI_ADVICE, differentTypes, message, raise, runtimeError, shown } from "../declare/errors";
import { ANSI_INTERVAL, INTEGRAL, NUMERIC } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { asDouble, asHuge, asLong, choose, typed, when } from "../declare/sql";
import { negatedDecimal, SCALA_DIGITS } from "../operators/decimal-arithmetic";

const define = family("math");

const MAX_UNSIGNED = 2n ** 64n - 1n;
const isBase = (base: number): boolean => base >= 2 && base <= 36;

const convertBase = inJavaScript(["string", "int", "int", "boolean"], "string", (text, from, to, ansi) => {
  const trimmed = text.replace(/^ +| +$/g, "");
  if (!isBase(from) || !isBase(Math.abs(to)) || trimmed === "") return null;
  const isNegative = trimmed.startsWith("-");
  let value = 0n;
  for (const character of trimmed.slice(Number(isNegative))) {
    const digit = parseInt(character, from);
    if (Number.isNaN(digit)) break;
    value = value * BigInt(from) + BigInt(digit);
    if (value <= MAX_UNSIGNED) continue;
    if (ansi) throw runtimeError("ARITHMETIC_OVERFLOW", `Overflow in function conv(). ${ANSI_ADVICE}`);
    value = MAX_UNSIGNED;
  }
  const signed = BigInt.asIntN(64, value);
  if (to < 0)
    return `${isNegative || signed < 0n ? "-" : ""}${(signed < 0n ? -signed : signed).toString(-to)}`.toUpperCase();
  const result = !isNegative ? value : signed < 0n ? MAX_UNSIGNED : BigInt.asUintN(64, -value);
  return result.toString(to).toUpperCase();
});

const BUCKETED = [DOUBLE, ANSI_INTERVAL];

function bucketOf(...[value, low, high, count]: string[]): string {
  const isInvalid = `${count} <= 0 OR ${count} = ${2n ** 63n - 1n} OR isnan(${value}) OR ${low} = ${high} OR NOT isfinite(${low}) OR NOT isfinite(${high})`;
  return choose(
    [
      [`${isInvalid} OR ${value} + ${low} + ${high} + ${count} IS NULL`, "NULL"],
      [when(`${low} < ${high}`, `${value} < ${low}`, `${value} > ${low}`), "0"],
      [when(`${low} < ${high}`, `${value} >= ${high}`, `${value} <= ${high}`), `${count} + 1`],
    ],
    `${asLong(`trunc(${count} * (${value} - ${low}) / (${high} - ${low}))`)} + 1`,
  );
}

export const INTEGER_FUNCTIONS = [
  define("abs(col)", "The value without its sign.", {
    takesAnyValue: true,
    takes: [[NUMERIC, ANSI_INTERVAL]],
    returns: firstType,
    sql: ([x], { type, ansi }) => {
      if (type.kind === "decimal" && type.precision > SCALA_DIGITS) return when(`${x} < 0`, negatedDecimal(x, type), x);
      return isIntegral(type) && !ansi ? wrapped(`abs(${asHuge(x)})`, type) : `abs(${x})`;
    },
  }),
  define("factorial(col)", "The factorial of 0 to 20, else null.", {
    takes: [INT],
    returns: LONG,
    nullable: true,
    sql: ([n]) => when(`${n} >= 0 AND ${n} <= 20`, asLong(`factorial(${n})`)),
  }),
  define("bin(col)", "A BIGINT in binary digits.", { takes: [LONG], returns: STRING, sql: ([n]) => `bin(${n})` }),
  define("hex(col)", "A number, a string or bytes in hexadecimal digits.", {
    takes: [[LONG, BINARY, STRING]],
    returns: STRING,
    sql: ([x]) => `hex(${x})`,
  }),
  define("conv(col, 'fromBase, 'toBase)", "Rewrites a number from one base in another.", {
    takes: [STRING, INT],
    returns: STRING,
    nullable: true,
    sql: (args, { ansi }) => convertBase(...args, ansi),
  }),
  define("bit_get(col, pos)", "The bit at a position, counted from 0 at the right.", {
    aliases: ["getbit"],
    takes: [INTEGRAL, INT],
    returns: BYTE,
    sql: ([value, position], { types }) => {
      const text = message`The value of parameter(s) \`pos\` in \`bit_get\` is invalid: expects an integer value in [0, ${bitsOf(types[0])}), but got ${shown(position)}.`;
      const failure = raise("INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE", text, "IllegalArgumentException");
      const isOutside = `${value} IS NOT NULL AND (${position} < 0 OR ${position} >= ${bitsOf(types[0])})`;
      return when(isOutside, failure, typed(`(${asLong(value)} >> ${position}) & 1`, BYTE));
    },
  }),
  define("width_bucket(v, min, max, numBucket)", "Which of some equal buckets between two bounds a value falls in.", {
    takes: [BUCKETED, BUCKETED, BUCKETED, LONG],
    form: (call) => {
      const bounded = call.types.slice(0, 3);
      if (bounded.some(({ kind }) => kind !== bounded[0].kind)) throw differentTypes(call, bounded);
      const sql = ([value, low, high, count]: string[]): string => bucketOf(...[value, low, high].map(asDouble), count);
      return { returns: LONG, nullable: true, sql };
    },
  }),
];
