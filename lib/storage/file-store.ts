/**
 * One workspace's files. Paths are absolute and normalised, with no scheme and no final slash.
 * The index is in memory, so only reading and writing bytes is asynchronous.
 */

export interface FileEntry {
  path: string;
  name: string;
  isDirectory: boolean;
  size: number;
  /** Milliseconds since 1970. A later write always has a later time. */
  modifiedAt: number;
  /** Grows with every file that is written, copied or moved into place; 0 for a folder. */
  sequence: number;
}

export interface WriteOptions {
  /** Without it, an existing file fails the change with FILE_ALREADY_EXISTS: put-if-absent. */
  overwrite?: boolean;
  /** Keeps the bytes in IndexedDB, as checkpoints are, rather than in OPFS. */
  asRecord?: boolean;
  modifiedAt?: number;
}

/** Parent folders are made as needed. `remove`, `copy` and `move` take whole folders too. */
export type FileChange =
  | ({ kind: "write"; path: string; bytes: Uint8Array } & WriteOptions)
  | { kind: "mkdir"; path: string }
  | { kind: "remove"; path: string }
  | { kind: "copy" | "move"; from: string; to: string };

export interface FileStore {
  stat(path: string): FileEntry | undefined;
  /** A folder's children, by name. Empty when there is no such folder. */
  list(path: string): FileEntry[];
  /** Every file at or below `path`, in no stated order. */
  walk(path: string): FileEntry[];
  read(path: string): Promise<Uint8Array>;
  write(path: string, bytes: Uint8Array, options?: WriteOptions): Promise<void>;
  /** Stores all of the changes or none, and resolves once they would survive a crash. */
  apply(changes: FileChange[]): Promise<void>;
  /** The queue of file events: files that arrived after `sequence` and still exist, oldest first. */
  arrivalsAfter(sequence: number): FileEntry[];
  /** The `sequence` of the newest arrival. */
  readonly sequence: number;
  /** Changes when a snapshot is restored, after which nothing cached about the files holds. */
  readonly generation: number;
}
