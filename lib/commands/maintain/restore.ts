import { openTableToChange } from "@/lib/catalog/tables";
import { totalBytes, type AddFile } from "@/lib/delta/actions";
import { commit } from "@/lib/delta/commit";
import { checkFilesExist } from "@/lib/delta/file-reader";
import { withLatestNumbering } from "@/lib/delta/identity";
import { snapshotAsOf } from "@/lib/delta/time-travel";
import type { Context } from "@/lib/session/context";
import { expressionText } from "@/lib/sql/plan/expression-text";
import type { Relation } from "@/lib/sql/plan/relation";
import type { StatementOf } from "@/lib/sql/plan/statement";
import type { FileChange } from "@/lib/storage/file-store";
import { metricsRow } from "../results";

function without(files: AddFile[], others: AddFile[]): AddFile[] {
  const paths = new Set(others.map(({ path }) => path));
  return files.filter(({ path }) => !paths.has(path));
}

export async function restore(
  context: Context,
  { table, asOf }: Omit<StatementOf<"restore">, "kind">,
  alongside?: FileChange[],
): Promise<Relation> {
  const { log, snapshot } = await openTableToChange(context, table, "RESTORE");
  const past = await snapshotAsOf(context, snapshot, asOf);
  const [now, then] = [snapshot.files(), past.files()];
  const [added, removed] = [without(then, now), without(now, then)];
  checkFilesExist(context.files, past, added);
  const metrics = {
    tableSizeAfterRestore: past.sizeInBytes,
    numOfFilesAfterRestore: past.fileCount,
    numRemovedFiles: removed.length,
    numRestoredFiles: added.length,
    removedFilesSize: totalBytes(removed),
    restoredFilesSize: totalBytes(added),
  };
  const parameters =
    "version" in asOf
      ? { version: asOf.version, timestamp: null }
      : { version: null, timestamp: expressionText(asOf.timestamp) };
  await commit(context, log, {
    operation: { name: "RESTORE", parameters, metrics },
    ...(past.metadata !== snapshot.metadata && {
      shape: withLatestNumbering(past, snapshot),
      description: past.metadata.description ?? null,
    }),
    added,
    removed,
    // Files whose rows are undone here can be copied again.
    copyInto: { files: log.copiedFiles(past.version), forgetsEarlier: true },
    alongside,
  });
  return metricsRow(metrics);
}
