import { sparkError } from "@/lib/common/errors";
import { canWiden } from "@/lib/delta/widening";
import { readParquetSchema } from "@/lib/formats/parquet/read";
import { arrayOf, asNullable, field, findField, mapOf, sameType, structOf } from "@/lib/sql/types/data-type";
import type { DataType, StructType } from "@/lib/sql/types/data-type";
import { sqlTypeName } from "@/lib/sql/types/text";

export class ParquetSchemaFinder {
  private merged?: StructType;

  /** Where two files' types clash Spark fails, while Auto Loader picks one and rescues the other's values. */
  constructor(
    private readonly mergesFiles: boolean,
    private readonly settlesClashes: boolean,
  ) {}

  get wantsMore(): boolean {
    return this.mergesFiles || !this.merged;
  }

  add(bytes: Uint8Array): void {
    if (bytes.length > 0) this.merged = this.mergeStructs(this.schema(), asNullable(readParquetSchema(bytes)));
  }

  schema(): StructType {
    return this.merged ?? structOf([]);
  }

  private mergeStructs(a: StructType, b: StructType): StructType {
    const shared = a.fields.map(({ name, type }) => field(name, this.merge(type, findField(b, name)?.type ?? type)));
    return structOf([...shared, ...b.fields.filter(({ name }) => !findField(a, name))]);
  }

  private merge(a: DataType, b: DataType): DataType {
    if (sameType(a, b)) return a;
    if (a.kind === "struct" && b.kind === "struct") return this.mergeStructs(a, b);
    if (a.kind === "array" && b.kind === "array") return arrayOf(this.merge(a.element, b.element));
    if (a.kind === "map" && b.kind === "map") return mapOf(this.merge(a.key, b.key), this.merge(a.value, b.value));
    const differsInPrecision = a.kind === "decimal" && b.kind === "decimal" && a.scale === b.scale;
    if (this.settlesClashes || differsInPrecision) return canWiden(a, b) ? b : a;
    throw sparkError(
      "CANNOT_MERGE_SCHEMAS",
      `Failed merging schemas: one file has "${sqlTypeName(a)}" where another has "${sqlTypeName(b)}".`,
      { exception: "SparkException", sqlState: "42KD9" },
    );
  }
}
