/**
 * The schema as the log holds it. VARIANT is JSON text in the lab, so the log calls it a string,
 * which is true of the files, and the column's metadata keeps its real type.
 */
import { containsKind, structOf, withKindAsText, type DataType, type StructType } from "@/lib/sql/types/data-type";
import { fromSparkJson, toSparkJson } from "@/lib/sql/types/spark-json";
import { withMetadata } from "./schema";

const REAL_TYPE = "bronzeLab.type";

export function toSchemaString({ fields }: StructType): string {
  const stored = fields.map((field) =>
    containsKind(field.type, "variant")
      ? withMetadata(
          { ...field, type: withoutVariants(field.type) },
          { [REAL_TYPE]: JSON.stringify(toSparkJson(field.type)) },
        )
      : field,
  );
  return JSON.stringify(toSparkJson(structOf(stored)));
}

export function parseSchemaString(text: string): StructType {
  const { fields } = fromSparkJson(JSON.parse(text)) as StructType;
  return structOf(
    fields.map((field) => {
      const real = field.metadata?.[REAL_TYPE];
      if (typeof real !== "string") return field;
      return withMetadata({ ...field, type: fromSparkJson(JSON.parse(real)) }, { [REAL_TYPE]: undefined });
    }),
  );
}

/** The type as a data file holds it. */
export const withoutVariants = (type: DataType): DataType => withKindAsText(type, "variant");
