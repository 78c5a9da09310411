/** Which casts Spark allows, and which of them can turn a value into null. */
import { asDecimal, isAnsiInterval, isAtomic, isDatetime } from "../../types/coercion";
import { isFloating, isIntegral, isNested, isNumeric, type DataType } from "../../types/data-type";

/** `legacy` is CAST with ANSI off; `assignment` stores a value in a table's column. */
export type CastMode = "ansi" | "legacy" | "try" | "assignment";

export function canCast(from: DataType, to: DataType, mode: CastMode): boolean {
  if (from.kind === "null") return true;
  if (isNested(from) && from.kind === to.kind) return canCastNested(from, to, mode);
  if (from.kind === to.kind || (isNumeric(from) && isNumeric(to)) || (isDatetime(from) && isDatetime(to))) return true;
  if (mode === "assignment") return to.kind === "string" && !isNested(from);
  if (to.kind === "string") return true;
  if (from.kind === "variant") return fitsVariant(to, true);
  if (to.kind === "variant") return fitsVariant(from, false);
  if (from.kind === "string") return !isNested(to) && to.kind !== "null";
  if (mode === "legacy" && canCastWithAnsiOff(from, to)) return true;
  if (isNumeric(from)) return meetsNumber(to, from);
  return isNumeric(to) && meetsNumber(from, to);
}

function meetsNumber(other: DataType, number: DataType): boolean {
  return other.kind === "boolean" || other.kind === "timestamp" || (isAnsiInterval(other) && !isFloating(number));
}

function canCastWithAnsiOff(from: DataType, to: DataType): boolean {
  if (to.kind === "binary") return isIntegral(from);
  if (to.kind === "boolean") return from.kind === "date" || from.kind === "timestamp";
  return (from.kind === "boolean" && to.kind === "timestamp") || (from.kind === "date" && isNumeric(to));
}

function fitsVariant(type: DataType, withObjects: boolean): boolean {
  if (type.kind === "array") return fitsVariant(type.element, withObjects);
  if (type.kind === "map") return withObjects && type.key.kind === "string" && fitsVariant(type.value, true);
  if (type.kind === "struct") return withObjects && type.fields.every((field) => fitsVariant(field.type, true));
  return isAtomic(type) && !isAnsiInterval(type);
}

function canCastNested(from: DataType, to: DataType, mode: CastMode): boolean {
  if (from.kind === "array" && to.kind === "array") return canCast(from.element, to.element, mode);
  if (from.kind === "map" && to.kind === "map") {
    const losesKeys = mode === "legacy" && castIsNullable(from.key, to.key, mode);
    return !losesKeys && canCast(from.key, to.key, mode) && canCast(from.value, to.value, mode);
  }
  if (from.kind !== "struct" || to.kind !== "struct" || from.fields.length !== to.fields.length) return false;
  return from.fields.every((field, i) => canCast(field.type, to.fields[i].type, mode));
}

/** Whether every number of one type has an exact place in the other. */
export function alwaysFits(from: DataType, to: DataType): boolean {
  if (to.kind !== "decimal" || isFloating(from) || !(isNumeric(from) || from.kind === "boolean")) return false;
  const { precision, scale } = from.kind === "boolean" ? { precision: 1, scale: 0 } : asDecimal(from);
  const spareDigits = to.precision - to.scale - (precision - scale);
  return spareDigits > 0 || (spareDigits === 0 && to.scale >= scale);
}

/** Whether Spark marks the result as nullable even when the input is not. */
export function castIsNullable(from: DataType, to: DataType, mode: CastMode): boolean {
  if (from.kind === "null") return false;
  if (to.kind === "decimal" && mode !== "try") return !alwaysFits(from, to);
  if (mode === "try") return !isUpCast(from, to);
  if (from.kind === to.kind) return false;
  if (from.kind === "variant") return true;
  if (from.kind === "string") return to.kind !== "binary";
  if (to.kind === "string") return false;
  if (from.kind === "timestamp" && isIntegral(to)) return to.kind !== "long";
  if (isFloating(from) && to.kind === "timestamp") return true;
  if (to.kind === "date") return from.kind !== "timestamp";
  if (from.kind === "date") return to.kind !== "timestamp";
  return isNumeric(from) && !isIntegral(from) && isIntegral(to);
}

const WIDENING = ["byte", "short", "int", "long", "float", "double"];

function isUpCast(from: DataType, to: DataType): boolean {
  if (to.kind === "decimal") return isNumeric(from) && alwaysFits(from, to) && to.scale >= asDecimal(from).scale;
  if (to.kind === "string") return !isNested(from);
  if (from.kind === "string") return to.kind === "binary";
  if (from.kind === "array" && to.kind === "array") return isUpCast(from.element, to.element);
  if (isDatetime(from) && isDatetime(to)) return to.kind !== "date" || from.kind === "date";
  if (from.kind === to.kind) return !isNested(from);
  return WIDENING.includes(from.kind) && WIDENING.indexOf(from.kind) < WIDENING.indexOf(to.kind);
}
