import type { Backend, IndexChange, SnapshotInfo, StoredEntry, StoredIndex } from "./backend";
import { ChangePlan, type Clock } from "./change-plan";
import { contentMissing, fileNotFound, isAFolder, storageFull } from "./errors";
import { FileIndex } from "./file-index";
import type { FileChange, FileEntry, FileStore, WriteOptions } from "./file-store";

/** Unused packs are looked for once about this many bytes have been removed. */
const SWEEP_AFTER_BYTES = 2 * 1024 * 1024;

/** A whole workspace: its files now, and as they were at each snapshot. */
export interface WorkspaceState {
  entries: StoredEntry[];
  snapshots: { name: string; createdAt: number; entries: StoredEntry[] }[];
  sequence: number;
}

/** The files of one workspace and its snapshots, over any backend. Changes are stored one at a time. */
export class WorkspaceStore implements FileStore {
  generation = 0;
  /** Called after each stored change. */
  onChange?: () => void;
  private index = new FileIndex([]);
  /** Files in order of arrival. Replaced and removed ones linger until they are half of the list. */
  private arrivals: StoredEntry[] = [];
  private clock: Clock;
  private readonly snapshotInfos: Map<string, SnapshotInfo>;
  private turn: Promise<unknown> = Promise.resolve();
  private readonly reads = new Set<Promise<unknown>>();
  private removedBytes = 0;

  private constructor(
    private readonly backend: Backend,
    { entries, snapshots, sequence }: StoredIndex,
  ) {
    this.snapshotInfos = new Map(snapshots.map((info) => [info.name, info]));
    this.clock = { sequence, modifiedAt: 0 };
    this.useEntries(entries);
  }

  /** Opens the workspace and removes what a crash left behind. */
  static async open(backend: Backend): Promise<WorkspaceStore> {
    const store = new WorkspaceStore(backend, await backend.loadIndex());
    await store.sweep();
    return store;
  }

  get sequence(): number {
    return this.clock.sequence;
  }

  stat(path: string): FileEntry | undefined {
    return this.index.get(path);
  }

  list(path: string): FileEntry[] {
    return this.index.list(path);
  }

  walk(path: string): FileEntry[] {
    return this.index.subtree(path).filter((entry) => !entry.isDirectory);
  }

  arrivalsAfter(sequence: number): FileEntry[] {
    const first = this.arrivals.findLastIndex((entry) => entry.sequence <= sequence) + 1;
    return this.arrivals.slice(first).filter((entry) => this.index.get(entry.path) === entry);
  }

  async read(path: string): Promise<Uint8Array> {
    const entry = this.index.get(path);
    if (!entry) throw fileNotFound(path);
    return this.readEntry(entry);
  }

  async readEntry({ path, size, content }: StoredEntry): Promise<Uint8Array> {
    if (!content) throw isAFolder(path);
    if ("bytes" in content) return content.bytes.slice();
    const read = this.backend.readContent(content, size);
    this.reads.add(read);
    const bytes = await read.finally(() => this.reads.delete(read));
    if (!bytes) throw contentMissing(path);
    return bytes;
  }

  write(path: string, bytes: Uint8Array, options?: WriteOptions): Promise<void> {
    return this.apply([{ kind: "write", path, bytes, ...options }]);
  }

  apply(changes: FileChange[]): Promise<void> {
    return this.inTurn(async () => {
      const plan = new ChangePlan(this.index, changes, this.clock);
      if (plan.after.size === 0) return;
      await this.writeContents(plan.writes);
      const put = [...plan.after.values()].filter((entry) => entry !== undefined);
      const remove = [...plan.after.keys()].filter((path) => !plan.after.get(path));
      await this.backend.commit({ put, remove, sequence: plan.clock.sequence });
      for (const [path, entry] of plan.after) this.index.set(path, entry);
      for (const entry of plan.before.values()) this.removedBytes += entry?.size ?? 0;
      this.clock = plan.clock;
      this.recordArrivals(put);
    });
  }

  /** The files whose bytes the browser has lost. */
  async missingFiles(): Promise<FileEntry[]> {
    const packs = new Set(await this.backend.listPacks());
    return this.index.all().filter(({ content }) => content && "pack" in content && !packs.has(content.pack));
  }

  snapshots(): { name: string; createdAt: number }[] {
    return [...this.snapshotInfos.values()].map(({ name, createdAt }) => ({ name, createdAt }));
  }

