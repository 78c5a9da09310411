/** `sample`, `randomSplit`, `sampleBy` and TABLESAMPLE. */
import { illegalArgument, notSupported } from "@/lib/common/errors";
import { isOrderable } from "../../functions/declare/arguments";
import { inJavaScript, remembered } from "../../functions/declare/javascript";
import { LARGE_MEAN, PoissonSampler } from "../../jvm/poisson";
import { call, caseWhen, lit } from "../../plan/build";
import { sqlString } from "../../runtime/literal";
import { newSeed } from "../../seeds";
import { DOUBLE, INT, LONG } from "../../types/data-type";
import type { Environment } from "../environment";
import { applyFunction, resolved } from "../expressions/apply";
import { literal } from "../expressions/literals";
import { sortKey } from "../expressions/sort-keys";
import { ROW_ID } from "../expressions/special-forms";
import { PlanBuilder } from "../lowering";
import { referTo, type Analyzed } from "../scope";
import type { RelationOf } from "./analyze";
import { filterRows } from "./rows";

const ROUNDING = 1e-6;
const MAX_MEAN_COPIES = 100;

export function analyzeSample(node: RelationOf<"sample">, { plan, scope }: Analyzed, env: Environment): Analyzed {
  const { lower, upper, withReplacement, seed } = node;
  const fraction = upper - lower;
  if (fraction < 0 || (!withReplacement && fraction > 1 + ROUNDING)) {
    const rule = withReplacement ? "nonnegative with" : "on interval [0, 1] without";
    throw illegalArgument(`requirement failed: Sampling fraction (${fraction}) must be ${rule} replacement`);
  }
  const sortable = node.isSplit
    ? scope.columns.map((column) => referTo(column)).filter(({ type }) => isOrderable(type))
    : [];
  const keys = sortable.map((column) => sortKey(column));
  const builder = new PlanBuilder(keys.length > 0 ? { kind: "sort", input: plan, keys } : plan, env);
  if (withReplacement) {
    repeatRows(node, builder, env);
  } else {
    const draw = builder.lower(applyFunction("rand", seed === undefined ? [] : [literal(BigInt(seed), LONG)], env));
    const bounds = [
      applyFunction(">=", [draw, literal(lower, DOUBLE)], env),
      applyFunction("<", [draw, literal(upper, DOUBLE)], env),
    ];
    builder.filter(applyFunction("and", bounds, env));
  }
  return { plan: builder.plan, scope };
}

const samplerOf = remembered((settings) => {
  const [mean, seed] = settings.split(" ");
  return new PoissonSampler(Number(mean), BigInt(seed));
});
const copiesSql = inJavaScript(["string", "double"], "int", (settings, row) => samplerOf(settings).copiesOf(row));

function repeatRows({ upper: mean, seed }: RelationOf<"sample">, builder: PlanBuilder, env: Environment): void {
  if (mean > MAX_MEAN_COPIES) throw notSupported(`a sampling fraction above ${MAX_MEAN_COPIES}`);
  if (mean >= LARGE_MEAN && seed !== undefined)
    throw notSupported(`a seed for a sampling fraction of ${LARGE_MEAN} or more`, "Leave the seed out.");
  const settings = sqlString(`${mean} ${seed ?? env.nextSeed?.() ?? newSeed()}`);
  const resolution = { type: INT, nullable: false, sql: ([row]: string[]) => copiesSql(settings, row) };
  const copies = builder.lower(resolved("sample", resolution, [ROW_ID], env));
  env.tally.volatileCalls++;
  const repeated = applyFunction("array_repeat", [literal(0, INT), copies], env);
  builder.generate(applyFunction("explode", [repeated], env), []);
}

export function analyzeSampleBy(node: RelationOf<"sampleBy">, input: Analyzed, env: Environment): Promise<Analyzed> {
  const branches = node.fractions.map(([key, fraction]) => {
    if (fraction >= 0 && fraction <= 1) return { when: call("<=>", node.column, key), then: lit(fraction, DOUBLE) };
    throw illegalArgument(`requirement failed: Fractions must be in [0, 1], but got ${fraction}.`);
  });
  const none = lit(0, DOUBLE);
  const draw = node.seed === undefined ? call("rand") : call("rand", lit(BigInt(node.seed)));
  return filterRows(input, call("<", draw, branches.length > 0 ? caseWhen(branches, none) : none), env);
}
