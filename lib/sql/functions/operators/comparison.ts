import { isAnsiInterval, isAtomic, tightestType, widerType, widerTypeWithoutStrings } from "../../types/coercion";
import {
  BOOLEAN,
  DOUBLE,
  isIntegral,
  isNested,
  isNumeric,
  sameType,
  structOf,
  type DataType,
} from "../../types/data-type";
import { roundUnscaled } from "../../values/decimal";
import { castIsNullable, castSql } from "../cast/cast";
import { commonType, requireOrderable } from "../declare/arguments";
import { family, type Call, type Form, type Rule } from "../declare/define";
import { share, type Namer } from "../declare/share";
import { fieldOf, mapList, structSql, unlessNull } from "../declare/sql";
import type { Argument } from "../definition";
import { differentOperands, infix } from "./operands";

const operator = family("operator");
const conditional = family("conditional");

const NULL_SAFE = "IS NOT DISTINCT FROM";

/** The type in which two values are compared. */
function comparableType(a: Pick<Argument, "type">, b: Pick<Argument, "type">, ansi: boolean): DataType | undefined {
  const [left, right] = [a.type, namedLike(b.type, a.type)];
  const other = left.kind === "string" ? right : right.kind === "string" ? left : undefined;
  if (other && isAnsiInterval(other)) return undefined;
  if (!ansi && other && isAtomic(other)) return other.kind === "decimal" ? DOUBLE : other;
  const number = [left, right].find(isNumeric);
  if (!ansi && number && [left.kind, right.kind].includes("boolean")) return number;
  return (isNested(left) ? widerTypeWithoutStrings : widerType)(left, right, ansi);
}

/** Structs are compared by position, whatever their fields are called. */
function namedLike(type: DataType, model: DataType): DataType {
  if (type.kind === "array" && model.kind === "array")
    return { ...type, element: namedLike(type.element, model.element) };
  if (type.kind !== "struct" || model.kind !== "struct" || type.fields.length !== model.fields.length) return type;
  return structOf(
    type.fields.map((each, i) => ({ ...model.fields[i], type: namedLike(each.type, model.fields[i].type) })),
  );
}

const differsOnlyInNames = (a: DataType, b: DataType): boolean => sameType(a, namedLike(b, a));

/** A value that DuckDB orders as Spark orders `sql`: inside an array or a struct, Spark puts nulls first. */
export function orderKey(sql: string, type: DataType, emit: Namer): string {
  const ranked = (value: string, inner: DataType): string =>
    structSql([`${value} IS NOT NULL`, orderKey(value, inner, emit)]);
  if (type.kind === "array") return mapList(emit, sql, (element) => ranked(element, type.element));
  if (type.kind !== "struct" || type.fields.length === 0) return sql;
  return share(emit, [sql], (struct) =>
    unlessNull([struct], structSql(type.fields.map((field, i) => ranked(fieldOf(struct, i), field.type)))),
  );
}

export function comparedType(call: Call, left = 0, right = 1): DataType {
  const type = comparableType(call.args[left], call.args[right], call.ansi);
  const [a, b] = [call.types[left], call.types[right]];
  // Nested values of different types are cast only if their names agree and one type holds the other.
  const meets = !isNested(a) || differsOnlyInNames(a, b) || tightestType(a, b, call.ansi);
  if (!type || !meets) throw differentOperands(call.label, a, b);
  return type.kind === "calendarInterval" ? type : requireOrderable(call, type);
}

/** For a function that casts its first argument by itself: whether no text is read as another type. */
export const leavesFirstUnparsed = ({ types }: Call): boolean =>
  types[0].kind !== "string" || types.every(({ kind }) => kind === "string");

function comparison(symbol: string, call: Call): Form {
  const type = comparedType(call);
  const isOrdering = isNested(type) && /^[<>]=?$/.test(symbol);
  return {
    inputs: [type, type],
    returns: BOOLEAN,
    sql: (sides, { emit }) => infix(symbol)(isOrdering ? sides.map((side) => orderKey(side, type, emit)) : sides),
  };
}

