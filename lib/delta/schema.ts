/** What Delta demands of a schema, and the two other views of it: the files' and a query's. */
import { sparkError } from "@/lib/common/errors";
import type { Json } from "@/lib/common/json";
import {
  asNullable,
  childTypes,
  containsType,
  findField,
  isNested,
  sameName,
  structOf,
} from "@/lib/sql/types/data-type";
import type { DataType, Field, StructType } from "@/lib/sql/types/data-type";
import { sqlTypeName } from "@/lib/sql/types/text";
import { hasColumnMapping, PROPERTY, type Properties } from "./properties";

export const FIELD_KEY = {
  comment: "comment",
  default: "CURRENT_DEFAULT",
  generated: "delta.generationExpression",
  identityStart: "delta.identity.start",
  identityStep: "delta.identity.step",
  identityMark: "delta.identity.highWaterMark",
  identityAllowsExplicit: "delta.identity.allowExplicitInsert",
  sizedType: "__CHAR_VARCHAR_TYPE_STRING",
  id: "delta.columnMapping.id",
  physicalName: "delta.columnMapping.physicalName",
  typeChanges: "delta.typeChanges",
} as const;

/** The part of a table's metadata that statements change. */
export interface TableShape {
  schema: StructType;
  partitionColumns: string[];
  properties: Properties;
}

export function fieldText(field: Field, key: string): string | undefined {
  const value = field.metadata?.[key];
  return typeof value === "string" ? value : undefined;
}

/** The field with those metadata entries set, or removed where they are undefined. */
export function withMetadata(field: Field, entries: Record<string, Json | undefined>): Field {
  const { metadata, ...bare } = field;
  const kept = Object.entries({ ...metadata, ...entries }).filter(
    (entry): entry is [string, Json] => entry[1] !== undefined,
  );
  return kept.length > 0 ? { ...bare, metadata: Object.fromEntries(kept) } : bare;
}

/** Changes every field at every depth, innermost first. */
function mapFields<T extends DataType>(type: T, change: (field: Field) => Field): T;
function mapFields(type: DataType, change: (field: Field) => Field): DataType {
  switch (type.kind) {
    case "struct":
      return structOf(type.fields.map((field) => change({ ...field, type: mapFields(field.type, change) })));
    case "array":
      return { ...type, element: mapFields(type.element, change) };
    case "map":
      return { ...type, key: mapFields(type.key, change), value: mapFields(type.value, change) };
    default:
      return type;
  }
}

function structsIn(type: DataType): StructType[] {
  return [...(type.kind === "struct" ? [type] : []), ...childTypes(type).flatMap(structsIn)];
}

export const physicalName = (field: Field): string => fieldText(field, FIELD_KEY.physicalName) ?? field.name;

/** The schema under the names that the data files use. */
export function physicalSchema(schema: StructType): StructType {
  return mapFields(asNullable(schema), (field) => ({ ...field, name: physicalName(field) }));
}

/** The schema without Delta's bookkeeping, which must not travel into another table. */
export function visibleSchema<T extends DataType>(schema: T): T {
  const hidden = Object.values(FIELD_KEY).filter((key) => key !== FIELD_KEY.comment);
  return mapFields(schema, (field) => withMetadata(field, Object.fromEntries(hidden.map((key) => [key, undefined]))));
}

export const isPartitionColumn = ({ partitionColumns }: TableShape, field: Field): boolean =>
  partitionColumns.some((name) => sameName(name, field.name));

/** Checks a new or changed shape, and gives new fields their physical names. */
export function finishShape(shape: TableShape, previous?: TableShape): TableShape {
  checkNames(shape);
  checkTypes(shape.schema);
  const partitionColumns = resolvePartitionColumns(shape);
  if (!hasColumnMapping(shape.properties)) return { ...shape, partitionColumns };
  // Files written before column mapping was turned on hold the columns' own names.
  const keepsNames = previous !== undefined && !hasColumnMapping(previous.properties);
  let lastId = Number(previous?.properties[PROPERTY.maxColumnId] ?? shape.properties[PROPERTY.maxColumnId] ?? 0);
  const schema = mapFields(shape.schema, (field) =>
    fieldText(field, FIELD_KEY.physicalName) === undefined
      ? withMetadata(field, {
          [FIELD_KEY.id]: ++lastId,
          [FIELD_KEY.physicalName]: keepsNames ? field.name : `col-${crypto.randomUUID()}`,
        })
      : field,
  );
  return { schema, partitionColumns, properties: { ...shape.properties, [PROPERTY.maxColumnId]: String(lastId) } };
}

