import { castSql } from "@/lib/sql/functions/cast/cast";
import { sqlLiteral } from "@/lib/sql/runtime/literal";
import { fieldName } from "@/lib/sql/runtime/physical";
import { sameName, sameType, type DataType } from "@/lib/sql/types/data-type";

type CastMode = Parameters<typeof castSql>[3];

/** DuckDB SQL that makes a value of `from` one of `to`. Struct fields bind by name, and missing ones are NULL. */
export function conformSql(sql: string, from: DataType, to: DataType, mode: CastMode = "ansi"): string {
  let names = 0;
  const freshName = (): string => `conformed_${++names}`;

  function conform(value: string, from: DataType, to: DataType): string {
    if (sameType(from, to)) return value;
    if (from.kind === "null") return sqlLiteral(null, to);
    if (from.kind === "struct" && to.kind === "struct") {
      const fields = to.fields.map(({ name, type }, i) => {
        const at = from.fields.findIndex((each) => sameName(each.name, name));
        const field =
          at < 0 ? sqlLiteral(null, type) : conform(`(${value}).${fieldName(at)}`, from.fields[at].type, type);
        return `${fieldName(i)} := ${field}`;
      });
      return `CASE WHEN ${value} IS NOT NULL THEN struct_pack(${fields.join(", ")}) END`;
    }
    const item = freshName();
    if (from.kind === "array" && to.kind === "array") {
      return `list_transform(${value}, ${item} -> ${conform(item, from.element, to.element)})`;
    }
    if (from.kind === "map" && to.kind === "map") {
      const half = (name: "key" | "value"): string =>
        `'${name}': ${conform(`struct_extract(${item}, '${name}')`, from[name], to[name])}`;
      return `map_from_entries(list_transform(map_entries(${value}), ${item} -> {${half("key")}, ${half("value")}}))`;
    }
    return castSql(value, from, to, mode, { freshName });
  }

  return conform(sql, from, to);
}
