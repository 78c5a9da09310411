/**
 * Spread and correlation. DuckDB's formulas differ from Spark's in the last digit, so a group
 * that one of its tasks would take whole is computed again in Spark's way.
 */
import { DOUBLE, LONG } from "../../types/data-type";
import { family, type Form, type Rule } from "../declare/define";
import { ANSI_ADVICE, raise } from "../declare/errors";
import { NUMERIC } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { asText, choose, NAN, present, unlessNull, when } from "../declare/sql";
import type { Emitter } from "../definition";
import { average } from "./basic";
import { momentsOf, type Moments } from "./moments";
import { canReplay, MAX_REPLAYED_ROWS, numbersOf, partsSql, runsOf } from "./values";

const define = family("aggregate");

type Statistic = Pick<Rule, "takes"> & Form;
type Formula = (moments: Moments) => number | null;
/** Gives the SQL of one of DuckDB's aggregates, over the given arguments or else all of them. */
type Aggregator = (name: string, ...args: string[]) => string;

function statistic(quick: string | ((aggregate: Aggregator, args: string[]) => string), formula: Formula): Statistic {
  const recompute = inJavaScript(["string", "string", "string"], "double", (xList, yList, parts) => {
    const xs = numbersOf(xList);
    return formula(momentsOf(xs, numbersOf(yList), parts === "[]" ? undefined : runsOf(parts, xs.length)));
  });
  return {
    takes: [DOUBLE],
    returns: DOUBLE,
    nullable: true,
    followsRowOrder: true,
    sql: (args, writer) => {
      const aggregate = aggregator(writer.emit, args);
      const native = typeof quick === "string" ? aggregate(quick) : quick(aggregate, args);
      if (!canReplay(writer)) return native;
      const [xs, ys = "''"] = args.map((arg) => asText(aggregate("list", arg)));
      return when(
        `${aggregate("count", args[0])} <= ${MAX_REPLAYED_ROWS}`,
        recompute(xs, ys, partsSql(present(...args), writer)),
        native,
      );
    },
  };
}

/** DuckDB's variance fails on an infinity or a NaN, where Spark gives NaN. */
function aggregator(emit: Emitter, args: string[]): Aggregator {
  return (name, ...own) => {
    const over = (filter: string): string => emit.aggregate(name, own.length > 0 ? own : args, { filter });
    if (name === "list" || name === "count") return over(present(...args));
    const isFinite = args.map((arg) => `abs(${arg}) < 1e150`).join(" AND ");
    const hasOthers = emit.aggregate("bool_or", [`NOT (${isFinite})`], { filter: present(...args) });
    return when(hasOthers, NAN, over(isFinite));
  };
}

const ofSample =
  (formula: Formula): Formula =>
  (m) =>
    m.n === 1 ? null : formula(m);
const whenVarying =
  (formula: Formula): Formula =>
  (m) =>
    m.m2 === 0 ? null : formula(m);

/** The regression functions take y first. */
const reversed = (rule: Statistic): Statistic => ({
  ...rule,
  sql: (args, writer) => rule.sql(args.toReversed(), writer),
});

const regression = (name: string, formula: Formula): Statistic =>
  reversed(
    statistic(
      (aggregate, [x, y]) => when(`${aggregate("var_pop", x)} <> 0`, aggregate(name, y, x)),
      whenVarying(formula),
    ),
  );

const pairedMean = (index: number): Rule => ({
  takes: [NUMERIC],
  form: (call) => {
    const mean = average({ ...call, types: [call.types[index]] });
    return {
      ...mean,
      inputs: call.types.map((_, i) => (i === index ? mean.inputs?.[0] : undefined)),
      sql: (args, writer) => mean.sql([unlessNull(args, args[index])], writer),
    };
  },
});

const CORRELATION = statistic(
  "corr",
  ofSample(({ xy, xx, yy }) => xy / Math.sqrt(xx * yy)),
);

function explainedShare({ xy, xx, yy }: Moments): number | null {
  const correlation = xy / Math.sqrt(xx * yy);
  return yy === 0 ? null : xx === 0 ? 1 : correlation * correlation;
}

