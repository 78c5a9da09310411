/** Files into rows. `spark.read`, file streams, Auto Loader, COPY INTO and `read_files` all come through here. */
import { sparkError } from "@/lib/common/errors";
import { Findings, type Drift } from "@/lib/formats/findings";
import { lineNumbers } from "@/lib/formats/lines";
import { noteDroppedFields } from "@/lib/formats/notes/columns";
import { RowSink } from "@/lib/formats/row-sink";
import type { Context } from "@/lib/session/context";
import { columnName } from "@/lib/sql/runtime/physical";
import type { Scan, Source } from "@/lib/sql/source";
import type { Field } from "@/lib/sql/types/data-type";
import { writeBadRecords, type BadRecord } from "./bad-records";
import { FileColumns, METADATA_FIELD } from "./file-columns";
import { readerOptions } from "./infer";
import type { DataFile } from "./listing";
import { ParquetLoader } from "./parquet-loader";
import { columnRoles, rowLayout, type ColumnRoles, type ReadPlan } from "./read-plan";
import { RecordLoader, recordReader } from "./record-loader";
import { RowTable, type Loader } from "./row-table";
import { visitFiles, withNotes, type SkippedFiles } from "./visit";

export { METADATA_FIELD, type Drift, type ReadPlan };

export interface LoadedFiles extends SkippedFiles {
  /** Its rows are in DuckDB until `release`, and can be scanned any number of times. */
  source: Source;
  rowCount: number;
  /** In the order of the files that were given. */
  rowsByFile: { rows: number; rescued: number }[];
  drift: Drift;
  release(): void;
}

const PROGRESS_EVERY_MS = 200;

/** Reads the files at each scan, and only the columns that it needs. */
export function fileSource(context: Context, files: DataFile[], plan: ReadPlan): Source {
  const roles = columnRoles(plan);
  return sourceOf(plan, async (needed, fields) => {
    const wanted = plan.schema.fields.filter((_, index) => needed.has(index));
    if (wanted.length === 1 && wanted[0] === roles.corrupt) throw onlyCorruptRecords();
    const loaded = await load(context, files, plan, wanted, new Findings());
    const { sql, release } = await loaded.source.scan(needed, fields);
    return {
      sql,
      release() {
        release?.();
        loaded.release();
      },
    };
  });
}

/** Reads every column now, so the caller can see what was found before it uses the rows. A dry run stores no bad records. */
export async function loadFiles(
  context: Context,
  files: DataFile[],
  plan: ReadPlan,
  { watchDrift = false, isDryRun = false } = {},
): Promise<LoadedFiles> {
  const findings = new Findings(watchDrift);
  const loaded = await load(context, files, plan, plan.schema.fields, findings, isDryRun);
  if (plan.rescuedColumn === undefined) await withNotes(context, findings, async () => noteDroppedFields(findings));
  return loaded;
}

/** The line on which each of a file's rows begins. Empty for a format without lines. */
export async function rowLines(context: Context, file: DataFile, plan: ReadPlan): Promise<number[]> {
  const { format } = plan;
  if (format === "parquet" || format === "binaryFile") return [];
  const [roles, options, findings] = [columnRoles(plan), readerOptions(format, plan.options), new Findings()];
  const starts: number[] = [];
  const sink: RowSink = new RowSink(rowLayout(plan, roles, plan.schema.fields), {
    onRow: (start) => starts.push(start),
    onFull: () => sink.clear(),
    onBadRecord: options.has("badRecordsPath") ? () => undefined : undefined,
  });
  let lines: number[] = [];
  const visit = (bytes: Uint8Array): boolean => {
    recordReader(plan, roles, sink, findings)(bytes, file);
    lines = lineNumbers(bytes, starts);
    return true;
  };
  await visitFiles(context, [file], { format, options, findings, visit });
  return lines;
}

function sourceOf({ schema }: ReadPlan, scan: Source["scan"]): Source {
  return { kind: "source", schema, hidden: [METADATA_FIELD], isStreaming: false, scan };
}

