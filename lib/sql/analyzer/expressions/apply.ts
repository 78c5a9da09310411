/** Applies a function of the registry to arguments that are already analyzed. */
import { notSupported } from "@/lib/common/errors";
import type { Argument, CallSite, FunctionDefinition, Resolution } from "../../functions/definition";
import { requireFunction } from "../../functions/registry";
import type { Value } from "../../values/value";
import type { Environment } from "../environment";
import type { SortKey } from "../typed-plan";
import type { Typed, TypedOf } from "../typed";
import { coerce } from "./casts";
import { constantOf } from "./literals";

const SEEDED_BY_PARTITION = /^(?:rand|randn|random)$/;

export type Applied = TypedOf<"call" | "aggregate" | "windowFunction" | "generator">;

export interface Modifiers {
  distinct?: boolean;
  ignoreNulls?: boolean;
  withinGroup?: SortKey[];
  filter?: Typed;
}

const KINDS: Partial<Record<FunctionDefinition["family"], Applied["kind"]>> = {
  aggregate: "aggregate",
  window: "windowFunction",
  generator: "generator",
};

export function argumentOf(node: Typed, env: Environment): Argument {
  const value = node.kind === "lambda" ? node.children[0] : node;
  let known: { value: Value | undefined } | undefined;
  return {
    type: value.type,
    nullable: value.nullable,
    label: node.label,
    name: node.name ?? node.keyName,
    isLiteral: value.kind === "literal",
    nullableElements:
      value.kind === "call" && value.function === "array" ? value.children.map((each) => each.nullable) : undefined,
    constant: () => (known ??= { value: constantOf(value, env) }).value,
  };
}

export function applyFunction(name: string, args: Typed[], env: Environment, modifiers: Modifiers = {}): Applied {
  const definition = requireFunction(name);
  if (SEEDED_BY_PARTITION.test(name) && args.length > 0 && env.tally.splitBy === "a range of several partitions")
    throw notSupported(`a seed after ${env.tally.splitBy}`, "Here all rows are in one partition.");
  const { distinct = false, ignoreNulls, withinGroup, filter } = modifiers;
  const site: CallSite = {
    name,
    args: args.map((arg) => argumentOf(arg, env)),
    distinct,
    ignoreNulls,
    withinGroup: withinGroup?.map(({ value, ...direction }) => ({ value: argumentOf(value, env), ...direction })),
    session: env.context.session,
    ansi: env.ansi,
    now: env.now,
    seed: definition.isVolatile ? env.nextSeed?.() : undefined,
  };
  const resolution = definition.resolve(site);
  if (definition.isVolatile) env.tally.volatileCalls++;
  const call = resolved(definition.name, resolution, args, env);
  const label = resolution.label ?? `${name}(${distinct ? "DISTINCT " : ""}${args.map((arg) => arg.label).join(", ")})`;
  return {
    ...call,
    kind: KINDS[definition.family] ?? "call",
    label: filter ? `${label} FILTER (WHERE ${filter.label})` : label,
    children: [...call.children, ...(withinGroup ?? []).map(({ value }) => value), ...(filter ? [filter] : [])],
    distinct,
    ignoreNulls,
    hasFilter: filter !== undefined,
    isVolatile: definition.isVolatile,
  };
}

/** A call whose resolution is known, with its arguments cast to the types that it asks for. */
export function resolved(name: string, resolution: Resolution, args: Typed[], env: Environment): TypedOf<"call"> {
  const children = args.map((arg, i) => {
    const type = resolution.inputs?.[i];
    if (!type) return arg;
    return arg.kind === "lambda"
      ? { ...arg, type, children: [coerce(arg.children[0], type, env)] }
      : coerce(arg, type, env);
  });
  const { type, nullable, label = name } = resolution;
  return { kind: "call", function: name, resolution, argumentCount: args.length, type, nullable, label, children };
}

/** Joins conditions as a balanced tree, since there may be one for each of hundreds of columns. */
export function combine(operator: string, operands: Typed[], env: Environment): Typed {
  if (operands.length === 1) return operands[0];
  const half = Math.ceil(operands.length / 2);
  const sides = [operands.slice(0, half), operands.slice(half)].map((side) => combine(operator, side, env));
  return applyFunction(operator, sides, env);
}
