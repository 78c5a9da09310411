/**
 * Errors say whose problem it is: Databricks would reject this too (`sparkError`),
 * the lab lacks it (`notSupported`), or it is our bug (`INTERNAL_ERROR`).
 */

/** The Python exception class that carries the error to a learner's `except`. */
export type ExceptionName =
  | "AnalysisException"
  | "ParseException"
  | "ArithmeticException"
  | "ArrayIndexOutOfBoundsException"
  | "DateTimeException"
  | "NumberFormatException"
  | "IllegalArgumentException"
  | "UnsupportedOperationException"
  | "SparkException"
  | "SparkRuntimeException"
  | "SparkUpgradeException"
  | "SparkNoSuchElementException"
  | "StreamingQueryException"
  | "PythonException"
  | "Py4JJavaError"
  | "ExecutionError"
  | "KeyboardInterrupt";

/** A place in SQL text: `line` counts from 1 and `column` from 0, as in Spark's messages. */
export interface Position {
  line: number;
  column: number;
}

export interface ErrorDetails {
  /** Defaults to AnalysisException. */
  exception?: ExceptionName;
  sqlState?: string;
  position?: Position;
  /** What `getMessageParameters()` gives. Without them, it refuses. */
  parameters?: Record<string, string>;
  cause?: unknown;
}

/** A `SparkError` as it crosses between workers. */
export interface ErrorData extends Omit<ErrorDetails, "cause"> {
  exception: ExceptionName;
  condition: string;
  text: string;
  message: string;
  /** Set where `getCondition()` gives None. */
  isUnnamed?: boolean;
}

/** Every error here has a condition. These stand for errors that have none in Spark. */
const UNNAMED_IN_SPARK = new Set(["INVALID_ARGUMENT", "PYTHON_EXCEPTION", "STREAMING_QUERY_NAME_IN_USE"]);

/** Spark leaves its numbered conditions out of messages. */
const showsInMessage = (condition: string): boolean =>
  !UNNAMED_IN_SPARK.has(condition) && !condition.startsWith("_LEGACY_ERROR_");

export class SparkError extends Error {
  readonly exception: ExceptionName;
  readonly sqlState?: string;
  readonly position?: Position;
  readonly parameters?: Record<string, string>;

  constructor(
    readonly condition: string,
    readonly text: string,
    { exception = "AnalysisException", sqlState, position, parameters, cause }: ErrorDetails = {},
  ) {
    const name = showsInMessage(condition) ? `[${condition}] ` : "";
    const state = sqlState ? ` SQLSTATE: ${sqlState}` : "";
    const place = position ? `; line ${position.line} pos ${position.column}` : "";
    super(`${name}${text}${state}${place}`, { cause });
    this.name = this.exception = exception;
    this.sqlState = sqlState;
    this.position = position;
    this.parameters = parameters;
  }

  /** This error at `position`, unless it already names a place. */
  at(position: Position | undefined): SparkError {
    if (this.position || !position) return this;
    const { exception, sqlState, parameters, cause } = this;
    return new SparkError(this.condition, this.text, { exception, sqlState, parameters, cause, position });
  }

  toData(): ErrorData {
    const { exception, condition, text, message, sqlState, position, parameters } = this;
    const isUnnamed = UNNAMED_IN_SPARK.has(condition) || undefined;
    return { exception, condition, text, message, sqlState, position, parameters, isUnnamed };
  }

  static fromData(data: ErrorData): SparkError {
    return new SparkError(data.condition, data.text, data);
  }
}

export function sparkError(condition: string, text: string, details?: ErrorDetails): SparkError {
  return new SparkError(condition, text, details);
}

/** Java's IllegalArgumentException, which has no condition. */
export function illegalArgument(text: string): SparkError {
  return sparkError("INVALID_ARGUMENT", text, { exception: "IllegalArgumentException" });
}

export function notSupported(feature: string, advice = ""): SparkError {
  return sparkError("NOT_SUPPORTED_IN_LAB", `Bronze Lab does not support ${feature}. ${advice}`.trim(), {
    exception: "UnsupportedOperationException",
    sqlState: "0A000",
  });
}

export function stopped(): SparkError {
  return sparkError("OPERATION_CANCELED", "The command was stopped.", { exception: "KeyboardInterrupt" });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toSparkError(error: unknown): SparkError {
  if (error instanceof SparkError) return error;
  return sparkError("INTERNAL_ERROR", `This is a bug in Bronze Lab, not in your code: ${messageOf(error)}`, {
    exception: "SparkException",
    sqlState: "XX000",
    cause: error,
  });
}

export function assertNever(value: never): never {
  throw new Error(`Unexpected case: ${JSON.stringify(value)}`);
}
