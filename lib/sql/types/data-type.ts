import type { Json } from "@/lib/common/json";

export type SimpleKind =
  | "null"
  | "boolean"
  | "byte"
  | "short"
  | "int"
  | "long"
  | "float"
  | "double"
  | "string"
  | "binary"
  | "date"
  | "timestamp"
  | "timestampNtz"
  | "calendarInterval"
  | "variant";

export type YearMonthUnit = "year" | "month";
export type DayTimeUnit = "day" | "hour" | "minute" | "second";

export type SimpleType = { [Kind in SimpleKind]: { kind: Kind } }[SimpleKind];
export type DecimalType = { kind: "decimal"; precision: number; scale: number };
export type YearMonthIntervalType = { kind: "yearMonthInterval"; start: YearMonthUnit; end: YearMonthUnit };
export type DayTimeIntervalType = { kind: "dayTimeInterval"; start: DayTimeUnit; end: DayTimeUnit };
export type ArrayType = { kind: "array"; element: DataType; containsNull: boolean };
export type MapType = { kind: "map"; key: DataType; value: DataType; valueContainsNull: boolean };
export type StructType = { kind: "struct"; fields: Field[] };
export type Field = { name: string; type: DataType; nullable: boolean; metadata?: Record<string, Json> };

export type DataType =
  SimpleType | DecimalType | YearMonthIntervalType | DayTimeIntervalType | ArrayType | MapType | StructType;

export const NULL: DataType = { kind: "null" };
export const BOOLEAN: DataType = { kind: "boolean" };
export const BYTE: DataType = { kind: "byte" };
export const SHORT: DataType = { kind: "short" };
export const INT: DataType = { kind: "int" };
export const LONG: DataType = { kind: "long" };
export const FLOAT: DataType = { kind: "float" };
export const DOUBLE: DataType = { kind: "double" };
export const STRING: DataType = { kind: "string" };
export const BINARY: DataType = { kind: "binary" };
export const DATE: DataType = { kind: "date" };
export const TIMESTAMP: DataType = { kind: "timestamp" };
export const TIMESTAMP_NTZ: DataType = { kind: "timestampNtz" };
export const VARIANT: DataType = { kind: "variant" };
export const DAY_TO_SECOND: DataType = { kind: "dayTimeInterval", start: "day", end: "second" };
export const YEAR_TO_MONTH: DataType = { kind: "yearMonthInterval", start: "year", end: "month" };
export const CALENDAR_INTERVAL: DataType = { kind: "calendarInterval" };

export const decimal = (precision: number, scale: number): DecimalType => ({ kind: "decimal", precision, scale });
export const arrayOf = (element: DataType, containsNull = true): ArrayType => ({
  kind: "array",
  element,
  containsNull,
});
export const structOf = (fields: Field[]): StructType => ({ kind: "struct", fields });
export const field = (name: string, type: DataType, nullable = true): Field => ({ name, type, nullable });

export function mapOf(key: DataType, value: DataType, valueContainsNull = true): MapType {
  return { kind: "map", key, value, valueContainsNull };
}

export const isIntegral = ({ kind }: DataType): boolean =>
  kind === "byte" || kind === "short" || kind === "int" || kind === "long";
export const isFloating = ({ kind }: DataType): boolean => kind === "float" || kind === "double";
export const isNumeric = (type: DataType): boolean => isIntegral(type) || isFloating(type) || type.kind === "decimal";
export const isNested = ({ kind }: DataType): boolean => kind === "array" || kind === "map" || kind === "struct";

/** Spark compares the names of columns, fields and tables without regard to case. */
export const sameName = (a: string, b: string): boolean => a === b || a.toLowerCase() === b.toLowerCase();

export function findField(struct: StructType, name: string): Field | undefined {
  return struct.fields.find((candidate) => sameName(candidate.name, name));
}

/** Equality that ignores nullability, metadata and the case of field names. */
export function sameType(a: DataType, b: DataType): boolean {
  if (a.kind === "array" && b.kind === "array") return sameType(a.element, b.element);
  if (a.kind === "map" && b.kind === "map") return sameType(a.key, b.key) && sameType(a.value, b.value);
  if (a.kind === "decimal" && b.kind === "decimal") return a.precision === b.precision && a.scale === b.scale;
  if (a.kind === "struct" && b.kind === "struct") {
    return (
      a.fields.length === b.fields.length &&
      a.fields.every(({ name, type }, i) => sameName(name, b.fields[i].name) && sameType(type, b.fields[i].type))
    );
  }
  if ("start" in a && "start" in b) return a.start === b.start && a.end === b.end;
  return a.kind === b.kind;
}

export function childTypes(type: DataType): DataType[] {
  if (type.kind === "struct") return type.fields.map((field) => field.type);
  if (type.kind === "map") return [type.key, type.value];
  return type.kind === "array" ? [type.element] : [];
}

/** Whether the type passes `test`, or holds one that does at any depth. */
export function containsType(type: DataType, test: (type: DataType) => boolean): boolean {
  return test(type) || childTypes(type).some((child) => containsType(child, test));
}

export function containsKind(type: DataType, kind: DataType["kind"]): boolean {
  return containsType(type, (inner) => inner.kind === kind);
}

/** The same type with STRING in place of `kind`, at every depth. */
export function withKindAsText(type: DataType, kind: DataType["kind"]): DataType {
  const inner = (each: DataType): DataType => withKindAsText(each, kind);
  if (type.kind === kind) return STRING;
  if (type.kind === "array") return { ...type, element: inner(type.element) };
  if (type.kind === "map") return { ...type, key: inner(type.key), value: inner(type.value) };
  if (type.kind !== "struct") return type;
  return { ...type, fields: type.fields.map((each) => ({ ...each, type: inner(each.type) })) };
}

/** The same type with nulls allowed at every depth, as files and tables store it. */
export function asNullable<T extends DataType>(type: T): T;
export function asNullable(type: DataType): DataType {
  switch (type.kind) {
    case "array":
      return arrayOf(asNullable(type.element));
    case "map":
      return mapOf(asNullable(type.key), asNullable(type.value));
    case "struct":
      return structOf(type.fields.map((each) => ({ ...each, type: asNullable(each.type), nullable: true })));
    default:
      return type;
  }
}
