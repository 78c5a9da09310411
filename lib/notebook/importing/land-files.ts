import { messageOf } from "@/lib/common/errors";
import { countOf } from "@/lib/common/text";
import type { Kernel } from "@/lib/kernel/kernel";
import { joinPath } from "@/lib/storage/path";
import type { NotebookLibrary } from "../saving/library";
import type { Notice } from "../state";

/** As on Databricks, files sit beside their notebooks under this folder. */
export const WORKSPACE_FILES = "/Workspace";

/** Puts the data files of past imports into the workspace, and says what happened if there were any. */
export async function landPendingFiles(
  library: NotebookLibrary,
  workspaceId: string,
  kernel: Pick<Kernel, "request">,
): Promise<Notice | undefined> {
  const files = await library.pendingFiles(workspaceId);
  if (files.length === 0) return undefined;

  // Waits for the engine. Should it never start, the files stay pending.
  await kernel.request("listWidgets", {});
  const failures: string[] = [];
  for (const { path, bytes } of files) {
    await kernel
      .request("writeFile", { path: joinPath(WORKSPACE_FILES, path), bytes, overwrite: true })
      .catch((error: unknown) => failures.push(`\`${path}\`: ${messageOf(error)}`));
  }
  await library.removePendingFiles(workspaceId, files);

  if (failures.length > 0) {
    return {
      tone: "warning",
      text: `${countOf(failures.length, "imported file")} could not be stored. ${failures[0]}`,
    };
  }
  const example = joinPath(WORKSPACE_FILES, files[0].path);
  return {
    tone: "info",
    text: `Imported ${countOf(files.length, "data file")}, ${files.length > 1 ? "such as" : "now at"} \`${example}\`.`,
  };
}
