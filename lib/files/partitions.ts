/** Columns whose values stand in folder names, as in `year=2024/month=1`. */
import { encodeText } from "@/lib/common/text";
import { sparkError, type SparkError } from "@/lib/common/errors";
import { NULL_PARTITION } from "@/lib/delta/partition-folder";
import { commonScalarType, decimalTypeOf, integerType } from "@/lib/formats/values/infer-value";
import { readDouble } from "@/lib/formats/values/numbers";
import { DATE, DOUBLE, field, isNested, NULL, sameName, STRING, TIMESTAMP } from "@/lib/sql/types/data-type";
import type { DataType, Field } from "@/lib/sql/types/data-type";
import { sqlTypeName } from "@/lib/sql/types/text";
import { parseDateText, parseTimestampText } from "@/lib/sql/values/datetime";
import { parseDecimal, rescale } from "@/lib/sql/values/decimal";
import { parentOf } from "@/lib/storage/path";
import type { DataFile } from "./listing";

type Partition = [name: string, value: string | null];

const unescapeName = (text: string): string =>
  text.replace(/%([\dA-F]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));

/** The `key=value` folders between `base` and the file. */
export function partitionsOf(path: string, base = ""): Partition[] {
  return parentOf(path)
    .slice(base.length)
    .split("/")
    .flatMap((folder): Partition[] => {
      const equals = folder.indexOf("=");
      const value = folder.slice(equals + 1);
      const isNull = value === NULL_PARTITION || value === "";
      return equals > 0 ? [[unescapeName(folder.slice(0, equals)), isNull ? null : unescapeName(value)]] : [];
    });
}

export function partitionValue(partitions: Partition[], name: string): string | null {
  return partitions.findLast(([key]) => sameName(key, name))?.[1] ?? null;
}

/** The distinct lists of partition names. A file outside any partition folder has an empty one. */
export function layoutsOf(partitions: Partition[][]): string[][] {
  const layouts = partitions.map((each) => each.map(([name]) => name));
  return [...new Map(layouts.map((names) => [names.join("/").toLowerCase(), names])).values()];
}

export function partitionFields(partitions: Partition[][], names: string[], inferTypes: boolean): Field[] {
  return names.map((name) => {
    const values = new Set(partitions.map((each) => partitionValue(each, name)));
    const type = inferTypes ? [...values].map(typeOfValue).reduce(commonPartitionType, NULL) : STRING;
    return field(name, type === NULL ? STRING : type);
  });
}

/** Auto Loader's partition columns: the given ones, or those that all files share. */
export function inferPartitions(
  files: DataFile[],
  root: string,
  { inferTypes, columns }: { inferTypes: boolean; columns?: string[] },
): Field[] {
  const partitions = files.map(({ path }) => partitionsOf(path, root));
  const layouts = layoutsOf(partitions);
  return partitionFields(partitions, columns ?? (layouts.length === 1 ? layouts[0] : []), inferTypes);
}

/** A folder's name holds one plain value. */
export function checkPartitionType({ name, type }: Field): void {
  if (!isNested(type) && type.kind !== "variant") return;
  const text = `Cannot use "${sqlTypeName(type)}" for partition column \`${name}\`.`;
  throw sparkError("INVALID_PARTITION_COLUMN_DATA_TYPE", text, { sqlState: "0A000" });
}

export function conflictingPartitions(layouts: string[][]): SparkError {
  const lists = layouts.map((names, i) => `Partition column name list #${i}: ${names.join(", ")}`).join("\n");
  return sparkError(
    "CONFLICTING_PARTITION_COLUMN_NAMES",
    `Conflicting partition column names detected:\n${lists}\nFolders at the same level should have the same name before their "=".`,
    { exception: "SparkRuntimeException", sqlState: "KD009" },
  );
}

function typeOfValue(text: string | null): DataType {
  if (text === null) return NULL;
  const bytes = encodeText(text);
  const exact = parseDecimal(text);
  const unscaled = exact && exact.scale <= 0 ? rescale(exact.unscaled, exact.scale, 0) : undefined;
  const whole =
    integerType(bytes, 0, bytes.length) ?? (unscaled !== undefined && decimalTypeOf({ unscaled, scale: 0 }));
  if (whole) return whole;
  if (readDouble(bytes, 0, bytes.length) !== undefined) return DOUBLE;
  if (/^\d{4}-\d\d-\d\d$/.test(text) && parseDateText(text) !== undefined) return DATE;
  const isTimestamp = /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d)?$/.test(text) && parseTimestampText(text) !== undefined;
  return isTimestamp ? TIMESTAMP : STRING;
}

/** A double could not hold every long or decimal exactly. */
function commonPartitionType(a: DataType, b: DataType): DataType {
  const kinds = [a.kind, b.kind];
  const isLossy = kinds.includes("double") && (kinds.includes("long") || kinds.includes("decimal"));
  return isLossy ? STRING : commonScalarType(a, b);
}
