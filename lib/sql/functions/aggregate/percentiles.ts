/** Medians and percentiles, exact and approximate. */
import { notSupported } from "@/lib/common/errors";
import { fullInterval, isAnsiInterval, isDatetime } from "../../types/coercion";
import { arrayOf, DOUBLE, LONG, type DataType } from "../../types/data-type";
import { valueToText } from "../../values/text";
import { castSql } from "../cast/cast";
import { constantAt, constantNumber } from "../declare/arguments";
import { family, labelledAs, type Call, type Form, type Rule, type Writer } from "../declare/define";
import { argumentOutOfRange, mismatch, quotedType, raise, unexpectedInput } from "../declare/errors";
import { ANSI_INTERVAL, DATETIME_VALUE, describeExpected, implicitType, INTEGRAL, NUMERIC } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { share, type Namer } from "../declare/share";
import { withinSizeLimit } from "../declare/sizes";
import {
  asDouble,
  asLong,
  asText,
  fieldOf,
  mapList,
  present,
  structSql,
  typed,
  unlessNull,
  when,
} from "../declare/sql";
import { approximateQuantiles } from "./quantile-summary";
import { canReplay, MAX_REPLAYED_ROWS, numbersOf, onlyKey, valuesOf, withinGroupLabel } from "./values";

const define = family("aggregate");

/** The shares that an argument asks for: one, or an array of them. */
function sharesAt(call: Call, index: number): number[] {
  const [value, type] = [constantAt(call, index), call.given[index]];
  if (value === null) throw mismatch(call, "UNEXPECTED_NULL", "The percentage must not be null.");
  if (Array.isArray(value) && value.includes(null)) throw unexpectedInput(call, index, quotedType(arrayOf(DOUBLE)));
  const shares =
    Array.isArray(value) && type.kind === "array"
      ? value.map((each) => valueToText(each, type.element, "cast"))
      : [valueToText(value, type, "cast")];
  if (shares.every((text) => Number(text) >= 0 && Number(text) <= 1)) return shares.map(Number);
  throw argumentOutOfRange(call, "percentage", shares.join(", "), "[0.0, 1.0]");
}

/** Picks from a sorted list, in Spark's order of operations. */
interface Picker {
  /** DuckDB's aggregate, which serves a window without sorting again for each row. */
  windowed: string;
  pick(list: string, share: string): string;
}

const INTERPOLATED: Picker = {
  windowed: "quantile_cont",
  pick: (list, part) => {
    const position = `((len(${list}) - 1) * ${part})`;
    const [low, high] = ["floor", "ceil"].map((round) => `${list}[${asLong(`${round}(${position})`)} + 1]`);
    return when(
      `${low} = ${high}`,
      low,
      `(ceil(${position}) - ${position}) * ${low} + (${position} - floor(${position})) * ${high}`,
    );
  },
};

const NEAREST: Picker = {
  windowed: "quantile_disc",
  pick: (list, part) => `${list}[greatest(1, ${asLong(`ceil(len(${list}) * ${part})`)})]`,
};

const oneOrAll = (results: string[], isList: boolean): string =>
  isList && results.length > 0 ? `[${results.join(", ")}]` : (results[0] ?? "NULL");

function pickedFrom(sorted: string, shares: number[], isList: boolean, picker: Picker, emit: Namer): string {
  return share(emit, [sorted], (list) =>
    unlessNull(
      [list],
      oneOrAll(
        shares.map((part) => picker.pick(list, asDouble(`'${part}'`))),
        isList,
      ),
    ),
  );
}

function quantiles(
  x: string,
  shares: number[],
  isList: boolean,
  picker: Picker,
  writer: Writer,
  isDescending = false,
): string {
  const { emit } = writer;
  if (canReplay(writer)) {
    return pickedFrom(
      `list_sort(${valuesOf(x, writer)}, '${isDescending ? "DESC" : "ASC"}')`,
      shares,
      isList,
      picker,
      emit,
    );
  }
  const signed = shares.map((part) => asDouble(`'${isDescending ? -part : part}'`));
  return emit.aggregate(picker.windowed, [x, oneOrAll(signed, isList)]);
}

function percentile(call: Call, picker: Picker, type: DataType): Form {
  const [shares, isList] = [sharesAt(call, 1), call.types[1].kind === "array"];
  return {
    inputs: [type],
    returns: isList ? arrayOf(type, false) : type,
    nullable: true,
    followsRowOrder: true,
    sql: ([x], writer) => quantiles(x, shares, isList, picker, writer),
  };
}

/** The percentiles of intervals are worked out on doubles, and then lose their fractions. */
function orOfIntervals(type: DataType, form: Form, isList = false): Form {
  if (!isAnsiInterval(type)) return form;
  const span = fullInterval(type);
  return {
    ...form,
    inputs: [],
    returns: isList ? arrayOf(span, false) : span,
    sql: ([x, ...rest], writer) => {
      const whole = (amount: string): string => typed(`trunc(${amount})`, span);
      const amounts = form.sql([asDouble(x), ...rest], writer);
      return isList ? mapList(writer.emit, amounts, whole) : whole(amounts);
    },
  };
}

