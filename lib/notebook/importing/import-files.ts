/** Imports what the learner chose into their own workspace. */
import { limitExceeded, LIMITS, megabytes } from "@/lib/common/limits";
import { OWN_WORKSPACE } from "../notebook";
import type { NotebookLibrary } from "../saving/library";
import type { ImportedFile } from "./archive";
import { describeProblem, readImport, type ImportContents } from "./read-import";
import { checkFileSize } from "./upload";

/** `path` is the file's name, under its folders when a folder was chosen. */
export interface ChosenFile {
  path: string;
  file: Blob;
}

export async function importFiles(chosen: ChosenFile[], library: NotebookLibrary): Promise<ImportContents> {
  if (chosen.reduce((sum, { file }) => sum + file.size, 0) > LIMITS.unpackedArchiveBytes) {
    throw limitExceeded("This import", megabytes(LIMITS.unpackedArchiveBytes));
  }
  const files: ImportedFile[] = [];
  const unread: string[] = [];
  for (const { path, file } of chosen) {
    try {
      checkFileSize(path, file.size);
      files.push({ path, bytes: new Uint8Array(await file.arrayBuffer()) });
    } catch (error) {
      unread.push(describeProblem(path, error));
    }
  }

  const contents = readImport(files);
  await library.addPendingFiles(OWN_WORKSPACE, contents.dataFiles);
  for (const notebook of contents.notebooks) await library.save(notebook);
  return { ...contents, problems: [...unread, ...contents.problems] };
}
