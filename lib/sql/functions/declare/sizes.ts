import { type SparkError } from "@/lib/common/errors";
import { limitExceeded, LIMITS } from "@/lib/common/limits";
import { sqlString } from "../../runtime/literal";
import { raiseSql } from "../../runtime/raise";
import { when } from "./sql";

const failWith = (error: SparkError): string => raiseSql(error.condition, sqlString(error.text), error);

/** `result`, unless it would have more elements or characters than the limit. DuckDB would crash making it. */
export function withinSizeLimit(size: string, result: string): string {
  const limit = LIMITS.generatedLength.toLocaleString("en-US");
  const failure = failWith(limitExceeded("The length of a generated array or string", limit));
  return when(`${size} > ${LIMITS.generatedLength}`, failure, result);
}

export const beyondTimeLimit = (): string =>
  failWith(limitExceeded("A date or a timestamp", "about 290,000 years from 1970"));