async function load(
  context: Context,
  files: DataFile[],
  plan: ReadPlan,
  wanted: Field[],
  findings: Findings,
  isDryRun = false,
): Promise<LoadedFiles> {
  const { format } = plan;
  const [roles, options] = [columnRoles(plan), readerOptions(format, plan.options)];
  const badRecordsPath = options.text("badRecordsPath");
  const badRecords: BadRecord[] = [];
  const rowsByFile = files.map(() => ({ rows: 0, rescued: 0 }));
  const progress = new Progress(context, files.length);
  const table = new RowTable(context.db, rowLayout(plan, roles, wanted));
  const release = (): void => context.db.drop(table.name);
  try {
    const onBadRecord = (record: string) => badRecords.push({ path: plan.pathPrefix + findings.file, record });
    const loader: Loader =
      format === "parquet"
        ? new ParquetLoader(table, plan.schema.fields, options, findings)
        : new RecordLoader(table, files, (sink) => recordReader(plan, roles, sink, findings), {
            onBadRecord: badRecordsPath === undefined ? undefined : onBadRecord,
            onProgress: (rows) => progress.report(rows),
          });
    let rowCount = 0;
    const visit = (bytes: Uint8Array, index: number): boolean => {
      rowsByFile[index] = loader.add(bytes, index + 1);
      progress.files = index + 1;
      progress.report((rowCount += rowsByFile[index].rows));
      return true;
    };
    const skipped = await withNotes(context, findings, () =>
      visitFiles(context, files, { format, options, findings, visit }),
    );
    loader.flush();
    progress.finish(rowCount);
    if (badRecordsPath !== undefined && !isDryRun) await writeBadRecords(context, badRecordsPath, badRecords);
    const source = sourceOf(plan, async (...demand) => scanOf(table, files, plan, roles, demand));
    return { ...skipped, source, rowCount, rowsByFile, drift: findings.drift, release };
  } catch (error) {
    release();
    throw error;
  }
}

function scanOf(
  table: RowTable,
  files: DataFile[],
  plan: ReadPlan,
  roles: ColumnRoles,
  [needed, fields]: Parameters<Source["scan"]>,
): Scan {
  const perFile = new FileColumns(table.db, files, plan.pathPrefix, `parsed.${table.fileColumn}`);
  const sqlOf = (field: Field | undefined): string => {
    if (!field) return perFile.metadata(fields?.get(plan.schema.fields.length));
    if (field === roles.rescued) return perFile.rescued(`parsed.${table.rescuedColumn}`, roles.partitions);
    if (field === roles.corrupt) return `parsed.${table.corruptColumn}`;
    if (roles.partitions.includes(field)) return perFile.partition(field, roles.rescued !== undefined);
    return `parsed.${columnName(table.layout.fields.indexOf(field))}`;
  };
  const columns = [...needed].map((index) => `${sqlOf(plan.schema.fields[index])} AS ${columnName(index)}`);
  const sql = `(SELECT ${columns.join(", ") || "NULL"} FROM ${table.name} AS parsed${perFile.finish()})`;
  return { sql, release: () => perFile.release() };
}

/** Tells the page about a read that takes long enough to watch, and lets Stop end it. */
class Progress {
  files = 0;
  private reportedAt = Date.now();
  private hasReported = false;

  constructor(
    private readonly context: Context,
    private readonly totalFiles: number,
  ) {}

  report(rows: number): void {
    this.context.checkStopped();
    if (Date.now() - this.reportedAt >= PROGRESS_EVERY_MS) this.emit(rows);
  }

  finish(rows: number): void {
    this.files = this.totalFiles;
    if (this.hasReported) this.emit(rows);
  }

  private emit(rows: number): void {
    const { context, files, totalFiles } = this;
    context.emit({ kind: "loadProgress", cellId: context.cellId, files, totalFiles, rows });
    [this.reportedAt, this.hasReported] = [Date.now(), true];
  }
}

function onlyCorruptRecords(): Error {
  return sparkError(
    "UNSUPPORTED_FEATURE.QUERY_ONLY_CORRUPT_RECORD_COLUMN",
    "The feature is not supported: a query of raw JSON or CSV files may not use the corrupt record column alone. " +
      "Select another column too, or cache or save the parsed rows and query those.",
    { sqlState: "0A000" },
  );
}
