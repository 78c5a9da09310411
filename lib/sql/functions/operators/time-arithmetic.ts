/** `+ - * /` on dates, timestamps and intervals. */
import {
  asDecimal,
  fullInterval,
  isAnsiInterval,
  isDatetime,
  isInterval,
  isTimestamp,
  MAX_PRECISION,
  widerType,
} from "../../types/coercion";
import {
  DATE,
  DAY_TO_SECOND,
  decimal,
  DOUBLE,
  INT,
  isIntegral,
  isNumeric,
  LONG,
  STRING,
  TIMESTAMP,
  type DataType,
} from "../../types/data-type";
import { MICROS_PER_DAY } from "../../values/calendar";
import { orFail } from "../cast/conversion";
import { textSql } from "../cast/to-text";
import type { Call, Form } from "../declare/define";
import { raise, unexpectedInput } from "../declare/errors";
import { beyondTimeLimit } from "../declare/sizes";
import {
  asDouble,
  asHuge,
  asInt,
  asLong,
  fieldOf,
  structSql,
  typed,
  typedIfFits,
  unlessNull,
  when,
} from "../declare/sql";
import { decimalArithmetic } from "./decimal-arithmetic";
import { differentOperands, operandType } from "./operands";

export const involvesTime = ({ types }: Call): boolean => types.some((type) => isDatetime(type) || isInterval(type));

const DAYS: DataType = { kind: "dayTimeInterval", start: "day", end: "day" };
const CALENDAR_PARTS = [0, 1, 2];
const POINT_IN_TIME = '"(TIMESTAMP OR TIMESTAMP WITHOUT TIME ZONE)"';

/** The form of `b op a`, from that of `a op b`. */
function swapped(call: Call, formOf: (call: Call) => Form): Form {
  const form = formOf({ ...call, args: call.args.toReversed(), types: call.types.toReversed() });
  return { ...form, inputs: form.inputs?.toReversed(), sql: (args, writer) => form.sql(args.toReversed(), writer) };
}

export function timeSum(sign: "+" | "-", call: Call): Form {
  const [left, right] = call.types;
  const [isLeftSpan, isRightSpan] = call.types.map((type) => isInterval(type) || type.kind === "null");
  if (isLeftSpan && isRightSpan) return intervalSum(sign, call);
  if (sign === "+" && (isLeftSpan || (right.kind === "date" && left.kind !== "date"))) {
    return swapped(call, (reversed) => timeSum(sign, reversed));
  }
  if (isInterval(right)) return shifted(sign, call);
  if (sign === "+" && right.kind === "null") return shifted(sign, { ...call, types: [left, DAY_TO_SECOND] });
  const isPoint = (type: DataType): boolean => isDatetime(type) || type.kind === "string" || type.kind === "null";
  // With ANSI off, the only text that Spark subtracts is that from which a date is taken.
  const readsText = call.ansi || right.kind === "date" || ![left.kind, right.kind].includes("string");
  if (sign === "-" && isPoint(left) && isPoint(right) && readsText) return difference(call);
  if (left.kind === "date") {
    if (!isIntegral(right) || right.kind === "long")
      throw unexpectedInput(call, 1, '("INT" or "SMALLINT" or "TINYINT")');
    return { inputs: [DATE, INT], returns: DATE, sql: ([date, days]) => `(${date} ${sign} ${days})` };
  }
  if (sign === "+" && call.types.some(isTimestamp)) operandType(call, isNumeric, '"NUMERIC"', DOUBLE);
  if (sign === "-" && (isTimestamp(left) || isDatetime(right))) {
    throw unexpectedInput(call, isPoint(left) ? 1 : 0, POINT_IN_TIME);
  }

  throw differentOperands(call.label, left, right);
}

function difference({ types }: Call): Form {
  const type = types.find(isTimestamp) ?? DATE;
  return {
    inputs: [type, type],
    returns: type === DATE ? DAYS : DAY_TO_SECOND,
    sql: ([a, b]) => `(epoch_us(${a}) - epoch_us(${b}))`,
  };
}

/** A DuckDB interval. */
function spanSql(sql: string, type: DataType): string {
  if (type.kind === "yearMonthInterval") return `to_months(${sql})`;
  if (type.kind === "dayTimeInterval") return `to_microseconds(${sql})`;
  return `(to_months(${fieldOf(sql, 0)}) + to_days(${fieldOf(sql, 1)}) + to_microseconds(${fieldOf(sql, 2)}))`;
}

