import { checkCanCreate, createTable, type TableDefinition } from "@/lib/catalog/create-table";
import { findTable, locateTable, type TablePlace, type TableRef } from "@/lib/catalog/tables";
import { writeTable } from "@/lib/catalog/write-table";
import { sparkError } from "@/lib/common/errors";
import { logFolder } from "@/lib/delta/log";
import type { Context } from "@/lib/session/context";
import { asNullable, type StructType } from "@/lib/sql/types/data-type";
import { noteSkippedBatch, type Batch, type OutputMode, type Sink } from "./sink";

export interface TableSinkOptions {
  outputMode: OutputMode;
  mergeSchema: boolean;
  overwriteSchema?: boolean;
  partitionBy?: string[];
  clusterBy?: string[];
  userMetadata?: string;
}

export interface TableSink extends Sink {
  addBatch(batch: Batch, moreMetrics?: Record<string, number>): Promise<number>;
}

/** `toTable` creates a table that is not there as its version 0. A path gets its table from the first batch. */
export async function prepareTable(
  context: Context,
  ref: TableRef,
  schema: StructType,
  clauses: Pick<TableDefinition, "partitionBy" | "clusterBy" | "location">,
): Promise<TablePlace> {
  const place = await locateTable(context, ref);
  if (place.log.latest) return place;
  if (place.name) return createTable(context, ref, { ...clauses, schema: asNullable(schema), mode: "ifNotExists" });
  checkCanCreate(context, place);
  // This claims the folder, which may be about to hold the checkpoint too.
  await context.files.apply([{ kind: "mkdir", path: logFolder(place.path) }]);
  return place;
}

export function tableSink(table: TablePlace, ref: TableRef, options: TableSinkOptions): TableSink {
  const { outputMode, overwriteSchema, ...settings } = options;
  let tableId = table.log.latest?.id;
  return {
    description: `DeltaSink[dbfs:${table.path}]`,
    destination: { kind: "table", label: table.name?.join(".") ?? table.path, path: table.path },

    async addBatch(batch, moreMetrics) {
      const { id, queryId, context, rows, afterWrite } = batch;
      const currentId = (await findTable(context, ref))?.snapshot.id;
      if (currentId !== (tableId ??= currentId)) {
        throw sparkError(
          "DELTA_TABLE_NOT_FOUND",
          `Delta table ${table.label} was dropped while a stream was writing to it.`,
          { sqlState: "42P01" },
        );
      }
      const { isSkipped } = await writeTable(context, ref, {
        ...settings,
        rows,
        mode: outputMode === "complete" ? "overwrite" : "append",
        overwriteSchema: overwriteSchema && outputMode === "complete",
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
