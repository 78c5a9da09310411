import { resolvePath } from "@/lib/catalog/paths";
import { findTable } from "@/lib/catalog/tables";
import { copiedFiles } from "@/lib/commands/copy-into/memory";
import { sourceFiles } from "@/lib/commands/copy-into/source-files";
import type { Json } from "@/lib/common/json";
import { totalRecords } from "@/lib/delta/actions";
import { commitPath, type Snapshot } from "@/lib/delta/log";
import { selectFiles } from "@/lib/files/listing";
import { planRead } from "@/lib/files/plan";
import { fileFormat } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import type { CopyInto } from "@/lib/sql/plan/statement";
import { isWithin } from "@/lib/storage/path";
import { rememberPipeline, type KnownPipeline } from "@/lib/streaming/known-pipelines";
import type { History, LandingFolder, PastBatch } from "./history";

/** Puts a COPY INTO that has succeeded on the workspace's list of pipelines. */
export async function rememberCopyInto(context: Context, statement: CopyInto): Promise<void> {
  const table = await findTable(context, { table: statement.table });
  if (!table || statement.validate !== undefined) return;
  const path = resolvePath(context, statement.path);
  const definition = { ...statement, select: undefined, position: undefined, copyOptions: {} } as unknown as Json;
  const label = table.name?.join(".") ?? table.path;
  const changes = await rememberPipeline(context.files, {
    id: `${label} from ${path}`,
    kind: "copyInto",
    origins: [{ kind: "copyInto", path, options: statement.formatOptions, definition }],
    destination: { kind: "table", label, path: table.path },
    keepsRowOrder: statement.select === undefined,
  });
  // The rows are already committed, so a full disk must not make the statement look as if it had failed.
  await context.files.apply(changes).catch(() => undefined);
}

export function copyHistory(context: Context, { origins: [origin] }: KnownPipeline, table?: Snapshot): History {
  const folder = landingFolder(context, origin.path, origin.definition as unknown as CopyInto);
  const batches: PastBatch[] = [];
  for (const { path, version } of table ? copiedFiles(table) : []) {
    if (!table || !isWithin(path, folder.root)) continue;
    const sequence = context.files.stat(commitPath(table.log.path, version))?.sequence ?? 0;
    if (batches.at(-1)?.id !== version) {
      const rows = totalRecords(table.log.commits[version].adds);
      const times = { plannedAt: sequence, endedAt: sequence };
      batches.push({
        id: version,
        version,
        run: batches.length + 1,
        stage: "committed",
        files: 0,
        rows,
        taken: [],
        ...times,
      });
    }
    const batch = batches[batches.length - 1];
    batch.files = batch.taken.push({ path, hasChanged: (now) => now.sequence > sequence });
  }
  return { exists: table !== undefined, folders: [folder], batches };
}

function landingFolder(context: Context, path: string, statement: CopyInto): LandingFolder {
  const options = statement.formatOptions;
  const selection = selectFiles(path, options, { style: "batch" });
  const chosen = chosenPaths(context, statement);
  return {
    root: selection.root,
    reloadsChanges: false,
    planFor: (files) => planRead(context, { format: fileFormat(statement.format), options, files, root: "/" }),
    whySkipped: (file) =>
      chosen.has(file.path) ? undefined : (selection.whySkipped(file) ?? "the statement does not select it"),
  };
}

function chosenPaths(context: Context, statement: CopyInto): Set<string> {
  try {
    return new Set(sourceFiles({ ...context, note() {} }, statement).map(({ path }) => path));
  } catch {
    // The folder, or a file that the statement names, has gone since it ran.
    return new Set();
  }
}
