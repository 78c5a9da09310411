/** `+ - * / % div` on numbers. DuckDB's own overflow errors become Spark's in `duck-errors.ts`. */
import { asDecimal, MAX_PRECISION } from "../../types/coercion";
import { decimal, DOUBLE, isFloating, isIntegral, isNumeric, LONG, type DecimalType } from "../../types/data-type";
import { wrapped } from "../cast/numbers";
import type { Call, Form } from "../declare/define";
import { ANSI_ADVICE, raise } from "../declare/errors";
import { asDouble, asHuge, typed, typedIfFits, when } from "../declare/sql";
import { decimalArithmetic, decimalResultType, operandDecimal, type Operator } from "./decimal-arithmetic";
import { operandType } from "./operands";

const REQUIRED = '"NUMERIC"';
const DIVISOR_FIRST = [1, 0];

function guardZero(operator: string, { mode }: Call, [dividend, divisor]: string[], result: string): string {
  if (operator !== "/" && operator !== "%" && operator !== "div") return result;
  const [condition, text] =
    operator === "%"
      ? (["REMAINDER_BY_ZERO", "Remainder by zero. Use `try_mod`"] as const)
      : (["DIVIDE_BY_ZERO", "Division by zero. Use `try_divide`"] as const);
  const failure = raise(condition, `${text} to tolerate divisor being 0 and return NULL instead. ${ANSI_ADVICE}`);
  return when(`${divisor} = 0`, mode === "ansi" ? when(`${dividend} IS NOT NULL`, failure) : "NULL", result);
}

const decimalOperands = ({ args }: Call, common: DecimalType): DecimalType[] =>
  args.map((arg) => (arg.type.kind === "null" ? common : operandDecimal(arg)));

export function numberArithmetic(operator: Operator, call: Call): Form {
  const common = operandType(call, isNumeric, REQUIRED, DOUBLE);
  const divides = operator === "/" || operator === "%";
  const canBeNull = divides || call.mode === "try";
  const stopsAtNull = divides ? DIVISOR_FIRST : [0, 1];
  if (common.kind === "decimal" && !(operator === "/" && call.types[0].kind === "null")) {
    const [a, b] = decimalOperands(call, common);
    const returns = decimalResultType(operator, a, b);
    const mustFit = call.mode === "ansi";
    return {
      inputs: [a, b],
      returns,
      nullable: canBeNull || !mustFit || undefined,
      stopsAtNull,
      sql: ([x, y]) => {
        const result = decimalArithmetic(operator, { sql: x, type: a }, { sql: y, type: b }, returns, mustFit);
        return guardZero(operator, call, [x, y], result);
      },
    };
  }
  const type = operator === "/" ? DOUBLE : common;
  const calculate = (a: string, b: string): string => {
    const plain = `(${a} ${operator} ${b})`;
    if (isFloating(type)) return plain;
    // The least integer has no opposite, which DuckDB's remainder needs.
    if (operator === "%") return when(`${b} = -1`, `${a} - ${a}`, plain);
    // Without the sign, DuckDB would turn `i + 1 < 5` into `i < 4`, which cannot overflow.
    if (call.mode === "ansi") return call.args.some((arg) => arg.isLiteral) ? `(+ ${plain})` : plain;
    return (call.mode === "try" ? typedIfFits : wrapped)(`${asHuge(a)} ${operator} ${b}`, type);
  };
  return {
    // Text beside a whole number must be whole too, even in a division.
    inputs: call.types.map(({ kind }) => (kind === "string" ? common : type)),
    returns: type,
    nullable: canBeNull || undefined,
    stopsAtNull,
    sql: (args) => {
      const [a, b] = operator === "/" && isIntegral(common) ? args.map(asDouble) : args;
      return guardZero(operator, call, [a, b], calculate(a, b));
    },
  };
}

export function integerDivision(call: Call): Form {
  const required = '("BIGINT" or "DECIMAL" or "INTERVAL YEAR TO MONTH" or "INTERVAL DAY TO SECOND")';
  const accepted = ["decimal", "yearMonthInterval", "dayTimeInterval"];
  const common = operandType(call, (type) => isIntegral(type) || accepted.includes(type.kind), required, LONG);
  const type = isIntegral(common) ? LONG : common;
  const decimals = type.kind === "decimal" ? decimalOperands(call, type) : undefined;
  const divide = (a: string, b: string): string => {
    if (!decimals) return call.ansi ? `${typed(a, LONG)} // ${b}` : wrapped(`${asHuge(a)} // ${b}`, LONG);
    const [dividend, divisor] = [a, b].map((sql, i) => ({ sql, type: decimals[i] }));
    return wrapped(decimalArithmetic("div", dividend, divisor, decimal(MAX_PRECISION, 0), call.ansi), LONG);
  };
  return {
    inputs: decimals ?? [type, type],
    returns: LONG,
    nullable: true,
    stopsAtNull: DIVISOR_FIRST,
    sql: ([a, b]) => guardZero("div", call, [a, b], divide(a, b)),
  };
}

/** `pmod`: a negative remainder has the divisor added. */
export function positiveRemainder(call: Call): Form {
  const remainder = numberArithmetic("%", call);
  return {
    ...remainder,
    sql: ([a, b], writer) => {
      const rest = remainder.sql([a, b], writer);
      const { type, types, ansi } = writer;
      if (type.kind !== "decimal") return typed(when(`${rest} < 0`, `(${rest} + ${b}) % ${b}`, rest), type);
      const sum = decimalArithmetic("+", { sql: rest, type }, { sql: b, type: asDecimal(types[1]) }, type, ansi);
      return when(`${rest} < 0 AND ${b} > 0`, sum, rest);
    },
  };
}
