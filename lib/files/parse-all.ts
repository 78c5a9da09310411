/** Has the threads parse the portions of a load, and puts their results together in the order of the files. */
import { SparkError } from "@/lib/common/errors";
import type { Findings } from "@/lib/formats/findings";
import { absorbLater } from "@/lib/formats/notes/columns";
import type { Context } from "@/lib/session/context";
import type { Chunk, InputFile, RowCounts } from "./parse/loader";
import { PARSE_FILES, type Parsed, type ParseRequest } from "./parse/parse-files";
import { portionsOf } from "./portions";
import { readerOptions } from "./read-plan";

const PROGRESS_EVERY_MS = 200;

export interface AllParsed extends Pick<Parsed, "chunks" | "badRecords" | "corruptFiles" | "missingFiles"> {
  rowCount: number;
  /** In the order of the files that were given. */
  rowsByFile: RowCounts[];
}

/** With a `limit` it may stop at any row after that many, and a fault there goes unnoticed, as in Spark. */
export async function parseAll(
  context: Context,
  files: InputFile[],
  { plan, wanted, limit = Infinity }: Pick<ParseRequest, "plan" | "wanted"> & { limit?: number },
  findings: Findings,
): Promise<AllParsed> {
  const progress = new Progress(context, files.length);
  const jobs: Promise<Parsed>[] = [];
  const portions = portionsOf(context, files, plan.format, readerOptions(plan.format, plan.options));
  for await (const { isFollowed, ...portion } of portions) {
    if (progress.hasFailed || (jobs.length > 0 && progress.rows >= limit)) break;
    const job = context.threads.run(
      PARSE_FILES,
      { ...portion, plan, wanted, watchesDrift: findings.watchesDrift },
      { isFollowed: isFollowed && limit === Infinity, onProgress: (rows) => progress.report(rows) },
    );
    job
      .then((parsed) => progress.add(parsed, portion.share.index === 0 ? portion.files.length : 0))
      .catch(() => undefined);
    jobs.push(job);
  }
  const all = combine(await Promise.all(jobs), files, findings, limit);
  progress.finish();
  return all;
}

function combine(parts: Parsed[], files: InputFile[], findings: Findings, limit: number): AllParsed {
  const rowsByFile = files.map(() => ({ rows: 0, rescued: 0 }));
  const chunks: Chunk[] = [];
  let rowCount = 0;
  for (const { noticed, failure, counts, chunks: own } of parts) {
    if (chunks.length > 0 && rowCount >= limit) break;
    chunks.push(...own);
    for (const chunk of own) rowCount += chunk.rowCount;
    absorbLater(findings, noticed);
    if (failure && rowCount < limit) throw SparkError.fromData(failure);
    for (const { file, rows, rescued } of counts) {
      rowsByFile[file].rows += rows;
      rowsByFile[file].rescued += rescued;
    }
  }
  return {
    chunks,
    badRecords: parts.flatMap(({ badRecords }) => badRecords),
    corruptFiles: [...new Set(parts.flatMap(({ corruptFiles }) => corruptFiles))],
    missingFiles: [...new Set(parts.flatMap(({ missingFiles }) => missingFiles))],
    rowCount,
    rowsByFile,
  };
}

/** Tells the page about a read that takes long enough to watch, and lets Stop end it. */
class Progress {
  hasFailed = false;
  rows = 0;
  private files = 0;
  private shownRows = 0;
  private reportedAt = Date.now();
  private hasReported = false;

  constructor(
    private readonly context: Context,
    private readonly totalFiles: number,
  ) {}

  add({ counts, failure }: Parsed, files: number): void {
    this.hasFailed ||= failure !== undefined;
    this.files += files;
    for (const { rows } of counts) this.rows += rows;
    if (!this.hasFailed) this.report(0);
  }

  /** `rowsUnderWay` belong to a job that has not ended. */
  report(rowsUnderWay: number): void {
    this.context.checkStopped();
    this.shownRows = Math.max(this.shownRows, this.rows + rowsUnderWay);
    if (Date.now() - this.reportedAt >= PROGRESS_EVERY_MS) this.emit();
  }

  finish(): void {
    this.context.checkStopped();
    if (this.hasReported) this.emit();
  }

  private emit(): void {
    const { context, files, totalFiles, shownRows: rows } = this;
    context.emit({ kind: "loadProgress", cellId: context.cellId, files, totalFiles, rows });
    [this.reportedAt, this.hasReported] = [Date.now(), true];
  }
}
