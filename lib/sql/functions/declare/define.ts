/**
 * The vocabulary for declaring functions. An entry names its parameters and says what they take,
 * what it returns and its SQL; this module adds the checks, casts, defaults and column name.
 */
import { notSupported, sparkError } from "@/lib/common/errors";
import { sqlLiteral } from "../../runtime/literal";
import { BOOLEAN, INT, NULL, STRING, type DataType } from "../../types/data-type";
import { quoteName, sqlTypeName } from "../../types/text";
import { formatDecimal, rescale } from "../../values/decimal";
import { canCast, castIsNullable, type CastMode } from "../cast/can-cast";
import type { Argument, CallSite, Emitter, FunctionDefinition, FunctionFamily, Resolution } from "../definition";
import { parseSignature, type Parameter } from "../signature";
import { requireConstant } from "./arguments";
import { unexpectedInput, wrongArgumentCount } from "./errors";
import { describeExpected, implicitType, type Expected } from "./expected";
import { share } from "./share";
import { typed } from "./sql";

/** A call whose arguments include the defaults and have the types that `takes` gave them. */
export interface Call extends CallSite {
  types: DataType[];
  /** The types that the arguments had before that. */
  given: DataType[];
  label: string;
  /** What a value that does not fit leads to. */
  mode: Exclude<CastMode, "assignment">;
}

export interface Writer extends Call {
  emit: Emitter;
  /** The type of the result. */
  type: DataType;
}

/** How one call is typed and written. */
export interface Form extends Pick<Resolution, "followsRowOrder" | "stopsAtNull"> {
  /** Further casts of the arguments. */
  inputs?: (DataType | undefined)[];
  returns: DataType | ((call: Call) => DataType);
  /** By default the result is null just when an argument is, and `stopsAtNull` then lists them all. */
  nullable?: boolean | ((call: Call) => boolean);
  /** May repeat an argument freely: it is still computed once. */
  sql(args: string[], writer: Writer): string;
}

type Default = string | number | boolean | null;

interface Traits extends Pick<FunctionDefinition, "aliases" | "sqlOnly" | "isVolatile" | "lambdaParameters"> {
  /** One entry for each parameter; the last also serves any further arguments. */
  takes?: Expected[];
  /** The values of the optional parameters, in order. Spark shows them in the column's name. */
  defaults?: Default[];
  /** The column's name, from the arguments' names. */
  label?(labels: string[], call: CallSite): string;
  /** The subclass of DATATYPE_MISMATCH for an argument that `takes` rejects, when it is not the usual one. */
  mismatch?: string;
  /** The arguments that must not depend on the row, where Spark checks that before any type. */
  constants?: number[];
  /** Picks out argument types that Spark takes here and the lab does not. */
  lacks?(type: DataType): boolean;
  /** The clause that only some aggregate and window functions allow, when this is one of them. */
  clause?: "WITHIN GROUP (ORDER BY ...)" | "IGNORE NULLS";
  /** See `Resolution.takesAnyValue`. */
  takesAnyValue?: boolean | ((call: Call) => boolean);
  /** Set for a `try_` function, which gives null where its twin fails. */
  isTry?: boolean;
}

export type Rule = Traits & (Form | { form(call: Call): Form });

/** Declares a function from a header such as `lpad(col, 'len, 'pad?)`. */
export type Define = (header: string, help: string, rule: Rule) => FunctionDefinition;

export function family(familyName: FunctionFamily): Define {
  return (header, help, rule) => {
    const [name, signature] = header.slice(0, -1).split("(");
    const { aliases, sqlOnly, isVolatile, lambdaParameters } = rule;
    const resolve = (site: CallSite): Resolution => resolveCall(site, parseSignature(signature), rule, familyName);
    return { name, aliases, family: familyName, signature, help, sqlOnly, isVolatile, lambdaParameters, resolve };
  };
}

/** The type of the first argument, for `returns`. */
export const firstType = ({ types }: Call): DataType => types[0];

/** Spark names the column after another spelling of the function. */
export const labelledAs =
  (name: string) =>
  (labels: string[]): string =>
    `${name}(${labels.join(", ")})`;

