import { sparkError } from "@/lib/common/errors";
import { DOUBLE, INT, type DataType } from "../types/data-type";
import { constantAt, constantNumber, constantText } from "./declare/arguments";
import { family, firstType, labelledAs, type Call, type Rule } from "./declare/define";
import { argumentOutOfRange, quotedType, runtimeError, unexpectedInput } from "./declare/errors";
import { ANY, exactly, implicitType } from "./declare/expected";
import { typed } from "./declare/sql";
import type { FunctionDefinition } from "./definition";

const define = family("window");

const ranking = (name: string, returns: DataType, shownName = name): Rule => ({
  returns,
  label: () => `${shownName}()`,
  nullable: false,
  sql: (_, { emit }) => typed(emit.aggregate(name, []), returns),
});

function positiveAt(call: Call, index: number, name: string): number {
  const value = constantNumber(call, index);
  if (value !== null && value > 0) return value;
  throw argumentOutOfRange(call, `\`${name}\``, value);
}

const neighbour = (name: "lag" | "lead"): Rule => ({
  clause: "IGNORE NULLS",
  takes: [ANY, INT, ANY],
  defaults: [1, null],
  form: (call) => {
    const [type, , fallback] = call.types;
    if (!implicitType(fallback, type)) throw unexpectedInput(call, 2, quotedType(type));
    if (name === "lag" && call.given[1]?.kind === "string") {
      const text = "Failed preparing of the function `lag` for call. Please, double check function's arguments.";
      throw sparkError("FAILED_FUNCTION_CALL", text, { sqlState: "38000" });
    }
    const offset = Math.trunc(Number(constantText(call, 1) ?? NaN));
    if (Number.isNaN(offset)) throw runtimeError("INVALID_ARGUMENT", `The offset of \`${name}\` must be a number.`);
    return {
      inputs: [type, INT, type],
      returns: type,
      nullable: ({ args }) => args[0].nullable || args[2].nullable,
      sql: ([x, , otherwise], { emit, ignoreNulls }) =>
        emit.aggregate(name, [x, String(offset), otherwise], { ignoreNulls }),
    };
  },
});

/** Spark lets these ranks have arguments, and passes over them. */
const ignoringArguments = (usual: FunctionDefinition): FunctionDefinition => ({
  ...usual,
  resolve: (call) => usual.resolve({ ...call, args: [] }),
});

export const WINDOW_FUNCTIONS = [
  define("row_number()", "The row's position in its window, from 1.", ranking("row_number", INT)),
  ignoringArguments(define("rank()", "The row's rank; ties share one and leave a gap.", ranking("rank", INT, "RANK"))),
  ignoringArguments(
    define(
      "dense_rank()",
      "The row's rank; ties share one and leave no gap.",
      ranking("dense_rank", INT, "DENSE_RANK"),
    ),
  ),
  ignoringArguments(
    define("percent_rank()", "The row's rank, scaled from 0 to 1.", ranking("percent_rank", DOUBLE, "PERCENT_RANK")),
  ),
  define("cume_dist()", "The share of rows that sort at or before this one.", ranking("cume_dist", DOUBLE)),
  define("ntile('n?)", "Which of `n` equal groups the row is in.", {
    takes: [exactly(INT)],
    defaults: [1],
    form: (call) => {
      const groups = String(positiveAt(call, 0, "buckets"));
      return { returns: INT, nullable: false, sql: (_, { emit }) => typed(emit.aggregate("ntile", [groups]), INT) };
    },
  }),
  define("lag(col, 'offset?, 'default?)", "The value some rows before this one.", neighbour("lag")),
  define("lead(col, 'offset?, 'default?)", "The value some rows after this one.", neighbour("lead")),
  define("nth_value(col, 'offset, 'ignoreNulls?)", "The value in the frame's row at a position from 1.", {
    clause: "IGNORE NULLS",
    takes: [ANY, INT, ANY],
    label: ([x, offset, skips], { ignoreNulls }) =>
      labelledAs("nth_value")([x, offset]) + (ignoreNulls || skips === "true" ? " ignore nulls" : ""),
    form: (call) => {
      const offset = String(positiveAt(call, 1, "offset"));
      const ignoreNulls = call.ignoreNulls || (call.args.length > 2 && constantAt(call, 2) === true);
      return {
        returns: firstType,
        nullable: true,
        sql: ([x], { emit }) => emit.aggregate("nth_value", [x, offset], { ignoreNulls }),
      };
    },
  }),
];
