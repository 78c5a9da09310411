/**
 * File contents in OPFS. Creating an OPFS file costs about 3 ms and appending to an open one
 * 0.2 ms, so small contents share a pack. A large one has a pack to itself, which goes when it does.
 */
import type { PackedContent } from "./backend";

const SHARED_BELOW_BYTES = 256 * 1024;
const PACK_BYTES = 2 * 1024 * 1024;
const CACHED_PACKS = 8;
const OPEN_AT_ONCE = 32;

/** The part of `FileSystemSyncAccessHandle` that we use. TypeScript declares it only for workers. */
interface SyncHandle {
  read(into: Uint8Array, options: { at: number }): number;
  write(bytes: Uint8Array, options: { at: number }): number;
  flush(): void;
  close(): void;
}

interface OpenPack {
  name: string;
  handle: SyncHandle;
  size: number;
}

export class OpfsPacks {
  /** The pack that small contents are appended to. Each worker starts its own. */
  private shared?: OpenPack;
  private readonly cache = new Map<string, Promise<Uint8Array | undefined>>();
  /** Chromium never answers a request for a handle if the file's object is garbage-collected while it waits. */
  private readonly opening = new Set<FileSystemFileHandle>();

  constructor(private readonly folder: FileSystemDirectoryHandle) {}

  async write(contents: Uint8Array[]): Promise<PackedContent[]> {
    const large = contents.filter(({ length }) => length >= SHARED_BELOW_BYTES);
    const ownPlaces: PackedContent[] = [];
    for (let at = 0; at < large.length; at += OPEN_AT_ONCE)
      ownPlaces.push(...(await this.writeOwnPacks(large.slice(at, at + OPEN_AT_ONCE))));
    const places: PackedContent[] = [];
    let owned = 0;
    for (const bytes of contents) {
      if (bytes.length >= SHARED_BELOW_BYTES) {
        places.push(ownPlaces[owned++]);
      } else {
        if (this.shared && this.shared.size >= PACK_BYTES) this.closeShared();
        places.push(append((this.shared ??= await this.create()), bytes));
      }
    }
    this.shared?.handle.flush();
    return places;
  }

  /** Opening them together, and writing all before flushing any, spares most of the waiting. */
  private async writeOwnPacks(contents: Uint8Array[]): Promise<PackedContent[]> {
    const opened = await Promise.allSettled(contents.map(() => this.create()));
    try {
      const packs = opened.map((each) => {
        if (each.status === "rejected") throw each.reason;
        return each.value;
      });
      const places = packs.map((pack, i) => append(pack, contents[i]));
      for (const { handle } of packs) handle.flush();
      return places;
    } finally {
      for (const each of opened) if (each.status === "fulfilled") each.value.handle.close();
    }
  }

  async read({ pack, offset }: PackedContent, size: number): Promise<Uint8Array | undefined> {
    if (pack === this.shared?.name) {
      const bytes = new Uint8Array(size);
      return this.shared.handle.read(bytes, { at: offset }) === size ? bytes : undefined;
    }
    const bytes =
      size >= SHARED_BELOW_BYTES
        ? await this.readOwnPack(pack, size)
        : (await this.cachedPack(pack))?.slice(offset, offset + size);
    return bytes?.length === size ? bytes : undefined;
  }

  async list(): Promise<string[]> {
    return Array.fromAsync(this.folder.keys());
  }

  async remove(pack: string): Promise<void> {
    if (pack === this.shared?.name) this.closeShared();
    this.cache.delete(pack);
    await this.folder.removeEntry(pack);
  }

  private async create(): Promise<OpenPack> {
    const name = crypto.randomUUID();
    return { name, handle: await this.open(name, { create: true }), size: 0 };
  }

  private async open(pack: string, options?: FileSystemGetFileOptions): Promise<SyncHandle> {
    const file = await this.folder.getFileHandle(pack, options);
    this.opening.add(file);
    try {
      return await (file as unknown as { createSyncAccessHandle(): Promise<SyncHandle> }).createSyncAccessHandle();
    } finally {
      this.opening.delete(file);
    }
  }

  private closeShared(): void {
    this.shared?.handle.flush();
    this.shared?.handle.close();
    this.shared = undefined;
  }

  private cachedPack(pack: string): Promise<Uint8Array | undefined> {
    const bytes = this.cache.get(pack) ?? this.readPack(pack);
    bytes.catch(() => this.cache.delete(pack));
    this.cache.delete(pack);
    this.cache.set(pack, bytes);
    const [oldest] = this.cache.keys();
    if (this.cache.size > CACHED_PACKS) this.cache.delete(oldest);
    return bytes;
  }

  /** A handle spares the copy through the browser's own process, but only one reader at a time can hold it. */
  private async readOwnPack(pack: string, size: number): Promise<Uint8Array | undefined> {
    const handle = await this.open(pack).catch(() => undefined);
    if (!handle) return this.readPack(pack);
    try {
      const bytes = new Uint8Array(size);
      return bytes.subarray(0, handle.read(bytes, { at: 0 }));
    } finally {
      handle.close();
    }
  }

  private async readPack(pack: string): Promise<Uint8Array | undefined> {
    try {
      const file = await (await this.folder.getFileHandle(pack)).getFile();
      return new Uint8Array(await file.arrayBuffer());
    } catch (error) {
      if (error instanceof DOMException && error.name === "NotFoundError") return undefined;
      throw error;
    }
  }
}

function append(pack: OpenPack, bytes: Uint8Array): PackedContent {
  const offset = pack.size;
  if (pack.handle.write(bytes, { at: offset }) !== bytes.length)
    throw new DOMException("Disk full", "QuotaExceededError");
  pack.size += bytes.length;
  return { pack: pack.name, offset };
}
