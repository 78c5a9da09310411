import { notSupported, sparkError } from "@/lib/common/errors";
import { DOUBLE, INT, LONG } from "../../types/data-type";
import { isOrderable } from "../checks";
import type { Environment } from "../environment";
import { applyFunction } from "../expressions/apply";
import { caseOf, type Branch } from "../expressions/conditionals";
import { literal } from "../expressions/literals";
import { sortKey } from "../expressions/sort-keys";
import { PlanBuilder } from "../lowering";
import { referTo, type Analyzed } from "../scope";
import type { Typed } from "../typed";
import type { RelationOf } from "./analyze";

const ROUNDING = 1e-6;
const MAX_MEAN_COPIES = 100;

export function analyzeSample(node: RelationOf<"sample">, { plan, scope }: Analyzed, env: Environment): Analyzed {
  const { lower, upper, withReplacement, seed } = node;
  const fraction = upper - lower;
  if (fraction < 0 || (!withReplacement && fraction > 1 + ROUNDING)) {
    const rule = withReplacement ? "nonnegative with" : "on interval [0, 1] without";
    throw sparkError("INVALID_FRACTION", `Sampling fraction (${fraction}) must be ${rule} replacement`, {
      exception: "IllegalArgumentException",
    });
  }
  if (withReplacement && seed !== undefined && !node.isSeedRandom)
    throw notSupported("a seed for sampling with replacement");
  if (fraction > MAX_MEAN_COPIES) throw notSupported(`a sampling fraction above ${MAX_MEAN_COPIES}`);

  const sortable = node.isSplit ? scope.columns.map((column) => referTo(column)).filter(isOrderable) : [];
  const keys = sortable.map((column) => sortKey(column));
  const builder = new PlanBuilder(keys.length > 0 ? { kind: "sort", input: plan, keys } : plan, env);
  const draw = builder.lower(applyFunction("rand", seed === undefined ? [] : [literal(BigInt(seed), LONG)], env));
  const bound = (operator: string, limit: number): Typed =>
    applyFunction(operator, [draw, literal(limit, DOUBLE)], env);
  if (withReplacement) {
    const branches = poissonBounds(fraction).map((limit, count): Branch => ({
      when: bound("<", limit),
      then: literal(count, INT),
    }));
    const copies = applyFunction("array_repeat", [draw, caseOf(branches, literal(branches.length, INT), env)], env);
    builder.generate(applyFunction("explode", [copies], env), []);
  } else {
    builder.filter(applyFunction("and", [bound(">=", lower), bound("<", upper)], env));
  }
  return { plan: builder.plan, scope };
}

/** The chances of at most 0, 1, 2… copies of a row. */
function poissonBounds(mean: number): number[] {
  let chance = Math.exp(-mean);
  const bounds = [chance];
  for (let count = 1; bounds[count - 1] < 1 - ROUNDING ** 2; count++) {
    chance *= mean / count;
    bounds.push(bounds[count - 1] + chance);
  }
  return bounds;
}
