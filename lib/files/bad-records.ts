import { encodeText } from "@/lib/common/text";
import { resolvePath } from "@/lib/catalog/paths";
import type { Context } from "@/lib/session/context";
import { joinPath } from "@/lib/storage/path";

export interface BadRecord {
  path: string;
  record: string;
}

const REASON = "[MALFORMED_RECORD_IN_PARSING] The record is malformed, or one of its values does not fit the schema.";

/** Writes the records where Databricks does: `<badRecordsPath>/<time>/bad_records/part-…`, as JSON lines. */
export async function writeBadRecords(context: Context, badRecordsPath: string, records: BadRecord[]): Promise<void> {
  if (records.length === 0) return;
  const time = new Date().toISOString().replace(/[-:]|\..*/g, "");
  const path = joinPath(resolvePath(context, badRecordsPath), time, "bad_records", `part-00000-${crypto.randomUUID()}`);
  const lines = records.map((record) => `${JSON.stringify({ ...record, reason: REASON })}\n`);
  await context.files.write(path, encodeText(lines.join("")));
}
