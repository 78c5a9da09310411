import { resolvePath } from "@/lib/catalog/paths";
import { refuseOnServerless } from "@/lib/commands/serverless";
import { decodeText, encodeText } from "@/lib/common/text";
import { fileInfo, listFolder, makeFolder, readBytes, remove, transfer, writeBytes } from "@/lib/files/operations";
import type { FileInfo } from "@/lib/files/operations";
import type { Context } from "@/lib/session/context";

type Transfer = { from: string; to: string; recurse?: boolean };

export const fileRequests = {
  fsList: (context: Context, { path }: { path: string }): FileInfo[] => listFolder(context, path),

  fsStat(context: Context, { path }: { path: string }): FileInfo | null {
    const entry = context.files.stat(resolvePath(context, path));
    return entry ? fileInfo(entry) : null;
  },

  /** Returns the number of bytes written. */
  async fsPut(context: Context, put: { path: string; contents: string; overwrite?: boolean }): Promise<number> {
    const bytes = encodeText(put.contents);
    await writeBytes(context, put.path, bytes, put.overwrite ?? false);
    return bytes.length;
  },

  async fsHead(
    context: Context,
    { path, maxBytes = 65_536 }: { path: string; maxBytes?: number },
  ): Promise<{ text: string; isTruncated: boolean }> {
    const bytes = await readBytes(context, path);
    return { text: decodeText(bytes.subarray(0, Math.max(maxBytes, 0))), isTruncated: bytes.length > maxBytes };
  },

  fsMkdirs: (context: Context, { path }: { path: string }): Promise<void> => makeFolder(context, path),

  /** False when nothing was there. */
  fsRemove: (context: Context, { path, recurse = false }: { path: string; recurse?: boolean }): Promise<boolean> =>
    remove(context, path, recurse),

  fsCheckLocalAccess: (context: Context): void => refuseOnServerless(context, "Copying from a local file: path"),

  fsCopy: (context: Context, request: Transfer): Promise<void> => transfer(context, "copy", request),

  fsMove: (context: Context, request: Transfer): Promise<void> => transfer(context, "move", request),

  readFile: (context: Context, { path }: { path: string }): Promise<Uint8Array> => readBytes(context, path),

  writeFile: (context: Context, file: { path: string; bytes: Uint8Array; overwrite?: boolean }): Promise<void> =>
    writeBytes(context, file.path, file.bytes, file.overwrite ?? false),
};
