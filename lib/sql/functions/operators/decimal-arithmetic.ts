/** Arithmetic on decimals: Spark's result types, and exact results at any precision. */
import { sqlLiteral } from "../../runtime/literal";
import { asDecimal, LONG_DIGITS, MAX_PRECISION } from "../../types/coercion";
import { decimal, type DecimalType } from "../../types/data-type";
import { fitsPrecision, formatDecimal, rescale, roundUnscaled } from "../../values/decimal";
import { decimalFromText } from "../../values/wire";
import { cannotRepresent, OUT_OF_RANGE } from "../cast/numbers";
import { runtimeError } from "../declare/errors";
import { inJavaScript } from "../declare/javascript";
import { asHuge, asLong, asText, typed, typedIfFits, when } from "../declare/sql";
import type { Argument } from "../definition";

export type Operator = "+" | "-" | "*" | "/" | "%";

const MIN_ADJUSTED_SCALE = 6;

/** An integer literal counts only the digits that it has. */
export function operandDecimal(arg: Argument): DecimalType {
  const value = arg.isLiteral && ["short", "int", "long"].includes(arg.type.kind) ? arg.constant() : undefined;
  if (typeof value !== "number" && typeof value !== "bigint") return asDecimal(arg.type);
  return decimal(String(value).replace("-", "").length, 0);
}

/** The type that would hold every result, if there were no limit on precision. */
function idealType(operator: Operator, a: DecimalType, b: DecimalType): DecimalType {
  const [wholeA, wholeB, scale] = [a.precision - a.scale, b.precision - b.scale, Math.max(a.scale, b.scale)];
  if (operator === "*") return decimal(a.precision + b.precision + 1, a.scale + b.scale);
  if (operator === "%") return decimal(Math.min(wholeA, wholeB) + scale, scale);
  if (operator !== "/") return decimal(Math.max(wholeA, wholeB) + scale + 1, scale);
  const quotientScale = Math.max(MIN_ADJUSTED_SCALE, a.scale + b.precision + 1);
  return decimal(wholeA + b.scale + quotientScale, quotientScale);
}

export function decimalResultType(operator: Operator, a: DecimalType, b: DecimalType): DecimalType {
  const { precision, scale } = idealType(operator, a, b);
  if (precision <= MAX_PRECISION) return decimal(precision, scale);
  return decimal(MAX_PRECISION, Math.max(MAX_PRECISION - (precision - scale), Math.min(scale, MIN_ADJUSTED_SCALE)));
}

function calculate(operator: string, a: bigint, scaleA: number, b: bigint, scaleB: number, scale: number): bigint {
  if (operator === "*") return rescale(a * b, scaleA + scaleB, scale);
  const common = Math.max(scaleA, scaleB);
  const [x, y] = [rescale(a, scaleA, common), rescale(b, scaleB, common)];
  if (operator === "div") return x / y;
  if (operator === "/") return rescale(rescale(x, 0, scale + 1) / y, scale + 1, scale);
  return rescale(operator === "+" ? x + y : operator === "-" ? x - y : x % y, common, scale);
}

const calculateExactly = inJavaScript(
  ["string", "unscaled", "int", "unscaled", "int", "int", "int", "boolean"],
  "string",
  (operator, a, scaleA, b, scaleB, precision, scale, mustFit) => {
    const result = calculate(operator, a, scaleA, b, scaleB, scale);
    if (fitsPrecision(result, precision)) return formatDecimal(result, scale);
    if (!mustFit) return null;
    throw runtimeError(OUT_OF_RANGE, `${formatDecimal(result, scale)} ${cannotRepresent(decimal(precision, scale))}`);
  },
);

export interface DecimalOperand {
  sql: string;
  type: DecimalType;
}

/** The caller deals with a zero divisor. Without `mustFit`, a result that is too large is null. */
export function decimalArithmetic(
  operator: Operator | "div",
  a: DecimalOperand,
  b: DecimalOperand,
  result: DecimalType,
  mustFit: boolean,
): string {
  const operands = [a.sql, a.type.scale, b.sql, b.type.scale];
  const exact = typed(calculateExactly(`'${operator}'`, ...operands, result.precision, result.scale, mustFit), result);
  if (operator === "div") return exact;
  const quick = withinDuckDb(operator, a, b, result);
  if (!quick) return exact;
  const { precision, scale } = idealType(operator, a.type, b.type);
  const mayNotFit = operator === "/" || precision - scale > result.precision - result.scale;
  return mayNotFit ? `coalesce(${typedIfFits(quick, result)}, ${exact})` : typed(quick, result);
}

/** Scala's decimals round some results to this many digits. */
export const SCALA_DIGITS = 34;

const negatedDigits = inJavaScript(["unscaled", "int", "int"], "string", (value, precision, scale) => {
  const places = scale - (String(value).replace("-", "").length - SCALA_DIGITS);
  const text = formatDecimal(roundUnscaled(-value, scale, places, "half-even"), places);
  return formatDecimal(decimalFromText(text, decimal(precision, scale)), scale);
});

/** Uses `sql` more than once. */
export function negatedDecimal(sql: string, type: DecimalType): string {
  if (type.precision <= SCALA_DIGITS) return `(- ${sql})`;
  const isLong = `abs(${sql}) >= ${sqlLiteral(10n ** BigInt(SCALA_DIGITS), type)}`;
  return when(isLong, typed(negatedDigits(sql, type.precision, type.scale), type), `(- ${sql})`);
}

/** Undefined when a step could need more than DuckDB's 38 digits. */
function withinDuckDb(
  operator: Operator,
  a: DecimalOperand,
  b: DecimalOperand,
  result: DecimalType,
): string | undefined {
  const ideal = idealType(operator === "%" ? "+" : operator, a.type, b.type);
  if (operator !== "/" && ideal.precision > MAX_PRECISION) return undefined;
  if (operator === "*") return `${typed(a.sql, decimal(ideal.precision, a.type.scale))} * ${b.sql}`;
  if (operator !== "/") return `${typed(a.sql, ideal)} ${operator} ${typed(b.sql, ideal)}`;
  const shift = result.scale - a.type.scale + b.type.scale;
  if (shift < 0 || Math.max(a.type.precision + shift, b.type.precision, result.scale) >= MAX_PRECISION)
    return undefined;
  // Adding half the divisor makes the division round a half away from zero.
  const [dividend, divisor] = [a, b].map(unscaled);
  const quotient = `(${dividend} * ${2n * 10n ** BigInt(shift)} + sign(${a.sql}) * abs(${divisor})) // (2 * ${divisor})`;
  return `${typed(quotient, decimal(MAX_PRECISION, 0))} * ${formatDecimal(1n, result.scale)}`;
}

/** DuckDB is far quicker with a BIGINT than with a HUGEINT. */
function unscaled({ sql, type }: DecimalOperand): string {
  if (type.precision + type.scale <= LONG_DIGITS) return asHuge(asLong(`${sql} * ${10 ** type.scale}`));
  const digits = `replace(${asText(sql)}, '.', '')`;
  return asHuge(type.precision <= LONG_DIGITS ? asLong(digits) : digits);
}
