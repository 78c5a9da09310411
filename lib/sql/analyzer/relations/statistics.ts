/** `describe`, `summary`, `crosstab` and `transpose`. */
import { illegalArgument, sparkError } from "@/lib/common/errors";
import { widerTypeOf, widerTypeWithoutStrings, isAtomic } from "../../types/coercion";
import { DOUBLE, field, INT, isNumeric, STRING } from "../../types/data-type";
import { valueToText } from "../../values/text";
import { toWire } from "../../values/wire";
import { newColumns, siteOf, type Environment } from "../environment";
import { ambiguousReference, analysisError, quoteExpression, quoteType } from "../errors";
import { analyzeExpression, parsed } from "../expressions/analyze";
import { applyFunction } from "../expressions/apply";
import { coerce, writtenCast } from "../expressions/casts";
import { namedColumn } from "../expressions/columns";
import { literal } from "../expressions/literals";
import { sortKey } from "../expressions/sort-keys";
import { expandStar, isStar } from "../expressions/stars";
import { Grouper } from "../grouper";
import { PlanBuilder } from "../lowering";
import { referTo, type Analyzed } from "../scope";
import { addColumnsOf, referenceTo, type Typed } from "../typed";
import type { Plan } from "../typed-plan";
import type { RelationOf } from "./analyze";
import { discoverValues } from "./pivot";
import { itemOf, named, outputName, projectGroups } from "./projection";

const DEFAULT_STATISTICS = ["count", "mean", "stddev", "min", "25%", "50%", "75%", "max"];
const MAX_TRANSPOSED_ROWS = 500;

export function analyzeSummary({ statistics }: RelationOf<"summary">, input: Analyzed, env: Environment): Analyzed {
  const columns = input.scope.columns.map((column) => referTo(column));
  return summarize(statistics.length > 0 ? statistics : DEFAULT_STATISTICS, columns, input, env);
}

export function analyzeDescribe({ columns }: RelationOf<"describe">, input: Analyzed, env: Environment): Analyzed {
  const chosen = (columns.length > 0 ? columns : ["*"]).flatMap((text) => {
    const node = parsed({ kind: "columnText", text });
    return isStar(node) ? expandStar(node, siteOf(env, input.scope)) : namedColumn(input.scope, text, env);
  });
  const statistics = DEFAULT_STATISTICS.filter((name) => !name.endsWith("%"));
  return summarize(statistics, chosen, input, env);
}

function summarize(statistics: string[], chosen: Typed[], input: Analyzed, env: Environment): Analyzed {
  // Spark selects the columns again by name, which a repeated one fails.
  const repeated = chosen.map(outputName).find((name, i, names) => names.indexOf(name) < i);
  if (repeated !== undefined) throw ambiguousReference([repeated], [[repeated], [repeated]]);
  const described = chosen.filter(({ type }) => isNumeric(type) || type.kind === "string");
  const grouper = new Grouper(input, [], undefined, env);
  // Spark ranks decimals as doubles. They get their scale back only in its plan for several distinct counts.
  const keepsScale = described.length > 1 && statistics.some((name) => name.toLowerCase() === "count_distinct");
  const rows = statistics.map((statistic) => [
    literal(statistic, STRING),
    ...described.map((column) => grouper.rewrite(coerce(statisticOf(statistic, column, keepsScale, env), STRING, env))),
  ]);
  const columns = newColumns(
    ["summary", ...described.map(outputName)].map((name) => field(name, STRING)),
    env,
  );
  return { plan: { kind: "expand", input: grouper.plan, rows, output: columns }, scope: { columns } };
}

