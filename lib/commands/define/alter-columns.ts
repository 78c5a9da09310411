/** ALTER TABLE's changes to columns. None of them touches a data file. */
import { quoted } from "@/lib/catalog/names";
import { notSupported, sparkError, type SparkError } from "@/lib/common/errors";
import { retyped } from "@/lib/delta/merge-schemas";
import { columnsUsedBy } from "@/lib/delta/plans";
import {
  checkConstraints,
  clusteringColumns,
  hasColumnMapping,
  isEnabled,
  PROPERTY,
  withClustering,
} from "@/lib/delta/properties";
import { FIELD_KEY, fieldText, withMetadata, type TableShape } from "@/lib/delta/schema";
import { canWiden } from "@/lib/delta/widening";
import { parseExpression } from "@/lib/sql/parser/parse";
import type { TableChange } from "@/lib/sql/plan/statement";
import { findField, sameName, sameType, structOf } from "@/lib/sql/types/data-type";
import type { DataType, Field, StructType } from "@/lib/sql/types/data-type";
import { toSparkJson } from "@/lib/sql/types/spark-json";
import { sqlTypeName, treeString } from "@/lib/sql/types/text";
import type { Alteration } from "./alter-table";
import { toField } from "./create-table";

type ChangeOf<Kind> = TableChange & { kind: Kind };

export function addColumns(shape: TableShape, { columns }: ChangeOf<"addColumns">): Alteration {
  let { schema } = shape;
  for (const column of columns) {
    const { parent = [], name, first, after } = column;
    if (column.defaultText !== undefined) {
      const text = "Adding a column with a DEFAULT value to an existing Delta table is not supported.";
      throw sparkError("WRONG_COLUMN_DEFAULTS_FOR_DELTA_ALTER_TABLE_ADD_COLUMN_NOT_SUPPORTED", text, {
        sqlState: "0AKDC",
      });
    }
    if (!column.nullable || column.generatedText !== undefined || column.identity) {
      const text =
        "Operation not allowed: NOT NULL, generated and identity columns in ALTER TABLE ADD COLUMNS are not supported for Delta tables.";
      throw sparkError("DELTA_OPERATION_NOT_ALLOWED", text, { sqlState: "0AKDC" });
    }
    schema = editStruct(schema, parent, (struct) => {
      if (findField(struct, name)) throw fieldExists("add", [...parent, name], struct);
      const at = first ? 0 : after === undefined ? struct.fields.length : indexIn(struct, after) + 1;
      return struct.fields.toSpliced(at, 0, toField(column));
    });
  }
  const parameters = { columns: columns.map((column) => ({ column: fieldJson(toField(column)) })) };
  return { operation: { name: "ADD COLUMNS", parameters }, shape: { ...shape, schema } };
}

export function dropColumns(shape: TableShape, { columns, ifExists }: ChangeOf<"dropColumns">): Alteration {
  requireColumnMapping(shape, "DROP");
  let { schema } = shape;
  for (const path of columns) {
    const name = path[path.length - 1];
    checkNothingDependsOn(shape, path);
    if (
      [...shape.partitionColumns, ...clusteringColumns(shape.properties)].some((each) => sameName(each, path.join(".")))
    ) {
      const text = `Dropping partition or clustering columns (${name}) is not allowed.`;
      throw sparkError("DELTA_UNSUPPORTED_DROP_PARTITION_COLUMN", text, { sqlState: "0AKDC" });
    }
    schema = editStruct(schema, path.slice(0, -1), (struct) => {
      if (ifExists && !findField(struct, name)) return struct.fields;
      const kept = struct.fields.toSpliced(indexIn(struct, name), 1);
      if (kept.length > 0) return kept;
      throw sparkError(
        "DELTA_DROP_COLUMN_ON_SINGLE_FIELD_SCHEMA",
        "Cannot drop column from a schema with a single column.",
        {
          sqlState: "0AKDC",
        },
      );
    });
  }
  const parameters = { columns: columns.map((path) => path.join(".")) };
  return { operation: { name: "DROP COLUMNS", parameters }, shape: { ...shape, schema } };
}

export function renameColumn(shape: TableShape, { column: path, to }: ChangeOf<"renameColumn">): Alteration {
  requireColumnMapping(shape, "RENAME");
  checkNothingDependsOn(shape, path);
  const newPath = [...path.slice(0, -1), to];
  const schema = editField(shape.schema, path, (field, struct) => {
    if (!sameName(field.name, to) && findField(struct, to)) throw fieldExists("rename", newPath, struct);
    return { ...field, name: to };
  });
  const renamed = (name: string): string => (sameName(name, path.join(".")) ? newPath.join(".") : name);
  const properties = withClustering(shape.properties, clusteringColumns(shape.properties).map(renamed));
  return {
    operation: {
      name: "RENAME COLUMN",
      parameters: { oldColumnPath: path.join("."), newColumnPath: newPath.join(".") },
    },
    shape: { schema, partitionColumns: shape.partitionColumns.map(renamed), properties },
  };
}

