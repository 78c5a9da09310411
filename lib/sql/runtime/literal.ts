import type { DataType } from "../types/data-type";
import { formatDecimal } from "../values/decimal";
import type { Value } from "../values/value";
import { duckType, fieldName, storedType } from "./physical";

export function sqlString(text: string): string {
  const quoted = `'${text.replaceAll("'", "''")}'`;
  // DuckDB's parser would take a NUL for the end of the query.
  return text.includes("\0") ? `(${quoted.replaceAll("\0", "' || chr(0) || '")})` : quoted;
}

/** DuckDB SQL for `value`, of exactly `duckType(dataType)`. */
export function sqlLiteral(value: Value, dataType: DataType): string {
  const typed = (sql: string): string => `CAST(${sql} AS ${duckType(dataType)})`;
  if (value === null) return typed("NULL");
  const type = storedType(dataType);
  switch (type.kind) {
    case "boolean":
      return value ? "TRUE" : "FALSE";
    case "string":
      return typed(sqlString(value as string));
    case "byte":
    case "short":
    case "int":
    case "long":
      return typed(`'${value}'`);
    case "float":
    case "double":
      return typed(Object.is(value, -0) ? "'-0.0'" : `'${value}'`);
    case "decimal":
      return typed(`'${formatDecimal(value as bigint, type.scale)}'`);
    case "date":
      return `(DATE '1970-01-01' + (${value}))`;
    case "timestamp":
      return `make_timestamp(CAST('${value}' AS BIGINT))`;
    case "binary":
      return typed(
        `'${Array.from(value as Uint8Array, (byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("")}'`,
      );
    case "array":
      return typed(`[${(value as Value[]).map((element) => sqlLiteral(element, type.element)).join(", ")}]`);
    case "map": {
      const side = (index: number, sideType: DataType): string =>
        (value as Value[][]).map((pair) => sqlLiteral(pair[index], sideType)).join(", ");
      return typed(`MAP([${side(0, type.key)}], [${side(1, type.value)}])`);
    }
    case "struct": {
      const values = value as Value[];
      return `{${type.fields.map((each, i) => `${fieldName(i)}: ${sqlLiteral(values[i] ?? null, each.type)}`).join(", ")}}`;
    }
  }
}
