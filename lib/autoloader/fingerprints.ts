/** Digests of files' contents. Only notes and the picture use them: what loads is decided by path. */
import { bytesToHex, concatBytes } from "@noble/hashes/utils.js";
import type { DataFile } from "@/lib/files/listing";
import type { FileEntry, FileStore } from "@/lib/storage/file-store";

const DIGEST_BYTES = 8;

/** The browser copies what it digests, and a copy this small fits in memory that it has used before. */
const PIECE_BYTES = 256 * 1024;

/** For more than one piece, it is the fingerprint of the pieces' digests. */
async function fingerprintOf(bytes: Uint8Array): Promise<string> {
  const digests = await Promise.all(
    Array.from({ length: Math.ceil(bytes.length / PIECE_BYTES) || 1 }, async (_, i) => {
      const piece = bytes.subarray(i * PIECE_BYTES, (i + 1) * PIECE_BYTES) as Uint8Array<ArrayBuffer>;
      return new Uint8Array(await crypto.subtle.digest("SHA-1", piece));
    }),
  );
  return digests.length > 1 ? fingerprintOf(concatBytes(...digests)) : bytesToHex(digests[0].subarray(0, DIGEST_BYTES));
}

/** The same store, noting in `fingerprints` each file that is read through it, so that none is read twice. */
export function fingerprinting(files: FileStore, fingerprints: Map<string, Promise<string>>): FileStore {
  async function read(path: string): Promise<Uint8Array> {
    const bytes = await files.read(path);
    fingerprints.set(path, fingerprintOf(bytes));
    return bytes;
  }
  return new Proxy(files, { get: (store, name) => (name === "read" ? read : Reflect.get(store, name)) });
}

const known = new WeakMap<FileEntry, string>();

/** Whether a file now holds something else than when it was loaded. Putting the same bytes again is no change. */
export async function hasChanged(
  files: FileStore,
  file: FileEntry,
  loaded: DataFile,
  fingerprint?: string,
): Promise<boolean> {
  if (file.modifiedAt === loaded.modifiedAt) return false;
  if (file.size !== loaded.size || !fingerprint || !files.stat(file.path)) return true;
  if (!known.has(file)) known.set(file, await fingerprintOf(await files.read(file.path)));
  return known.get(file) !== fingerprint;
}
