/** `repartition`, `coalesce` and hints. The lab has one partition, so they are checked and the rows pass through. */
import { illegalArgument } from "@/lib/common/errors";
import type { Expression } from "../../plan/expression";
import type { Hint } from "../../plan/relation";
import type { Environment } from "../environment";
import { analysisError } from "../errors";
import { parsed } from "../expressions/analyze";
import { isStar } from "../expressions/stars";
import type { Analyzed } from "../scope";
import type { RelationOf } from "./analyze";
import { ordinalOf } from "./grouping";
import { analyzeAbove } from "./rows";

export async function analyzePassThrough(
  { expressions }: Pick<RelationOf<"passThrough">, "expressions">,
  input: Analyzed,
  env: Environment,
): Promise<Analyzed> {
  for (const key of expressions.map((each) => parsed(each.kind === "sortOrder" ? each.child : each))) {
    if (!isStar(key)) await analyzeAbove(input.scope, key, env);
  }
  return input;
}

export function analyzeRepartition(
  { count, keys, isCoalesce }: Omit<RelationOf<"repartition">, "kind" | "input">,
  input: Analyzed,
  env: Environment,
): Promise<Analyzed> {
  if (count !== undefined && count < 1)
    throw illegalArgument(`requirement failed: Number of partitions (${count}) must be positive.`);
  if (count === 1) env.tally.splitBy = undefined;
  else if (!isCoalesce) env.tally.splitBy = "repartition";
  return analyzePassThrough({ expressions: keys }, input, env);
}

const PARTITIONING_HINTS = ["COALESCE", "REBALANCE", "REPARTITION", "REPARTITION_BY_RANGE"];

const asKey = (parameter: Expression): Expression =>
  parameter.kind === "literal" && typeof parameter.value === "string"
    ? { kind: "columnText", text: parameter.value }
    : parameter;

export function analyzeHint(node: Hint, input: Analyzed, env: Environment): Analyzed | Promise<Analyzed> {
  const name = node.name.toUpperCase();
  if (!PARTITIONING_HINTS.includes(name)) return input;
  const [count] = node.parameters.map(ordinalOf);
  const keys = node.parameters.slice(count === undefined ? 0 : 1).map(asKey);
  const isCoalesce = name === "COALESCE";
  if (isCoalesce && (count === undefined || keys.length > 0))
    throw analysisError(
      "_LEGACY_ERROR_TEMP_1048",
      undefined,
      "COALESCE Hint expects a partition number as a parameter.",
    );
  return analyzeRepartition({ count, keys, isCoalesce }, input, env);
}
