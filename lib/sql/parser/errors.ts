import { sparkError, type Position, type SparkError } from "@/lib/common/errors";
import { limitExceeded, LIMITS } from "@/lib/common/limits";

export function parseError(condition: string, text: string, sqlState: string, position?: Position): SparkError {
  return sparkError(condition, text, { exception: "ParseException", sqlState, position });
}

export function notAllowed(what: string): SparkError {
  return parseError("_LEGACY_ERROR_TEMP_0035", `Operation not allowed: ${what}.`, "42601");
}

export function tooDeep(): SparkError {
  return limitExceeded("The nesting of this SQL", `${LIMITS.sqlDepth} levels`);
}
