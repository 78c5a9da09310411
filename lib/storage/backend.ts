/** What a workspace needs from the place where it is kept: the browser's storage, or memory. */
import type { FileEntry } from "./file-store";

/** Bytes in a pack: an OPFS file that is only ever appended to. */
export interface PackedContent {
  pack: string;
  offset: number;
}

/** Contents never change, so copies and snapshots share them. */
export type Content = PackedContent | { bytes: Uint8Array };

export interface StoredEntry extends FileEntry {
  content?: Content;
}

export interface SnapshotInfo {
  name: string;
  createdAt: number;
  /** The packs that it keeps alive. */
  packs: string[];
}

export interface IndexChange {
  /** Empties the index first. */
  clear?: boolean;
  put?: StoredEntry[];
  remove?: string[];
  /** Applied before `putSnapshots`. */
  removeSnapshots?: string[];
  putSnapshots?: { info: SnapshotInfo; entries: StoredEntry[] }[];
  sequence: number;
}

export interface StoredIndex {
  entries: StoredEntry[];
  snapshots: SnapshotInfo[];
  sequence: number;
}

/** Bytes are written first and the index second, so a crash leaves at worst bytes that nothing names. */
export interface Backend {
  loadIndex(): Promise<StoredIndex>;
  loadSnapshot(name: string): Promise<StoredEntry[] | undefined>;
  /** Atomic and durable. */
  commit(change: IndexChange): Promise<void>;
  /** Durable once it resolves. */
  writeContents(contents: Uint8Array[]): Promise<PackedContent[]>;
  /** Undefined when the bytes are gone. The caller owns the result. */
  readContent(content: PackedContent, size: number): Promise<Uint8Array | undefined>;
  listPacks(): Promise<string[]>;
  removePack(pack: string): Promise<void>;
}
