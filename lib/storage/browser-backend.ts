/** A workspace in the browser: its index, checkpoints and snapshots in IndexedDB, other bytes in OPFS. */
import { openDB, type DBSchema, type IDBPDatabase } from "idb";
import type { Backend, IndexChange, PackedContent, SnapshotInfo, StoredEntry, StoredIndex } from "./backend";
import { newerFormat, storageCleared } from "./errors";
import { OpfsPacks } from "./opfs-packs";

/** The format of a stored workspace, and the version of its database. docs/storage.md describes it. */
export const WORKSPACE_FORMAT = 1;

const NAME_PREFIX = "bronze-lab-workspace-";

/** Names both the workspace's database and its OPFS folder. */
export const workspaceStorageName = (workspaceId: string): string => NAME_PREFIX + encodeURIComponent(workspaceId);

export async function storedWorkspaceIds(): Promise<string[]> {
  const names = (await indexedDB.databases()).map(({ name = "" }) => name);
  return names
    .filter((name) => name.startsWith(NAME_PREFIX))
    .map((name) => decodeURIComponent(name.slice(NAME_PREFIX.length)));
}

interface Schema extends DBSchema {
  entries: { key: string; value: StoredEntry };
  snapshots: { key: string; value: SnapshotInfo };
  snapshotEntries: { key: string; value: StoredEntry[] };
  counters: { key: "sequence"; value: number };
}

export class BrowserBackend implements Backend {
  private constructor(
    private readonly database: IDBPDatabase<Schema>,
    private readonly packs: OpfsPacks,
  ) {}

  static async open(workspaceId: string): Promise<BrowserBackend> {
    const name = workspaceStorageName(workspaceId);
    const database: IDBPDatabase<Schema> = await openDB<Schema>(name, WORKSPACE_FORMAT, {
      upgrade(created) {
        created.createObjectStore("entries", { keyPath: "path" });
        created.createObjectStore("snapshots", { keyPath: "name" });
        created.createObjectStore("snapshotEntries");
        created.createObjectStore("counters");
      },
      blocking: () => database.close(),
    }).catch((error) => {
      throw error instanceof DOMException && error.name === "VersionError" ? newerFormat("This workspace") : error;
    });
    const root = await navigator.storage.getDirectory();
    return new BrowserBackend(database, new OpfsPacks(await root.getDirectoryHandle(name, { create: true })));
  }

  async loadIndex(): Promise<StoredIndex> {
    const transaction = this.database.transaction(["entries", "snapshots", "counters"]);
    const [entries, snapshots, sequence = 0] = await Promise.all([
      transaction.objectStore("entries").getAll(),
      transaction.objectStore("snapshots").getAll(),
      transaction.objectStore("counters").get("sequence"),
    ]);
    return { entries, snapshots, sequence };
  }

  loadSnapshot(name: string): Promise<StoredEntry[] | undefined> {
    return this.database.get("snapshotEntries", name);
  }

  async commit({
    clear,
    put = [],
    remove = [],
    removeSnapshots = [],
    putSnapshots = [],
    sequence,
  }: IndexChange): Promise<void> {
    await unlessCleared(async () => {
      const stores = ["entries", "snapshots", "snapshotEntries", "counters"] as const;
      const transaction = this.database.transaction(stores, "readwrite");
      const entries = transaction.objectStore("entries");
      const [infos, snapshots] = [transaction.objectStore("snapshots"), transaction.objectStore("snapshotEntries")];
      const requests = [
        clear && entries.clear(),
        ...remove.map((path) => entries.delete(path)),
        ...put.map((entry) => entries.put(entry)),
        ...removeSnapshots.flatMap((name) => [infos.delete(name), snapshots.delete(name)]),
        ...putSnapshots.flatMap((each) => [infos.put(each.info), snapshots.put(each.entries, each.info.name)]),
        transaction.objectStore("counters").put(sequence, "sequence"),
      ];
      transaction.commit();
      // The transaction's own failure has the cause, such as a full disk; its requests only say "aborted".
      void Promise.allSettled(requests);
      await transaction.done;
    });
  }

  writeContents(contents: Uint8Array[]): Promise<PackedContent[]> {
    return unlessCleared(() => this.packs.write(contents));
  }

  readContent(content: PackedContent, size: number): Promise<Uint8Array | undefined> {
    return this.packs.read(content, size);
  }

  listPacks(): Promise<string[]> {
    return this.packs.list();
  }

  removePack(pack: string): Promise<void> {
    return this.packs.remove(pack);
  }
}

async function unlessCleared<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const isGone = error instanceof DOMException && ["InvalidStateError", "NotFoundError"].includes(error.name);
    throw isGone ? storageCleared() : error;
  }
}