function shifted(sign: string, call: Call): Form {
  const [point, span] = call.types;
  if (point.kind === "string" ? span.kind === "yearMonthInterval" : !isDatetime(point)) {
    throw span.kind === "yearMonthInterval"
      ? differentOperands(call.label, point, span)
      : unexpectedInput(call, 0, POINT_IN_TIME);
  }
  const hasClock = span.kind === "dayTimeInterval" && span.end !== "day";
  const type = point.kind === "string" || (point.kind === "date" && hasClock) ? TIMESTAMP : point;
  return {
    inputs: [type, span],
    returns: point.kind === "string" ? STRING : type,
    sql: ([at, by], { emit }) => {
      const moved = typed(`${at} ${sign} ${spanSql(by, span)}`, type);
      if (point.kind === "string") return textSql(moved, TIMESTAMP, emit);
      if (type.kind !== "date" || span.kind !== "calendarInterval" || !call.ansi) return moved;
      const text = "Cannot add an interval to a date because its microseconds part is not 0.";
      return when(`${fieldOf(by, 2)} <> 0`, raise("INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION", text), moved);
    },
  };
}

function fittingInterval(exact: string, operands: string[], type: DataType, { mode }: Call): string {
  const failure = raise(
    "INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION",
    "Integer overflow while operating with intervals.",
  );
  return orFail(mode === "try" ? mode : "ansi", typedIfFits(exact, type), unlessNull(operands, "0"), failure);
}

function intervalSum(sign: string, call: Call): Form {
  const type = widerType(call.types[0], call.types[1], call.ansi);
  if (!type) {
    const [left, right] = call.types;
    throw right.kind === "yearMonthInterval" && sign === "-"
      ? differentOperands(call.label, left, right)
      : unexpectedInput(call, 0, POINT_IN_TIME);
  }
  return {
    inputs: [type, type],
    returns: type,
    sql: ([a, b]) => {
      if (isAnsiInterval(type)) return fittingInterval(`${asHuge(a)} ${sign} ${b}`, [a, b], type, call);
      return unlessNull([a, b], structSql(CALENDAR_PARTS.map((i) => `${fieldOf(a, i)} ${sign} ${fieldOf(b, i)}`)));
    },
  };
}

export function scaledInterval(operator: "*" | "/", call: Call): Form {
  const [span, factor] = call.types;
  if (operator === "*" && isInterval(factor) && !isInterval(span)) {
    return swapped(call, (reversed) => scaledInterval(operator, reversed));
  }
  if (!isNumeric(factor) && factor.kind !== "string" && factor.kind !== "null")
    throw unexpectedInput(call, 1, '"NUMERIC"');
  const returns = isAnsiInterval(span) ? fullInterval(span) : span;
  const isExact = isAnsiInterval(span) && (isIntegral(factor) || factor.kind === "decimal");
  const rounded = (amount: string, by: string): string => {
    if (!isExact) return `round(${asDouble(amount)} ${operator} ${by})`;
    if (operator === "*" && isIntegral(factor)) return `${asHuge(amount)} * ${by}`;
    const whole = { sql: typed(amount, asDecimal(LONG)), type: asDecimal(LONG) };
    return decimalArithmetic(
      operator,
      whole,
      { sql: typed(by, asDecimal(factor)), type: asDecimal(factor) },
      decimal(MAX_PRECISION, 0),
      false,
    );
  };
  const scale = (amount: string, by: string): string => {
    if (!isAnsiInterval(span)) return scaledCalendarInterval(operator, amount, by);
    return fittingInterval(rounded(amount, by), [amount, by], returns, call);
  };
  const byZero = raise("INTERVAL_DIVIDED_BY_ZERO", "Division by zero. Use `try_divide` to return NULL instead.");
  return {
    inputs: [span, isExact ? factor : DOUBLE],
    returns,
    nullable: !isAnsiInterval(span) || undefined,
    sql: ([amount, by]) =>
      operator === "*"
        ? scale(amount, by)
        : when(
            `${by} = 0`,
            call.mode === "try" || (!call.ansi && !isAnsiInterval(span)) ? "NULL" : unlessNull([amount], byZero),
            scale(amount, by),
          ),
  };
}

/** A fraction of a month is dropped, and a fraction of a day becomes microseconds. */
function scaledCalendarInterval(operator: string, span: string, by: string): string {
  const [months, days, micros] = CALENDAR_PARTS.map((i) => `(${asDouble(fieldOf(span, i))} ${operator} ${by})`);
  const rest = asLong(`round(${micros} + ${MICROS_PER_DAY} * (${days} - trunc(${days})))`);
  const scaled = structSql([asInt(`trunc(${months})`), asInt(`trunc(${days})`), rest]);
  const fits = `abs(${months}) < 2e9 AND abs(${days}) < 2e9 AND abs(${micros}) < 9e18`;
  return unlessNull([span, by], when(fits, scaled, beyondTimeLimit()));
}

export function negatedCalendarInterval(span: string): string {
  return unlessNull([span], structSql(CALENDAR_PARTS.map((i) => `-${fieldOf(span, i)}`)));
}
