/** The types of collection arguments. */
import { tightestType } from "../../types/coercion";
import { arrayOf, containsKind, mapOf, NULL, type ArrayType, type DataType, type MapType } from "../../types/data-type";
import { requireOrderable } from "../declare/arguments";
import type { Call } from "../declare/define";
import { mismatch, quotedType } from "../declare/errors";

/** For an argument that `takes` has checked. A NULL literal reads as a collection of nothing. */
export const arrayType = (type: DataType): ArrayType => (type.kind === "array" ? type : arrayOf(NULL));
export const mapType = (type: DataType): MapType => (type.kind === "map" ? type : mapOf(NULL, NULL));

/** The type in which the elements of the first argument meet `other`. */
export function elementTypeWith(call: Call, other: DataType, meet = tightestType): DataType {
  const type = meet(arrayType(call.types[0]).element, other, call.ansi);
  if (type) return type;
  const found = call.types.map(quotedType).join(", ");
  const isBinary = call.types[1].kind === "array" && other !== call.types[1];
  const text = `Input to \`${call.name}\` should have been "ARRAY" followed by a value with same element type, but it's [${found}].`;
  throw mismatch(call, isBinary ? "BINARY_ARRAY_DIFF_TYPES" : "ARRAY_FUNCTION_DIFF_TYPES", text);
}

export function refuseNullType(call: Call): void {
  if (call.given.some(({ kind }) => kind === "null")) {
    throw mismatch(call, "NULL_TYPE", `Null typed values cannot be used as arguments of \`${call.name}\`.`);
  }
}

/** The casts for a search of an array for a value. */
export function searchInputs(call: Call, meet = tightestType): [ArrayType, DataType] {
  const element = requireOrderable(call, elementTypeWith(call, call.types[1], meet));
  return [{ ...arrayType(call.types[0]), element }, element];
}

export function requireKeyType(call: Call, key: DataType): DataType {
  if (!containsKind(key, "map") && !containsKind(key, "variant")) return key;
  throw mismatch(call, "INVALID_MAP_KEY_TYPE", `The key of map cannot be/contain ${quotedType(key)}.`);
}
