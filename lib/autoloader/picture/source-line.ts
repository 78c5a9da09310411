/** The line behind a rescued value, found by reading its file again as the pipeline did. */
import * as z from "zod";
import { decodeText } from "@/lib/common/text";
import { readerOptions } from "@/lib/files/read-plan";
import { loadFiles, rowLines, type ReadPlan } from "@/lib/files/read";
import { visitFiles } from "@/lib/files/visit";
import { Findings } from "@/lib/formats/findings";
import { forEachLine } from "@/lib/formats/lines";
import type { Context } from "@/lib/session/context";
import { readRows } from "@/lib/sql/runtime/arrow-reader";
import { sqlString } from "@/lib/sql/runtime/literal";
import { columnName } from "@/lib/sql/runtime/physical";
import { field, LONG, sameName, structOf } from "@/lib/sql/types/data-type";
import type { WireValue } from "@/lib/sql/values/value";
import { toWire } from "@/lib/sql/values/wire";
import type { FileEntry } from "@/lib/storage/file-store";
import { isWithin } from "@/lib/storage/path";
import { openPipeline } from "./open-pipeline";
import type { SourceLine } from "./types";

const LINES_AROUND = 1;
const LINE_BYTES = 2000;

export interface LineRequest {
  id: string;
  rescued: string;
  /** The rest of its row, by column name. It tells apart two lines that had the same value rescued. */
  row: [name: string, value: WireValue][];
}

export async function sourceLine(context: Context, { id, rescued, row }: LineRequest): Promise<SourceLine> {
  const path = pathIn(rescued);
  const refusal = (problem: string): SourceLine => ({ path, lines: [], problem });
  if (!path) return refusal("This value does not say which file it came from.");
  const file = context.files.stat(path);
  if (!file) return refusal("That file is no longer there.");
  const folder = (await openPipeline(context, { id }))?.history.folders.find(({ root }) => isWithin(path, root));
  if (!folder) return refusal("Another pipeline loaded that file. Choose it above to see the line.");
  const plan = await folder.planFor([file]);
  if (plan.format === "parquet") return refusal("A Parquet file has no lines to show.");
  const index = await findRow(context, file, plan, rescued, row);
  if (index === undefined)
    return refusal("The file, or the way that it is read, has changed since this row was loaded.");
  return { path, lines: await linesAround(context, file, plan, (await rowLines(context, file, plan))[index]) };
}

function pathIn(rescued: string): string {
  try {
    return z
      .object({ _file_path: z.string() })
      .parse(JSON.parse(rescued))
      ._file_path.replace(/^dbfs:/, "");
  } catch {
    return "";
  }
}

async function findRow(
  context: Context,
  file: FileEntry,
  plan: ReadPlan,
  rescued: string,
  wanted: LineRequest["row"],
): Promise<number | undefined> {
  const { fields } = plan.schema;
  const column = fields.findIndex(({ name }) => sameName(name, plan.rescuedColumn ?? ""));
  if (column < 0) return undefined;
  const loaded = await loadFiles(context, [file], plan, { isDryRun: true });
  const scan = await loaded.source.scan(new Set(fields.keys()));
  try {
    const candidates = context.db.query(
      `SELECT ${fields.map((_, i) => columnName(i)).join(", ")}, place FROM ` +
        `(SELECT *, row_number() OVER () - 1 AS place FROM ${scan.sql}) WHERE ${columnName(column)} = ${sqlString(rescued)}`,
    );
    const given = new Map(wanted.map(([name, value]) => [name.toLowerCase(), JSON.stringify(value)]));
    const scored = readRows(candidates, structOf([...fields, field("place", LONG)])).map((row) => ({
      place: Number(row.at(-1)),
      score: fields.filter(
        ({ name, type }, i) => given.get(name.toLowerCase()) === JSON.stringify(toWire(row[i], type)),
      ).length,
    }));
    return scored.sort((a, b) => b.score - a.score)[0]?.place;
  } finally {
    scan.release?.();
    loaded.release();
  }
}

async function linesAround(
  context: Context,
  file: FileEntry,
  { format, options }: ReadPlan,
  wanted: number,
): Promise<SourceLine["lines"]> {
  const lines: SourceLine["lines"] = [];
  const visit = (bytes: Uint8Array): boolean => {
    let number = 0;
    forEachLine(bytes, undefined, (start, end) => {
      number++;
      if (Math.abs(number - wanted) > LINES_AROUND && !(number === 1 && format === "csv")) return;
      const text = decodeText(bytes.subarray(start, Math.min(end, start + LINE_BYTES)));
      lines.push({ number, text, isWanted: number === wanted });
    });
    return false;
  };
  await visitFiles(context, [file], {
    format,
    options: readerOptions(format, options),
    findings: new Findings(),
    visit,
  });
  return lines;
}
