import { widerTypeWithoutStrings } from "../types/coercion";
import { BOOLEAN, DOUBLE, FLOAT, INT, isFloating, isNested, STRING } from "../types/data-type";
import { castSql } from "./cast/cast";
import { commonType, requireOrderable } from "./declare/arguments";
import { family, firstType, type Call, type Form, type Rule } from "./declare/define";
import { ANY, exactly } from "./declare/expected";
import { choose, native, typed, when, type Branch } from "./declare/sql";
import { comparedType, leavesFirstUnparsed, orderKey } from "./operators/comparison";

const define = family("conditional");

const allNullable = ({ args }: Call): boolean => args.every((arg) => arg.nullable);

const FIRST_PRESENT: Rule = {
  takesAnyValue: true,
  form: (call) => {
    const type = commonType(call);
    return { inputs: call.types.map(() => type), returns: type, nullable: allNullable, sql: native("coalesce") };
  },
};

function extreme(name: "greatest" | "least"): Rule {
  return {
    takesAnyValue: true,
    form: (call) => {
      const type = requireOrderable(call, commonType(call, call.types, widerTypeWithoutStrings));
      return {
        inputs: call.types.map(() => type),
        returns: type,
        nullable: allNullable,
        sql: (values, { emit }) => {
          // DuckDB's own function gives 0.0 for -0.0.
          if (isFloating(type)) return `list_${name === "greatest" ? "max" : "min"}([${values.join(", ")}])`;
          if (!isNested(type)) return native(name)(values);
          const ranked = values.map((value) =>
            when(`${value} IS NOT NULL`, `{k: ${orderKey(value, type, emit)}, v: ${value}}`),
          );
          return `struct_extract(${native(name)(ranked)}, 'v')`;
        },
      };
    },
  };
}

/** Picks the second or the third argument by a test of the first. */
function eitherOr(call: Call, test: (first: string) => string): Form {
  const type = commonType(call, call.types.slice(1));
  return {
    inputs: [undefined, type, type],
    returns: type,
    nullable: ({ args }) => args[1].nullable || args[2].nullable,
    sql: ([first, yes, no]) => when(test(first), yes, no),
  };
}

/** `decode(value, search, result, …, default)` is a CASE in which null matches null. */
export function decodeAsCase(call: Call): Form {
  const last = call.types.length - 1;
  const isSearch = (i: number): boolean => i % 2 === 1 && i < last;
  const returns = commonType(call, [
    ...call.types.filter((_, i) => i > 0 && !isSearch(i)),
    ...(last % 2 === 0 ? [STRING] : []),
  ]);
  const inputs = call.types.map((_, i) => (i === 0 ? undefined : isSearch(i) ? comparedType(call, 0, i) : returns));
  return {
    inputs,
    returns,
    nullable: last % 2 === 0 || call.args.some((arg, i) => i > 0 && !isSearch(i) && arg.nullable),
    sql: (args, { emit, mode, types }) => {
      const branches = args.flatMap((search, i): Branch[] =>
        isSearch(i)
          ? [[`${castSql(args[0], types[0], types[i], mode, emit)} IS NOT DISTINCT FROM ${search}`, args[i + 1]]]
          : [],
      );
      return choose(branches, last % 2 === 1 ? args[last] : "NULL");
    },
  };
}

const FLOATING = [[DOUBLE, FLOAT]];

export const CONDITIONAL_FUNCTIONS = [
  define("coalesce(col, ...cols)", "The first argument that is not null.", FIRST_PRESENT),
  define("nvl(col1, col2)", "The first argument, or the second when that is null.", {
    ...FIRST_PRESENT,
    aliases: ["ifnull"],
  }),
  define("nvl2(col1, col2, col3)", "The second argument when the first is not null, else the third.", {
    takesAnyValue: true,
    form: (call) => eitherOr(call, (first) => `${first} IS NOT NULL`),
  }),
  define("if(condition, then, otherwise)", "The second argument when the condition is true, else the third.", {
    takesAnyValue: true,
    aliases: ["iff"],
    sqlOnly: true,
    takes: [exactly(BOOLEAN), ANY],
    label: (labels) => `(IF(${labels.join(", ")}))`,
    form: (call) => eitherOr(call, (condition) => condition),
  }),
  define("nullif(col1, col2)", "Null when the arguments are equal, else the first.", {
    takesAnyValue: leavesFirstUnparsed,
    form: (call) => {
      const type = comparedType(call);
      return {
        inputs: [undefined, type],
        returns: firstType,
        stopsAtNull: [0],
        nullable: true,
        sql: ([a, b], { emit, mode }) => when(`${castSql(a, call.types[0], type, mode, emit)} = ${b}`, "NULL", a),
      };
    },
  }),
  define("nullifzero(col)", "Null for zero, else the value.", {
    form: (call) => {
      const type = comparedType({
        ...call,
        args: [call.args[0], { ...call.args[0], type: INT }],
        types: [call.types[0], INT],
      });
      return {
        returns: firstType,
        nullable: true,
        sql: ([x], { emit, mode }) => when(`${castSql(x, call.types[0], type, mode, emit)} = 0`, "NULL", x),
      };
    },
  }),
  define("zeroifnull(col)", "Zero for null, else the value.", {
    form: (call) => {
      const type = commonType(call, [call.types[0], INT]);
      return { inputs: [type], returns: type, nullable: false, sql: ([x]) => `coalesce(${x}, ${typed("0", type)})` };
    },
  }),
  define("isnan(col)", "Whether the value is NaN; false for null.", {
    takesAnyValue: true,
    takes: FLOATING,
    returns: BOOLEAN,
    nullable: false,
    sql: ([x]) => `coalesce(isnan(${x}), FALSE)`,
  }),
  define("nanvl(col1, col2)", "The first argument, or the second when that is NaN.", {
    takesAnyValue: true,
    takes: FLOATING,
    form: (call) => {
      const type = call.given[1].kind === "null" ? call.types[0] : commonType(call);
      return { inputs: [type, type], returns: type, stopsAtNull: [0], sql: ([a, b]) => when(`isnan(${a})`, b, a) };
    },
  }),
  define("greatest(col1, col2, ...cols)", "The largest argument, skipping nulls.", extreme("greatest")),
  define("least(col1, col2, ...cols)", "The smallest argument, skipping nulls.", extreme("least")),
];
