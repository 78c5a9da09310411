import { limitExceeded, LIMITS } from "@/lib/common/limits";
import { sqlString } from "../../runtime/literal";
import { raiseSql } from "../../runtime/raise";
import { when } from "./sql";

/** `result`, unless it would have more elements or characters than the limit. DuckDB would crash making it. */
export function withinSizeLimit(size: string, result: string): string {
  const error = limitExceeded(
    "The length of a generated array or string",
    LIMITS.generatedLength.toLocaleString("en-US"),
  );
  return when(`${size} > ${LIMITS.generatedLength}`, raiseSql(error.condition, sqlString(error.text), error), result);
}
