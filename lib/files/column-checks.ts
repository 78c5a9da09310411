import { notSupported, sparkError } from "@/lib/common/errors";
import type { FileFormat } from "@/lib/formats/options";
import { isAnsiInterval } from "@/lib/sql/types/coercion";
import {
  containsType,
  findField,
  isNested,
  sameType,
  type DataType,
  type Field,
  type StructType,
} from "@/lib/sql/types/data-type";
import { sqlTypeName } from "@/lib/sql/types/text";
import { FIXED_SCHEMAS } from "./infer";

const FORMAT_NAMES = { csv: "CSV", json: "JSON", parquet: "Parquet", text: "Text", binaryFile: "binaryFile" };

/** Rejects data columns that files of `format` cannot hold. */
export function checkColumns(format: FileFormat, schema: StructType, use: "read" | "write"): void {
  checkNames(schema);
  if (use === "write" && schema.fields.length === 0) {
    const text = `The ${FORMAT_NAMES[format]} datasource does not support writing empty or nested empty schemas. Please make sure the data schema has at least one or more column(s).`;
    throw sparkError("EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE", text, { sqlState: "0A000" });
  }
  const wrong = schema.fields.find((each) => !holds(format, each, use));
  if (wrong) {
    throw sparkError(
      "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
      `The ${FORMAT_NAMES[format]} datasource doesn't support the column \`${wrong.name}\` of the type "${sqlTypeName(wrong.type)}".`,
      { sqlState: "0A000" },
    );
  }
  if (format === "parquet" && use === "write" && containsType(schema, isAnsiInterval)) {
    // Parquet has no such type, and the lab does not store Spark's schema beside the numbers.
    throw notSupported("INTERVAL columns in Parquet files", "Cast the column to STRING or BIGINT.");
  }
  if (format === "text" && schema.fields.length !== 1) {
    throw sparkError(
      "TEXT_DATASOURCE_WITH_MULTI_COLUMNS",
      `Text data source supports only a single column, and you have ${schema.fields.length} columns.`,
    );
  }
}

function holds(format: FileFormat, { name, type }: Field, use: "read" | "write"): boolean {
  if (format === "text") return type.kind === "string";
  if (format === "binaryFile")
    return sameType(type, findField(FIXED_SCHEMAS.binaryFile, name)?.type ?? { kind: "null" });
  if (type.kind === "calendarInterval") return false;
  if (format === "json") return true;
  if (type.kind === "null") return format === "parquet" && use === "write";
  return format === "parquet" || !(isNested(type) || type.kind === "variant");
}

function checkNames(type: DataType): void {
  if (type.kind === "array") checkNames(type.element);
  if (type.kind === "map") checkNames(type.value);
  if (type.kind !== "struct") return;
  const seen = new Set<string>();
  for (const each of type.fields) {
    const name = each.name.toLowerCase();
    if (seen.has(name)) {
      throw sparkError(
        "COLUMN_ALREADY_EXISTS",
        `The column \`${name}\` already exists. Choose another name or rename the existing column.`,
        { sqlState: "42711" },
      );
    }
    seen.add(name);
    checkNames(each.type);
  }
}
