import type { Workspace } from "@/lib/delta/log";
import type { Database } from "@/lib/sql/runtime/database";
import type { FileStore } from "@/lib/storage/file-store";

/** Remembers which write made a file, and so can tell when it has been removed, moved or replaced. */
export class Witness {
  private readonly generation: number;
  private readonly sequence: number | undefined;

  constructor(
    private readonly files: FileStore,
    private readonly path: string,
  ) {
    this.generation = files.generation;
    this.sequence = files.stat(path)?.sequence;
  }

  get holds(): boolean {
    const { files, sequence } = this;
    return (
      sequence !== undefined && files.generation === this.generation && files.stat(this.path)?.sequence === sequence
    );
  }
}

/** What has been worked out from files, by path. Each value lasts as long as the file that it is tied to. */
export class FileCache<T> {
  private readonly byDatabase = new WeakMap<Database, Map<string, { value: T; witness: Witness }>>();

  get({ db }: Workspace, key: string): T | undefined {
    const entry = this.byDatabase.get(db)?.get(key);
    return entry?.witness.holds ? entry.value : undefined;
  }

  set({ db, files }: Workspace, key: string, value: T, tiedTo = key): T {
    const entries = this.byDatabase.get(db) ?? new Map<string, { value: T; witness: Witness }>();
    this.byDatabase.set(db, entries);
    if (!entries.has(key)) for (const [each, { witness }] of entries) if (!witness.holds) entries.delete(each);
    entries.set(key, { value, witness: new Witness(files, tiedTo) });
    return value;
  }
}
