/** Digests of files' contents. Only notes and the picture use them: what loads is decided by path. */
import { bytesToHex } from "@noble/hashes/utils.js";
import type { DataFile } from "@/lib/files/listing";
import type { FileEntry, FileStore } from "@/lib/storage/file-store";

const DIGEST_BYTES = 8;

async function fingerprintOf(bytes: Uint8Array): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-1", bytes as Uint8Array<ArrayBuffer>);
  return bytesToHex(new Uint8Array(digest, 0, DIGEST_BYTES));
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
