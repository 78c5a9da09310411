import { limitExceeded, LIMITS, megabytes } from "@/lib/common/limits";
import { countOf } from "@/lib/common/text";
import type { Content, PackedContent, StoredEntry } from "./backend";
import { fileExists, fileNotFound, intoItself, isAFolder, notAFolder } from "./errors";
import type { FileIndex } from "./file-index";
import type { FileChange } from "./file-store";
import { isWithin, nameOf, normalizePath, parentOf } from "./path";

export interface Clock {
  sequence: number;
  modifiedAt: number;
}

/**
 * Checks a list of changes and works out the entries that result. It tries them on the real
 * index and then puts it back, so that readers see nothing until the changes are stored.
 */
export class ChangePlan {
  /** The new entry at each changed path; undefined where it is removed. */
  readonly after = new Map<string, StoredEntry | undefined>();
  readonly before = new Map<string, StoredEntry | undefined>();
  /** Bytes to write. `content` is filled in with where they went. */
  readonly writes: { bytes: Uint8Array; content: PackedContent }[] = [];
  readonly clock: Clock;

  constructor(
    private readonly index: FileIndex,
    changes: FileChange[],
    clock: Clock,
  ) {
    // One step for the whole list: a step for each file would push a large copy's times into the future.
    this.clock = { sequence: clock.sequence, modifiedAt: Math.max(Date.now(), clock.modifiedAt + 1) };
    const sizeBefore = index.size;
    try {
      for (const change of changes) this.add(change);
      if (index.size > LIMITS.workspaceFiles && index.size > sizeBefore) {
        throw limitExceeded("This workspace", countOf(LIMITS.workspaceFiles, "file"));
      }
    } finally {
      for (const [path, entry] of this.before) index.set(path, entry);
    }
  }

  private add(change: FileChange): void {
    switch (change.kind) {
      case "write":
        return this.write(change);
      case "mkdir":
        return this.makeFolder(normalizePath(change.path));
      case "remove":
        return this.remove(normalizePath(change.path));
      default:
        return this.copy(normalizePath(change.from), normalizePath(change.to), change.kind === "move");
    }
  }

  private write({ path: spelled, bytes, overwrite, asRecord, modifiedAt }: FileChange & { kind: "write" }): void {
    const path = normalizePath(spelled);
    if (bytes.length > LIMITS.fileBytes) {
      throw limitExceeded(`${path} (${megabytes(bytes.length)})`, `${megabytes(LIMITS.fileBytes)} a file`);
    }
    if (!overwrite && this.index.get(path)) throw fileExists(path);
    if (asRecord || bytes.length === 0)
      return this.putFile(path, bytes.length, { bytes: new Uint8Array(bytes) }, modifiedAt);
    const content = { pack: "", offset: 0 };
    this.writes.push({ bytes, content });
    this.putFile(path, bytes.length, content, modifiedAt);
  }

  private putFile(path: string, size: number, content: Content | undefined, modifiedAt = this.clock.modifiedAt): void {
    if (this.index.get(path)?.isDirectory) throw isAFolder(path);
    this.makeFolder(parentOf(path));
    const sequence = ++this.clock.sequence;
    this.set(path, { path, name: nameOf(path), isDirectory: false, size, modifiedAt, sequence, content });
  }

  private makeFolder(path: string): void {
    const existing = this.index.get(path);
    if (existing?.isDirectory) return;
    if (existing) throw notAFolder(path);
    this.makeFolder(parentOf(path));
    const { modifiedAt } = this.clock;
    this.set(path, { path, name: nameOf(path), isDirectory: true, size: 0, modifiedAt, sequence: 0 });
  }

  private remove(path: string): void {
    for (const entry of this.index.subtree(path)) if (entry.path !== "/") this.set(entry.path, undefined);
  }

  private copy(from: string, to: string, isMove: boolean): void {
    const entries = this.index.subtree(from);
    if (entries.length === 0) throw fileNotFound(from);
    if (isWithin(to, from)) throw intoItself(from);
    if (isMove) this.remove(from);
    for (const entry of entries) {
      const path = normalizePath(to + entry.path.slice(from.length));
      if (entry.isDirectory) this.makeFolder(path);
      else this.putFile(path, entry.size, entry.content);
    }
  }

  private set(path: string, entry: StoredEntry | undefined): void {
    if (!this.before.has(path)) this.before.set(path, this.index.get(path));
    this.after.set(path, entry);
    this.index.set(path, entry);
  }
}