export function alterColumn(
  shape: TableShape,
  { column: path, type, nullable, comment }: ChangeOf<"alterColumn">,
): Alteration {
  const operation: Alteration["operation"] = { name: "CHANGE COLUMN" };
  const schema = editField(shape.schema, path, (field) => {
    const typed = type && !sameType(type, field.type) ? widened(shape, path, field, type) : field;
    const next = withMetadata(
      { ...typed, nullable: nullable ?? field.nullable },
      comment === undefined ? {} : { comment },
    );
    operation.parameters = { column: fieldJson(next) };
    return next;
  });
  return { operation, shape: { ...shape, schema } };
}

function widened(shape: TableShape, path: string[], field: Field, type: DataType): Field {
  const isWider = canWiden(field.type, type);
  if (field.type.kind === "null" || (isWider && isEnabled(shape.properties, PROPERTY.typeWidening))) {
    checkNothingDependsOn(shape, path);
    return retyped(field, type);
  }
  const advice = isWider ? ` Set the table property '${PROPERTY.typeWidening}' = 'true' to allow it.` : "";
  throw sparkError(
    "DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP",
    `ALTER TABLE CHANGE COLUMN is not supported for changing column ${path.join(".")} from ${sqlTypeName(field.type)} to ${sqlTypeName(type)}.${advice}`,
    { sqlState: "0AKDC" },
  );
}

function fieldJson({ name, type, nullable, metadata = {} }: Field): unknown {
  return { name, type: toSparkJson(type), nullable, metadata };
}

function requireColumnMapping({ properties }: TableShape, action: "DROP" | "RENAME"): void {
  if (hasColumnMapping(properties)) return;
  throw sparkError(
    `DELTA_UNSUPPORTED_${action}_COLUMN`,
    `${action} COLUMN is not supported for your Delta table. Please enable Column Mapping on your Delta table with ` +
      `mapping mode 'name':\nALTER TABLE table_name SET TBLPROPERTIES ('${PROPERTY.columnMapping}' = 'name')`,
    { sqlState: "0AKDC" },
  );
}

function checkNothingDependsOn({ schema, properties }: TableShape, path: string[]): void {
  const overlaps = (used: string[]): boolean => used.slice(0, path.length).every((part, i) => sameName(part, path[i]));
  const generated = schema.fields.map((field) => ({ name: field.name, text: fieldText(field, FIELD_KEY.generated) }));
  const dependents = [
    ["CONSTRAINT", "check constraint", checkConstraints(properties)],
    ["GENERATED_COLUMNS", "generated column", generated],
  ] as const;
  for (const [condition, noun, candidates] of dependents) {
    const user = candidates.find(
      ({ text }) => text !== undefined && columnsUsedBy(parseExpression(text)).some(overlaps),
    );
    if (!user) continue;
    const text = `Cannot alter column ${path.join(".")} because it is referenced by the ${noun} ${user.name} -> ${user.text}.`;
    throw sparkError(`DELTA_${condition}_DEPENDENT_COLUMN_CHANGE`, text, { sqlState: "42K09" });
  }
}

function fieldExists(action: string, path: string[], struct: StructType): SparkError {
  const text = `Cannot ${action} column, because ${quoted(path)} already exists in "${sqlTypeName(struct)}".`;
  return sparkError("FIELD_ALREADY_EXISTS", text, { sqlState: "42710" });
}

function indexIn(struct: StructType, name: string): number {
  const index = struct.fields.findIndex((field) => sameName(field.name, name));
  if (index >= 0) return index;
  throw sparkError("DELTA_COLUMN_NOT_FOUND_IN_SCHEMA", `Couldn't find column ${name} in:\n${treeString(struct)}`, {
    sqlState: "42703",
  });
}

function editField(schema: StructType, path: string[], edit: (field: Field, parent: StructType) => Field): StructType {
  return editStruct(schema, path.slice(0, -1), (struct) => {
    const at = indexIn(struct, path[path.length - 1]);
    return struct.fields.with(at, edit(struct.fields[at], struct));
  });
}

/** Changes the fields of the struct at `path`, which passes through an array as `element`. */
function editStruct<T extends DataType>(type: T, path: string[], edit: (struct: StructType) => Field[]): T;
function editStruct(type: DataType, path: string[], edit: (struct: StructType) => Field[]): DataType {
  const [step, ...rest] = path;
  if (type.kind === "array" && step?.toLowerCase() === "element")
    return { ...type, element: editStruct(type.element, rest, edit) };
  if (type.kind === "map" && step?.toLowerCase() === "value")
    return { ...type, value: editStruct(type.value, rest, edit) };
  if (type.kind !== "struct") throw notSupported(`altering the inside of a column of type ${sqlTypeName(type)}`);
  if (step === undefined) return structOf(edit(type));
  const at = indexIn(type, step);
  return structOf(type.fields.with(at, { ...type.fields[at], type: editStruct(type.fields[at].type, rest, edit) }));
}
