/** The part of a load that needs neither storage nor DuckDB, and so can run on any thread. */
import { SparkError, type ErrorData } from "@/lib/common/errors";
import type { Job } from "@/lib/common/threads/job";
import { Findings, type Noticed } from "@/lib/formats/findings";
import { shareOfLines } from "@/lib/formats/lines";
import type { RowLayout } from "@/lib/formats/row-sink";
import type { BadRecord } from "../bad-records";
import type { Portion } from "../portions";
import { columnRoles, readerOptions, rowLayout, type ReadPlan } from "../read-plan";
import type { Chunk, InputFile, Loader, RowCounts } from "./loader";
import { openEach, type SkippedFiles } from "./open-each";
import { ParquetLoader } from "./parquet-loader";
import { RecordLoader } from "./record-loader";

export interface ParseRequest extends Portion<InputFile> {
  plan: ReadPlan;
  /** The positions in the plan's schema of the columns to read. */
  wanted: number[];
  watchesDrift: boolean;
}

export interface Parsed extends SkippedFiles {
  chunks: Chunk[];
  counts: (RowCounts & { file: number })[];
  badRecords: BadRecord[];
  noticed: Noticed;
  /** It is returned and not thrown, as the rows and the notes that came before it are still of use. */
  failure?: ErrorData;
}

export function layoutOf({ plan, wanted }: Pick<ParseRequest, "plan" | "wanted">): RowLayout {
  const fields = wanted.map((index) => plan.schema.fields[index]);
  return rowLayout(plan, columnRoles(plan), fields);
}

function parseFiles(request: ParseRequest, onProgress?: (rows: number) => void): Parsed {
  const { plan, files, contents, share } = request;
  const { format } = plan;
  const options = readerOptions(format, plan.options);
  const findings = new Findings(request.watchesDrift);
  const found: Omit<Parsed, "noticed" | "chunks"> = { counts: [], badRecords: [], corruptFiles: [], missingFiles: [] };
  const onBadRecord = options.has("badRecordsPath")
    ? (record: string) => found.badRecords.push({ path: plan.pathPrefix + findings.file, record })
    : undefined;
  const loader: Loader =
    format === "parquet"
      ? new ParquetLoader(plan, layoutOf(request), findings)
      : new RecordLoader(plan, layoutOf(request), findings, { onBadRecord, onProgress });
  try {
    const visit = (bytes: Uint8Array, index: number): boolean => {
      found.counts.push({ file: files[index].number, ...loader.add(bytes, files[index], shareOfLines(bytes, share)) });
      return true;
    };
    openEach(files, contents, { format, options, findings, visit }, found);
  } catch (error) {
    if (!(error instanceof SparkError)) throw error;
    found.failure = error.toData();
  }
  return { ...found, chunks: loader.finish(), noticed: findings.noticed };
}

export const PARSE_FILES: Job<ParseRequest, Parsed> = {
  name: "parseFiles",
  run: parseFiles,
  movedIn: ({ contents }) => contents.filter((bytes) => bytes !== undefined),
  movedOut: ({ chunks }) => chunks.map(({ stream }) => stream),
};
