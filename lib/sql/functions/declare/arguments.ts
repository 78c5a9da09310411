/** Checks on a call's arguments that many functions share. */
import { sparkError } from "@/lib/common/errors";
import { decodeText } from "@/lib/common/text";
import { widerType, widerTypeOf } from "../../types/coercion";
import { containsKind, type DataType } from "../../types/data-type";
import { valueToText } from "../../values/text";
import type { Value } from "../../values/value";
import type { Call } from "./define";
import { differentTypes, malformedFor, mismatch, quotedType, runtimeError, type Labelled } from "./errors";

/** The value of an argument that must not depend on the row. */
export function constantAt(call: Call, index: number): Value {
  const arg = call.args[index];
  const value = arg.constant();
  if (value !== undefined) return value;
  const text = `The input should be a foldable ${quotedType(arg.type)} expression; however, got "${arg.label}".`;
  throw mismatch(call, "NON_FOLDABLE_INPUT", text);
}

/** As `constantAt`, for the functions that Spark checks before it looks at any type. */
export function requireConstant({ name, args }: Pick<Call, "name" | "args">, index: number): Value {
  const value = args[index].constant();
  if (value !== undefined) return value;
  const text = `The function \`${name}\` requires the parameter "${args[index].label}" to be a foldable expression, but the actual argument is a non-foldable.`;
  throw sparkError("NON_FOLDABLE_ARGUMENT", text, { sqlState: "42K08" });
}

export function constantText(call: Call, index: number): string | null {
  const value = constantAt(call, index);
  if (value === null) return null;
  return value instanceof Uint8Array ? decodeText(value) : valueToText(value, call.given[index], "cast");
}

export function constantNumber(call: Call, index: number): number | null {
  const text = constantText(call, index);
  if (text === null) return null;
  if (Number.isNaN(Number(text))) {
    const value = `The value '${text}' of the type ${quotedType(call.given[index])}`;
    throw runtimeError("CAST_INVALID_INPUT", `${value} ${malformedFor(call.types[index])}`);
  }
  return call.types[index].kind === "double" ? Number(text) : Math.trunc(Number(text));
}

/** The text of a string literal, when the argument is one, which allows faster SQL. */
export function literalText({ args }: Call, index: number): string | undefined {
  const value = args[index]?.isLiteral ? args[index].constant() : undefined;
  return typeof value === "string" ? value : undefined;
}

/** A bad literal pattern fails on any row, so only one that comes with the row needs a guard. */
export const hasLiteralPattern = ({ args }: Call): boolean => args.slice(1).every((arg) => arg.isLiteral);

/** The type in which all of `types` meet. */
export function commonType(call: Call, types = call.types, meet = widerType): DataType {
  const type = widerTypeOf(types, call.ansi, meet);
  if (!type) throw differentTypes(call, types);
  return type;
}

export const isOrderable = (type: DataType): boolean =>
  !(["map", "variant", "calendarInterval"] as const).some((kind) => containsKind(type, kind));

export function requireOrderable(call: Labelled, type: DataType): DataType {
  if (isOrderable(type)) return type;
  const text = `The \`${call.name}\` does not support ordering on type ${quotedType(type)}.`;
  throw mismatch(call, "INVALID_ORDERING_TYPE", text);
}
