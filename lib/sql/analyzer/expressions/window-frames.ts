/** The ROWS or RANGE clause of a window. */
import { notSupported } from "@/lib/common/errors";
import { parseError } from "../../parser/errors";
import type { FrameBound, WindowSpec } from "../../plan/expression";
import { isInterval } from "../../types/coercion";
import { isNumeric, LONG, sameType, type DataType } from "../../types/data-type";
import type { Site } from "../environment";
import { quoteType, typeMismatch } from "../errors";
import type { Frame, FrameEdge } from "../typed";
import type { SortKey } from "../typed-plan";
import { analyzeExpression } from "./analyze";
import { coerce } from "./casts";
import { constantOf } from "./literals";

export async function analyzeFrame(
  { unit, start, end }: NonNullable<WindowSpec["frame"]>,
  order: SortKey[],
  site: Site,
): Promise<Frame> {
  const key = unit === "range" ? order[0]?.value.type : undefined;
  const frame = { unit, start: await analyzeEdge(start, key, site), end: await analyzeEdge(end, key, site) };
  requireValidFrame(frame, order);
  return frame;
}

/** `key` is the type of a RANGE frame's sort key. */
async function analyzeEdge(bound: FrameBound, key: DataType | undefined, site: Site): Promise<FrameEdge> {
  if (!("offset" in bound)) return bound;
  const value = await analyzeExpression(bound.offset, site);
  const offset = constantOf(value, site.env);
  if (offset === undefined || offset === null) {
    throw parseError("_LEGACY_ERROR_TEMP_0064", "Frame bound value must be a literal.", "42601");
  }
  const edge = { kind: bound.kind, label: value.label, offset, type: value.type };
  // The offsets of Python's `rangeBetween`, which have no place in a text, are longs, and a date takes none.
  if (key?.kind === "date" && !bound.offset.position && typeof offset === "number")
    return { ...edge, offset: BigInt(offset), type: LONG };
  const isCast = key && isNumeric(key) && (isNumeric(value.type) || value.type.kind === "string");
  if (!isCast || sameType(key, value.type)) return edge;
  // Spark writes PRECEDING as a negation, which shows once a cast is around it.
  const shown = bound.kind === "preceding" ? `(- ${value.label}) FOLLOWING` : undefined;
  if (value.type.kind === "int") return { ...edge, shown };
  return { ...edge, shown, offset: constantOf(coerce(value, key, site.env), site.env) ?? null, type: key };
}

/** Where an edge lies, counted from the current row. */
export function distanceOf(edge: FrameEdge): number {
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
    if (offsets.every(({ type }) => type.kind === "int")) return;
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
    const hasClock = key.kind === "date" && type.kind === "dayTimeInterval" && type.end !== "day";
    if (isInterval(type) && !hasClock && ["date", "timestamp", "timestampNtz"].includes(key.kind)) continue;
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
  if ("offset" in edge) return edge.shown ?? `${edge.label} ${edge.kind.toUpperCase()}`;
  return edge.kind.replace(/[A-Z]/, " $&").toUpperCase();
}

export const frameLabel = ({ unit, start, end }: Frame): string =>
  `${unit.toUpperCase()} BETWEEN ${edgeLabel(start)} AND ${edgeLabel(end)}`;
