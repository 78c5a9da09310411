/** The ways in which Spark spells a type. */
import type { DataType, Field, SimpleKind, StructType } from "./data-type";

/** For each kind: its name in `dtypes`, then in `printSchema` and in JSON. */
export const SIMPLE_NAMES: Record<SimpleKind, [simple: string, json: string]> = {
  null: ["void", "void"],
  boolean: ["boolean", "boolean"],
  byte: ["tinyint", "byte"],
  short: ["smallint", "short"],
  int: ["int", "integer"],
  long: ["bigint", "long"],
  float: ["float", "float"],
  double: ["double", "double"],
  string: ["string", "string"],
  binary: ["binary", "binary"],
  date: ["date", "date"],
  timestamp: ["timestamp", "timestamp"],
  timestampNtz: ["timestamp_ntz", "timestamp_ntz"],
  calendarInterval: ["interval", "interval"],
  variant: ["variant", "variant"],
};

/** As in `dtypes`: `array<struct<id:bigint>>`. */
export function simpleString(type: DataType): string {
  switch (type.kind) {
    case "decimal":
      return `decimal(${type.precision},${type.scale})`;
    case "yearMonthInterval":
    case "dayTimeInterval":
      return `interval ${type.start}${type.start === type.end ? "" : ` to ${type.end}`}`;
    case "array":
      return `array<${simpleString(type.element)}>`;
    case "map":
      return `map<${simpleString(type.key)},${simpleString(type.value)}>`;
    case "struct":
      return `struct<${type.fields.map((each) => `${each.name}:${simpleString(each.type)}`).join(",")}>`;
    default:
      return SIMPLE_NAMES[type.kind][0];
  }
}

/** As in error messages and column names: `ARRAY<STRUCT<id: BIGINT>>`. */
export function sqlTypeName(type: DataType): string {
  switch (type.kind) {
    case "array":
      return `ARRAY<${sqlTypeName(type.element)}>`;
    case "map":
      return `MAP<${sqlTypeName(type.key)}, ${sqlTypeName(type.value)}>`;
    case "struct": {
      const spell = (each: Field): string =>
        `${quoteIfNeeded(each.name)}: ${sqlTypeName(each.type)}${each.nullable ? "" : " NOT NULL"}`;
      return `STRUCT<${type.fields.map(spell).join(", ")}>`;
    }
    default:
      return simpleString(type).toUpperCase();
  }
}

/** As in `printSchema`: `integer`, `decimal(10,2)`, `struct`. */
export function typeName(type: DataType): string {
  if (type.kind === "array" || type.kind === "map" || type.kind === "struct") return type.kind;
  return type.kind === "decimal" || "start" in type ? simpleString(type) : SIMPLE_NAMES[type.kind][1];
}

export const quoteName = (name: string): string => `\`${name.replaceAll("`", "``")}\``;
export const quoteIfNeeded = (name: string): string => (/^[A-Za-z_]\w*$/.test(name) ? name : quoteName(name));

/** The text of `printSchema`, without the blank line that `print` adds. */
export function treeString(schema: StructType, maxDepth = Infinity): string {
  const lines = ["root"];
  const add = (name: string, type: DataType, remark: string, depth: number): void => {
    if (depth > maxDepth) return;
    lines.push(` |${"    |".repeat(depth - 1)}-- ${name}: ${typeName(type)}${remark}`);
    addChildren(type, depth + 1);
  };
  const addChildren = (type: DataType, depth: number): void => {
    if (type.kind === "struct") {
      for (const each of type.fields) add(each.name, each.type, ` (nullable = ${each.nullable})`, depth);
    } else if (type.kind === "array") {
      add("element", type.element, ` (containsNull = ${type.containsNull})`, depth);
    } else if (type.kind === "map") {
      add("key", type.key, "", depth);
      add("value", type.value, ` (valueContainsNull = ${type.valueContainsNull})`, depth);
    }
  };
  addChildren(schema, 1);
  return `${lines.join("\n")}\n`;
}