function populationSkewness(aggregate: Aggregator, [x]: string[]): string {
  const n = aggregate("count");
  return choose(
    [
      [`${aggregate("var_pop", x)} = 0`, "NULL"],
      [`${n} = 2`, "0"],
    ],
    `${aggregate("skewness")} * (${n} - 2) / sqrt(${n} * (${n} - 1))`,
  );
}

export const STATISTICAL_AGGREGATES = [
  define("stddev(col)", "The standard deviation of a sample.", {
    ...statistic(
      "stddev_samp",
      ofSample(({ m2, n }) => Math.sqrt(m2 / (n - 1))),
    ),
    aliases: ["std", "stddev_samp"],
  }),
  define(
    "stddev_pop(col)",
    "The standard deviation of a population.",
    statistic("stddev_pop", ({ m2, n }) => Math.sqrt(m2 / n)),
  ),
  define("variance(col)", "The variance of a sample.", {
    ...statistic(
      "var_samp",
      ofSample(({ m2, n }) => m2 / (n - 1)),
    ),
    aliases: ["var_samp"],
  }),
  define(
    "var_pop(col)",
    "The variance of a population.",
    statistic("var_pop", ({ m2, n }) => m2 / n),
  ),
  define(
    "skewness(col)",
    "How lopsided the values are.",
    statistic(
      populationSkewness,
      whenVarying(({ n, m2, m3 }) => (Math.sqrt(n) * m3) / Math.sqrt(m2 * m2 * m2)),
    ),
  ),
  define(
    "kurtosis(col)",
    "The excess kurtosis of the values.",
    statistic(
      "kurtosis_pop",
      whenVarying(({ n, m2, m4 }) => (n * m4) / (m2 * m2) - 3),
    ),
  ),
  define(
    "covar_pop(col1, col2)",
    "The covariance of a population.",
    statistic("covar_pop", ({ xy, n }) => xy / n),
  ),
  define(
    "covar_samp(col1, col2)",
    "The covariance of a sample.",
    statistic(
      "covar_samp",
      ofSample(({ xy, n }) => xy / (n - 1)),
    ),
  ),
  define("corr(col1, col2)", "Pearson's correlation coefficient.", {
    ...CORRELATION,
    sql: (args, writer) => {
      const aggregate = aggregator(writer.emit, args);
      const failure = writer.ansi
        ? raise("DIVIDE_BY_ZERO", `Division by zero. A column of \`corr\` does not vary. ${ANSI_ADVICE}`)
        : "NULL";
      const isFlat = args.map((arg) => `${aggregate("var_samp", arg)} = 0`).join(" OR ");
      return choose(
        [
          [`${aggregate("count", args[0])} < 2`, "NULL"],
          [isFlat, failure],
        ],
        CORRELATION.sql(args, writer),
      );
    },
  }),
  define("regr_count(y, x)", "How many pairs have no null.", {
    takes: [DOUBLE],
    returns: LONG,
    nullable: false,
    sql: (args, { emit }) => aggregator(emit, args)("count", args[0]),
  }),
  define("regr_avgy(y, x)", "The mean of y over the pairs without a null.", pairedMean(0)),
  define("regr_avgx(y, x)", "The mean of x over the pairs without a null.", pairedMean(1)),
  define(
    "regr_slope(y, x)",
    "The slope of the least-squares line.",
    regression("regr_slope", ({ xy, m2 }) => xy / m2),
  ),
  define(
    "regr_intercept(y, x)",
    "Where the least-squares line crosses x = 0.",
    regression("regr_intercept", ({ meanX, meanY, xy, m2 }) => meanY - (xy / m2) * meanX),
  ),
  define(
    "regr_r2(y, x)",
    "The share of variation that the least-squares line explains.",
    statistic((aggregate, [y, x]) => aggregate("regr_r2", y, x), explainedShare),
  ),
  define(
    "regr_sxy(y, x)",
    "The sum of the products of the deviations of x and y.",
    statistic("regr_sxy", ({ xy }) => xy),
  ),
  define(
    "regr_syy(y, x)",
    "The sum of the squared deviations of y.",
    statistic("regr_syy", ({ m2 }) => m2),
  ),
  define("regr_sxx(y, x)", "The sum of the squared deviations of x.", reversed(statistic("regr_syy", ({ m2 }) => m2))),
];
