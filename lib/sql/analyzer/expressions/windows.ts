import type { WindowSpec } from "../../plan/expression";
import { lookUp } from "../../session";
import { INT } from "../../types/data-type";
import { requireOrderable } from "../checks";
import type { Site } from "../environment";
import { analysisError, quoteExpression, quoteName } from "../errors";
import { findKind, type Frame, type Typed, type TypedOf } from "../typed";
import type { SortKey } from "../typed-plan";
import { analyzeExpression, parsed, type ExpressionOf } from "./analyze";
import { analyzeCallee } from "./calls";
import { constantOf } from "./literals";
import { analyzeSortKeys, sortKeyLabel } from "./sort-keys";
import { analyzeList } from "./stars";
import { analyzeFrame, distanceOf, frameLabel } from "./window-frames";

const UP_TO_HERE = { start: { kind: "unboundedPreceding" }, end: { kind: "currentRow" } } as const;
const WHOLE_PARTITION: Frame = {
  unit: "rows",
  start: { kind: "unboundedPreceding" },
  end: { kind: "unboundedFollowing" },
};

/** DuckDB rejects a frame that crosses the current row backwards, but takes this one. */
const NO_ROWS: Frame = {
  unit: "rows",
  start: { kind: "following", offset: 2, type: INT, label: "2" },
  end: { kind: "following", offset: 1, type: INT, label: "1" },
};

const UNORDERED_AGGREGATES = new Set(["median", "percentile_cont", "percentile_disc"]);

export async function analyzeWindow(node: ExpressionOf<"window">, site: Site): Promise<Typed> {
  const child = parsed(node.child);
  const callee = child.kind === "call" ? await analyzeCallee(child, site, true) : await analyzeExpression(child, site);
  const hasKeys = node.spec.partitionBy.length + node.spec.orderBy.length > 0;
  if (
    hasKeys &&
    !callee.isAliased &&
    callee.kind !== "aggregate" &&
    callee.kind !== "windowFunction" &&
    findKind(callee, "aggregate")
  ) {
    // Spark takes the aggregate for one over the whole input, which leaves the window's keys ungrouped.
    throw analysisError(
      "MISSING_GROUP_BY",
      "42803",
      `The query does not include a GROUP BY clause. In ${quoteExpression(callee)}, put \`over\` straight after the aggregate function.`,
    );
  }
  if (callee.isAliased || (callee.kind !== "aggregate" && callee.kind !== "windowFunction")) {
    throw analysisError(
      "UNSUPPORTED_EXPR_FOR_WINDOW",
      "42P20",
      `Expression ${quoteExpression(callee)} not supported within a window function.`,
    );
  }
  const spec = withNamedWindow(node.spec, site);
  const partition = await analyzeList(spec.partitionBy, site);
  partition.forEach((key) => requireOrderable(key, key.label));
  const order = await analyzeSortKeys(spec.orderBy, site);
  const written = spec.frame && (await analyzeFrame(spec.frame, order, site));
  if (
    UNORDERED_AGGREGATES.has(callee.function) &&
    (order.length > 0 || (written && frameLabel({ ...written, unit: "rows" }) !== frameLabel(WHOLE_PARTITION)))
  ) {
    throw analysisError(
      "INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC",
      "42601",
      `Cannot specify ORDER BY or a window frame for ${quoteExpression(callee)}.`,
    );
  }
  const frame = callee.kind === "windowFunction" ? ownFrame(callee, written, order) : (written ?? defaultFrame(order));
  const clauses = [
    partition.length > 0 ? `PARTITION BY ${partition.map(({ label }) => label).join(", ")} ` : "",
    order.length > 0 ? `ORDER BY ${order.map(sortKeyLabel).join(", ")} ` : "",
    offsetFrameLabel(callee, site) ?? frameLabel(frame),
  ];
  const label = `${callee.label} OVER (${clauses.join("")})`;
  if (callee.hasFilter) {
    throw analysisError(
      "_LEGACY_ERROR_TEMP_1030",
      undefined,
      "Window aggregate function with filter predicate is not supported yet.",
    );
  }
  if (callee.distinct) {
    throw analysisError(
      "DISTINCT_WINDOW_FUNCTION_UNSUPPORTED",
      "0A000",
      `Distinct window functions are not supported: "${label}".`,
    );
  }
  return {
    kind: "window",
    frame: Math.sign(distanceOf(frame.start)) > Math.sign(distanceOf(frame.end)) ? NO_ROWS : frame,
    directions: order.map(({ descending, nullsFirst }) => ({ descending, nullsFirst })),
    type: callee.type,
    nullable: callee.nullable,
    label,
    children: [{ ...callee, kind: "windowFunction" }, ...partition, ...order.map(({ value }) => value)],
  };
}

function withNamedWindow(spec: WindowSpec, site: Site, depth = 0): WindowSpec {
  const { name } = spec;
  if (name === undefined) return spec;
  const { windows = {} } = site;
  const named = lookUp(windows, name);
  if (!named || depth > Object.keys(windows).length) {
    throw analysisError(
      "MISSING_WINDOW_SPECIFICATION",
      "42P20",
      `Window specification ${quoteName(name)} is not defined in the WINDOW clause.`,
    );
  }
  return withNamedWindow(named, site, depth + 1);
}

const defaultFrame = (order: SortKey[]): Frame =>
  order.length > 0 ? { unit: "range", ...UP_TO_HERE } : WHOLE_PARTITION;

const isOffsetFunction = (name: string): boolean => name === "lag" || name === "lead";

/** Ranking and offset functions bring their frame with them. */
function ownFrame(callee: TypedOf<"windowFunction">, written: Frame | undefined, order: SortKey[]): Frame {
  if (order.length === 0) {
    throw analysisError(
      "_LEGACY_ERROR_TEMP_1037",
      undefined,
      `Window function ${callee.function} requires the window to be ordered, please add an ORDER BY clause. For example: SELECT ${callee.label} OVER (PARTITION BY window_partition ORDER BY window_ordering) FROM table.`,
    );
  }
  if (callee.function === "nth_value") return written ?? defaultFrame(order);
  const own: Frame = { unit: callee.function === "cume_dist" ? "range" : "rows", ...UP_TO_HERE };
  if (written && isOffsetFunction(callee.function)) {
    throw analysisError(
      "_LEGACY_ERROR_TEMP_1035",
      undefined,
      `Cannot specify window frame for ${callee.function} function.`,
    );
  }
  if (written && frameLabel(written) !== frameLabel(own)) {
    throw analysisError(
      "_LEGACY_ERROR_TEMP_1036",
      undefined,
      `Window Frame ${frameLabel(written)} must match the required frame ${frameLabel(own)}.`,
    );
  }
  return own;
}

function offsetFrameLabel(callee: TypedOf<"aggregate" | "windowFunction">, site: Site): string | undefined {
  if (!isOffsetFunction(callee.function)) return undefined;
  const offset = callee.argumentCount > 1 ? Number(constantOf(callee.children[1], site.env)) : 1;
  const edge = `${callee.function === "lag" ? -offset : offset} FOLLOWING`;
  return `ROWS BETWEEN ${edge} AND ${edge}`;
}
