import { openTable, type Table } from "@/lib/catalog/tables";
import { sparkError } from "@/lib/common/errors";
import { dataFilePath, totalBytes } from "@/lib/delta/actions";
import { commit } from "@/lib/delta/commit";
import { retentionHours } from "@/lib/delta/properties";
import type { Context } from "@/lib/session/context";
import type { Relation } from "@/lib/sql/plan/relation";
import type { StatementOf } from "@/lib/sql/plan/statement";
import type { FileEntry } from "@/lib/storage/file-store";
import { resultRows } from "../results";

const HOUR = 3_600_000;
const CHECK_SETTING = "spark.databricks.delta.retentionDurationCheck.enabled";

export async function vacuum(
  context: Context,
  { table: name, retainHours, dryRun }: StatementOf<"vacuum">,
): Promise<Relation> {
  const table = await openTable(context, { table: name });
  const usual = retentionHours(table.snapshot.properties);
  const hours = retainHours ?? usual;
  const isChecked = context.session.settings[CHECK_SETTING]?.toLowerCase() !== "false";
  if (isChecked && hours < usual) {
    throw sparkError(
      "DELTA_VACUUM_RETENTION_PERIOD_TOO_SHORT",
      `The specified VACUUM retention period is too low and may corrupt this Delta table if any writes are in progress. ` +
        `Use at least ${usual} hours, or turn off this check by setting ${CHECK_SETTING} = false.`,
      { exception: "IllegalArgumentException", sqlState: "22003" },
    );
  }
  const unused = unusedFiles(context, table, hours === 0 ? Infinity : Date.now() - hours * HOUR);
  if (dryRun)
    return resultRows(
      "path STRING",
      unused.map(({ path }) => [`dbfs:${path}`]),
    );

  const parameters = {
    retentionCheckEnabled: isChecked,
    defaultRetentionMillis: usual * HOUR,
    specifiedRetentionMillis: retainHours === undefined ? undefined : retainHours * HOUR,
  };
  const metrics = { numFilesToDelete: unused.length, sizeOfDataToDelete: totalBytes(unused) };
  await commit(context, table.log, { operation: { name: "VACUUM START", parameters, metrics }, isBlindAppend: true });
  await commit(context, table.log, {
    operation: { name: "VACUUM END", parameters: { status: "COMPLETED" }, metrics: { numDeletedFiles: unused.length } },
    isBlindAppend: true,
    alongside: unused.map(({ path }) => ({ kind: "remove", path })),
  });
  return resultRows("path STRING", [[`dbfs:${table.path}`]]);
}

/** Files from before `cutoff` that no version has used since. Hidden folders, such as a checkpoint's, are left alone. */
function unusedFiles({ files }: Context, { log, path: root }: Table, cutoff: number): FileEntry[] {
  const recent = log.spans.filter(
    ({ removedIn }) => removedIn === Infinity || log.commits[removedIn].timestamp > cutoff,
  );
  const used = new Set(recent.map(({ file }) => dataFilePath(root, file)));
  const isHidden = (part: string): boolean => /^[._]/.test(part) && part !== "_change_data" && !part.includes("=");
  return files
    .walk(root)
    .filter(
      ({ path, modifiedAt }) =>
        modifiedAt <= cutoff && !used.has(path) && !path.slice(root.length).split("/").some(isHidden),
    );
}