  /** Keeps the files as they are now under `name`, in place of any snapshot of that name. */
  takeSnapshot(name: string): Promise<void> {
    return this.inTurn(() => this.commitSnapshots({}, [{ name, createdAt: Date.now(), entries: this.index.all() }]));
  }

  removeSnapshots(names: string[]): Promise<void> {
    return this.inTurn(() => this.commitSnapshots({ removeSnapshots: names }, []));
  }

  restoreSnapshot(name: string): Promise<void> {
    return this.inTurn(async () => {
      const entries = await this.snapshotEntries(name);
      await this.commitSnapshots({ clear: true, put: entries }, []);
      this.useEntries(entries);
    });
  }

  /** Gives `use` the whole workspace, which cannot change until `use` is done. */
  withState<T>(use: (state: WorkspaceState) => Promise<T>): Promise<T> {
    return this.queue(async () => {
      const snapshots = await Promise.all(
        this.snapshots().map(async (info) => ({ ...info, entries: await this.snapshotEntries(info.name) })),
      );
      return use({ entries: this.index.all(), snapshots, sequence: this.sequence });
    });
  }

  /** Replaces the files and the snapshots. `writes` holds the bytes that their contents stand for. */
  replaceState({ entries, snapshots, sequence }: WorkspaceState, writes: ChangePlan["writes"]): Promise<void> {
    return this.inTurn(async () => {
      await this.writeContents(writes);
      this.clock.sequence = Math.max(sequence, this.sequence);
      const removeSnapshots = [...this.snapshotInfos.keys()];
      await this.commitSnapshots({ clear: true, put: entries, removeSnapshots }, snapshots);
      this.useEntries(entries);
    });
  }

  private async snapshotEntries(name: string): Promise<StoredEntry[]> {
    const entries = await this.backend.loadSnapshot(name);
    if (!entries) throw fileNotFound(`(snapshot "${name}")`);
    return entries;
  }

  private async commitSnapshots(
    change: Omit<IndexChange, "sequence">,
    snapshots: WorkspaceState["snapshots"],
  ): Promise<void> {
    const putSnapshots = snapshots.map(({ entries, ...info }) => ({
      info: { ...info, packs: [...packsOf(entries)] },
      entries,
    }));
    await this.backend.commit({ ...change, putSnapshots, sequence: this.sequence });
    for (const name of change.removeSnapshots ?? []) this.snapshotInfos.delete(name);
    for (const { info } of putSnapshots) this.snapshotInfos.set(info.name, info);
    if (change.clear || change.removeSnapshots) this.removedBytes = Infinity;
  }

  private async writeContents(writes: ChangePlan["writes"]): Promise<void> {
    if (writes.length === 0) return;
    const places = await this.backend.writeContents(writes.map(({ bytes }) => bytes));
    writes.forEach(({ content }, i) => Object.assign(content, places[i]));
  }

  private useEntries(entries: StoredEntry[]): void {
    this.index = new FileIndex(entries);
    this.arrivals = [];
    this.recordArrivals(entries);
    this.generation++;
  }

  private recordArrivals(entries: StoredEntry[]): void {
    const files = entries.filter((entry) => !entry.isDirectory).sort((a, b) => a.sequence - b.sequence);
    for (const file of files) this.arrivals.push(file);
    if (this.arrivals.length > 2 * this.index.size) this.arrivals = this.arrivalsAfter(0);
  }

  /** Removes the packs that neither a file nor a snapshot uses. */
  private async sweep(): Promise<void> {
    this.removedBytes = 0;
    await Promise.allSettled(this.reads);
    const used = packsOf(this.index.all());
    for (const { packs } of this.snapshotInfos.values()) for (const pack of packs) used.add(pack);
    try {
      for (const pack of await this.backend.listPacks()) if (!used.has(pack)) await this.backend.removePack(pack);
    } catch {
      // A worker that is still being ended can hold a pack open. The next sweep gets it.
    }
  }

  private inTurn(change: () => Promise<void>): Promise<void> {
    return this.queue(async () => {
      try {
        await change();
      } catch (error) {
        if (!(error instanceof DOMException && error.name === "QuotaExceededError")) throw error;
        await this.sweep();
        throw storageFull();
      }
      if (this.removedBytes >= SWEEP_AFTER_BYTES) await this.sweep();
      this.onChange?.();
    });
  }

  private queue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => undefined);
    return result;
  }
}

function packsOf(entries: StoredEntry[]): Set<string> {
  const packs = new Set<string>();
  for (const { content } of entries) if (content && "pack" in content) packs.add(content.pack);
  return packs;
}
