/** Schema enforcement: whether data may go into a table, and the schema that the table then has. */
import { sparkError, type SparkError } from "@/lib/common/errors";
import { canCast } from "@/lib/sql/functions/cast/cast";
import { asNullable, findField, isNested, sameType, structOf } from "@/lib/sql/types/data-type";
import type { DataType, Field, StructType } from "@/lib/sql/types/data-type";
import { sqlTypeName, treeString, typeName } from "@/lib/sql/types/text";
import { FIELD_KEY, visibleSchema, withMetadata } from "./schema";
import { canWiden } from "./widening";

export interface MergeRules {
  /** Which differences of type are cast away: none (DataFrames), those that lose nothing (streams), or any (SQL). */
  casts: "none" | "lossless" | "any";
  /** Whether the table has type widening. */
  widens: boolean;
  /** Whether the schema may change. Without it, a wider value is cast or refused. */
  evolves: boolean;
}

const SMALL_INTEGERS: DataType["kind"][] = ["byte", "short", "int"];

/** The schema that holds both. It may have more fields than `table` even when it may not evolve. */
export function mergeSchemas(table: StructType, data: StructType, rules: MergeRules): StructType {
  const kept = table.fields.map((field) => {
    const given = findField(data, field.name);
    return given ? retyped(field, mergeTypes(field.type, given.type, field.name, rules)) : field;
  });
  const added = structOf(data.fields.filter(({ name }) => !findField(table, name)));
  return structOf([...kept, ...asNullable(visibleSchema(added)).fields]);
}

/** The field with a new type. Other readers learn from its metadata that older files are narrower. */
export function retyped(field: Field, type: DataType): Field {
  if (!canWiden(field.type, type)) return { ...field, type };
  const earlier = field.metadata?.[FIELD_KEY.typeChanges];
  const change = { fromType: typeName(field.type), toType: typeName(type) };
  return withMetadata(
    { ...field, type },
    { [FIELD_KEY.typeChanges]: [...(Array.isArray(earlier) ? earlier : []), change] },
  );
}

function mergeTypes(table: DataType, data: DataType, name: string, rules: MergeRules): DataType {
  if (data.kind === "null" || sameType(table, data)) return table;
  if (table.kind === "null") return asNullable(visibleSchema(data));
  if (table.kind === "struct" && data.kind === "struct") return mergeSchemas(table, data, rules);
  if (table.kind === "array" && data.kind === "array") {
    return { ...table, element: mergeTypes(table.element, data.element, name, rules) };
  }
  if (table.kind === "map" && data.kind === "map") {
    const [key, value] = [
      mergeTypes(table.key, data.key, name, rules),
      mergeTypes(table.value, data.value, name, rules),
    ];
    return { ...table, key, value };
  }
  const areSmallIntegers = SMALL_INTEGERS.includes(table.kind) && SMALL_INTEGERS.includes(data.kind);
  if (rules.evolves && rules.widens && canWiden(table, data)) return data;
  if (rules.casts === "any") {
    if (canCast(data, table, "ansi")) return table;
    throw cannotCast(name, data, table);
  }
  if (areSmallIntegers) return canWiden(table, data) ? data : table;
  if ((rules.widens || rules.casts === "lossless") && canWiden(data, table)) return table;
  if (rules.casts === "lossless" && table.kind === "string" && !isNested(data) && data.kind !== "binary") return table;
  throw sparkError(
    "DELTA_FAILED_TO_MERGE_FIELDS",
    `Failed to merge fields '${name}' and '${name}'. The table has ${sqlTypeName(table)} and the data has ${sqlTypeName(data)}.`,
    { sqlState: "22005" },
  );
}

/** UPDATE and MERGE cast a value to its column's type, but never drop a field of it. */
export function checkAssignable({ name, type }: Field, value: DataType): void {
  if (sameType(type, mergeTypes(type, value, name, { casts: "any", widens: false, evolves: false }))) return;
  const text = `Cannot cast ${sqlTypeName(value)} to ${sqlTypeName(type)}. All nested columns must match.`;
  throw sparkError("DELTA_UPDATE_SCHEMA_MISMATCH_EXPRESSION", text, { sqlState: "42846" });
}

function cannotCast(name: string, from: DataType, to: DataType): SparkError {
  return sparkError(
    "DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION",
    `Cannot resolve "${name}" due to data type mismatch: cannot cast "${sqlTypeName(from)}" to "${sqlTypeName(to)}".`,
    { sqlState: "42K09" },
  );
}

export function schemaMismatch(tableId: string, table: StructType, data: StructType, isOverwrite: boolean): SparkError {
  const overwrite =
    '\nTo overwrite your schema or change partitioning, please set: \'.option("overwriteSchema", "true")\'.';
  return sparkError(
    "DELTA_METADATA_MISMATCH",
    `A schema mismatch detected when writing to the Delta table (Table ID: ${tableId}).\n` +
      "To enable schema migration using DataFrameWriter or DataStreamWriter, please set: " +
      `'.option("mergeSchema", "true")'.\n\nTable schema:\n${treeString(table)}\nData schema:\n${treeString(data)}` +
      (isOverwrite ? overwrite : ""),
    { sqlState: "42KDG" },
  );
}
