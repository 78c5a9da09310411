/**
 * The table's rows, and which of them came from one file. A lineage column says so best, as it
 * survives rewrites. Without one, a batch that kept its rows in order is cut at the files' row counts.
 */
import { sum } from "@/lib/common/sum";
import type { AddFile } from "@/lib/delta/actions";
import { totalRecords } from "@/lib/delta/actions";
import type { Snapshot } from "@/lib/delta/log";
import type { CachedRows } from "@/lib/delta/row-cache";
import { visibleSchema } from "@/lib/delta/schema";
import { loadFiles } from "@/lib/files/read";
import { asUri } from "@/lib/formats/file-details";
import type { Context } from "@/lib/session/context";
import { readRows } from "@/lib/sql/runtime/arrow-reader";
import { sqlString } from "@/lib/sql/runtime/literal";
import { columnName } from "@/lib/sql/runtime/physical";
import { BOOLEAN, field, structOf } from "@/lib/sql/types/data-type";
import { toWire } from "@/lib/sql/values/wire";
import { nameOf } from "@/lib/storage/path";
import type { PastBatch } from "./history";
import { openPipeline, type Moment, type OpenPipeline } from "./open-pipeline";
import { rescueColumnOf } from "./table-state";
import type { PictureRows } from "./types";

const SHOWN_ROWS = 500;
/** A file's rows are shown among the others when all fit in view, and else by themselves. */
const ROWS_IN_VIEW = 12;

export interface RowsRequest extends Moment {
  file?: string;
  onlyRescued?: boolean;
}

interface Lighting {
  condition: string;
  precision: PictureRows["precision"];
}

export async function pipelineRows(context: Context, request: RowsRequest): Promise<PictureRows | null> {
  const opened = await openPipeline(context, request);
  const table = opened?.table;
  if (!opened || !table || table.schema.fields.length === 0) return null;
  const { file, onlyRescued } = request;
  const isSmall = table.rowCount <= SHOWN_ROWS;
  const batches = opened.history.batches.filter(({ taken }) => taken.some(({ path }) => path === file));
  const columns = [...table.schema.fields.keys()];
  const rows = await table.log.rows.read(
    context,
    table,
    isSmall || onlyRescued ? table.files() : filesToSearch(table, batches),
    columns,
  );
  try {
    const { condition, precision } =
      file === undefined ? NONE : await lighting(context, opened, table, rows, batches, file);
    const rescue = rescueColumnOf(opened.pipeline, table);
    const filters = [
      table.rowCount <= ROWS_IN_VIEW || file === undefined ? "true" : "lit",
      onlyRescued && rescue >= 0 ? `${columnName(rescue)} IS NOT NULL` : "true",
    ];
    const result = context.db.query(
      `SELECT ${columns.map(columnName).join(", ")}, lit FROM (SELECT *, coalesce(${condition}, false) AS lit FROM ${rows.sql}) ` +
        `WHERE ${filters.join(" AND ")} ORDER BY row LIMIT ${SHOWN_ROWS + 1}`,
    );
    const schema = visibleSchema(table.schema);
    const found = readRows(result, structOf([...schema.fields, field("lit", BOOLEAN)])).slice(0, SHOWN_ROWS);
    const wire = found.map((row) => schema.fields.map(({ type }, i) => toWire(row[i], type)));
    const isTruncated = result.numRows > SHOWN_ROWS || (file === undefined && !onlyRescued && !isSmall);
    return {
      table: { schema, rows: wire, isTruncated },
      lit: found.flatMap((row, i) => (row.at(-1) ? i : [])),
      rescueColumn: rescue,
      precision,
    };
  } finally {
    rows.release();
  }
}

const NONE: Lighting = { condition: "false", precision: "file" };

const addsOf = (table: Snapshot, { version }: PastBatch): AddFile[] =>
  version === undefined ? [] : table.log.commits[version].adds;

/** Spares reading all of a large table: the batches' own files while it still has them, or with no batch, its first few. */
function filesToSearch(table: Snapshot, batches: PastBatch[]): AddFile[] {
  const live = table.files();
  if (batches.length === 0) {
    let rows = 0;
    return live.filter((file) => (rows += totalRecords([file])) - totalRecords([file]) <= SHOWN_ROWS);
  }
  const own = batches.flatMap((batch) => addsOf(table, batch));
  const paths = new Set(live.map(({ path }) => path));
  return own.every(({ path }) => paths.has(path)) ? own : live;
}

async function lighting(
  context: Context,
  opened: OpenPipeline,
  table: Snapshot,
  rows: CachedRows,
  batches: PastBatch[],
  path: string,
): Promise<Lighting> {
  const byLineage = lineageCondition(context, opened, table, rows, path);
  if (byLineage) return { condition: byLineage, precision: "file" };
  const conditions = ["false"];
  let precision: Lighting["precision"] = "file";
  for (const batch of batches) {
    const adds = addsOf(table, batch);
    const numbers = adds.map((add) => rows.files.findIndex((each) => each.path === add.path));
    const inBatch = `file IN (${[-1, ...numbers].join(", ")})`;
    const isInOrder = opened.pipeline.keepsRowOrder && table.partitionColumns.length === 0;
    const counts = isInOrder ? await rowCounts(context, opened, batch) : [];
    if (isInOrder && sum(counts) === totalRecords(adds)) {
      const index = batch.taken.findIndex((each) => each.path === path);
      const first = sum(counts.slice(0, index));
      const place = `row_number() OVER (PARTITION BY ${inBatch} ORDER BY file, row)`;
      conditions.push(`(${inBatch} AND ${place} BETWEEN ${first + 1} AND ${first + counts[index]})`);
    } else {
      conditions.push(inBatch);
      if (batch.taken.length > 1) precision = "batch";
    }
  }
  return { condition: conditions.join(" OR "), precision };
}

/** A test on the first text column that holds the file's path, or its name when no other file has that. */
function lineageCondition(
  { db }: Context,
  { history }: OpenPipeline,
  table: Snapshot,
  rows: CachedRows,
  path: string,
): string | undefined {
  const name = nameOf(path);
  const isNameShared = history.batches.some(({ taken }) =>
    taken.some((each) => each.path !== path && nameOf(each.path) === name),
  );
  const spellings = [path, ...(isNameShared ? [] : [name])].flatMap((each) => [each, asUri(each)]);
  const values = [...spellings, ...spellings.map((each) => `dbfs:${each}`)].map(sqlString).join(", ");
  const tests = table.schema.fields.flatMap(({ type }, i) =>
    type.kind === "string" ? `${columnName(i)} IN (${values})` : [],
  );
  if (tests.length === 0) return undefined;
  const matches = db.query(
    `SELECT ${tests.map((test, i) => `bool_or(${test}) AS ${columnName(i)}`).join(", ")} FROM ${rows.sql}`,
  );
  return tests.find((_, i) => matches.getChildAt(i)?.get(0) === true);
}

/** A stream recorded them. COPY INTO's files are read again, if they are still as they were. */
async function rowCounts(context: Context, { history }: OpenPipeline, { taken }: PastBatch): Promise<number[]> {
  if (taken.every(({ result }) => result)) return taken.map(({ result }) => result?.rows ?? 0);
  const files = taken.flatMap(({ path }) => context.files.stat(path) ?? []);
  if (files.length < taken.length) return [];
  for (const [i, file] of files.entries()) if (await taken[i].hasChanged(file)) return [];
  const loaded = await loadFiles(context, files, await history.folders[0].planFor(files), { isDryRun: true });
  loaded.release();
  return loaded.rowsByFile.map((each) => each.rows);
}
