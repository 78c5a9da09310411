/** The errors that functions raise: while a query is analyzed, and on a row, from SQL or from JavaScript. */
import { sparkError, type ErrorDetails, type ExceptionName, type SparkError } from "@/lib/common/errors";
import { sqlString } from "../../runtime/literal";
import { raiseSql } from "../../runtime/raise";
import type { DataType } from "../../types/data-type";
import { sqlTypeName } from "../../types/text";
import type { Argument } from "../definition";

const RUNTIME_ERRORS = {
  ARITHMETIC_OVERFLOW: ["ArithmeticException", "22003"],

  CANNOT_PARSE_TIMESTAMP: ["DateTimeException", "22007"],
  CAST_INVALID_INPUT: ["NumberFormatException", "22018"],
  CAST_OVERFLOW: ["ArithmeticException", "22003"],
  CAST_OVERFLOW_IN_TABLE_INSERT: ["ArithmeticException", "22003"],
  CANNOT_DECODE_URL: ["IllegalArgumentException", "22546"],

  COMPARATOR_RETURNS_NULL: ["SparkException", "22004"],
  CONVERSION_INVALID_INPUT: ["IllegalArgumentException", "22018"],
  DATETIME_FIELD_OUT_OF_BOUNDS: ["DateTimeException", "22023"],
  DIVIDE_BY_ZERO: ["ArithmeticException", "22012"],
  ILLEGAL_DAY_OF_WEEK: ["IllegalArgumentException", "22009"],
  INTERVAL_ARITHMETIC_OVERFLOW: ["ArithmeticException", "22015"],
  INTERVAL_DIVIDED_BY_ZERO: ["ArithmeticException", "22012"],
  INVALID_ARRAY_INDEX: ["ArrayIndexOutOfBoundsException", "22003"],
  INVALID_ARRAY_INDEX_IN_ELEMENT_AT: ["ArrayIndexOutOfBoundsException", "22003"],
  INVALID_FORMAT: ["IllegalArgumentException", "42601"],
  INVALID_FRACTION_OF_SECOND: ["DateTimeException", "22023"],
  INVALID_INDEX_OF_ZERO: ["SparkRuntimeException", "22003"],
  INVALID_INTERVAL_FORMAT: ["IllegalArgumentException", "22006"],
  INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION: ["IllegalArgumentException", "22006"],
  INVALID_PARAMETER_VALUE: ["SparkRuntimeException", "22023"],
  INVALID_REGEXP_REPLACE: ["SparkRuntimeException", "22023"],
  INVALID_TIMEZONE: ["DateTimeException", "22009"],
  INVALID_URL: ["IllegalArgumentException", "22P02"],
  INVALID_UTF8_STRING: ["IllegalArgumentException", "22029"],
  INVALID_VARIANT_CAST: ["SparkRuntimeException", "22023"],
  MALFORMED_CHARACTER_CODING: ["SparkRuntimeException", "22000"],
  NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION: ["IllegalArgumentException", "22003"],
  NUMERIC_OUT_OF_SUPPORTED_RANGE: ["ArithmeticException", "22003"],
  NUMERIC_VALUE_OUT_OF_RANGE: ["ArithmeticException", "22003"],
  REMAINDER_BY_ZERO: ["ArithmeticException", "22012"],
  USER_RAISED_EXCEPTION: ["SparkRuntimeException", "P0001"],
  _LEGACY_ERROR_TEMP_2128: ["SparkRuntimeException", "22023"],
  /** Spark has no condition of its own for these. */
  INVALID_ARGUMENT: ["IllegalArgumentException", "22023"],
} satisfies Record<string, [ExceptionName, string]>;

type MainCondition = keyof typeof RUNTIME_ERRORS;
export type RuntimeCondition = MainCondition | `${MainCondition}.${string}`;

function detailsOf(condition: RuntimeCondition, exception?: ExceptionName): ErrorDetails {
  const [usual, sqlState] = RUNTIME_ERRORS[condition.split(".")[0] as MainCondition];
  return { exception: exception ?? usual, sqlState };
}

export function runtimeError(condition: RuntimeCondition, text: string, exception?: ExceptionName): SparkError {
  return sparkError(condition, text, detailsOf(condition, exception));
}

/** A row's value inside a message. */
export interface Shown {
  sql: string;
}

export const shown = (sql: string): Shown => ({ sql: `CAST(${sql} AS VARCHAR)` });

/** SQL for a message that holds values of the row. */
export function message(texts: TemplateStringsArray, ...parts: (string | number | Shown)[]): Shown {
  const partSql = parts.map((part) => (typeof part === "object" ? part.sql : sqlString(String(part))));
  const pieces = texts.flatMap((text, i) => [sqlString(text), ...partSql.slice(i, i + 1)]);
  return { sql: `concat(${pieces.join(", ")})` };
}

/** SQL that fails. */
export function raise(condition: RuntimeCondition, text: string | Shown, exception?: ExceptionName): string {
  return raiseSql(condition, typeof text === "string" ? sqlString(text) : text.sql, detailsOf(condition, exception));
}

/** SQL that fails with an error that quotes nothing of the row. */
export const failWith = (error: SparkError): string => raiseSql(error.condition, sqlString(error.text), error);

export const zeroIndex = (): string =>
  raise(
    "INVALID_INDEX_OF_ZERO",
    "The index 0 is invalid. An index shall be either < 0 or > 0 (the first element has index 1).",
  );

export const ANSI_ADVICE = 'If necessary set "spark.sql.ansi.enabled" to "false" to bypass this error.';

export const quotedType = (type: DataType): string => `"${sqlTypeName(type)}"`;

/** How the message of CAST_INVALID_INPUT ends. */
export const malformedFor = (type: DataType): string =>
  `cannot be cast to ${quotedType(type)} because it is malformed. Correct the value as per the syntax, or change its target type. ` +
  "Use `try_cast` to tolerate malformed input and return NULL instead.";

/** A call, as far as its errors need it. */
export interface Labelled {
  name: string;
  label: string;
  args: Argument[];
}

export function mismatch(call: Pick<Labelled, "label">, subclass: string, text: string): SparkError {
  const lead = `Cannot resolve "${call.label}" due to data type mismatch:`;
  return sparkError(`DATATYPE_MISMATCH.${subclass}`, `${lead} ${text}`, { sqlState: "42K09" });
}

export function unexpectedInput(
  call: Labelled,
  index: number,
  required: string,
  subclass = "UNEXPECTED_INPUT_TYPE",
): SparkError {
  const { label, type } = call.args[index];
  const ordinal = ["first", "second", "third"][index] ?? `${index + 1}th`;
  const text = `The ${ordinal} parameter requires the ${required} type, however "${label}" has the type ${quotedType(type)}.`;
  return mismatch(call, subclass, text);
}

export function differentTypes(call: Labelled, types: DataType[], subclass = "DATA_DIFF_TYPES"): SparkError {
  const found = types.map(quotedType).join(" or ");
  return mismatch(call, subclass, `Input to \`${call.name}\` should all be the same type, but it's (${found}).`);
}

/** For a constant argument. `range` is written as an interval, such as `(0, 10]`. */
export function argumentOutOfRange(
  call: Labelled,
  name: string,
  value: unknown,
  range = "(0, 2147483647]",
): SparkError {
  return mismatch(call, "VALUE_OUT_OF_RANGE", `The ${name} must be between ${range} (current value = ${value}).`);
}

export function wrongArgumentCount(name: string, required: string, actual: number): SparkError {
  const text = `The \`${name}\` requires ${required} parameters but the actual number is ${actual}.`;
  return sparkError("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", text, { sqlState: "42605" });
}
