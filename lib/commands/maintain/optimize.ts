import { openTableToChange, type Table } from "@/lib/catalog/tables";
import { sparkError } from "@/lib/common/errors";
import { dataFilePath, partitionKey, totalBytes, type AddFile } from "@/lib/delta/actions";
import { commit } from "@/lib/delta/commit";
import { encodeFiles, type NewFile } from "@/lib/delta/file-writer";
import { columnsUsedBy } from "@/lib/delta/plans";
import { clusteringColumns } from "@/lib/delta/properties";
import { isPartitionColumn } from "@/lib/delta/schema";
import type { Context } from "@/lib/session/context";
import { aggregate, col, filter } from "@/lib/sql/plan/build";
import type { Expression } from "@/lib/sql/plan/expression";
import type { Relation } from "@/lib/sql/plan/relation";
import type { StatementOf } from "@/lib/sql/plan/statement";
import { columnName } from "@/lib/sql/runtime/physical";
import type { Value } from "@/lib/sql/values/value";
import { columnOf } from "../change/assignments";
import { resultRows } from "../results";
import { rowsOf } from "../table-queries";
import { predicateOf } from "../change/update";

const SMALL_FILE_BYTES = 4 * 1024 * 1024;
const SIZES = "STRUCT<min: BIGINT, max: BIGINT, avg: DOUBLE, totalFiles: BIGINT, totalSize: BIGINT>";
const RESULT =
  `path STRING, metrics STRUCT<numFilesAdded: BIGINT, numFilesRemoved: BIGINT, filesAdded: ${SIZES}, ` +
  `filesRemoved: ${SIZES}, partitionsOptimized: BIGINT, totalConsideredFiles: BIGINT, totalFilesSkipped: BIGINT>`;

export async function optimize(
  context: Context,
  { table: name, where, zOrderBy }: StatementOf<"optimize">,
): Promise<Relation> {
  const table = await openTableToChange(context, name, "OPTIMIZE");
  const order = zOrderBy.map((column) => sortColumn(table, column));
  const considered = where ? await filesWhere(context, table, where) : table.snapshot.files();
  const candidates = considered.filter(({ size }) => order.length > 0 || size < SMALL_FILE_BYTES);
  const partitions = groupByPartition(candidates).filter((files) => order.length > 0 || files.length > 1);
  let removed = partitions.flat();
  let written = removed.length > 0 ? await compacted(context, table, removed, order) : [];
  if (order.length === 0 && written.length >= removed.length) [removed, written] = [[], []];

  const added = written.map(({ add }) => add);
  if (removed.length > 0) {
    const sizes = added.map(({ size }) => size).sort((a, b) => a - b);
    const sizeAt = (share: number): number => sizes[Math.min(sizes.length - 1, Math.floor(share * sizes.length))] ?? 0;
    const clusterBy = clusteringColumns(table.snapshot.properties);
    const parameters = { predicate: predicateOf(where), zOrderBy, clusterBy, auto: false, batchId: 0 };
    const metrics = {
      numAddedFiles: added.length,
      numRemovedFiles: removed.length,
      numAddedBytes: totalBytes(added),
      numRemovedBytes: totalBytes(removed),
      minFileSize: sizeAt(0),
      p25FileSize: sizeAt(0.25),
      p50FileSize: sizeAt(0.5),
      p75FileSize: sizeAt(0.75),
      maxFileSize: sizeAt(1),
      numDeletionVectorsRemoved: 0,
    };
    await commit(context, table.log, {
      operation: { name: "OPTIMIZE", parameters, metrics },
      written,
      removed,
      keepsRows: true,
    });
  }
  const counts = [groupByPartition(removed).length, considered.length, considered.length - removed.length].map(BigInt);
  const metrics = [BigInt(added.length), BigInt(removed.length), sizeSummary(added), sizeSummary(removed), ...counts];
  return resultRows(RESULT, [[`dbfs:${table.path}`, metrics]]);
}

function groupByPartition(files: AddFile[]): AddFile[][] {
  const groups = new Map<string, AddFile[]>();
  for (const file of files) {
    const key = partitionKey(file);
    if (!groups.get(key)?.push(file)) groups.set(key, [file]);
  }
  return [...groups.values()];
}

function sortColumn({ snapshot }: Table, name: string): number {
  const field = columnOf(snapshot.schema, [name.split(".")[0]]);
  if (!isPartitionColumn(snapshot, field)) return snapshot.schema.fields.indexOf(field);
  throw sparkError(
    "DELTA_ZORDERING_ON_PARTITION_COLUMN",
    `${name} is a partition column. Z-Ordering can only be performed on data columns.`,
    {
      exception: "IllegalArgumentException",
      sqlState: "42P10",
    },
  );
}

async function filesWhere(context: Context, table: Table, where: Expression): Promise<AddFile[]> {
  const { snapshot } = table;
  const other = columnsUsedBy(where).find(([name]) => !isPartitionColumn(snapshot, columnOf(snapshot.schema, [name])));
  if (other) {
    const text = `Predicate references non-partition column '${other[0]}'. Only the partition columns may be referenced: [${snapshot.partitionColumns.join(", ")}]`;
    throw sparkError("DELTA_NON_PARTITION_COLUMN_REFERENCE", text, { sqlState: "42P10" });
  }
  const rows = await rowsOf(context, table, (all) =>
    aggregate(filter(all, where), [col("_metadata", "file_path")], []),
  );
  const paths = new Set(rows.flat());
  return snapshot.files().filter((file) => paths.has(`dbfs:${dataFilePath(table.path, file)}`));
}

async function compacted(
  context: Context,
  { log, snapshot }: Table,
  files: AddFile[],
  order: number[],
): Promise<NewFile[]> {
  const rows = await log.rows.read(context, snapshot, files, [...snapshot.schema.fields.keys()]);
  try {
    const sorted = order.length > 0 ? ` ORDER BY ${order.map(columnName)}` : "";
    return encodeFiles(context, snapshot, `SELECT * EXCLUDE (file, row) FROM ${rows.sql}${sorted}`);
  } finally {
    rows.release();
  }
}

function sizeSummary(files: AddFile[]): Value {
  const sizes = files.map(({ size }) => BigInt(size)).sort((a, b) => Number(a - b));
  const total = totalBytes(files);
  return [sizes[0] ?? null, sizes.at(-1) ?? null, total / (files.length || 1), BigInt(files.length), BigInt(total)];
}
