/** Puts files from the learner's computer into a folder of the workspace, byte for byte. */
import { limitExceeded, LIMITS, megabytes } from "@/lib/common/limits";
import type { Kernel } from "@/lib/kernel/kernel";
import { joinPath, normalizePath } from "@/lib/storage/path";
import type { ChosenFile } from "./import-files";

type Request = Kernel["request"];

const targetOf = (folder: string, { path }: ChosenFile): string => joinPath(folder, normalizePath(path));

export function checkFileSize(name: string, size: number): void {
  if (size > LIMITS.fileBytes) throw limitExceeded(`The file ${name}`, megabytes(LIMITS.fileBytes));
}

/** The chosen files that would replace one that is there. */
export async function existingUploads(request: Request, folder: string, files: ChosenFile[]): Promise<string[]> {
  const found = await Promise.all(files.map((file) => request("fsStat", { path: targetOf(folder, file) })));
  return files.filter((_, index) => found[index]).map(({ path }) => path);
}

export async function upload(request: Request, folder: string, files: ChosenFile[]): Promise<void> {
  for (const { path, file } of files) checkFileSize(path, file.size);
  for (const chosen of files) {
    const bytes = new Uint8Array(await chosen.file.arrayBuffer());
    await request("writeFile", { path: targetOf(folder, chosen), bytes, overwrite: true });
  }
}
