/**
 * How Spark's types are held in DuckDB and Arrow. Columns and struct fields are named by
 * position, so users' text never becomes an identifier and names may repeat or differ by case.
 */
import * as arrow from "apache-arrow";
import { field, INT, LONG, structOf, type DataType, type Field, type StructType } from "../types/data-type";

export const columnName = (index: number): string => `c${index}`;
export const fieldName = (index: number): string => `f${index}`;

const INTERVAL_PARTS = structOf([field("months", INT), field("days", INT), field("microseconds", LONG)]);
/** DuckDB has no struct without fields. */
const EMPTY_STRUCT = structOf([field("", INT)]);

type Borrowed = "null" | "variant" | "timestampNtz" | "calendarInterval" | "yearMonthInterval" | "dayTimeInterval";
export type StoredType = Exclude<DataType, { kind: Borrowed }>;

/** The type whose representation `type` uses. */
export function storedType(type: DataType): StoredType {
  switch (type.kind) {
    case "null":
    case "yearMonthInterval":
      return { kind: "int" };
    case "dayTimeInterval":
      return { kind: "long" };
    case "variant":
      return { kind: "string" };
    case "timestampNtz":
      return { kind: "timestamp" };
    case "calendarInterval":
      return INTERVAL_PARTS;
    case "struct":
      return type.fields.length > 0 ? type : EMPTY_STRUCT;
    default:
      return type;
  }
}

const SCALARS = {
  boolean: ["BOOLEAN", new arrow.Bool()],
  byte: ["TINYINT", new arrow.Int8()],
  short: ["SMALLINT", new arrow.Int16()],
  int: ["INTEGER", new arrow.Int32()],
  long: ["BIGINT", new arrow.Int64()],
  float: ["FLOAT", new arrow.Float32()],
  double: ["DOUBLE", new arrow.Float64()],
  string: ["VARCHAR", new arrow.Utf8()],
  binary: ["BLOB", new arrow.Binary()],
  date: ["DATE", new arrow.DateDay()],
  timestamp: ["TIMESTAMP", new arrow.TimestampMicrosecond()],
} as const;

export function duckType(dataType: DataType): string {
  const type = storedType(dataType);
  switch (type.kind) {
    case "decimal":
      return `DECIMAL(${type.precision},${type.scale})`;
    case "array":
      return `${duckType(type.element)}[]`;
    case "map":
      return `MAP(${duckType(type.key)}, ${duckType(type.value)})`;
    case "struct":
      return `STRUCT(${type.fields.map((each, i) => `${fieldName(i)} ${duckType(each.type)}`).join(", ")})`;
    default:
      return SCALARS[type.kind][0];
  }
}

export function arrowType(dataType: DataType): arrow.DataType {
  const type = storedType(dataType);
  switch (type.kind) {
    case "decimal":
      return new arrow.Decimal(type.scale, type.precision, 128);
    case "array":
      return new arrow.List(new arrow.Field("element", arrowType(type.element), true));
    case "map": {
      const key = new arrow.Field("key", arrowType(type.key), false);
      const value = new arrow.Field("value", arrowType(type.value), true);
      const entries = new arrow.Struct<{ key: arrow.DataType; value: arrow.DataType }>([key, value]);
      return new arrow.Map_(new arrow.Field("entries", entries, false));
    }
    case "struct":
      return new arrow.Struct(type.fields.map((each, i) => new arrow.Field(fieldName(i), arrowType(each.type), true)));
    default:
      return SCALARS[type.kind][1];
  }
}

/** A select list that gives `c0, c1…` exactly these types, as rows that leave DuckDB unread must have. */
export const exactColumns = (fields: Field[]): string =>
  fields.map(({ type }, i) => `CAST(${columnName(i)} AS ${duckType(type)})`).join(", ");

/** The column list of a DuckDB table. DuckDB needs a column, so a schema without any gets a blank one. */
export function duckColumns(schema: StructType): string {
  const { fields } = schema.fields.length > 0 ? schema : EMPTY_STRUCT;
  return fields.map((each, i) => `${columnName(i)} ${duckType(each.type)}`).join(", ");
}
