/** What a streaming query does to its rows, and whether a stream can do that at all. */
import { notSupported, sparkError, type SparkError } from "@/lib/common/errors";
import { inputsOf, nodesOf, type Plan, type PlanOf } from "@/lib/sql/analyzer/typed-plan";
import type { Query } from "@/lib/sql/query";
import type { OutputMode } from "./sinks/sink";

export interface QueryShape {
  hasAggregate: boolean;
  /** Whether it aggregates or removes duplicates, and so must remember earlier batches. */
  isStateful: boolean;
  /** Whether each row of its one source gives one row, in the same order. */
  keepsRowOrder: boolean;
  /** The columns that come straight from a source, under their own names. */
  untouchedColumns: string[];
  /** A sort or a limit, which need the whole result. */
  needsWholeResult?: "sort" | "limit";
}

const FRAMES = "streaming DataFrames/Datasets";
const IN_A_BATCH = "Do it inside foreachBatch, or in a batch query of the table.";

const legacyError = (text: string): SparkError => sparkError("_LEGACY_ERROR_TEMP_3102", text);

/** The nodes that a stream's rows pass through, inputs before the nodes that read them. */
export function streamingNodes(root: Plan): Set<Plan> {
  const [streaming, visited] = [new Set<Plan>(), new Set<Plan>()];
  const visit = (node: Plan): void => {
    if (visited.has(node)) return;
    visited.add(node);
    const inputs = inputsOf(node);
    inputs.forEach(visit);
    const isLeaf = node.kind === "scan" && node.relation.isStreaming;
    if (isLeaf || inputs.some((input) => streaming.has(input))) streaming.add(node);
  };
  visit(root);
  return streaming;
}

export function shapeOf({ plan, columns, schema }: Query): QueryShape {
  const streaming = streamingNodes(plan);
  const nodes = [...streaming];
  const isAggregated = (node: Plan): boolean =>
    nodesOf(node).some((each) => each.kind === "aggregate" && streaming.has(each));
  for (const node of nodes) checkNode(node, (each) => streaming.has(each), isAggregated);
  const has = (kind: Plan["kind"]): boolean => nodes.some((node) => node.kind === kind);
  const sourceNames = new Map(
    nodes.flatMap((node) =>
      node.kind === "scan" ? node.source.schema.fields.map(({ name }, i) => [node.output[i].id, name] as const) : [],
    ),
  );
  return {
    untouchedColumns: schema.fields.flatMap(({ name }, i) => (sourceNames.get(columns[i]) === name ? name : [])),
    hasAggregate: has("aggregate"),
    isStateful: has("aggregate") || has("deduplicate"),
    keepsRowOrder: nodes.every(({ kind }) => kind === "scan" || kind === "extend" || kind === "commonTable"),
    needsWholeResult: (["sort", "limit"] as const).find(has),
  };
}

function checkNode(node: Plan, isStreaming: (node: Plan) => boolean, isAggregated: (node: Plan) => boolean): void {
  switch (node.kind) {
    case "aggregate":
      if (isAggregated(node.input)) throw notSupported("more than one aggregation in a stream", IN_A_BATCH);
      if (node.sets) throw notSupported("ROLLUP, CUBE and GROUPING SETS in a stream", IN_A_BATCH);
      if (node.results.some(({ value }) => value.kind === "aggregate" && value.distinct)) {
        throw legacyError(
          `Distinct aggregations are not supported on ${FRAMES}. Consider using approx_count_distinct() instead.`,
        );
      }
      return;
    case "deduplicate":
      if (!isAggregated(node)) return;
      throw notSupported("dropDuplicates after an aggregation in a stream", IN_A_BATCH);
    case "sort":
      if (!isAggregated(node)) throw sortRefused();
      return;
    case "limit":
      if (!isAggregated(node)) throw notSupported("LIMIT on a stream that does not aggregate", IN_A_BATCH);
      return;
    case "offset":
    case "tail":
      throw legacyError(`Offset is not supported on ${FRAMES}`);
    case "window":
      throw sparkError(
        "NON_TIME_WINDOW_NOT_SUPPORTED_IN_STREAMING",
        `Window function is not supported in ${node.definitions[0].value.label} on ${FRAMES}. Structured Streaming only ` +
          "supports time-window aggregation using the WINDOW function.",
        { sqlState: "42KDE" },
      );
    case "join":
      return checkJoin(node, isStreaming(node.left), isStreaming(node.right));
    case "setOperation":
      if (node.operator !== "UNION ALL") throw legacyError(`${node.operator} is not supported on ${FRAMES}`);
      if (!node.inputs.every(({ plan }) => isStreaming(plan))) {
        throw legacyError("Union between streaming and batch DataFrames/Datasets is not supported");
      }
      if (isAggregated(node)) throw notSupported("a union of an aggregated stream", IN_A_BATCH);
      return;
    case "subquery":
      if (isStreaming(node.value.plan)) throw notSupported("a stream inside a subquery");
      return;
    case "recursion":
      throw notSupported("a stream inside a recursive query");
  }
}

function checkJoin({ type }: PlanOf<"join">, leftStreams: boolean, rightStreams: boolean): void {
  if (leftStreams && rightStreams) throw notSupported("a join of two streams", "Read one side as a static table.");
  if (type === "full")
    throw legacyError(`FullOuter joins with ${FRAMES} on one side and a static one on the other are not supported`);
  const [streamed, other] = leftStreams ? ["left", "right"] : ["right", "left"];
  const name = { left: "LeftOuter", semi: "LeftSemi", anti: "LeftAnti", right: "RightOuter", inner: "", cross: "" }[
    type
  ];
  if (name.toLowerCase().startsWith(other)) {
    throw legacyError(
      `${name} join with a streaming DataFrame/Dataset on the ${streamed} and a static DataFrame/Dataset on the ${other} is not supported`,
    );
  }
}

const sortRefused = (): SparkError =>
  legacyError(
    `Sorting is not supported on ${FRAMES}, unless it is on aggregated DataFrame/Dataset in Complete output mode`,
  );

export function checkOutputMode({ hasAggregate, needsWholeResult }: QueryShape, mode: OutputMode): void {
  if (hasAggregate ? mode === "append" : mode === "complete") {
    const operation = hasAggregate ? "streaming aggregations without watermark" : "no streaming aggregations";
    throw sparkError(
      "STREAMING_OUTPUT_MODE.UNSUPPORTED_OPERATION",
      `Invalid streaming output mode: ${mode}. This output mode is not supported for ${operation} on streaming DataFrames/DataSets.`,
      { sqlState: "42KDE" },
    );
  }
  if (mode === "complete" || !needsWholeResult) return;
  throw needsWholeResult === "sort"
    ? sortRefused()
    : legacyError(`Limits are not supported on ${FRAMES} in Update output mode`);
}
