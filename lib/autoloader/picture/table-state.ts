/** A table's versions, with their rows and their rescued rows. */
import { sum } from "@/lib/common/sum";
import { totalRecords, type AddFile } from "@/lib/delta/actions";
import type { Snapshot } from "@/lib/delta/log";
import type { Context } from "@/lib/session/context";
import { columnName } from "@/lib/sql/runtime/physical";
import { findField, sameName } from "@/lib/sql/types/data-type";
import type { KnownPipeline } from "@/lib/streaming/known-pipelines";
import { cloudFilesOptions } from "../file-stream";
import type { PastBatch } from "./history";
import type { PictureTable } from "./types";

/** A data file never changes, so each is counted once. */
const rescuedCounts = new WeakMap<AddFile, number>();

/** The position of the table's rescue column, or -1. */
export function rescueColumnOf({ origins }: KnownPipeline, { schema }: Snapshot): number {
  const given = origins.flatMap(({ options }) =>
    ["rescuedDataColumn", "cloudFiles.rescuedDataColumn"].flatMap(
      (name) => cloudFilesOptions(options).text(name) ?? [],
    ),
  );
  const names = [...given, "_rescued_data"];
  return schema.fields.findIndex(({ name }) => names.some((each) => sameName(each, name)));
}

export async function tableState(
  context: Context,
  pipeline: KnownPipeline,
  table: Snapshot,
  batches: PastBatch[],
): Promise<PictureTable> {
  const { log } = table;
  const column = rescueColumnOf(pipeline, table);
  const live = table.files();
  const tallied = talliedFiles(pipeline, table, live, batches, column);
  const uncounted = live.filter((file) => !tallied.has(file) && !rescuedCounts.has(file));
  if (column >= 0) await countRescued(context, table, uncounted, column);
  const rescuedIn = (files: AddFile[]): number =>
    sum(files.map((file) => tallied.get(file) ?? rescuedCounts.get(file) ?? 0));
  const batchOf = new Map(batches.map(({ id, version }) => [version, id]));

  const versions = log.commits.slice(0, table.version + 1).map(({ version, info, adds, removes, metadata }) => {
    const [before, after] = [version > 0 ? log.at(version - 1) : undefined, log.at(version)];
    const added = before && metadata ? after.schema.fields.filter(({ name }) => !findField(before.schema, name)) : [];
    return {
      version,
      operation: info.operation,
      rows: after.rowCount,
      rowChange: after.rowCount - (before?.rowCount ?? 0),
      rescued: removes.length === 0 ? rescuedIn(adds) : 0,
      batch: batchOf.get(version),
      newColumns: added.map(({ name }) => name),
    };
  });
  return { rows: table.rowCount, rescued: column >= 0 ? rescuedIn(live) : undefined, versions: versions.reverse() };
}

/**
 * The checkpoint has counted the rescued rows of a batch that reached the table as it was read, which
 * spares the learner's next query a wait. A batch's count is put on its first file, and holds while all are live.
 */
function talliedFiles(
  pipeline: KnownPipeline,
  table: Snapshot,
  live: AddFile[],
  batches: PastBatch[],
  column: number,
): Map<AddFile, number> {
  const tallied = new Map<AddFile, number>();
  if (!pipeline.keepsRowOrder || !pipeline.untouchedColumns?.includes(table.schema.fields[column]?.name))
    return tallied;
  const isLive = new Set(live);
  for (const { version, rows, taken } of batches) {
    const adds = version === undefined ? [] : table.log.commits[version].adds;
    if (rows !== totalRecords(adds) || !adds.every((file) => isLive.has(file))) continue;
    adds.forEach((file, i) => tallied.set(file, i > 0 ? 0 : sum(taken.map(({ result }) => result?.rescued ?? 0))));
  }
  return tallied;
}

async function countRescued(context: Context, table: Snapshot, files: AddFile[], column: number): Promise<void> {
  if (files.length === 0) return;
  const rows = await table.log.rows.read(context, table, files, [column]);
  try {
    const counts = context.db.query(
      `SELECT file, count(${columnName(column)}) AS rescued FROM ${rows.sql} GROUP BY file`,
    );
    const byPath = new Map(counts.toArray().map(({ file, rescued }) => [rows.files[file].path, Number(rescued)]));
    for (const file of files) rescuedCounts.set(file, byPath.get(file.path) ?? 0);
  } finally {
    rows.release();
  }
}
