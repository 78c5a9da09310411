import { sparkError } from "@/lib/common/errors";
import { sqlLiteral } from "../../runtime/literal";
import { boundedDecimal, fullInterval, isAnsiInterval, MAX_PRECISION } from "../../types/coercion";
import { BOOLEAN, decimal, DOUBLE, isIntegral, isNested, LONG, TIMESTAMP, type DataType } from "../../types/data-type";
import { orFail } from "../cast/conversion";
import { outOfRange, wrapped } from "../cast/numbers";
import { constantAt, requireOrderable } from "../declare/arguments";
import { family, firstType, type Call, type Form, type Rule, type Writer } from "../declare/define";
import { ANSI_ADVICE, raise } from "../declare/errors";
import { ANSI_INTERVAL, ANY, exactly, INTEGRAL, NUMERIC } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { share } from "../declare/share";
import { asLong, asText, present, structSql, typed, typedIfFits, when } from "../declare/sql";
import { orderKey } from "../operators/comparison";
import { decimalArithmetic } from "../operators/decimal-arithmetic";
import { canReplay, numbersOf, partsSql, runsOf, valuesOf } from "./values";

const define = family("aggregate");

function sumType(type: DataType): DataType {
  if (type.kind === "decimal") return boundedDecimal(type.precision + 10, type.scale);
  return isIntegral(type) ? LONG : isAnsiInterval(type) ? type : DOUBLE;
}

/** DuckDB lets a sum of decimals run past the 38 digits of its type. */
function totalIfFits(total: string, type: DataType): string {
  if (type.kind !== "decimal" || type.precision < MAX_PRECISION) return typedIfFits(total, type);
  return when(`abs(${total}) <= ${sqlLiteral(10n ** BigInt(MAX_PRECISION) - 1n, type)}`, total);
}

const sumOf = (numbers: number[]): number => numbers.reduce((sum, number) => sum + number, 0);

const sumOfParts = inJavaScript(["string", "string"], "double", (list, parts) => {
  const numbers = numbersOf(list);
  return sumOf(runsOf(parts, numbers.length).map((run) => sumOf(numbers.slice(...run))));
});

/** DuckDB adds a window's values in a tree, and Spark one by one. */
function ofDoubles(name: "sum" | "avg"): Form {
  return {
    inputs: [DOUBLE],
    returns: DOUBLE,
    nullable: true,
    followsRowOrder: true,
    sql: ([x], writer) => {
      const { emit } = writer;
      if (!emit.isSmall && !emit.part) return emit.aggregate(name, [x]);
      const values = valuesOf(x, writer);
      const sum = emit.part ? sumOfParts(asText(values), partsSql(present(x), writer)) : `list_sum(${values})`;
      return name === "sum" ? sum : `(${sum} / len(${values}))`;
    },
  };
}

function total({ types }: Call): Form {
  const returns = sumType(types[0]);
  if (returns.kind === "double") return ofDoubles("sum");
  const sql: Form["sql"] = ([x], { emit, mode }) => {
    const sum = emit.aggregate("sum", [x]);
    if (returns.kind === "long" && mode === "legacy") return wrapped(sum, LONG);
    const failure = raise(
      "ARITHMETIC_OVERFLOW",
      `Overflow in sum. Use 'try_sum' to return NULL instead. ${ANSI_ADVICE}`,
    );
    return share(emit, [sum], (held) =>
      orFail(
        mode,
        totalIfFits(held, returns),
        held,
        returns.kind === "decimal" ? outOfRange("'The sum'", returns) : failure,
      ),
    );
  };
  return { returns, nullable: true, sql };
}

/** A timestamp counts as its seconds since 1970. */
const ADDABLE = [[NUMERIC, ANSI_INTERVAL, exactly(TIMESTAMP)]];

const SUM: Rule = { takes: ADDABLE, form: total };

export function average({ types: [type], mode }: Call): Form {
  if (type.kind === "decimal") {
    const returns = boundedDecimal(type.precision + 4, type.scale + 4);
    const divide = (total: string, count: string): string => {
      const dividend = { sql: total, type: boundedDecimal(type.precision + 10, type.scale) };
      return decimalArithmetic("/", dividend, { sql: count, type: decimal(20, 0) }, returns, mode === "ansi");
    };
    return {
      returns,
      nullable: true,
      sql: (args, { emit }) => share(emit, [emit.aggregate("sum", args), emit.aggregate("count", args)], divide),
    };
  }
  if (!isAnsiInterval(type)) return { ...ofDoubles("avg"), followsRowOrder: !isIntegral(type) };
  const returns = fullInterval(type);
  return {
    returns,
    nullable: true,
    sql: ([x], { emit }) => typed(`round(${emit.aggregate("avg", [typed(x, DOUBLE)])})`, returns),
  };
}

const AVERAGE: Rule = { takes: ADDABLE, form: average };

