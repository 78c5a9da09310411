/** Aggregates that look at all of a group's values. */
import { notSupported, sparkError } from "@/lib/common/errors";
import { isAnsiInterval } from "../../types/coercion";
import { arrayOf, BOOLEAN, DOUBLE, INT, LONG, STRING, type DataType } from "../../types/data-type";
import { valueToText } from "../../values/text";
import { sorted } from "../collection/arrays";
import { constantAt, constantNumber } from "../declare/arguments";
import { family, firstType, labelledAs, type Call, type Form, type Rule, type Writer } from "../declare/define";
import { mismatch, wrongArgumentCount } from "../declare/errors";
import { ANSI_INTERVAL, ANY, DATETIME_VALUE, exactly, INTEGRAL, isBinary, NUMERIC } from "../declare/expected";
import { share } from "../declare/share";
import { asDouble, asLong, joinList, keyOf, mapList, typed, unlessNull, valueOf, when } from "../declare/sql";
import type { CallSite } from "../definition";
import { holds, xxHashSql } from "../hash/hashes";
import { present } from "./basic";
import { inSetOrder } from "./set-order";

const define = family("aggregate");

/** Null when there are none. */
const valuesOf = (x: string, { emit }: Writer, orderBy?: string): string =>
  emit.aggregate("list", [x], { filter: present(x), orderBy });

const collected = (label: string, arrange: (list: string, writer: Writer) => string): Rule => ({
  label: (labels, { distinct }) => `${label}(${distinct ? "DISTINCT " : ""}${labels[0]})`,
  returns: ({ types }) => arrayOf(types[0], false),
  nullable: false,
  sql: ([x], writer) => `coalesce(${arrange(valuesOf(x, writer), writer)}, ${typed("[]", writer.type)})`,
});

function distinctValues(list: string, writer: Writer): string {
  if (holds(writer.types[0], "map"))
    throw mismatch(writer, "UNSUPPORTED_INPUT_TYPE", 'The input of `collect_set` can\'t be "MAP" type data.');
  return inSetOrder(`list_distinct(${list})`, writer.types[0], writer.emit);
}

function withinGroupLabel({ withinGroup = [] }: CallSite, ascending: string, descending: string): string {
  const keys = withinGroup.map(
    ({ value, descending: isDescending }) => value.label + (isDescending ? descending : ascending),
  );
  return keys.length > 0 ? ` WITHIN GROUP (ORDER BY ${keys.join(", ")})` : "";
}

