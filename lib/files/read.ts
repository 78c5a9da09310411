/** Files into rows. `spark.read`, file streams, Auto Loader, COPY INTO and `read_files` all come through here. */
import { notSupported, sparkError, SparkError } from "@/lib/common/errors";
import { METADATA_FIELD } from "@/lib/formats/file-details";
import { Findings, type Drift } from "@/lib/formats/findings";
import { lineNumbers } from "@/lib/formats/lines";
import { noteDroppedFields } from "@/lib/formats/notes/columns";
import { RowSink } from "@/lib/formats/row-sink";
import type { Context } from "@/lib/session/context";
import type { RowUse, Source } from "@/lib/sql/source";
import { writeBadRecords } from "./bad-records";
import type { DataFile } from "./listing";
import { LoadedRows, withRescuedFolders } from "./loaded-rows";
import { parseAll, type AllParsed } from "./parse-all";
import { layoutOf } from "./parse/parse-files";
import { recordReader } from "./parse/record-loader";
import { ParsedRows } from "./parsed-rows";
import { columnRoles, readerOptions, type ReadPlan } from "./read-plan";
import { visitFiles, withNotes } from "./visit";

export type { Drift, ReadPlan };

export interface LoadedFiles extends Omit<AllParsed, "chunks" | "badRecords"> {
  /** Its rows can be scanned any number of times, until `release`. */
  source: Source;
  drift: Drift;
  release(): void;
}

const everyColumn = ({ schema }: ReadPlan): number[] => [...schema.fields.keys()];

/** Reads the files at each scan, and only the columns that it needs. */
export function fileSource(context: Context, files: DataFile[], plan: ReadPlan): Source {
  const { corrupt } = columnRoles(plan);
  async function read(needed: ReadonlySet<number>, { limit, isFiltered }: RowUse = {}): Promise<LoadedRows> {
    const wanted = everyColumn(plan).filter((index) => needed.has(index));
    if (wanted.length === 1 && plan.schema.fields[wanted[0]] === corrupt) throw onlyCorruptRecords();
    try {
      return (await load(context, files, plan, wanted, new Findings(), { limit })).rows;
    } catch (error) {
      throw isFiltered && isMalformedRecord(error) ? failFastUnderFilter(error) : error;
    }
  }
  return sourceOf(plan, {
    async scan(needed, fields, use) {
      const rows = await read(needed, use);
      return { sql: rows.scan(needed, fields).sql, release: () => rows.release() };
    },
    async hold(needed) {
      const rows = await read(needed);
      return { ...rows.held(), release: () => rows.release() };
    },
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
  const { rows, ...loaded } = await load(context, files, plan, everyColumn(plan), findings, { isDryRun });
  if (plan.rescuedColumn === undefined) await withNotes(context, findings, async () => noteDroppedFields(findings));
  const source = sourceOf(plan, { scan: async (...demand) => rows.scan(...demand), hold: async () => rows.held() });
  return { ...loaded, source, drift: findings.drift, release: () => rows.release() };
}

/** The line on which each of a file's rows begins. Empty for a format without lines. */
export async function rowLines(context: Context, file: DataFile, plan: ReadPlan): Promise<number[]> {
  const { format } = plan;
  if (format === "parquet" || format === "binaryFile") return [];
  const [options, findings] = [readerOptions(format, plan.options), new Findings()];
  const starts: number[] = [];
  const sink: RowSink = new RowSink(layoutOf({ plan, wanted: everyColumn(plan) }), {
    onRow: (start) => starts.push(start),
    onFull: () => sink.clear(),
    onBadRecord: options.has("badRecordsPath") ? () => undefined : undefined,
  });
  let lines: number[] = [];
  const visit = (bytes: Uint8Array): boolean => {
    recordReader(plan, sink, findings)(bytes, file);
    lines = lineNumbers(bytes, starts);
    return true;
  };
  await visitFiles(context, [file], { format, options, findings, visit });
  return lines;
}

function sourceOf(plan: ReadPlan, reading: Pick<Source, "scan" | "hold">): Source {
  const { schema } = plan;
  const { partitions } = columnRoles(plan);
  const partColumns = [...partitions.map((each) => schema.fields.indexOf(each)), schema.fields.length];
  return { kind: "source", schema, hidden: [METADATA_FIELD], isStreaming: false, partColumns, ...reading };
}

async function load(
  context: Context,
  files: DataFile[],
  plan: ReadPlan,
  wanted: number[],
  findings: Findings,
  { isDryRun, limit }: { isDryRun?: boolean; limit?: number },
): Promise<Omit<AllParsed, "chunks" | "badRecords"> & { rows: LoadedRows }> {
  const inputs = withRescuedFolders(context.db, files, plan);
  const { chunks, badRecords, ...counts } = await withNotes(context, findings, () =>
    parseAll(context, inputs, { plan, wanted, limit }, findings),
  );
  const badRecordsPath = readerOptions(plan.format, plan.options).text("badRecordsPath");
  if (badRecordsPath !== undefined && !isDryRun) await writeBadRecords(context, badRecordsPath, badRecords);
  const parsed = new ParsedRows(context.db, layoutOf({ plan, wanted }), chunks);
  return { ...counts, rows: new LoadedRows(context.db, plan, files, parsed) };
}

const isMalformedRecord = (error: unknown): error is SparkError =>
  error instanceof SparkError && error.text.includes("[MALFORMED_RECORD_IN_PARSING");

/** Spark tests a filter while it parses a record, and may pass over the record before it comes to the bad value. */
function failFastUnderFilter({ text }: SparkError): SparkError {
  return notSupported(
    "a filter on a FAILFAST read that meets a malformed record",
    `Without the filter it fails: ${text}`,
  );
}

function onlyCorruptRecords(): Error {
  return sparkError(
    "UNSUPPORTED_FEATURE.QUERY_ONLY_CORRUPT_RECORD_COLUMN",
    "The feature is not supported: a query of raw JSON or CSV files may not use the corrupt record column alone. " +
      "Select another column too, or cache or save the parsed rows and query those.",
    { sqlState: "0A000" },
  );
}
