/** Appending to a table and overwriting it, for DataFrames, INSERT, COPY INTO and streams alike. */
import { sparkError, type SparkError } from "@/lib/common/errors";
import { partitionKey, totalBytes, totalRecords, type AddFile } from "@/lib/delta/actions";
import { withCheckedRows, type Check } from "@/lib/delta/checks";
import type { Clause } from "@/lib/delta/clauses";
import { commit, type Change, type Operation } from "@/lib/delta/commit";
import { encodeQuery } from "@/lib/delta/encode-query";
import type { NewFile } from "@/lib/delta/file-writer";
import { afterNumbering, withIdentities } from "@/lib/delta/identity";
import type { Snapshot } from "@/lib/delta/log";
import { mergeSchemas, schemaMismatch, type MergeRules } from "@/lib/delta/merge-schemas";
import { isEnabled, normalizeProperties, PROPERTY, type Properties } from "@/lib/delta/properties";
import { Rewrite } from "@/lib/delta/rewrite";
import { checkNoDuplicates, finishShape, type TableShape } from "@/lib/delta/schema";
import type { Context } from "@/lib/session/context";
import type { Expression } from "@/lib/sql/plan/expression";
import type { Relation } from "@/lib/sql/plan/relation";
import { withSql, type Query } from "@/lib/sql/query";
import { lookUp } from "@/lib/sql/session";
import { findField, sameType, type StructType } from "@/lib/sql/types/data-type";
import {
  analyzeBatch,
  checkCanCreate,
  checkLocation,
  isTaken,
  newShape,
  registration,
  storableSchema,
} from "./create-table";
import { exclusively } from "./lock";
import { explainingRefusals } from "./mistakes";
import { checkChangeable, locateTable, type TableRef } from "./tables";

export interface Written {
  files: number;
  rows: number;
  bytes: number;
  removedFiles: number;
}

export interface TableWrite extends Pick<
  Change,
  "txn" | "userMetadata" | "readFiles" | "alongside" | "afterDataFiles"
> {
  rows: Relation;
  mode: "append" | "overwrite";
  operation(written: Written): Operation;
  mergeSchema?: boolean;
  overwriteSchema?: boolean;
  /** A stream's values are cast to the table's types where nothing is lost. */
  castToTable?: boolean;
  /** INSERT's binding: the rows' schema under the table's names. With it, any valid cast is made. */
  bind?(data: StructType): StructType;
  partitionBy?: string[];
  /** For a table that this write creates. */
  clusterBy?: string[];
  location?: string;
  properties?: Properties;
  /** Narrows an overwrite to the rows that match, or to the partitions that are written. */
  replaceWhere?: Expression;
  replacesPartitions?: boolean;
  /** Paths for COPY INTO to remember. */
  copiedFiles?: string[];
  onMismatch?(table: StructType, data: StructType): SparkError;
  /** Makes every check and stores nothing. */
  dryRun?: boolean;
}

export interface WriteResult extends Written {
  version: number;
  /** The table already had this `txn`. */
  isSkipped: boolean;
}

type FileChanges = Pick<Change, "changeData"> & { written: NewFile[]; removed: AddFile[]; copiedRows?: number };

export function isAutoMerge({ session }: Context): boolean {
  return lookUp(session.settings, "spark.databricks.delta.schema.autoMerge.enabled")?.toLowerCase() === "true";
}

/** Creates the table when there is none. */
export function writeTable(context: Context, ref: TableRef, write: TableWrite): Promise<WriteResult> {
  return exclusively(context, (context) =>
    explainingRefusals(context, async () => {
      const place = await locateTable(context, ref, write.location);
      const { latest } = place.log;
      const { txn, copiedFiles, alongside = [] } = write;
      checkChangeable(place, "WRITE");
      checkLocation(context, place, write.location);
      if (!latest) checkCanCreate(context, place);
      if (latest && txn && (latest.txnVersion(txn.appId) ?? -Infinity) >= txn.version) {
        await context.files.apply(alongside);
        return { version: latest.version, files: 0, rows: 0, bytes: 0, removedFiles: 0, isSkipped: true };
      }

      const query = await analyzeBatch(context, write.rows);
      const schema = write.bind?.(query.schema) ?? query.schema;
      const merged = shapeAfter(context, latest, schema, write);
      const { copiedRows = 0, ...changes } = await fileChanges(context, latest, merged, { ...query, schema }, write);
      const adds = changes.written.map(({ add }) => add);
      const rows = totalRecords(adds) - copiedRows;
      const written = { files: adds.length, rows, bytes: totalBytes(adds), removedFiles: changes.removed.length };
      if (write.dryRun) return { ...written, version: latest?.version ?? -1, isSkipped: false };

      const shape = afterNumbering(merged, ({ name }) => (findField(schema, name) ? 0 : rows));
      const entry = { kind: "table", path: place.path, createdAt: Date.now() } as const;
      const { version } = await commit(context, place.log, {
        ...changes,
        operation: write.operation(written),
        shape: shape === latest ? undefined : shape,
        isBlindAppend: write.mode === "append",
        txn,
        copyInto: copiedFiles && { files: copiedFiles },
        userMetadata: write.userMetadata,
        readFiles: write.readFiles,
        alongside: [...(isTaken(place) ? [] : registration(place, entry)), ...alongside],
        afterDataFiles: write.afterDataFiles,
      });
      return { ...written, version, isSkipped: false };
    }),
  );
}