/** Each value counts as often as its frequency says. */
function weightedPercentile([x, , frequency]: string[], writer: Writer): string {
  if (!canReplay(writer)) throw notSupported("a frequency for percentile over a large window");
  const { emit } = writer;
  const filter = present(x, frequency);
  const pairs = emit.aggregate("list", [structSql([x, frequency])], { filter: `${filter} AND ${frequency} > 0` });
  const repeated = mapList(
    emit,
    pairs,
    (pair) => `list_resize([${fieldOf(pair, 0)}], ${fieldOf(pair, 1)}, ${fieldOf(pair, 0)})`,
  );
  const [least, total] = ["min", "sum"].map((name) => emit.aggregate(name, [frequency], { filter }));
  const failure = raise(
    "NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION",
    "Negative values found in the frequency of `percentile`.",
  );
  const values = when(`${least} < 0`, failure, withinSizeLimit(total, `list_sort(flatten(${repeated}))`));
  return pickedFrom(values, sharesAt(writer, 1), writer.type.kind === "array", INTERPOLATED, emit);
}

const pickedPositions = inJavaScript(["string", "string", "double"], "string", (values, shares, accuracy) =>
  JSON.stringify(approximateQuantiles(numbersOf(values), numbersOf(shares), accuracy).map((index) => index + 1)),
);

function approximatePercentile(call: Call): Form {
  const [[type], shares, accuracy] = [call.types, sharesAt(call, 1), constantNumber(call, 2)];
  if (accuracy === null) throw mismatch(call, "UNEXPECTED_NULL", "The accuracy must not be null.");
  if (accuracy < 1 || accuracy >= 2 ** 31) throw argumentOutOfRange(call, "accuracy", accuracy);
  const exact = percentile(call, NEAREST, type);
  const sql: Form["sql"] = (args, writer) => {
    if (!canReplay(writer)) return exact.sql(args, writer);
    const values = valuesOf(args[0], writer);
    const numbers = isDatetime(type) ? mapList(writer.emit, values, (each) => `epoch_us(${each})`) : values;
    const positions = pickedPositions(asText(numbers), `'[${shares.join(", ")}]'`, accuracy);
    const picked = `list_select(${values}, ${typed(positions, arrayOf(LONG))})`;
    const estimate = writer.type.kind === "array" ? picked : `${picked}[1]`;
    return when(`len(${values}) > ${MAX_REPLAYED_ROWS}`, exact.sql(args, writer), estimate);
  };
  return { ...exact, sql };
}

const SHARES = [DOUBLE, arrayOf(DOUBLE)];
const MEASURE = [NUMERIC, ANSI_INTERVAL];

const orderedPercentile = (picker: Picker): Rule => ({
  sqlOnly: true,
  clause: "WITHIN GROUP (ORDER BY ...)",
  takes: [SHARES],
  label: (labels, call) =>
    labelledAs(call.name)(labels) + withinGroupLabel(call, ({ descending }) => (descending ? " DESC" : "")),
  form: (call) => {
    const key = onlyKey(call);
    const { type } = key.value;
    if (!implicitType(type, MEASURE))
      throw unexpectedInput({ ...call, args: [key.value] }, 0, describeExpected(MEASURE));
    const [shares, isList] = [sharesAt(call, 0), call.types[0].kind === "array"];
    const form: Form = {
      returns: isList ? arrayOf(DOUBLE, false) : DOUBLE,
      nullable: true,
      followsRowOrder: true,
      sql: (_, writer) => {
        const { emit, mode } = writer;
        const x = type.kind === "string" ? castSql(emit.withinGroup[0], type, DOUBLE, mode, emit) : emit.withinGroup[0];
        return quantiles(asDouble(x), shares, isList, picker, writer, key.descending);
      },
    };
    return orOfIntervals(type, form, isList);
  },
});

export const PERCENTILE_AGGREGATES = [
  define("median(col)", "The middle value.", {
    takes: [MEASURE],
    form: ({ types }) =>
      orOfIntervals(types[0], {
        inputs: [DOUBLE],
        returns: DOUBLE,
        nullable: true,
        followsRowOrder: true,
        sql: ([x], writer) => quantiles(x, [0.5], false, INTERPOLATED, writer),
      }),
  }),
  define(
    "percentile(col, 'percentage, 'frequency?)",
    "The value below which a share of the values lie, interpolated.",
    {
      takes: [MEASURE, SHARES, INTEGRAL],
      defaults: [1],
      form: (call) => {
        const form = percentile(call, INTERPOLATED, DOUBLE);
        const sql = Number(call.args[2].constant()) === 1 ? form.sql : weightedPercentile;
        return orOfIntervals(call.types[0], { ...form, sql }, call.types[1].kind === "array");
      },
    },
  ),
  define(
    "percentile_approx(col, 'percentage, 'accuracy?)",
    "The first value that a share of the values do not exceed.",
    {
      aliases: ["approx_percentile"],
      takes: [[NUMERIC, DATETIME_VALUE, ANSI_INTERVAL], SHARES, INTEGRAL],
      defaults: [10000],
      form: approximatePercentile,
    },
  ),
  define(
    "percentile_cont(percentage)",
    "An interpolated percentile of the WITHIN GROUP key.",
    orderedPercentile(INTERPOLATED),
  ),
  define(
    "percentile_disc(percentage)",
    "A percentile that is one of the WITHIN GROUP key's values.",
    orderedPercentile(NEAREST),
  ),
];
