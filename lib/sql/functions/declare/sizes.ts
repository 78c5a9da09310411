import { limitExceeded, LIMITS } from "@/lib/common/limits";
import { failWith } from "./errors";
import { when } from "./sql";

/** `result`, unless it would have more elements or characters than the limit. DuckDB would crash making it. */
export function withinSizeLimit(size: string, result: string): string {
  const limit = LIMITS.generatedLength.toLocaleString("en-US");
  const failure = failWith(limitExceeded("The length of a generated array or string", limit));
  return when(`${size} > ${LIMITS.generatedLength}`, failure, result);
}

export const beyondTimeLimit = (): string =>
  failWith(limitExceeded("A date or a timestamp", "about 290,000 years from 1970"));
