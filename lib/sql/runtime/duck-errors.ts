import { sparkError, toSparkError, type SparkError } from "@/lib/common/errors";
import { limitExceeded } from "@/lib/common/limits";
import { ANSI_ADVICE } from "../functions/declare/errors";
import { raisedError } from "./raise";

/** DuckDB's own checks that stand in for Spark's, by the text of their messages. */
const EQUIVALENTS: [RegExp, () => SparkError][] = [
  [
    /Out of Range Error: Overflow in (addition|subtraction|multiplication) of INT(8|16)\b/,
    () =>
      sparkError("BINARY_ARITHMETIC_OVERFLOW", `The operation caused overflow. ${ANSI_ADVICE}`, {
        exception: "ArithmeticException",
        sqlState: "22003",
      }),
  ],
  [
    /Conversion Error: .*(Date|Timestamp|Interval).* (out of range|[Oo]verflow)|Out of Range Error: (Date|Timestamp|Interval)/,
    () => limitExceeded("A date or a timestamp", "about 290,000 years from 1970"),
  ],
  [
    /Out of Range Error: Overflow (in|on)/,
    () =>
      sparkError("ARITHMETIC_OVERFLOW", `overflow. ${ANSI_ADVICE}`, {
        exception: "ArithmeticException",
        sqlState: "22003",
      }),
  ],
  [
    /More than one row returned by a subquery/,
    () =>
      sparkError("SCALAR_SUBQUERY_TOO_MANY_ROWS", "More than one row returned by a subquery used as an expression.", {
        exception: "SparkException",
        sqlState: "21000",
      }),
  ],
  [
    /Map keys must be unique/,
    () =>
      sparkError("DUPLICATED_MAP_KEY", "Duplicate map key was found, please check the input data.", {
        exception: "SparkRuntimeException",
        sqlState: "23505",
      }),
  ],
  [
    /Map keys can ?not be NULL/,
    () =>
      sparkError("NULL_MAP_KEY", "Cannot use null as map key.", {
        exception: "SparkRuntimeException",
        sqlState: "2200E",
      }),
  ],
  [/Out of Memory Error|bad_alloc/, () => limitExceeded("This query's memory", "what one browser tab can hold")],
  [
    /Max expression depth limit|memory exhausted/,
    () => limitExceeded("This query's nesting", "what the engine can plan"),
  ],
];

/** `sql` is kept as the cause of an error that we did not foresee. */
export function translateDuckError(message: string, sql: string): SparkError {
  // DuckDB quotes the query after its message, and the query holds the marks of errors that it did not raise.
  const [headline] = message.split("\n\nLINE ");
  const known = headline.startsWith("Invalid Input Error") ? raisedError(headline) : undefined;
  return (
    known ??
    EQUIVALENTS.find(([pattern]) => pattern.test(headline))?.[1]() ??
    toSparkError(new Error(headline, { cause: sql }))
  );
}
