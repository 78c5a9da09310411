import { notSupported } from "@/lib/common/errors";
import { sqlLiteral } from "../runtime/literal";
import { LAB_USER } from "../session";
import {
  BINARY,
  BOOLEAN,
  BYTE,
  DATE,
  decimal,
  DOUBLE,
  FLOAT,
  INT,
  LONG,
  NULL,
  SHORT,
  STRING,
  TIMESTAMP,
} from "../types/data-type";
import { simpleString } from "../types/text";
import { requireCast } from "./cast/cast";
import { family, type Call, type Rule } from "./declare/define";
import { raise, shown } from "./declare/errors";
import { asInt, typed, when } from "./declare/sql";
import type { FunctionDefinition, FunctionFamily } from "./definition";

const define = family("misc");

const text = (valueOf: (call: Call) => string): Rule => ({
  takesAnyValue: true,
  returns: STRING,
  nullable: false,
  sql: (_, call) => sqlLiteral(valueOf(call), STRING),
});

const raised = (reason: string): string => raise("USER_RAISED_EXCEPTION", shown(reason));

const CAST_NAMES = {
  ...{ boolean: BOOLEAN, tinyint: BYTE, smallint: SHORT, int: INT, bigint: LONG, float: FLOAT, double: DOUBLE },
  ...{ decimal: decimal(10, 0), date: DATE, timestamp: TIMESTAMP, binary: BINARY, string: STRING },
};

const CASTS = Object.entries(CAST_NAMES).map(([name, type]) =>
  define(`${name}(col)`, `Casts to ${name.toUpperCase()}.`, {
    takesAnyValue: true,
    sqlOnly: true,
    label: ([value]) => value,
    form: ({ types, mode, label }) => {
      requireCast(types[0], type, mode, label);
      return { inputs: [type], returns: type, sql: ([value]) => value };
    },
  }),
);

/** The analyzer rewrites these where they may stand. They are here so that Python and completion know them. */
function rewritten(familyName: FunctionFamily, header: string, help: string): FunctionDefinition {
  return family(familyName)(header, help, {
    form: ({ name }) => {
      throw notSupported(`\`${name}\` in this place`);
    },
  });
}

export const MISC_FUNCTIONS = [
  define(
    "current_catalog()",
    "The name of the current catalog.",
    text(({ session }) => session.catalog),
  ),
  define("current_schema()", "The name of the current schema.", {
    ...text(({ session }) => session.schema),
    aliases: ["current_database"],
    label: () => "current_schema()",
  }),
  define("current_user()", "The name of the user.", { ...text(() => LAB_USER), aliases: ["user", "session_user"] }),
  define(
    "typeof(col)",
    "The name of the argument's type.",
    text(({ types }) => simpleString(types[0])),
  ),
  define("spark_partition_id()", "The row's partition: always 0 here, and refused where Spark would have several.", {
    returns: INT,
    label: () => "SPARK_PARTITION_ID()",
    sql: () => asInt("0"),
  }),
  define("raise_error('errMsg)", "Fails with a message.", {
    takes: [STRING],
    returns: NULL,
    nullable: true,
    isVolatile: true,
    label: ([reason]) => `raise_error(USER_RAISED_EXCEPTION, map(errorMessage, ${reason}))`,
    sql: ([reason]) => typed(raised(reason), NULL),
  }),
  define("assert_true(col, 'errMsg?)", "Null when the condition is true; otherwise it fails.", {
    takes: [BOOLEAN, STRING],
    returns: NULL,
    nullable: true,
    label: ([condition, reason = `'${condition}' is not true!`]) => `assert_true(${condition}, ${reason})`,
    sql: ([condition, reason], { args }) =>
      typed(when(condition, "NULL", raised(reason ?? sqlLiteral(`'${args[0].label}' is not true!`, STRING))), NULL),
  }),
  ...CASTS,
  rewritten("misc", "input_file_name()", "The path of the file that the row came from."),
  rewritten("misc", "input_file_block_start()", "Where the row's block starts in its file."),
  rewritten("misc", "input_file_block_length()", "The size of the row's block of its file."),
  rewritten("date", "window_time(windowColumn)", "The last instant of a time window."),
  rewritten(
    "date",
    "session_window(timeColumn, 'gapDuration)",
    "The run of rows without a long gap that a row falls in.",
  ),
  rewritten("misc", "monotonically_increasing_id()", "A number that is larger for each later row."),
  rewritten("misc", "grouping(col)", "1 when a ROLLUP or CUBE row totals over the column, else 0."),
  rewritten("misc", "grouping_id(...cols)", "The `grouping` of each column, as the bits of one number."),
  rewritten(
    "date",
    "window(timeColumn, 'windowDuration, 'slideDuration?, 'startTime?)",
    "The time windows that a row falls in.",
  ),
];
