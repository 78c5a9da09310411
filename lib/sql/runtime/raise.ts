/** Spark's run-time errors travel through DuckDB as the text of its `error()` function. */
import { sparkError, type ErrorDetails, type ExceptionName, type SparkError } from "@/lib/common/errors";
import { sqlString } from "./literal";

const MARK = "spark-error|";
const RAISED = /spark-error\|([\w.]+)\|(\w+)\|(\w*)\|([\s\S]*)$/;

/** SQL that fails when it is evaluated. `textSql` is a VARCHAR expression, so it can quote the row's value. */
export function raiseSql(
  condition: string,
  textSql: string,
  { exception = "SparkRuntimeException", sqlState = "" }: Pick<ErrorDetails, "exception" | "sqlState"> = {},
): string {
  return `error(concat(${sqlString(`${MARK}${condition}|${exception}|${sqlState}|`)}, ${textSql}))`;
}

export function raisedError(duckMessage: string): SparkError | undefined {
  const match = RAISED.exec(duckMessage);
  if (!match) return undefined;
  const [, condition, exception, sqlState, text] = match;
  return sparkError(condition, text, { exception: exception as ExceptionName, sqlState: sqlState || undefined });
}
