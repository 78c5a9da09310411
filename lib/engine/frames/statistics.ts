/** The methods of `DataFrame.stat` that run at once. Each gives the plan of one row, for Python to collect. */
import { illegalArgument } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import { aggregate, call, cast, col, lit, project } from "@/lib/sql/plan/build";
import type { Expression } from "@/lib/sql/plan/expression";
import type { Relation } from "@/lib/sql/plan/relation";
import { analyze, toTableData } from "@/lib/sql/query";
import { arrayOf, DOUBLE, field, isNumeric, structOf, type DataType } from "@/lib/sql/types/data-type";
import { simpleString } from "@/lib/sql/types/text";
import type { WireValue } from "@/lib/sql/values/value";

interface Columns {
  relation: Relation;
  names: string[];
}

const MAX_ACCURACY = 2 ** 31 - 1;
const LEAST_SUPPORT = 1e-4;

const named = (names: string[]): Expression[] => names.map((text) => ({ kind: "columnText", text }));

async function asDoubles(context: Context, { relation, names }: Columns): Promise<Expression[]> {
  const { schema } = await analyze(context, project(relation, named(names)));
  const other = schema.fields.find(({ type }) => !isNumeric(type));
  if (!other) return named(names).map((column) => cast(column, DOUBLE));
  throw illegalArgument(`requirement failed: \`${other.name}\` must be numeric, but is ${simpleString(other.type)}.`);
}

const PAIRWISE = { corr: { name: "corr", ofNoRows: NaN }, cov: { name: "covar_samp", ofNoRows: 0 } };

/** Unlike the SQL aggregates, these count a null as zero. */
export async function pairwiseStatistic(
  context: Context,
  { statistic, ...columns }: Columns & { statistic: keyof typeof PAIRWISE },
): Promise<Relation> {
  const { name, ofNoRows } = PAIRWISE[statistic];
  const args = (await asDoubles(context, columns)).map((column) => call("coalesce", column, lit(0, DOUBLE)));
  return aggregate(columns.relation, [], [call("coalesce", call(name, ...args), lit(ofNoRows, DOUBLE))]);
}

/** An array for each column, which is null if the column has no number. */
export async function approximateQuantiles(
  context: Context,
  { probabilities, relativeError, ...columns }: Columns & { probabilities: number[]; relativeError: number },
): Promise<Relation> {
  const accuracy = lit(Math.min(Math.max(Math.round(1 / relativeError), 1), MAX_ACCURACY));
  const fractions = lit(probabilities, arrayOf(DOUBLE, false));
  const quantiles = (await asDoubles(context, columns)).map((column) =>
    call("percentile_approx", call("nanvl", column, lit(null)), fractions, accuracy),
  );
  return aggregate(columns.relation, [], quantiles);
}

/** The Misra-Gries summary: it has every value that is frequent enough, and may have others. */
function frequentValues(values: WireValue[], size: number): WireValue[] {
  const counts = new Map<string, number>();
  for (const key of values.map((value) => JSON.stringify(value))) {
    counts.set(key, (counts.get(key) ?? 0) + 1);
    if (counts.size <= size) continue;
    for (const [other, count] of counts) {
      if (count === 1) counts.delete(other);
      else counts.set(other, count - 1);
    }
  }
  return [...counts.keys()].map((key) => JSON.parse(key) as WireValue);
}

/** Spark counts in a hash map, which orders its keys as the set of `collect_set` does. */
async function inHashOrder(context: Context, values: WireValue[], type: DataType): Promise<WireValue[]> {
  const schema = structOf([field("item", type)]);
  const input: Relation = { kind: "local", schema, rows: values.map((value) => [value]) };
  const query = await analyze(context, aggregate(input, [], [call("collect_set", col("item"))]));
  const { rows } = await toTableData(context, query);
  return [...values.filter((value) => value === null), ...rows[0].flat()];
}

export async function frequentItems(
  context: Context,
  { relation, names, support }: Columns & { support: number },
): Promise<Relation> {
  if (support < LEAST_SUPPORT || support > 1)
    throw illegalArgument(`requirement failed: Support must be in [1e-4, 1], but got ${support}.`);
  const { schema, rows } = await toTableData(context, await analyze(context, project(relation, named(names))));
  const items: WireValue[] = [];
  for (const [i, { type }] of schema.fields.entries()) {
    const values = rows.map((row) => row[i]);
    items.push(await inHashOrder(context, frequentValues(values, Math.floor(1 / support)), type));
  }
  const fields = schema.fields.map(({ type, nullable }, i) =>
    field(`${names[i]}_freqItems`, arrayOf(type, nullable), false),
  );
  return { kind: "local", schema: structOf(fields), rows: [items] };
}
