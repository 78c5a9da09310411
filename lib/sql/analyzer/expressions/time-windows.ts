/** `window(time, duration, slide, start)`, which puts each row in the periods that hold it. */
import { sparkError } from "@/lib/common/errors";
import type { Call } from "../../plan/expression";
import { field, structOf, TIMESTAMP, type DataType } from "../../types/data-type";
import { parseInterval } from "../../values/interval";
import type { Environment, Site } from "../environment";
import { analysisError, typeMismatch, unexpectedInput } from "../errors";
import type { Typed } from "../typed";
import { analyzeEach } from "./analyze";
import { applyFunction } from "./apply";
import { coerce } from "./casts";
import { extractField } from "./fields";
import { constantOf, literal } from "./literals";
import { requireArity } from "./special-forms";

const MICROS_PER_DAY = 86_400_000_000n;
const DURATION: DataType = { kind: "dayTimeInterval", start: "day", end: "second" };

export async function analyzeTimeWindow(node: Call, site: Site): Promise<Typed> {
  const { env } = site;
  requireArity(node, 2, 4);
  const [column, ...lengths] = await analyzeEach(node.args, site);
  const [duration, slide = duration, offset = 0n] = lengths.map((length) => microsOf(length, env));
  const label = `window(${column.label}, ${duration}, ${slide}, ${offset})`;
  const time = column.type.kind === "struct" ? lastInstantOf(column, env) : column;
  if (!["timestamp", "timestampNtz", "date", "string", "null"].includes(time.type.kind)) {
    throw unexpectedInput(label, 0, "TIMESTAMP", time);
  }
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
  const instant = time.type.kind === "timestampNtz" ? time.type : TIMESTAMP;
  const type = structOf([field("start", instant), field("end", instant)]);
  const children = [coerce(time, instant, env)];
  const nullable = slide !== duration;
  return { kind: "timeWindows", duration, slide, offset, type, nullable, label: "window", name: "window", children };
}

export async function analyzeWindowTime(node: Call, site: Site): Promise<Typed> {
  requireArity(node, 1);
  const [window] = await analyzeEach(node.args, site);
  return { ...lastInstantOf(window, site.env), label: `window_time(${window.label})` };
}

function lastInstantOf(window: Typed, env: Environment): Typed {
  return applyFunction("-", [extractField(window, "end", env), literal(1n, DURATION)], env);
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
