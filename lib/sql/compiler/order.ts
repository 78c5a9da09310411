import type { Direction } from "../analyzer/typed";
import { fieldName } from "../runtime/physical";
import type { DataType } from "../types/data-type";

export function orderBySql(sql: string, type: DataType | undefined, { descending, nullsFirst }: Direction): string {
  return `${type ? sortable(sql, type, 0) : sql} ${descending ? "DESC" : "ASC"} NULLS ${nullsFirst ? "FIRST" : "LAST"}`;
}

/** Inside arrays and structs, Spark puts nulls first and DuckDB last. A flag before each part mends that. */
function sortable(sql: string, type: DataType, depth: number): string {
  const flagged = (part: string, partType: DataType): string =>
    `row(${part} IS NOT NULL, ${sortable(part, partType, depth + 1)})`;
  if (type.kind === "array")
    return `list_transform(${sql}, lambda part${depth}: ${flagged(`part${depth}`, type.element)})`;
  if (type.kind !== "struct" || type.fields.length === 0) return sql;
  const parts = type.fields.map((field, i) => flagged(`struct_extract(${sql}, '${fieldName(i)}')`, field.type));
  return `CASE WHEN ${sql} IS NOT NULL THEN row(${parts.join(", ")}) END`;
}