function resolveCall(site: CallSite, parameters: Parameter[], rule: Rule, familyName: FunctionFamily): Resolution {
  requireSupported(site, parameters, rule);
  requireAllowedClause(site, rule);
  const required = checkArity(site, parameters);
  for (const index of rule.constants ?? []) if (index < site.args.length) requireConstant(site, index);
  const defaults = (rule.defaults ?? [])
    .slice(site.args.length - required)
    .map((value, i) => defaultArgument(value, rule.takes?.[site.args.length + i]));
  const call = checkedCall({ ...site, args: [...site.args, ...defaults] }, rule);
  const form = "form" in rule ? rule.form(call) : rule;
  const type = typeof form.returns === "function" ? form.returns(call) : form.returns;
  const inputs = call.types.map((each, i) => form.inputs?.[i] ?? each);
  const wrong = inputs.findIndex((input, i) => !canCast(call.types[i], input, site.ansi ? "ansi" : "legacy"));
  if (wrong >= 0) throw unexpectedInput(call, wrong, describeExpected(inputs[wrong]));
  const args = call.args.map((arg, i) => castArgument(arg, inputs[i], site.ansi));
  const { nullable = args.some((arg) => arg.nullable) } = form;
  const defaultSql = defaults.map((arg, i) => sqlLiteral(arg.constant() ?? null, inputs[site.args.length + i]));

  return {
    type,
    nullable: typeof nullable === "function" ? nullable({ ...call, args }) : nullable,
    inputs: inputs.slice(0, site.args.length).map((input, i) => (input === site.args[i].type ? undefined : input)),
    label: call.label,
    followsRowOrder: form.followsRowOrder,
    takesAnyValue: typeof rule.takesAnyValue === "function" ? rule.takesAnyValue(call) : rule.takesAnyValue,
    stopsAtNull: form.stopsAtNull ?? (form.nullable === undefined ? [...site.args.keys()] : []),
    sql: (argsSql, emit) => {
      const write = (...values: string[]): string => form.sql(values, { ...call, types: inputs, type, emit });
      const values = [...argsSql.map(operand), ...defaultSql];
      if (familyName === "aggregate" || familyName === "window") return write(...values);
      const sql = share(emit, values, write);
      // DuckDB forgets the type of some results when an argument is a constant null.
      return familyName === "generator" || type.kind === "boolean" ? sql : typed(sql, type);
    },
  };
}

const operand = (sql: string): string => (/^[\w.]*$/.test(sql) ? sql : `(${sql})`);

function requireSupported({ name, args }: CallSite, parameters: Parameter[], { lacks }: Rule): void {
  const lacking = args.find(({ type }) => lacks?.(type));
  if (lacking) throw notSupported(`${name} of ${sqlTypeName(lacking.type)} values`);
  if (args.some(({ label }, i) => parameters[i]?.isLambda && !label.startsWith("lambdafunction("))) {
    throw notSupported(`${name} with a value in place of a function`, "Write it as `x -> value`.");
  }
}

function requireAllowedClause({ name, withinGroup, ignoreNulls }: CallSite, { clause }: Rule): void {
  const given = [withinGroup?.length && "WITHIN GROUP (ORDER BY ...)", ignoreNulls && "IGNORE NULLS"];
  const other = given.find((each) => each && each !== clause);
  if (!other) return;
  const text = `Invalid SQL syntax: The function ${quoteName(name)} does not support ${other}.`;
  throw sparkError("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", text, { sqlState: "42000" });
}

/** Gives the number of required parameters. */
function checkArity({ name, args }: CallSite, parameters: Parameter[]): number {
  const least = parameters.filter(({ isOptional, isRest }) => !isOptional && !isRest).length;
  const most = parameters.some(({ isRest }) => isRest) ? Infinity : parameters.length;
  if (args.length >= least && args.length <= most) return least;
  if (most === Infinity) throw wrongArgumentCount(name, `> ${least - 1}`, args.length);
  const counts = Array.from({ length: most - least + 1 }, (_, i) => least + i);
  throw wrongArgumentCount(name, least === most ? String(least) : `[${counts.join(", ")}]`, args.length);
}

function defaultArgument(value: Default, expected?: Expected): Argument {
  if (typeof value === "number" && expected && "scale" in expected) {
    const unscaled = rescale(BigInt(value), 0, expected.scale);
    const label = formatDecimal(unscaled, expected.scale);
    return { type: expected, nullable: false, label, isLiteral: true, constant: () => unscaled };
  }
  const type = value === null ? NULL : typeof value === "string" ? STRING : typeof value === "number" ? INT : BOOLEAN;
  return { type, nullable: value === null, label: String(value ?? "NULL"), isLiteral: true, constant: () => value };
}

function checkedCall(site: CallSite, { takes = [], label: labelOf, isTry, mismatch }: Rule): Call {
  const labels = site.args.map((arg) => arg.label);
  const label = labelOf?.(labels, site) ?? `${site.name}(${site.distinct ? "DISTINCT " : ""}${labels.join(", ")})`;
  const args = site.args.map((arg, i) => {
    const expected = takes.at(Math.min(i, takes.length - 1));
    if (!expected) return arg;
    const type = implicitType(arg.type, expected);
    const needsAnsi =
      (arg.type.kind === "string" && type?.kind === "boolean") ||
      (arg.type.kind === "calendarInterval" && type?.kind === "string");
    if (!type || (needsAnsi && !site.ansi))
      throw unexpectedInput({ ...site, label }, i, describeExpected(expected), mismatch);
    return castArgument(arg, type, site.ansi);
  });
  const mode = isTry ? "try" : site.ansi ? "ansi" : "legacy";
  return { ...site, args, label, mode, types: args.map(({ type }) => type), given: site.args.map(({ type }) => type) };
}

function castArgument(arg: Argument, type: DataType, ansi: boolean): Argument {
  return { ...arg, type, nullable: arg.nullable || castIsNullable(arg.type, type, ansi ? "ansi" : "legacy") };
}
