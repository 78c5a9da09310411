import type { Backend, IndexChange, PackedContent, SnapshotInfo, StoredEntry, StoredIndex } from "./backend";

/** Storage that lasts as long as the worker: for tests, reviews of hand-ins and private windows. */
export class MemoryBackend implements Backend {
  private readonly entries = new Map<string, StoredEntry>();
  private readonly snapshots = new Map<string, { info: SnapshotInfo; entries: StoredEntry[] }>();
  private readonly packs = new Map<string, Uint8Array>();
  private packCount = 0;
  private sequence = 0;

  async loadIndex(): Promise<StoredIndex> {
    const snapshots = [...this.snapshots.values()].map(({ info }) => info);
    return { entries: [...this.entries.values()], snapshots, sequence: this.sequence };
  }

  async loadSnapshot(name: string): Promise<StoredEntry[] | undefined> {
    return this.snapshots.get(name)?.entries;
  }

  async commit({
    clear,
    put = [],
    remove = [],
    removeSnapshots = [],
    putSnapshots = [],
    sequence,
  }: IndexChange): Promise<void> {
    if (clear) this.entries.clear();
    for (const path of remove) this.entries.delete(path);
    for (const entry of put) this.entries.set(entry.path, entry);
    for (const name of removeSnapshots) this.snapshots.delete(name);
    for (const snapshot of putSnapshots) this.snapshots.set(snapshot.info.name, snapshot);
    this.sequence = sequence;
  }

  async writeContents(contents: Uint8Array[]): Promise<PackedContent[]> {
    return contents.map((bytes) => {
      const pack = String(++this.packCount);
      this.packs.set(pack, new Uint8Array(bytes));
      return { pack, offset: 0 };
    });
  }

  async readContent({ pack }: PackedContent): Promise<Uint8Array | undefined> {
    return this.packs.get(pack)?.slice();
  }

  async listPacks(): Promise<string[]> {
    return [...this.packs.keys()];
  }

  async removePack(pack: string): Promise<void> {
    this.packs.delete(pack);
  }
}
