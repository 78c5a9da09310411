/** The schema location: `_schemas/0`, `1`… hold each schema that Auto Loader has inferred. */
import * as z from "zod";
import type { Json } from "@/lib/common/json";
import type { StructType } from "@/lib/sql/types/data-type";
import { fromSparkJson, toSparkJson } from "@/lib/sql/types/spark-json";
import type { FileStore } from "@/lib/storage/file-store";
import { highestNumberIn, readRecord, record } from "@/lib/streaming/records";

export interface InferredSchema {
  data: StructType;
  partitions: StructType;
}

const struct = z.string().transform((text, issues) => {
  const type = fromSparkJson(JSON.parse(text) as Json);
  if (type.kind === "struct") return type;
  issues.addIssue("not a struct");
  return z.NEVER;
});

const shape = z.tuple([z.object({ dataSchemaJson: struct, partitionSchemaJson: struct })]);

const schemaFolder = (location: string): string => `${location}/_schemas`;

export async function readSchema(files: FileStore, location: string): Promise<InferredSchema | undefined> {
  const version = highestNumberIn(files, schemaFolder(location));
  if (version < 0) return undefined;
  const [stored] = await readRecord(files, `${schemaFolder(location)}/${version}`, shape);
  return { data: stored.dataSchemaJson, partitions: stored.partitionSchemaJson };
}

/** Stores `schema` as the next version. */
export function storeSchema(files: FileStore, location: string, { data, partitions }: InferredSchema): Promise<void> {
  const folder = schemaFolder(location);
  const line = {
    dataSchemaJson: JSON.stringify(toSparkJson(data)),
    partitionSchemaJson: JSON.stringify(toSparkJson(partitions)),
  };
  return files.apply([record(`${folder}/${highestNumberIn(files, folder) + 1}`, [line])]);
}