const extreme = (name: "min" | "max"): Rule => ({
  returns: (call) => requireOrderable(call, call.types[0]),
  nullable: true,
  sql: ([x], { emit, type }) =>
    isNested(type) ? emit.aggregate(`arg_${name}`, [x, orderKey(x, type, emit)]) : emit.aggregate(name, [x]),
});

const atExtreme = (name: "min" | "max"): Rule => ({
  returns: (call) => {
    requireOrderable(call, call.types[1]);
    return call.types[0];
  },
  nullable: true,
  followsRowOrder: true,
  sql: ([x, order], writer) => {
    const { emit, types } = writer;
    const key = orderKey(order, types[1], emit);
    if (!canReplay(writer)) return emit.aggregate(`arg_${name}_null`, [x, key]);
    // A tie goes to the last row in Spark, and to the first in DuckDB.
    const [values, keys] = [x, key].map((each) => emit.aggregate("list", [each], { filter: present(order) }));
    return `${values}[-list_position(list_reverse(${keys}), ${emit.aggregate(name, [key])})]`;
  },
});

const skipsNulls = (call: Call): boolean =>
  Boolean(call.ignoreNulls) || (call.args.length > 1 && constantAt(call, 1) === true);

const atEnd = (end: "first" | "last"): Rule => ({
  clause: "IGNORE NULLS",
  takes: [ANY, exactly(BOOLEAN)],
  label: ([x], { name, distinct, ignoreNulls }) =>
    `${ignoreNulls && name !== "any_value" ? end : name}(${distinct ? "DISTINCT " : ""}${x})`,
  form: (call) => {
    const isSkipping = skipsNulls(call);
    const sql = ([x]: string[], { emit }: Writer): string =>
      emit.isWindowed
        ? emit.aggregate(`${end}_value`, [x], { ignoreNulls: isSkipping })
        : emit.aggregate(end, [x], { filter: isSkipping ? present(x) : undefined });
    return { returns: firstType, nullable: true, sql };
  },
});

const folded = (name: string, takes: Rule["takes"]): Rule => ({
  takes,
  returns: firstType,
  nullable: true,
  sql: (args, { emit }) => emit.aggregate(name, args),
});

export const BASIC_AGGREGATES = [
  define("count(col?, ...cols)", "How many rows have no null among the arguments; `count(*)` counts all rows.", {
    returns: ({ args }) => {
      if (args.length > 0) return LONG;
      const text = "The `count` requires > 0 parameters but the actual number is 0. Write `count(*)` to count rows.";
      throw sparkError("WRONG_NUM_ARGS.WITH_SUGGESTION", text, { sqlState: "42605" });
    },
    nullable: false,
    sql: (args, { emit }) =>
      args.length === 1
        ? emit.aggregate("count", args)
        : emit.aggregate("count", [structSql(args)], { filter: present(...args) }),
  }),
  define("count_if(col)", "How many rows meet a condition.", {
    takes: [BOOLEAN],
    returns: LONG,
    nullable: false,
    sql: ([condition], { emit }) => asLong(emit.aggregate("count", [`nullif(${condition}, FALSE)`])),
  }),
  define("sum(col)", "The total of the values.", SUM),
  define("try_sum(col)", "The total of the values, or null on overflow.", { ...SUM, isTry: true }),
  define("avg(col)", "The mean of the values.", { ...AVERAGE, aliases: ["mean"] }),
  define("try_avg(col)", "The mean of the values, or null on overflow.", { ...AVERAGE, isTry: true }),
  define("product(col)", "The product of the values.", folded("product", [DOUBLE])),
  define("min(col)", "The smallest value.", extreme("min")),
  define("max(col)", "The largest value.", extreme("max")),
  define("min_by(col, ord)", "The value in the row where `ord` is smallest.", atExtreme("min")),
  define("max_by(col, ord)", "The value in the row where `ord` is largest.", atExtreme("max")),
  define("first(col, 'ignorenulls?)", "The first value.", atEnd("first")),
  define("first_value(col, 'ignoreNulls?)", "The same as `first`.", atEnd("first")),
  define("last(col, 'ignorenulls?)", "The last value.", atEnd("last")),
  define("last_value(col, 'ignoreNulls?)", "The same as `last`.", atEnd("last")),
  define("any_value(col, 'ignoreNulls?)", "One of the values.", atEnd("first")),
  define("bool_and(col)", "Whether all values are true.", {
    ...folded("bool_and", [BOOLEAN]),
    aliases: ["every"],
  }),
  define("bool_or(col)", "Whether any value is true.", {
    ...folded("bool_or", [BOOLEAN]),
    aliases: ["some", "any"],
  }),
  define("bit_and(col)", "Bitwise AND of the values.", folded("bit_and", [INTEGRAL])),
  define("bit_or(col)", "Bitwise OR of the values.", folded("bit_or", [INTEGRAL])),
  define("bit_xor(col)", "Bitwise exclusive OR of the values.", folded("bit_xor", [INTEGRAL])),
];