/** The shares that an argument asks for: one, or an array of them. */
function sharesAt(call: Call, index: number): number[] {
  const [value, type] = [constantAt(call, index), call.given[index]];
  if (value === null) throw mismatch(call, "UNEXPECTED_NULL", "The percentage must not be null.");
  const shares =
    Array.isArray(value) && type.kind === "array"
      ? value.map((each) => valueToText(each, type.element, "cast"))
      : [valueToText(value, type, "cast")];
  if (shares.every((text) => Number(text) >= 0 && Number(text) <= 1)) return shares.map(Number);
  throw mismatch(
    call,
    "VALUE_OUT_OF_RANGE",
    `The percentage must be between [0.0, 1.0] (current value = ${shares.join(", ")}).`,
  );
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

function quantiles(
  x: string,
  shares: number[],
  isList: boolean,
  picker: Picker,
  writer: Writer,
  isDescending = false,
): string {
  const { emit } = writer;
  const results = (each: (part: number) => string): string =>
    isList ? `[${shares.map(each).join(", ")}]` : each(shares[0]);
  if (emit.isWindowed)
    return emit.aggregate(picker.windowed, [x, results((part) => asDouble(`'${isDescending ? -part : part}'`))]);
  return share(emit, [`list_sort(${valuesOf(x, writer)}, '${isDescending ? "DESC" : "ASC"}')`], (list) =>
    unlessNull(
      [list],
      results((part) => picker.pick(list, asDouble(`'${part}'`))),
    ),
  );
}

function percentile(call: Call, picker: Picker, type: DataType): Form {
  const [shares, isList] = [sharesAt(call, 1), call.types[1].kind === "array"];
  return {
    inputs: [type],
    returns: isList ? arrayOf(type, false) : type,
    nullable: true,
    sql: ([x], writer) => quantiles(x, shares, isList, picker, writer),
  };
}

const orderedPercentile = (picker: Picker): Rule => ({
  sqlOnly: true,
  takes: [DOUBLE],
  label: (labels, call) => labelledAs(call.name)(labels) + withinGroupLabel(call, "", " DESC"),
  form: (call) => {
    const key = call.withinGroup?.[0];
    if (!key)
      throw sparkError("INVALID_WITHIN_GROUP_EXPRESSION.WITHIN_GROUP_MISSING", `\`${call.name}\` needs WITHIN GROUP.`, {
        sqlState: "42K0K",
      });
    if (!NUMERIC.accepts(key.value.type)) throw notSupported(`${call.name} of values other than numbers`);
    const shares = sharesAt(call, 0);
    return {
      returns: DOUBLE,
      nullable: true,
      sql: (_, writer) =>
        quantiles(asDouble(writer.emit.withinGroup[0]), shares, false, picker, writer, key.descending),
    };
  },
});

const SHARES = [DOUBLE, arrayOf(DOUBLE)];

/** The counts up to which HyperLogLog++ estimates from its empty registers alone, for 2^4 registers and up. */
const LINEAR_COUNTING_LIMITS = [10, 20, 40, 80, 220, 400, 900, 1800, 3100, 6500, 15500, 20000, 50000, 120000, 350000];

/** Spark's estimate for a small count, and the exact count beyond that. */
function approximateCount(x: string, writer: Writer): string {
  const { emit, types } = writer;
  const deviation = writer.args.length > 1 ? (constantNumber(writer, 1) ?? 0.05) : 0.05;
  const bits = Math.ceil(2 * Math.log2(1.106 / deviation));
  if (!(bits >= 4 && bits <= 18)) throw notSupported(`a relative error of ${deviation} for approx_count_distinct`);
  const registers = asDouble(String(2 ** bits));
  return share(emit, [`list_distinct(${valuesOf(x, writer)})`], (list) => {
    const used = `list_unique(${mapList(emit, list, (each) => `${xxHashSql(each, types[0], emit)} >> ${64 - bits}`)})`;
    const estimate = asLong(`round(${registers} * ln(${registers} / (${registers} - ${used})))`);
    return `coalesce(${when(`len(${list}) <= ${LINEAR_COUNTING_LIMITS[bits - 4]}`, estimate, `len(${list})`)}, 0)`;
  });
}

/** Of the commonest values, the one at an end of their order. */
function commonest(x: string, writer: Writer, end: "ASC" | "DESC"): string {
  const { emit, type } = writer;
  return share(emit, [`map_entries(${emit.aggregate("histogram", [x])})`], (counts) => {
    const most = `list_max(${mapList(emit, counts, valueOf)})`;
    const tied = share(emit, [most], (top) =>
      mapList(emit, counts, (entry) => when(`${valueOf(entry)} = ${top}`, keyOf(entry))),
    );
    return share(emit, [tied], (list) => `list_extract(${sorted(emit, list, type, end, "LAST")}, 1)`);
  });
}

export const COLLECTING_AGGREGATES = [
  define("collect_list(col)", "The values as an array, without nulls.", {
    ...collected("collect_list", (list) => list),
    aliases: ["array_agg"],
  }),
  define(
    "collect_set(col)",
    "The distinct values as an array, without nulls.",
    collected("collect_set", distinctValues),
  ),
  define("listagg(col, 'delimiter?)", "The values joined as text.", {
    aliases: ["string_agg"],
    lacks: isBinary,
    takes: [STRING],
    defaults: [null],
    label: (labels, call) =>
      `${call.withinGroup?.length ? "listagg" : call.name}(${call.distinct ? "DISTINCT " : ""}${labels.join(", ")})${withinGroupLabel(call, " ASC NULLS FIRST", " DESC NULLS LAST")}`,
    returns: STRING,
    nullable: true,
    sql: ([x, separator], writer) => {
      const { emit, withinGroup = [], distinct } = writer;
      const order = withinGroup.map(
        ({ descending }, i) => `${emit.withinGroup[i]} ${descending ? "DESC NULLS LAST" : "ASC NULLS FIRST"}`,
      );
      constantAt(writer, 1);
      const list = valuesOf(x, writer, order.join(", ") || (distinct ? x : undefined));
      return share(emit, [list], (held) => joinList(emit, held, `coalesce(${separator}, '')`));
    },
  }),
  define("mode(col?, 'deterministic?)", "The commonest value.", {
    takes: [ANY, exactly(BOOLEAN)],
    label: ([x, isFixed], call) =>
      isFixed === "true"
        ? `mode() WITHIN GROUP (ORDER BY ${x} DESC)`
        : `mode(${x ?? ""})${withinGroupLabel(call, " DESC", "")}`,
    form: (call) => {
      const key = call.withinGroup?.[0];
      if (!key && call.args.length === 0) throw wrongArgumentCount(call.name, "[1, 2]", 0);
      return {
        returns: key?.value.type ?? firstType,
        nullable: true,
        sql: ([x], writer) => commonest(key ? writer.emit.withinGroup[0] : x, writer, key?.descending ? "DESC" : "ASC"),
      };
    },
  }),
  define("median(col)", "The middle value.", {
    takes: [NUMERIC],
    lacks: isAnsiInterval,
    form: () => ({
      inputs: [DOUBLE],
      returns: DOUBLE,
      nullable: true,
      sql: ([x], writer) => quantiles(x, [0.5], false, INTERPOLATED, writer),
    }),
  }),
  define(
    "percentile(col, 'percentage, 'frequency?)",
    "The value below which a share of the values lie, interpolated.",
    {
      takes: [NUMERIC, SHARES, INTEGRAL],
      lacks: isAnsiInterval,
      defaults: [1],
      form: (call) => {
        if (Number(call.args[2].constant()) !== 1) throw notSupported("a frequency for percentile");
        return percentile(call, INTERPOLATED, DOUBLE);
      },
    },
  ),
  define(
    "percentile_approx(col, 'percentage, 'accuracy?)",
    "The first value that a share of the values do not exceed.",
    {
      aliases: ["approx_percentile"],
      takes: [[NUMERIC, DATETIME_VALUE, ANSI_INTERVAL], SHARES, INT],
      defaults: [10000],
      form: (call) => percentile(call, NEAREST, call.types[0]),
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
  define("approx_count_distinct(col, 'rsd?)", "About how many distinct values there are.", {
    takes: [ANY, DOUBLE],
    label: ([x]) => `approx_count_distinct(${x})`,
    returns: LONG,
    nullable: false,
    sql: ([x], writer) => approximateCount(x, writer),
  }),
];