/** `latest` itself when nothing about it changes. */
function shapeAfter(context: Context, latest: Snapshot | undefined, data: StructType, write: TableWrite): TableShape {
  if (data.fields.length === 0) {
    throw sparkError("DELTA_EMPTY_DATA", "Data used in creating the Delta table doesn't have any columns.", {
      sqlState: "428GU",
    });
  }
  checkNoDuplicates(data);
  if (!latest) return newShape(context, storableSchema(data), write);
  const { partitionBy = [], mode } = write;
  const { properties } = latest;
  if (mode === "overwrite" && write.overwriteSchema) {
    if (write.replaceWhere || write.replacesPartitions) {
      const text = "'overwriteSchema' cannot be used when only some rows or partitions are overwritten.";
      throw sparkError("DELTA_OVERWRITE_SCHEMA_WITH_DYNAMIC_PARTITION_OVERWRITE", text, { sqlState: "42613" });
    }
    return finishShape(
      {
        schema: storableSchema(data),
        partitionColumns: partitionBy,
        properties: { ...properties, ...normalizeProperties(write.properties) },
      },
      latest,
    );
  }
  if (partitionBy.length > 0 && String(partitionBy).toLowerCase() !== String(latest.partitionColumns).toLowerCase()) {
    throw sparkError(
      "DELTA_PARTITION_COLUMN_MISMATCH",
      `Partition columns do not match the partition columns of the table.\nGiven: [${partitionBy}]\nTable: [${latest.partitionColumns}]`,
      { sqlState: "42KDG" },
    );
  }
  const evolves = write.mergeSchema === true || isAutoMerge(context);
  const casts: MergeRules["casts"] = write.bind ? "any" : write.castToTable ? "lossless" : "none";
  const schema = mergeSchemas(latest.schema, data, {
    casts,
    evolves,
    widens: isEnabled(properties, PROPERTY.typeWidening),
  });
  if (sameType(schema, latest.schema)) return latest;
  if (evolves) return finishShape({ schema, partitionColumns: latest.partitionColumns, properties }, latest);
  throw write.onMismatch?.(latest.schema, data) ?? schemaMismatch(latest.id, latest.schema, data, mode === "overwrite");
}

async function fileChanges(
  context: Context,
  latest: Snapshot | undefined,
  shape: TableShape,
  query: Query,
  write: TableWrite,
): Promise<FileChanges> {
  const condition = write.mode === "overwrite" ? write.replaceWhere : undefined;
  const checks: Check[] = [];
  if (condition) {
    const text = "Written data does not conform to partial table overwrite condition. It has a row with values:";
    checks.push({ condition, error: "DELTA_REPLACE_WHERE_MISMATCH", sqlState: "44000", text });
  }
  if (condition && latest && latest.fileCount > 0) {
    return withSql(context, query, (given) =>
      Rewrite.run(context, { snapshot: latest, shape, qualifier: [] }, async (rewrite) => {
        const rows = withIdentities(shape, { schema: query.schema, sql: given });
        const deletion: Clause = { action: "delete", assignments: [] };
        await rewrite.apply({ kind: "filter", input: rewrite.target, condition }, [deletion]);
        await withCheckedRows(context, shape, rows, (sql) => rewrite.insert(sql), checks);
      }),
    );
  }
  const written = await encodeQuery(context, shape, query, checks);
  if (!latest || write.mode === "append") return { written, removed: [] };
  const replaced = new Set(written.map(({ add }) => partitionKey(add)));
  const isDynamic = write.replacesPartitions && shape.partitionColumns.length > 0;
  return { written, removed: latest.files().filter((file) => !isDynamic || replaced.has(partitionKey(file))) };
}
