/** `+ - * / % div` on numbers. DuckDB's own overflow errors become Spark's in `duck-errors.ts`. */
import { MAX_PRECISION } from "../../types/coercion";
import { decimal, DOUBLE, isFloating, isIntegral, isNumeric, LONG } from "../../types/data-type";
import { wrapped } from "../cast/numbers";
import type { Call, Form } from "../declare/define";
import { ANSI_ADVICE, raise } from "../declare/errors";
import { asHuge, choose, typed, typedIfFits, when } from "../declare/sql";
import { decimalArithmetic, decimalResultType, operandDecimal, type Operator } from "./decimal-arithmetic";
import { operandType } from "./operands";

const REQUIRED = '"NUMERIC"';

function guardZero(operator: string, { mode }: Call, [dividend, divisor]: string[], result: string): string {
  if (operator !== "/" && operator !== "%" && operator !== "div") return result;
  const [condition, text] =
    operator === "%"
      ? (["REMAINDER_BY_ZERO", "Remainder by zero. Use `try_mod`"] as const)
      : (["DIVIDE_BY_ZERO", "Division by zero. Use `try_divide`"] as const);
  const failure = raise(condition, `${text} to tolerate divisor being 0 and return NULL instead. ${ANSI_ADVICE}`);
  return when(`${divisor} = 0`, mode === "ansi" ? when(`${dividend} IS NOT NULL`, failure) : "NULL", result);
}

export function numberArithmetic(operator: Operator, call: Call): Form {
  const common = operandType(call, isNumeric, REQUIRED, DOUBLE);
  const canBeNull = operator === "/" || operator === "%" || call.mode === "try";
  if (common.kind === "decimal") {
    const [a, b] = call.args.map((arg) => (arg.type.kind === "null" ? common : operandDecimal(arg)));
    const returns = decimalResultType(operator, a, b);
    const mustFit = call.mode === "ansi";
    return {
      inputs: [a, b],
      returns,
      nullable: canBeNull || !mustFit || call.args.some((arg) => arg.nullable),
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
    if (call.mode === "ansi") return plain;
    return (call.mode === "try" ? typedIfFits : wrapped)(`${asHuge(a)} ${operator} ${b}`, type);
  };
  return {
    inputs: [type, type],
    returns: type,
    nullable: canBeNull || undefined,
    sql: ([a, b]) => guardZero(operator, call, [a, b], calculate(a, b)),
  };
}

export function integerDivision(call: Call): Form {
  const required = '("BIGINT" or "DECIMAL" or "INTERVAL YEAR TO MONTH" or "INTERVAL DAY TO SECOND")';
  const accepted = ["decimal", "yearMonthInterval", "dayTimeInterval"];
  const common = operandType(call, (type) => isIntegral(type) || accepted.includes(type.kind), required, LONG);
  const type = isIntegral(common) ? LONG : common;
  const divide = (a: string, b: string): string => {
    if (type.kind !== "decimal") return call.ansi ? `${typed(a, LONG)} // ${b}` : wrapped(`${asHuge(a)} // ${b}`, LONG);
    const quotient = decimalArithmetic("div", { sql: a, type }, { sql: b, type }, decimal(MAX_PRECISION, 0), false);
    return wrapped(quotient, LONG);
  };
  return {
    inputs: [type, type],
    returns: LONG,
    nullable: true,
    sql: ([a, b]) => guardZero("div", call, [a, b], divide(a, b)),
  };
}

/** A remainder with the sign of the divisor's size, for `pmod`. */
export function positiveRemainder(call: Call): Form {
  const remainder = numberArithmetic("%", call);
  return {
    ...remainder,
    sql: ([a, b], writer) => {
      const rest = remainder.sql([a, b], writer);
      return typed(choose([[`${rest} < 0`, `(${rest} + ${b}) % ${b}`]], rest), writer.type);
    },
  };
}
