import { createTable } from "@/lib/catalog/create-table";
import { findTable, type Table, type TableRef } from "@/lib/catalog/tables";
import { writeTable } from "@/lib/catalog/write-table";
import { sparkError } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import { asNullable, type StructType } from "@/lib/sql/types/data-type";
import type { StreamSpec } from "../stream-spec";
import { noteSkippedBatch, type Batch, type OutputMode, type Sink } from "./sink";

export interface TableSinkOptions {
  outputMode: OutputMode;
  mergeSchema: boolean;
  overwriteSchema?: boolean;
  partitionBy?: string[];
}

export interface TableSink extends Sink {
  addBatch(batch: Batch, moreMetrics?: Record<string, number>): Promise<number>;
}

/** The table that a stream writes to, made now if it is not there. */
export async function ensureTable(
  context: Context,
  ref: TableRef,
  schema: StructType,
  { partitionBy, clusterBy }: Pick<StreamSpec, "partitionBy" | "clusterBy">,
): Promise<Table> {
  const existing = await findTable(context, ref);
  return (
    existing ?? createTable(context, ref, { schema: asNullable(schema), mode: "ifNotExists", partitionBy, clusterBy })
  );
}

export function tableSink(table: Table, ref: TableRef, options: TableSinkOptions): TableSink {
  const { outputMode, mergeSchema, overwriteSchema, partitionBy } = options;
  const tableId = table.snapshot.id;
  return {
    description: `DeltaSink[dbfs:${table.path}]`,
    destination: { kind: "table", label: table.name?.join(".") ?? table.path, path: table.path, tableId },

    async addBatch(batch, moreMetrics) {
      const { id, queryId, context, rows, afterWrite } = batch;
      if ((await findTable(context, ref))?.snapshot.id !== tableId) {
        throw sparkError(
          "DELTA_TABLE_NOT_FOUND",
          `Delta table ${table.label} was dropped while a stream was writing to it.`,
          { sqlState: "42P01" },
        );
      }
      const { isSkipped } = await writeTable(context, ref, {
        rows,
        mode: outputMode === "complete" ? "overwrite" : "append",
        mergeSchema,
        overwriteSchema: overwriteSchema && outputMode === "complete",
        partitionBy,
        castToTable: true,
        // Exactly once: the table commits the batch's id with its rows, and skips an id that it has.
        txn: { appId: queryId, version: id },
        afterDataFiles: afterWrite,
        operation: (written) => ({
          name: "STREAMING UPDATE",
          parameters: {
            outputMode: outputMode === "complete" ? "Complete" : "Append",
            queryId,
            epochId: String(id),
            statsOnLoad: "false",
          },
          metrics: {
            numRemovedFiles: written.removedFiles,
            numOutputRows: written.rows,
            numOutputBytes: written.bytes,
            numAddedFiles: written.files,
            ...moreMetrics,
          },
        }),
      });
      if (isSkipped) noteSkippedBatch(batch, table.label);
      // Delta's sink does not tell the progress report how many rows it wrote.
      return -1;
    },
  };
}
