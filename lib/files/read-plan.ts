import { sparkError } from "@/lib/common/errors";
import { OptionSet, type FileFormat } from "@/lib/formats/options";
import type { RowLayout } from "@/lib/formats/row-sink";
import type { Options } from "@/lib/sql/plan/relation";
import { sameName, type Field, type StructType } from "@/lib/sql/types/data-type";
import { checkPartitionType } from "./partitions";

/** All that decides how files become rows. It is JSON, so that a DataFrame can keep it. */
export interface ReadPlan {
  format: FileFormat;
  options: Options;
  /** Every output column in order, with the partition and rescue columns. */
  schema: StructType;
  partitionColumns: string[];
  /** Partition columns that the files hold too, which matters where values bind by position. */
  shadowedColumns?: string[];
  rescuedColumn?: string;
  /** Auto Loader inferred the schema, so CSV has a header by default and binds by name. */
  isInferred: boolean;
  /** What `_metadata.file_path` has before `/Volumes`. */
  pathPrefix: "" | "dbfs:";
}

export const readerOptions = (format: FileFormat, raw: Options): OptionSet => new OptionSet(raw, ["files", format]);

export const hasHeader = (options: OptionSet, isAutoLoaderSchema: boolean): boolean =>
  options.has("header") ? options.flag("header") : isAutoLoaderSchema;

/** A plan's columns by where their values come from. */
export interface ColumnRoles {
  data: Field[];
  partitions: Field[];
  corrupt?: Field;
  rescued?: Field;
}

export function columnRoles({ format, options, schema, partitionColumns, rescuedColumn }: ReadPlan): ColumnRoles {
  const corruptName = readerOptions(format, options).text("columnNameOfCorruptRecord");
  const partitions = schema.fields.filter(({ name }) => partitionColumns.some((each) => sameName(each, name)));
  partitions.forEach(checkPartitionType);
  const rescued = schema.fields.find(({ name }) => rescuedColumn !== undefined && sameName(name, rescuedColumn));
  const corrupt = schema.fields.find(({ name }) => name === corruptName);
  const wrong = [corrupt, rescued].find((each) => each && each.type.kind !== "string");
  if (wrong) {
    throw sparkError(
      "INVALID_CORRUPT_RECORD_TYPE",
      `The column \`${wrong.name}\` must have the nullable STRING type.`,
      {
        sqlState: "42804",
      },
    );
  }
  const data = schema.fields.filter((each) => each !== corrupt && each !== rescued && !partitions.includes(each));
  return { data, partitions, corrupt, rescued };
}

/** What must be read to give the `wanted` columns. Rescue needs every column, as any value may end up there. */
export function rowLayout(plan: ReadPlan, roles: ColumnRoles, wanted: Field[]): RowLayout {
  const wants = (field?: Field): boolean => field !== undefined && wanted.includes(field);
  return {
    fields: wants(roles.rescued) ? roles.data : roles.data.filter(wants),
    keepsCorruptRecords: wants(roles.corrupt),
    rescues: roles.rescued !== undefined,
    mode: readerOptions(plan.format, plan.options).text("mode") ?? "PERMISSIVE",
  };
}
