import { notSupported } from "@/lib/common/errors";
import { parseError } from "../../parser/errors";
import type { FrameBound, WindowSpec } from "../../plan/expression";
import { isInterval } from "../../types/coercion";
import { INT, isIntegral, isNumeric, LONG, sameName, sameType } from "../../types/data-type";
import { requireOrderable } from "../checks";
import type { Site } from "../environment";
import { analysisError, quoteExpression, quoteName, quoteType, typeMismatch } from "../errors";
import { findKind, type Frame, type FrameEdge, type Typed, type TypedOf } from "../typed";
import type { SortKey } from "../typed-plan";
import { analyzeExpression, parsed, type ExpressionOf } from "./analyze";
import { analyzeCallee } from "./calls";
import { constantOf } from "./literals";
import { analyzeSortKeys, sortKeyLabel } from "./sort-keys";
import { analyzeList } from "./stars";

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
  const isDateRange = spec.frame?.unit === "range" && order[0]?.value.type.kind === "date";
  const written = spec.frame && {
    unit: spec.frame.unit,
    start: await analyzeEdge(spec.frame.start, isDateRange, site),
    end: await analyzeEdge(spec.frame.end, isDateRange, site),
  };
  if (written) requireValidFrame(written, order);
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
  const windows = Object.entries(site.windows ?? {});
  const [, named] = windows.find(([candidate]) => sameName(candidate, name)) ?? [];
  if (!named || depth > windows.length) {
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

async function analyzeEdge(bound: FrameBound, isDateRange: boolean, site: Site): Promise<FrameEdge> {
  if (!("offset" in bound)) return bound;
  const value = await analyzeExpression(bound.offset, site);
  const offset = constantOf(value, site.env);
  if (offset === undefined || offset === null) {
    throw parseError("_LEGACY_ERROR_TEMP_0064", "Frame bound value must be a literal.", "42601");
  }
  // The offsets of Python's `rangeBetween`, which have no place in a text, are longs, and a date takes none.
  const isLong = isDateRange && !bound.offset.position && typeof offset === "number" && isIntegral(value.type);
  return {
    kind: bound.kind,
    label: value.label,
    ...(isLong ? { offset: BigInt(offset), type: LONG } : { offset, type: value.type }),
  };
}

/** Where an edge lies, counted from the current row. */
function distanceOf(edge: FrameEdge): number {
  if ("offset" in edge) return Number(edge.offset) * (edge.kind === "preceding" ? -1 : 1);
  return { unboundedPreceding: -Infinity, currentRow: 0, unboundedFollowing: Infinity }[edge.kind];
}

function requireValidFrame(frame: Frame, order: SortKey[]): void {
  const label = frameLabel(frame);
  const { start, end } = frame;
  if (start.kind === "unboundedFollowing" || end.kind === "unboundedPreceding") {
    throw typeMismatch(
      "SPECIFIED_WINDOW_FRAME_INVALID_BOUND",
      label,
      "Window frame upper bound does not follow the lower bound.",
    );
  }
  if (
    "offset" in start &&
    "offset" in end &&
    start.type.kind === end.type.kind &&
    distanceOf(start) > distanceOf(end)
  ) {
    throw typeMismatch(
      "SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON",
      label,
      "The lower bound of a window frame must be less than or equal to the upper bound.",
    );
  }
  const offsets = [start, end].filter((edge) => "offset" in edge);
  const types = offsets.map(({ type }) => type);
  if (types.length === 2 && types.some(isInterval) && !sameType(types[0], types[1])) {
    throw typeMismatch(
      "SPECIFIED_WINDOW_FRAME_DIFF_TYPES",
      label,
      `Window frame bounds do not have the same data type: ${types.map(quoteType).join(" <> ")}.`,
    );
  }
  if (frame.unit === "rows") {
    if (offsets.every(({ type }) => isIntegral(type))) return;
    throw typeMismatch(
      "SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE",
      label,
      'The bounds of a ROWS frame must have the type "INT".',
    );
  }
  const isUnbounded = start.kind === "unboundedPreceding" && end.kind === "unboundedFollowing";
  if (order.length === 0 && !isUnbounded) {
    throw typeMismatch(
      "RANGE_FRAME_WITHOUT_ORDER",
      label,
      "A range window frame cannot be used in an unordered window specification.",
    );
  }
  if (offsets.length > 0 && order.length > 1) {
    throw typeMismatch(
      "RANGE_FRAME_MULTI_ORDER",
      label,
      "A range window frame with value boundaries cannot be used in a window specification with multiple order by expressions.",
    );
  }
  for (const { type } of offsets) {
    const key = order[0].value.type;

    if (isNumeric(key) && isNumeric(type)) continue;
    if (key.kind === "date" && type.kind === "int") continue;
    if (isInterval(type) && ["date", "timestamp", "timestampNtz"].includes(key.kind)) continue;
    if (isInterval(type) && key.kind === type.kind) throw notSupported("a RANGE frame over intervals");
    throw typeMismatch(
      key.kind === "string" && !isInterval(type)
        ? "SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE"
        : "RANGE_FRAME_INVALID_TYPE",
      label,
      `The data type ${quoteType(key)} used in the order specification does not support the data type ${quoteType(type)} which is used in the range frame.`,
    );
  }
}

function edgeLabel(edge: FrameEdge): string {
  if ("offset" in edge) return `${edge.label} ${edge.kind.toUpperCase()}`;
  return edge.kind.replace(/[A-Z]/, " $&").toUpperCase();
}

const frameLabel = ({ unit, start, end }: Frame): string =>
  `${unit.toUpperCase()} BETWEEN ${edgeLabel(start)} AND ${edgeLabel(end)}`;

function offsetFrameLabel(callee: TypedOf<"aggregate" | "windowFunction">, site: Site): string | undefined {
  if (!isOffsetFunction(callee.function)) return undefined;
  const offset = callee.argumentCount > 1 ? Number(constantOf(callee.children[1], site.env)) : 1;
  const edge = `${callee.function === "lag" ? -offset : offset} FOLLOWING`;
  return `ROWS BETWEEN ${edge} AND ${edge}`;
}
