/** What a parameter accepts, and what other arguments are cast to. */
import { isAnsiInterval, isDatetime, isTimestamp } from "../../types/coercion";
import {
  arrayOf,
  DOUBLE,
  INT,
  isIntegral,
  isNumeric,
  mapOf,
  NULL,
  sameType,
  STRING,
  TIMESTAMP,
} from "../../types/data-type";
import type { DataType } from "../../types/data-type";
import { sqlTypeName } from "../../types/text";
import { canCast } from "../cast/can-cast";

export interface TypeClass {
  name: string;
  accepts(type: DataType): boolean;
  /** The type that an argument outside the class is cast to, if any. */
  convert?(type: DataType): DataType | undefined;
}

/** A list offers alternatives; an argument that is none of them becomes the first that it can. */
export type Expected = DataType | TypeClass | (DataType | TypeClass)[];

function typeClass(name: string, accepts: TypeClass["accepts"], usual: DataType, from = ["null"]): TypeClass {
  return { name, accepts, convert: ({ kind }) => (from.includes(kind) ? usual : undefined) };
}

export const ANY: TypeClass = { name: "ANY", accepts: () => true };
export const NUMERIC = typeClass("NUMERIC", isNumeric, DOUBLE, ["null", "string"]);
export const ONLY_NUMERIC = typeClass("NUMERIC", isNumeric, DOUBLE);
export const INTEGRAL = typeClass("INTEGRAL", isIntegral, INT);
/** For a count that may be any number, but not text. */
export const NUMBER_AS_INT = typeClass("INT", ({ kind }) => kind === "int", INT, [
  "null",
  "byte",
  "short",
  "long",
  "float",
  "double",
  "decimal",
]);
export const ARRAY = typeClass("ARRAY", ({ kind }) => kind === "array", arrayOf(NULL));
export const MAP = typeClass("MAP", ({ kind }) => kind === "map", mapOf(NULL, NULL));
/** Many functions do not take a bare NULL for a collection. */
export const ONLY_ARRAY: TypeClass = { name: ARRAY.name, accepts: ARRAY.accepts };
export const ONLY_MAP: TypeClass = { name: MAP.name, accepts: MAP.accepts };
export const ANSI_INTERVAL: TypeClass = { name: "INTERVAL", accepts: isAnsiInterval };
export const ANY_TIMESTAMP = typeClass("TIMESTAMP", isTimestamp, TIMESTAMP, ["null", "string", "date"]);
export const DATETIME_VALUE: TypeClass = { name: "TIMESTAMP", accepts: isDatetime };

/** Without the usual casts from other types. */
export const exactly = (type: DataType): TypeClass =>
  typeClass(sqlTypeName(type), (actual) => sameType(actual, type), type);

/** The type that an argument takes on, or undefined when it is of the wrong kind. */
export function implicitType(type: DataType, expected: Expected): DataType | undefined {
  const options = [expected].flat();
  if (options.some((option) => ("accepts" in option ? option.accepts(type) : sameType(option, type)))) return type;
  return options.map((option) => converted(type, option)).find((result) => result !== undefined);
}

function converted(type: DataType, option: DataType | TypeClass): DataType | undefined {
  if ("accepts" in option) return option.convert?.(type);
  const readsText = type.kind === "string" && option.kind !== "calendarInterval" && canCast(type, option, "ansi");
  return readsText || canCast(type, option, "assignment") ? option : undefined;
}

export function describeExpected(expected: Expected): string {
  const names = [expected].flat().map((option) => `"${"accepts" in option ? option.name : sqlTypeName(option)}"`);
  return names.length > 1 ? `(${names.join(" or ")})` : names[0];
}

export const isBinary = ({ kind }: DataType): boolean => kind === "binary";

/** For the few functions that do not turn other values into text. */
export const ONLY_STRING = exactly(STRING);
