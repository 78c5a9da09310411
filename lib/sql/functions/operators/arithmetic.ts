import { isDatetime, isInterval } from "../../types/coercion";
import { CALENDAR_INTERVAL, isIntegral, STRING } from "../../types/data-type";
import { castSql } from "../cast/cast";
import { wrapped } from "../cast/numbers";
import { family, firstType, labelledAs, type Call, type Form, type Rule } from "../declare/define";
import { ANSI_INTERVAL, exactly, NUMERIC } from "../declare/expected";
import { share } from "../declare/share";
import { asHuge } from "../declare/sql";
import { negatedDecimal, type Operator } from "./decimal-arithmetic";
import { integerDivision, numberArithmetic, positiveRemainder } from "./number-arithmetic";
import { infix } from "./operands";
import { involvesTime, negatedCalendarInterval, scaledInterval, timeSum } from "./time-arithmetic";

const operator = family("operator");
const math = family("math");

function arithmetic(symbol: Operator, call: Call): Form {
  if ((symbol === "+" || symbol === "-") && involvesTime(call)) return timeSum(symbol, call);
  const isScaling = symbol === "*" ? call.types.some(isInterval) : isInterval(call.types[0]);
  if ((symbol === "*" || symbol === "/") && isScaling) return scaledInterval(symbol, call);
  return numberArithmetic(symbol, call);
}

/** Spark rewrites some arithmetic on dates as functions, and names the column after those. */
function arithmeticLabel(symbol: Operator): Rule["label"] {
  return (labels, { args }) => {
    const kinds = args.map(({ type }) => type.kind);
    const [point, other] = symbol === "+" && (isInterval(args[0].type) || kinds[1] === "date") ? [1, 0] : [0, 1];
    const { type } = args[other];
    if ((symbol === "*" || symbol === "/") && kinds.includes("calendarInterval")) {
      const operands = kinds[0] === "calendarInterval" ? labels : labels.toReversed();
      return labelledAs(symbol === "*" ? "multiply_interval" : "divide_interval")(operands);
    }
    if (symbol === "*" && isInterval(args[1].type)) return infix(symbol)(labels.toReversed());
    if (symbol !== "+" && symbol !== "-") return infix(symbol)(labels);
    if (kinds[point] === "date" && type.kind === "dayTimeInterval" && type.end === "day") {
      const days = `extractansiintervaldays(${labels[other]})`;
      return `date_add(${labels[point]}, ${symbol === "-" ? `(- ${days})` : days})`;
    }
    if (kinds[point] === "date" && isIntegral(type)) {
      return `${symbol === "+" ? "date_add" : "date_sub"}(${labels[point]}, ${labels[other]})`;
    }
    const isShift = isInterval(type)
      ? !isInterval(args[point].type) && args[point].type.kind !== "null"
      : symbol === "+" && type.kind === "null" && isDatetime(args[point].type);
    return isShift ? `${labels[point]} ${symbol} ${labels[other]}` : infix(symbol)(labels);
  };
}

const binary = (symbol: Operator): Rule => ({
  sqlOnly: true,
  label: arithmeticLabel(symbol),
  takesAnyValue: symbol !== "/" && symbol !== "%",
  form: (call) => arithmetic(symbol, call),
});

/** Text that is no number gives null too. */
const attempted = (symbol: Operator): Rule => ({
  isTry: true,
  takesAnyValue: true,
  form: (call) => {
    const { inputs = [], returns, sql } = arithmetic(symbol, call);
    const isText = (i: number): boolean => call.ansi && call.types[i].kind === "string";
    return {
      inputs: inputs.map((input, i) => (isText(i) ? undefined : input)),
      returns,
      nullable: true,
      sql: (args, writer) => {
        const read = args.map((arg, i) =>
          isText(i) ? castSql(arg, STRING, inputs[i] ?? STRING, "try", writer.emit) : arg,
        );
        return share(writer.emit, read, (...values) => sql(values, writer));
      },
    };
  },
});

const SIGNED = [[NUMERIC, ANSI_INTERVAL, exactly(CALENDAR_INTERVAL)]];

const NEGATION: Rule = {
  takesAnyValue: true,
  takes: SIGNED,
  returns: firstType,
  sql: ([x], { type, ansi }) => {
    if (type.kind === "calendarInterval") return negatedCalendarInterval(x);
    if (type.kind === "decimal") return negatedDecimal(x, type);
    return isIntegral(type) && !ansi ? wrapped(`-${asHuge(x)}`, type) : `(- ${x})`;
  },
};

const IDENTITY: Rule = { takes: SIGNED, returns: firstType, label: ([x]) => `(+ ${x})`, sql: ([x]) => x };

export const ARITHMETIC_FUNCTIONS = [
  operator("+(left, right)", "Adds numbers, or an interval or a number of days to a date.", binary("+")),
  operator("-(left, right)", "Subtracts numbers, dates, timestamps or intervals.", binary("-")),
  operator("*(left, right)", "Multiplies numbers, or an interval by a number.", binary("*")),
  operator("/(left, right)", "Divides. Integers give a DOUBLE.", binary("/")),
  operator("%(left, right)", "The remainder, with the sign of the left side.", binary("%")),
  operator("div(left, right)", "Divides and drops the fraction.", {
    sqlOnly: true,
    label: infix("div"),
    form: integerDivision,
  }),
  operator("unary-(col)", "The opposite of a number or an interval, written `-x`.", {
    ...NEGATION,
    sqlOnly: true,
    label: ([x]) => `(- ${x})`,
  }),
  math("negative(col)", "The opposite of a number or an interval.", NEGATION),
  math("positive(col)", "The value itself.", IDENTITY),
  math("mod(left, right)", "The remainder, with the sign of the left side.", { ...binary("%"), label: undefined }),
  math("pmod(dividend, divisor)", "The remainder, made positive by adding the divisor.", { form: positiveRemainder }),
  math("try_add(left, right)", "Adds, giving null on overflow.", attempted("+")),
  math("try_subtract(left, right)", "Subtracts, giving null on overflow.", attempted("-")),
  math("try_multiply(left, right)", "Multiplies, giving null on overflow.", attempted("*")),
  math("try_divide(left, right)", "Divides, giving null for a zero divisor.", attempted("/")),
  math("try_mod(left, right)", "The remainder, or null for a zero divisor.", attempted("%")),
];
