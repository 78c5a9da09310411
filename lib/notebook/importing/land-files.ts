import { messageOf } from "@/lib/common/errors";
import { countOf } from "@/lib/common/text";
import type { EngineAccess } from "@/lib/kernel/kernel";
import { joinPath } from "@/lib/storage/path";
import type { NotebookLibrary } from "../saving/library";
import type { Notice } from "../state";

/** As on Databricks, files sit beside their notebooks under this folder. */
export const WORKSPACE_FILES = "/Workspace";

/** Puts the data files of past imports into the workspace, and says what happened if there were any. */
export async function landPendingFiles(
  library: NotebookLibrary,
  workspaceId: string,
  engine: EngineAccess,
): Promise<Notice | undefined> {
  const files = await library.pendingFiles(workspaceId);
  if (files.length === 0) return undefined;

  const attic = joinPath(WORKSPACE_FILES, "Replaced", new Date().toISOString().replace(/[:.]/g, "-"));
  const failures: string[] = [];
  let replaced = 0;
  for (const file of files) {
    const path = joinPath(WORKSPACE_FILES, file.path);
    // Should the engine never start, this rejects and the files stay pending.
    const existing = await engine.request("fsStat", { path });
    try {
      if (existing && (await keepIfDifferent(engine, path, file.bytes, joinPath(attic, file.path)))) replaced++;
      await engine.request("writeFile", { path, bytes: file.bytes, overwrite: true });
    } catch (error) {
      failures.push(`\`${path}\`: ${messageOf(error)}`);
    }
  }
  await library.removePendingFiles(workspaceId, files);

  if (failures.length > 0) {
    return {
      tone: "warning",
      text: `${countOf(failures.length, "imported file")} could not be stored. ${failures[0]}`,
    };
  }
  const example = `${files.length > 1 ? "such as" : "now at"} \`${joinPath(WORKSPACE_FILES, files[0].path)}\``;
  const kept = replaced > 0 ? ` The import replaced ${countOf(replaced, "file")}, kept under \`${attic}\`.` : "";
  return { tone: "info", text: `Imported ${countOf(files.length, "data file")}, ${example}.${kept}` };
}

/** The file that is there may hold the learner's own edits. */
async function keepIfDifferent(engine: EngineAccess, path: string, bytes: Uint8Array, to: string): Promise<boolean> {
  const present = await engine.request("readFile", { path });
  const isSame = present.length === bytes.length && present.every((byte, index) => byte === bytes[index]);
  if (!isSame) await engine.request("fsCopy", { from: path, to });
  return !isSame;
}
