import { asDecimal, boundedDecimal } from "../../types/coercion";
import { decimal, DOUBLE, INT, isFloating, LONG, type DataType, type DecimalType } from "../../types/data-type";
import { formatDecimal, parseDecimal, roundUnscaled } from "../../values/decimal";
import { orFail } from "../cast/conversion";
import { outOfRange, wrapped } from "../cast/numbers";
import { saturated } from "../cast/to-number";
import { constantNumber } from "../declare/arguments";
import { family, labelledAs, type Call, type Form, type Rule } from "../declare/define";
import { ANSI_ADVICE, raise } from "../declare/errors";
import { exactly, NUMERIC } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { asDouble, typed, typedIfFits, when } from "../declare/sql";

const define = family("math");

type Rounding = "half-up" | "half-even" | "floor" | "ceil";

/** No double or decimal has a digit further than this from the point. */
const MAX_PLACES = 400;

const roundDigits = inJavaScript(["unscaled", "int", "int", "string"], "string", (value, from, to, rounding) =>
  formatDecimal(roundUnscaled(value, from, to, rounding), to),
);

/** Rounds the digits that the double prints as, so 2.675 becomes 2.68. */
const roundDouble = inJavaScript(["double", "int", "string"], "double", (value, places, rounding) => {
  const number = parseDecimal(String(value));
  return number ? Number(`${roundUnscaled(number.unscaled, number.scale, places, rounding)}e${-places}`) : value;
});

function roundedDouble(x: string, places: number, rounding: Rounding): string {
  const careful = roundDouble(x, places, `'${rounding}'`);
  if (places < 0 || places > 12) return careful;
  const scaled = `(${asDouble(x)} * 1e${places})`;
  const isClearCut = `abs(${scaled}) < 1e11 AND abs(${scaled} - floor(${scaled}) - 0.5) > 1e-4`;
  // Adding zero turns -0.0 into 0.0.
  return when(`${x} IS NULL OR ${isClearCut}`, `round(${scaled}) / 1e${places} + 0`, careful);
}

function roundedType({ precision, scale }: DecimalType, places: number): DecimalType {
  const wholeDigits = precision - scale + 1;
  if (places < 0) return boundedDecimal(Math.max(wholeDigits, 1 - places), 0);
  return boundedDecimal(wholeDigits + Math.min(scale, places), Math.min(scale, places));
}

function toPlaces(call: Call, type: DataType, rounding: Rounding): Form {
  const given = constantNumber(call, 1);
  const places = Math.max(-MAX_PLACES, Math.min(MAX_PLACES, given ?? 0));
  const returns = type.kind === "decimal" ? roundedType(type, places) : type;
  const { scale } = asDecimal(type);
  const write = (x: string): string => {
    if (given === null) return "NULL";
    if (isFloating(type)) return roundedDouble(x, places, rounding);
    if (places >= scale || (places >= 0 && rounding === "half-up")) return x;
    const digits = roundDigits(x, scale, places, `'${rounding}'`);
    if (returns.kind === "decimal") return orFail("ansi", typedIfFits(digits, returns), x, outOfRange(x, returns));
    if (!call.ansi) return wrapped(digits, returns);
    return orFail("ansi", typedIfFits(digits, returns), x, raise("ARITHMETIC_OVERFLOW", `Overflow. ${ANSI_ADVICE}`));
  };
  return { inputs: [type], returns, nullable: true, sql: ([x]) => typed(write(x), returns) };
}

const rounded = (rounding: Rounding): Rule => ({
  takesAnyValue: true,
  takes: [NUMERIC, INT],
  defaults: [0],
  form: (call) => toPlaces(call, call.types[0], rounding),
});

function toWhole(direction: "floor" | "ceil"): Rule {
  return {
    takesAnyValue: true,
    takes: [NUMERIC, exactly(INT)],
    constants: [1],
    label: (labels, { name }) =>
      labels.length > 1 ? labelledAs(name)(labels) : `${name === "ceiling" ? name : name.toUpperCase()}(${labels[0]})`,
    form: (call) => {
      const [type] = call.types;
      if (call.args.length > 1) {
        return toPlaces(call, call.given[0].kind === "string" ? decimal(38, 18) : asDecimal(type), direction);
      }
      if (type.kind !== "decimal") {
        const sql = ([x]: string[]): string => saturated(`${direction}(${x})`, LONG);
        return {
          inputs: [type.kind === "long" ? LONG : DOUBLE],
          returns: LONG,
          nullable: true,
          sql: type.kind === "long" ? ([x]) => x : sql,
        };
      }
      const returns = type.scale === 0 ? type : decimal(type.precision - type.scale + 1, 0);
      return { returns, nullable: true, sql: ([x]) => typed(`${direction}(${x})`, returns) };
    },
  };
}

export const ROUNDING_FUNCTIONS = [
  define("round(col, scale?)", "Rounds to a number of decimal places; a half goes away from zero.", rounded("half-up")),
  define(
    "bround(col, scale?)",
    "Rounds to a number of decimal places; a half goes to the even digit.",
    rounded("half-even"),
  ),
  define("floor(col, scale?)", "Rounds down.", toWhole("floor")),
  define("ceil(col, scale?)", "Rounds up.", { ...toWhole("ceil"), aliases: ["ceiling"] }),
  define("rint(col)", "The nearest whole DOUBLE; a half goes to the even one.", {
    takes: [DOUBLE],
    returns: DOUBLE,
    nullable: true,
    sql: ([x]) => when(`abs(${x} - trunc(${x})) = 0.5`, `2 * round(${x} / 2)`, `round(${x})`),
  }),
];