function statisticOf(statistic: string, column: Typed, keepsScale: boolean, env: Environment): Typed {
  const number = column.type.kind === "string" ? writtenCast(column, DOUBLE, "try") : column;
  const name = statistic.toLowerCase();
  if (["count", "min", "max", "approx_count_distinct"].includes(name)) return applyFunction(name, [column], env);
  if (name === "count_distinct") return applyFunction("count", [column], env, { distinct: true });
  if (name === "mean" || name === "stddev") return applyFunction(name, [number], env);
  const percentage = /^-?[\d.]+%$/.test(name) ? Number(name.slice(0, -1)) : NaN;
  const ranked = number.type.kind === "decimal" && !keepsScale ? coerce(number, DOUBLE, env) : number;
  if (percentage < 0 || percentage > 100)
    throw illegalArgument("requirement failed: Percentiles must be in the range [0, 1]");
  if (percentage >= 0) return applyFunction("percentile_approx", [ranked, literal(percentage / 100, DOUBLE)], env);
  throw sparkError("UNRECOGNIZED_STATISTIC", `${statistic} is not a recognised statistic.`, {
    exception: "IllegalArgumentException",
  });
}

export async function analyzeCrosstab(
  node: RelationOf<"crosstab">,
  input: Analyzed,
  env: Environment,
): Promise<Analyzed> {
  const [row, column] = [node.row, node.column].map((name) => {
    const text = coerce(namedColumn(input.scope, name, env), STRING, env);
    return { ...applyFunction("coalesce", [text, literal("null", STRING)], env), nullable: text.nullable };
  });
  const counts = (await discoverValues(input, column, env)).map((value) => {
    const filter = applyFunction("=", [column, value], env);
    return named(applyFunction("count", [literal(1, INT)], env, { filter }), value.label.replaceAll("`", ""));
  });
  const items = [named(row, `${node.row}_${node.column}`), ...counts].map((value) => itemOf(value, env));
  return projectGroups(new Grouper(input, [row], undefined, env), input.scope, items, env);
}

export async function analyzeTranspose(
  node: RelationOf<"transpose">,
  input: Analyzed,
  env: Environment,
): Promise<Analyzed> {
  const all = input.scope.columns.map((column) => referTo(column));
  const index = node.index ? await analyzeExpression(node.index, siteOf(env, input.scope)) : all[0];
  if (!index || !isAtomic(index.type)) {
    throw analysisError(
      "TRANSPOSE_INVALID_INDEX_COLUMN",
      "42804",
      "Invalid index column for TRANSPOSE because: it must be one column of an atomic type.",
    );
  }
  const indexIds = addColumnsOf(index, new Set());
  const others = all.filter((_, i) => !indexIds.has(input.scope.columns[i].id));
  const type =
    others.length > 0
      ? widerTypeOf(
          others.map((value) => value.type),
          env.ansi,
          widerTypeWithoutStrings,
        )
      : STRING;
  if (!type) {
    const found = others.map((value) => `${quoteExpression(value)} ${quoteType(value.type)}`).join(", ");
    throw analysisError(
      "TRANSPOSE_NO_LEAST_COMMON_TYPE",
      "42K09",
      `Transpose requires non-index columns to share a least common type, but these do not: ${found}.`,
    );
  }
  const builder = new PlanBuilder(input.plan, env);
  builder.filter(applyFunction("isnotnull", [index], env));
  const ids = [index, ...others.map((value) => coerce(value, type, env))].map((value) => builder.columnOf(value));
  const sorted: Plan = { kind: "sort", input: builder.plan, keys: [sortKey(referenceTo(ids[0], index))] };
  const plan: Plan = { kind: "limit", input: sorted, count: MAX_TRANSPOSED_ROWS + 1 };
  const read = await env.evaluate.rows({ plan, columns: ids }, [index.type, ...others.map(() => type)]);
  if (read.length > MAX_TRANSPOSED_ROWS) {
    throw analysisError(
      "TRANSPOSE_EXCEED_ROW_LIMIT",
      "54006",
      `Number of rows exceeds the allowed limit of ${MAX_TRANSPOSED_ROWS} for TRANSPOSE.`,
    );
  }
  const headings = read.map(([value]) => field(valueToText(value, index.type, "cast"), type));
  const columns = newColumns([field("key", STRING, false), ...headings], env);
  const rows = others.map((value, i) => [outputName(value), ...read.map((row) => toWire(row[i + 1], type))]);
  return { plan: { kind: "local", rows, output: columns }, scope: { columns } };
}
