import type { StoredEntry } from "./backend";
import { parentOf } from "./path";

const ROOT: StoredEntry = { path: "/", name: "", isDirectory: true, size: 0, modifiedAt: 0, sequence: 0 };

const byName = (a: StoredEntry, b: StoredEntry): number => (a.name < b.name ? -1 : 1);

/** Every file and folder of a workspace, in memory: listing never touches storage. */
export class FileIndex {
  private readonly entries = new Map<string, StoredEntry>();
  private readonly children = new Map<string, Map<string, StoredEntry>>();

  constructor(entries: StoredEntry[]) {
    for (const entry of entries) this.set(entry.path, entry);
  }

  get size(): number {
    return this.entries.size;
  }

  all(): StoredEntry[] {
    return [...this.entries.values()];
  }

  get(path: string): StoredEntry | undefined {
    return path === "/" ? ROOT : this.entries.get(path);
  }

  /** Sets or, with undefined, removes one entry. */
  set(path: string, entry: StoredEntry | undefined): void {
    const parent = parentOf(path);
    let siblings = this.children.get(parent);
    if (entry) {
      if (!siblings) this.children.set(parent, (siblings = new Map()));
      siblings.set(path, entry);
      this.entries.set(path, entry);
    } else {
      siblings?.delete(path);
      if (siblings?.size === 0) this.children.delete(parent);
      this.entries.delete(path);
    }
  }

  list(path: string): StoredEntry[] {
    return [...(this.children.get(path)?.values() ?? [])].sort(byName);
  }

  /** The entry at `path` and all below it, parents first. */
  subtree(path: string): StoredEntry[] {
    const top = this.get(path);
    const found = top ? [top] : [];
    for (const entry of found) {
      if (entry.isDirectory) for (const child of this.children.get(entry.path)?.values() ?? []) found.push(child);
    }
    return found;
  }
}
