/** `window` and `session_window`, which put each row in the periods that hold it. */
import { sparkError } from "@/lib/common/errors";
import type { Call } from "../../plan/expression";
import { DAY_TO_SECOND, field, structOf, TIMESTAMP, type DataType } from "../../types/data-type";
import { MICROS_PER_DAY } from "../../values/calendar";
import { parseInterval } from "../../values/interval";
import type { Environment, Site } from "../environment";
import { analysisError, quoteType, typeMismatch, unexpectedInput } from "../errors";
import type { Typed } from "../typed";
import { analyzeEach } from "./analyze";
import { applyFunction } from "./apply";
import { coerce, writtenCast } from "./casts";
import { extractField, structFrom } from "./fields";
import { constantOf, literal } from "./literals";
import { requireArity } from "./special-forms";

export async function analyzeTimeWindow(node: Call, site: Site): Promise<Typed> {
  const { env } = site;
  requireArity(node, 2, 4);
  const [column, ...lengths] = await analyzeEach(node.args, site);
  const [duration, slide = duration, offset = 0n] = lengths.map((length) => microsOf(length, env));
  const label = `window(${column.label}, ${duration}, ${slide}, ${offset})`;
  const time = instantOf(column, label, env);
  if (duration <= 0n || slide <= 0n) {
    throw typeMismatch("VALUE_OUT_OF_RANGE", label, "The window duration and the slide duration must be above zero.");
  }
  if (slide > duration || offset >= slide || -offset >= slide) {
    throw typeMismatch(
      "PARAMETER_CONSTRAINT_VIOLATION",
      label,
      "The slide duration must be at most the window duration, and the start time less than the slide duration.",
    );
  }
  const [type, children] = [periodOf(time), [time]];
  const nullable = slide !== duration;
  return {
    kind: "timeWindows",
    duration,
    slide,
    offset,
    type,
    nullable,
    label: "window",
    name: "window",
    metadata: { "spark.timeWindow": true },
    children,
  };
}

export async function analyzeSessionWindow(node: Call, site: Site): Promise<Typed> {
  const { env } = site;
  requireArity(node, 2);
  const [time, gap] = await analyzeEach(node.args, site);
  const start = instantOf(time, `session_window(${time.label}, ${gap.label})`, env);
  if (gap.type.kind !== "string" && gap.type.kind !== "calendarInterval") {
    const text = `Gap duration expression used in session window must be CalendarIntervalType, but got ${quoteType(gap.type)}.`;
    throw analysisError("_LEGACY_ERROR_TEMP_1040", undefined, text);
  }
  const end = applyFunction("+", [start, writtenCast(gap, { kind: "calendarInterval" }, "try")], env);
  const type = periodOf(start);
  const children = [{ ...structFrom([start, end]), type }, applyFunction(">", [end, start], env)];
  return {
    kind: "sessionWindow",
    type,
    nullable: false,
    label: "session_window",
    name: "session_window",
    metadata: { "spark.sessionWindow": true },
    children,
  };
}

function instantOf(column: Typed, label: string, env: Environment): Typed {
  const time = column.type.kind === "struct" ? lastInstantOf(column, env) : column;
  if (!["timestamp", "timestampNtz", "date", "string", "null"].includes(time.type.kind)) {
    throw unexpectedInput(label, 0, "TIMESTAMP", time);
  }
  return time.type.kind === "timestampNtz" ? time : coerce(time, TIMESTAMP, env);
}

const periodOf = ({ type }: Typed): DataType => structOf([field("start", type), field("end", type)]);

export async function analyzeWindowTime(node: Call, site: Site): Promise<Typed> {
  requireArity(node, 1);
  const [window] = await analyzeEach(node.args, site);
  const label = `window_time(${window.label})`;
  if (window.type.kind !== "struct")
    throw unexpectedInput(label, 0, "STRUCT<start: TIMESTAMP, end: TIMESTAMP>", window);
  return { ...lastInstantOf(window, site.env), label };
}

function lastInstantOf(window: Typed, env: Environment): Typed {
  return applyFunction("-", [extractField(window, "end", env), literal(1n, DAY_TO_SECOND)], env);
}

function microsOf(length: Typed, env: Environment): bigint {
  const written = constantOf(length, env);
  if (typeof written === "number" || (typeof written === "bigint" && length.type.kind === "long"))
    return BigInt(written);
  const unreadable = analysisError(
    "CANNOT_PARSE_INTERVAL",
    "22006",
    `Unable to parse '${length.label}'. Give a window's length in weeks, days, hours, minutes or seconds, such as '10 minutes'.`,
  );
  const interval = typeof written === "string" ? parseInterval(written) : { type: length.type, value: written };
  const value = interval.value;
  if (interval.type.kind === "dayTimeInterval" && typeof value === "bigint") return value;
  if (Array.isArray(value) && value[0] === 0)
    return BigInt(Number(value[1])) * MICROS_PER_DAY + BigInt(String(value[2]));
  if (Array.isArray(value) || interval.type.kind === "yearMonthInterval") {
    throw sparkError("_LEGACY_ERROR_TEMP_3231", `Intervals greater than a month is not supported (${length.label}).`, {
      exception: "IllegalArgumentException",
    });
  }
  throw unreadable;
}
