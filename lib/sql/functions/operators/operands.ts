/** The type in which the two sides of an operator meet. */
import type { SparkError } from "@/lib/common/errors";
import { widerType } from "../../types/coercion";
import { DOUBLE, sameType, type DataType } from "../../types/data-type";
import type { Call } from "../declare/define";
import { mismatch, quotedType } from "../declare/errors";

export const infix =
  (symbol: string) =>
  ([left, right]: string[]): string =>
    `(${left} ${symbol} ${right})`;

export function differentOperands(label: string, left: DataType, right: DataType): SparkError {
  const text = `the left and right operands of the binary operator have incompatible types (${quotedType(left)} and ${quotedType(right)}).`;
  return mismatch({ label }, "BINARY_OP_DIFF_TYPES", text);
}

/** The common type of both operands, which must be one that the operator `accepts`. */
export function operandType(
  call: Call,
  accepts: (type: DataType) => boolean,
  required: string,
  usual: DataType,
): DataType {
  const [left, right] = call.types.map((type) => (type.kind === "string" && !call.ansi ? DOUBLE : type));
  const type = widerType(left, right, call.ansi);
  if (type?.kind === "null") return usual;
  if (type && accepts(type)) return type;
  const kinds = [left.kind, right.kind];
  const meetsAnyway =
    kinds.includes("string") || (kinds.includes("decimal") && type?.kind === "double" && call.name !== "div");
  if (!type || !(meetsAnyway || sameType(left, right))) {
    throw differentOperands(call.label, left, right);
  }
  const text = `the binary operator requires the input type ${required}, not ${quotedType(type)}.`;
  throw mismatch(call, "BINARY_OP_WRONG_TYPE", text);
}