export function checkNoDuplicates(schema: StructType): void {
  for (const { fields } of structsIn(schema)) {
    const names = fields.map(({ name }) => name.toLowerCase());
    if (new Set(names).size === names.length) continue;
    const repeated = new Set(names.filter((name, index) => names.indexOf(name) !== index));
    throw sparkError(
      "DELTA_DUPLICATE_COLUMNS_FOUND",
      `Found duplicate column(s) in the data to save: ${[...repeated].join(", ")}`,
      {
        sqlState: "42711",
      },
    );
  }
}

function invalidNames(schema: StructType): string[] {
  return structsIn(schema).flatMap(({ fields }) =>
    fields.map(({ name }) => name).filter((name) => /[ ,;{}()\n\t=]/.test(name)),
  );
}

function checkNames({ schema, properties }: TableShape): void {
  checkNoDuplicates(schema);
  const invalid = hasColumnMapping(properties) ? [] : invalidNames(schema);
  if (invalid.length === 0) return;
  throw sparkError(
    "DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES",
    "Found invalid character(s) among ' ,;{}()\\n\\t=' in the column names of your schema.\n" +
      `Invalid column names: ${invalid.join(", ")}.\n` +
      "Please use other characters and try again.\nAlternatively, enable Column Mapping to keep using these characters.",
    { sqlState: "42K05" },
  );
}

function checkTypes(schema: StructType): void {
  for (const { name, type } of schema.fields) {
    if (containsType(type, ({ kind }) => kind.endsWith("Interval"))) {
      throw sparkError(
        "DELTA_UNSUPPORTED_DATA_TYPES",
        `Found columns using unsupported data types: [${name}: ${sqlTypeName(type)}]. Delta tables cannot store intervals.`,
        { sqlState: "0AKDC" },
      );
    }
    if (isNested(type) && containsType(type, ({ kind }) => kind === "null")) {
      throw sparkError(
        "DELTA_COMPLEX_TYPE_COLUMN_CONTAINS_NULL_TYPE",
        `Found nested NullType in column ${name} which is of ${sqlTypeName(type)}. Delta doesn't support writing NullType in complex types.`,
        { sqlState: "22005" },
      );
    }
    if (containsType(type, (inner) => inner.kind === "struct" && inner.fields.length === 0)) {
      throw sparkError("DELTA_EMPTY_DATA", `Column ${name} holds a struct without fields, which Delta cannot store.`, {
        sqlState: "428GU",
      });
    }
  }
}

function resolvePartitionColumns({ schema, partitionColumns }: TableShape): string[] {
  const names = partitionColumns.map((name) => {
    const field = findField(schema, name);
    if (!field) {
      const known = schema.fields.map((each) => each.name).join(", ");
      throw sparkError(
        "DELTA_PARTITION_COLUMN_NOT_FOUND",
        `Partition column \`${name}\` not found in schema [${known}]`,
        {
          sqlState: "42703",
        },
      );
    }
    if (field.metadata?.[FIELD_KEY.identityStep] !== undefined) {
      const text = `PARTITIONED BY IDENTITY column ${name} is not supported.`;
      throw sparkError("DELTA_IDENTITY_COLUMNS_PARTITION_NOT_SUPPORTED", text, { sqlState: "42601" });
    }
    if (isNested(field.type) || ["variant", "null", "binary"].includes(field.type.kind)) {
      throw sparkError(
        "DELTA_INVALID_PARTITION_COLUMN_TYPE",
        `Using column ${name} of type ${sqlTypeName(field.type)} as a partition column is not supported.`,
        { sqlState: "42996" },
      );
    }
    return field;
  });
  checkNoDuplicates(structOf(names));
  if (names.length > 0 && names.length === schema.fields.length) {
    throw sparkError("DELTA_CANNOT_USE_ALL_COLUMNS_FOR_PARTITION", "Cannot use all columns for partition columns.", {
      sqlState: "428FT",
    });
  }
  return names.map(({ name }) => name);
}
