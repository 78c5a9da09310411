/** `observe`: aggregates that are computed beside a query, and leave its rows alone. */
import { notSupported } from "@/lib/common/errors";
import { structOf } from "../../types/data-type";
import { siteOf, type Environment } from "../environment";
import { analysisError, quoteExpression } from "../errors";
import { Grouper } from "../grouper";
import { fieldOf, outputOf, type Analyzed } from "../scope";
import { findKind, type Typed } from "../typed";
import { nodesOf, readsStream } from "../typed-plan";
import type { RelationOf } from "./analyze";
import { analyzeItems, projectGroups } from "./projection";

export async function analyzeObserve(
  node: RelationOf<"observe">,
  input: Analyzed,
  env: Environment,
): Promise<Analyzed> {
  const { name, observation } = node;
  if (readsStream(input.plan)) throw notSupported("observe on a stream", "Aggregate inside foreachBatch.");
  if (nodesOf(input.plan).some((each) => each.kind === "observe" && each.name === name)) {
    throw analysisError("DUPLICATED_METRICS_NAME", "42710", `The metric name is not unique: ${name}.`);
  }
  const items = await analyzeItems(node.metrics, siteOf(env, input.scope));
  items.forEach(({ value }) => requireMetric(value));
  const metrics = projectGroups(new Grouper(input, [], undefined, env), input.scope, items, env);
  const schema = structOf(metrics.scope.columns.map(fieldOf));
  return {
    plan: { kind: "observe", input: input.plan, name, observation, metrics: outputOf(metrics), schema },
    scope: input.scope,
  };
}

function requireMetric(value: Typed): void {
  const invalid = (subclass: string, what: string): Error =>
    analysisError(
      `INVALID_OBSERVED_METRICS.${subclass}`,
      "42K0E",
      `Invalid observed metrics. They cannot hold ${what}, but found ${quoteExpression(value)}.`,
    );
  if (value.kind === "window") throw invalid("WINDOW_EXPRESSIONS_UNSUPPORTED", "a window function");
  if (value.kind === "reference")
    throw invalid("NON_AGGREGATE_FUNC_ARG_IS_ATTRIBUTE", "a column outside an aggregate function");
  if (value.kind !== "aggregate") return value.children.forEach(requireMetric);
  if (value.distinct) throw invalid("AGGREGATE_EXPRESSION_WITH_DISTINCT_UNSUPPORTED", "DISTINCT");
  if (value.hasFilter) throw invalid("AGGREGATE_EXPRESSION_WITH_FILTER_UNSUPPORTED", "FILTER");
  if (value.children.some((child) => findKind(child, "aggregate")))
    throw invalid("NESTED_AGGREGATES_UNSUPPORTED", "an aggregate inside another");
}
