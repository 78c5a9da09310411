/**
 * Which files a checkpoint has seen. In its `sources/0`, the file `N` lists those of one batch and is
 * stored with the batch's plan, and `N.result` says how each fared and is stored with its commit.
 * Databricks keeps this in RocksDB; here it is text that a learner can read.
 */
import * as z from "zod";
import type { Workspace } from "@/lib/delta/log";
import type { DataFile } from "@/lib/files/listing";
import type { FileChange, FileStore } from "@/lib/storage/file-store";
import { FileCache, Witness } from "@/lib/streaming/file-cache";
import { readRecord, record } from "@/lib/streaming/records";

const dataFile = z.object({ path: z.string(), size: z.number(), modifiedAt: z.number() });

const header = z.object({
  batchId: z.number(),
  runId: z.string(),
  discoveredAt: z.number(),
  /** Every file event up to `sequence` has been dealt with, for this choice of files. */
  events: z.object({ sequence: z.number(), selection: z.string(), listedAt: z.number() }).optional(),
});

const fileResult = z.object({
  state: z.enum(["INGESTED", "SKIPPED_CORRUPTED", "SKIPPED_MISSING"]),
  rows: z.number(),
  rescued: z.number(),
  fingerprint: z.string().optional(),
  archived: z.object({ at: z.number(), mode: z.string(), location: z.string().optional() }).optional(),
});

const entryShape = z.tuple([header], dataFile);
const resultShape = z.tuple([z.object({ committedAt: z.number() })], fileResult);

export type EntryHeader = z.infer<typeof header>;
export type FileResult = z.infer<typeof fileResult>;

export interface Outcome {
  committedAt: number;
  /** In the order of the entry's files. */
  files: FileResult[];
}

export interface LogEntry extends EntryHeader {
  number: number;
  files: DataFile[];
  /** Absent until its batch is committed. */
  outcome?: Outcome;
}

/** The latest time that a path was taken into a batch. */
export interface Sighting {
  entry: LogEntry;
  index: number;
}

const logs = new FileCache<FileLog>();

export class FileLog {
  readonly entries: LogEntry[] = [];
  /** Files that were there at the first start, when `includeExistingFiles` was off. */
  readonly excluded = new Map<string, DataFile>();
  /** The entries before this one have nothing left for `cleanSource`. */
  cleanedUpTo = 0;
  private readonly sightings = new Map<string, Sighting>();
  private readonly firstWithContent = new Map<string, string>();
  private lastEntry?: Witness;
  private reading: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly files: FileStore,
    readonly folder: string,
  ) {}

  /** The log with its first `count` entries. It is read once and then only extended. */
  static async open(workspace: Workspace, folder: string, count: number): Promise<FileLog> {
    let log = logs.get(workspace, folder);
    if (!log || log.entries.length > count || log.lastEntry?.holds === false) {
      log = new FileLog(workspace.files, folder);
      await log.readExcluded();
      logs.set(workspace, folder, log, log.startPath);
    }
    await log.catchUp(count);
    return log;
  }

  /** Whether a stream has ever started on this log. */
  get hasStarted(): boolean {
    return this.files.stat(this.startPath) !== undefined;
  }

  find(path: string): Sighting | undefined {
    return this.sightings.get(path);
  }

  /** The first loaded file that had these contents. */
  findContent(fingerprint: string): string | undefined {
    return this.firstWithContent.get(fingerprint);
  }

  startRecord(excluded: DataFile[]): FileChange {
    for (const file of excluded) this.excluded.set(file.path, file);
    return record(this.startPath, excluded.map(brief));
  }

  entryRecord(number: number, entryHeader: EntryHeader, files: DataFile[]): FileChange[] {
    const path = `${this.folder}/${number}`;
    // An entry may be left over from a batch whose `offsets` file was deleted by hand.
    const stale: FileChange[] = this.files.stat(`${path}.result`) ? [{ kind: "remove", path: `${path}.result` }] : [];
    return [...stale, record(path, [entryHeader, ...files.map(brief)], { overwrite: true })];
  }

  outcomeRecord({ number }: LogEntry, { committedAt, files }: Outcome): FileChange {
    return record(`${this.folder}/${number}.result`, [{ committedAt }, ...files], { overwrite: true });
  }

  /** Takes in what has been stored since it was last read. Memory never runs ahead of storage. */
  catchUp(count = this.entries.length): Promise<void> {
    const done = this.reading.then(() => this.readUpTo(count));
    this.reading = done.catch(() => undefined);
    return done;
  }

  private async readUpTo(count: number): Promise<void> {
    const known = this.entries.length;
    const last = this.entries.at(-1);
    if (last && !last.outcome) this.addOutcome(last, await this.readOutcome(last.number));
    const numbers = Array.from({ length: Math.max(0, count - known) }, (_, i) => known + i);
    const stored = await Promise.all(numbers.map((n) => Promise.all([this.readEntry(n), this.readOutcome(n)])));
    for (const [entry, outcome] of stored) {
      this.entries.push(entry);
      entry.files.forEach((file, index) => this.sightings.set(file.path, { entry, index }));
      this.addOutcome(entry, outcome);
    }
    if (stored.length > 0) this.lastEntry = new Witness(this.files, `${this.folder}/${count - 1}`);
  }

  private addOutcome(entry: LogEntry, outcome: Outcome | undefined): void {
    entry.outcome = outcome;
    outcome?.files.forEach(({ fingerprint }, index) => {
      if (fingerprint && !this.firstWithContent.has(fingerprint))
        this.firstWithContent.set(fingerprint, entry.files[index].path);
    });
  }

  private get startPath(): string {
    return `${this.folder}/excluded`;
  }

  private async readExcluded(): Promise<void> {
    if (!this.hasStarted) return;
    for (const file of await readRecord(this.files, this.startPath, z.array(dataFile)))
      this.excluded.set(file.path, file);
  }

  private async readEntry(number: number): Promise<LogEntry> {
    const [entryHeader, ...files] = await readRecord(this.files, `${this.folder}/${number}`, entryShape);
    return { ...entryHeader, number, files };
  }

  private async readOutcome(number: number): Promise<Outcome | undefined> {
    const path = `${this.folder}/${number}.result`;
    if (!this.files.stat(path)) return undefined;
    const [{ committedAt }, ...files] = await readRecord(this.files, path, resultShape);
    return { committedAt, files };
  }
}

const brief = ({ path, size, modifiedAt }: DataFile): DataFile => ({ path, size, modifiedAt });