/** Beside a whole number, Spark rounds a decimal literal to the whole one that gives the same answers. */
function sideLabel(symbol: string, args: Argument[], index: number): string {
  const [{ type, label, isLiteral }, other] = [args[index], args[1 - index]];
  const value = isLiteral && isIntegral(other.type) && /^[<>]=?$/.test(symbol) ? args[index].constant() : undefined;
  if (type.kind !== "decimal" || typeof value !== "bigint") return label;
  const roundsDown = (symbol === ">" || symbol === "<=") === (index === 1);
  return String(roundUnscaled(value, type.scale, 0, roundsDown ? "floor" : "ceil"));
}

const comparing = (symbol: string): Rule => ({
  takesAnyValue: true,
  sqlOnly: true,
  label: (_, { args }) => infix(symbol)(args.map((_, i) => sideLabel(symbol, args, i))),
  form: (call) => comparison(symbol, call),
});

const nullSafeEquality = (call: Call): Form => ({ ...comparison(NULL_SAFE, call), nullable: false });

export const COMPARISON_FUNCTIONS = [
  operator("=(left, right)", "Whether the sides are equal; null if either is null.", {
    ...comparing("="),
    aliases: ["=="],
  }),
  operator("!=(left, right)", "Whether the sides differ; null if either is null.", {
    ...comparing("<>"),
    aliases: ["<>"],
    label: (sides) => `(NOT ${infix("=")(sides)})`,
  }),
  operator("<(left, right)", "Less than.", comparing("<")),
  operator("<=(left, right)", "Less than or equal to.", comparing("<=")),
  operator(">(left, right)", "Greater than.", comparing(">")),
  operator(">=(left, right)", "Greater than or equal to.", comparing(">=")),
  operator("<=>(left, right)", "Equality in which null equals null.", { ...comparing("<=>"), form: nullSafeEquality }),
  conditional("equal_null(col1, col2)", "Equality in which null equals null.", {
    takesAnyValue: true,
    form: nullSafeEquality,
  }),
  operator("between(col, lower, upper)", "Whether a value lies in a range, ends included.", {
    takesAnyValue: leavesFirstUnparsed,
    sqlOnly: true,
    form: (call) => {
      const [low, high] = [comparedType(call, 0, 1), comparedType(call, 0, 2)];
      return {
        inputs: [undefined, low, high],
        returns: BOOLEAN,
        stopsAtNull: [0],
        nullable: [low, high].some((type) => castIsNullable(call.types[0], type, call.mode)) || undefined,
        sql: ([value, lower, upper], { emit, mode }) => {
          const compare = (symbol: string, bound: string, type: DataType): string =>
            infix(symbol)([castSql(value, call.types[0], type, mode, emit), bound].map((x) => orderKey(x, type, emit)));
          return `(${compare(">=", lower, low)} AND ${compare("<=", upper, high)})`;
        },
      };
    },
  }),
  operator("in(col, ...values)", "Whether a value equals one in a list.", {
    takesAnyValue: true,
    sqlOnly: true,
    label: ([value, ...list]) => `(${value} IN (${list.join(", ")}))`,
    form: (call) => {
      const types = call.types.map((type) =>
        differsOnlyInNames(call.types[0], type) ? namedLike(type, call.types[0]) : type,
      );
      const type = requireOrderable(call, commonType(call, types));
      return {
        inputs: types.map(() => type),
        returns: BOOLEAN,
        stopsAtNull: types.length > 1 ? [0] : [],
        sql: ([value, ...list]) => {
          if (list.length > 0) return `(${value} IN (${list.join(", ")}))`;
          return call.ansi ? "FALSE" : unlessNull([value], "FALSE");
        },
      };
    },
  }),
];
