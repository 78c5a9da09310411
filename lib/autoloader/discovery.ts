/** Finding the files that a checkpoint has not seen: by listing the folder, or from the queue of file events. */
import type { DataFile, FileSelection } from "@/lib/files/listing";
import type { FileEntry, FileStore } from "@/lib/storage/file-store";
import { isWithin, parentOf } from "@/lib/storage/path";
import { Budget, type Caps } from "@/lib/streaming/amounts";
import type { EntryHeader, FileLog } from "./file-log";
import type { Settings } from "./settings";

/** Cloud storage lists one folder a call, and gives this many names at most. */
const NAMES_PER_CALL = 1000;

export class Discovery {
  /** When the folder was last listed. */
  listedAt = 0;
  /** In the order in which they will load. */
  private backlog: FileEntry[] = [];
  private eventsReadTo?: number;
  private readonly counts = { numListingCalls: 0, numFilesListed: 0, numFileEvents: 0 };

  constructor(
    private readonly files: FileStore,
    private readonly selection: FileSelection,
    /** Names the choice of files. Events that were passed over under another choice may matter under this one. */
    private readonly selectionKey: string,
    private readonly log: FileLog,
    private readonly settings: Settings,
  ) {
    const events = log.entries.at(-1)?.events;
    if (settings.usesEvents && events?.selection === selectionKey) {
      this.eventsReadTo = events.sequence;
      this.listedAt = events.listedAt;
    }
  }

  /** Refreshes the backlog. Returns the files that it passed over although they have been written again. */
  look(): FileEntry[] {
    const { usesEvents, backfillIntervalMs = Infinity, allowsOverwrites, isLatestFirst } = this.settings;
    const mustList = this.eventsReadTo === undefined || Date.now() - this.listedAt >= backfillIntervalMs;
    const candidates = mustList ? this.list() : this.readEvents();
    if (usesEvents) this.eventsReadTo = this.files.sequence;

    const rewritten: FileEntry[] = [];
    this.backlog = [];
    for (const file of candidates) {
      const seen = this.asLastSeen(file.path);
      if (seen?.modifiedAt === file.modifiedAt || !this.selection.matches(file)) continue;
      (!seen || allowsOverwrites ? this.backlog : rewritten).push(file);
    }
    this.backlog.sort((a, b) => (isLatestFirst ? -1 : 1) * (a.modifiedAt - b.modifiedAt || a.sequence - b.sequence));
    return rewritten;
  }

  take(caps: Caps | undefined): FileEntry[] {
    const budget = new Budget(caps);
    const count = this.backlog.findIndex((file) => !budget.admit(file.size));
    return this.backlog.splice(0, count < 0 ? Infinity : count);
  }

  get outstanding(): number {
    return this.backlog.length;
  }

  /** Where a restart should take up the queue, so that it finds the backlog again. */
  get eventMark(): EntryHeader["events"] {
    if (this.eventsReadTo === undefined) return undefined;
    const sequence = this.backlog.reduce((least, file) => Math.min(least, file.sequence - 1), this.eventsReadTo);
    return { sequence, selection: this.selectionKey, listedAt: this.listedAt };
  }

  metrics(): Record<string, string> {
    const numBytesOutstanding = this.backlog.reduce((sum, file) => sum + file.size, 0);
    const metrics = { numFilesOutstanding: this.outstanding, numBytesOutstanding, ...this.counts };
    return Object.fromEntries(Object.entries(metrics).map(([name, value]) => [name, String(value)]));
  }

  private asLastSeen(path: string): DataFile | undefined {
    const sighting = this.log.find(path);
    if (sighting?.entry.outcome?.files[sighting.index].state === "SKIPPED_MISSING") return undefined;
    return sighting ? sighting.entry.files[sighting.index] : this.log.excluded.get(path);
  }

  private list(): FileEntry[] {
    const { root } = this.selection;
    const found = this.files.walk(root);
    this.listedAt = Date.now();
    this.counts.numFilesListed += found.length;
    this.counts.numListingCalls += listingCalls(root, found);
    return found;
  }

  private readEvents(): FileEntry[] {
    const { files, selection } = this;
    const events = files.arrivalsAfter(this.eventsReadTo ?? 0).filter(({ path }) => isWithin(path, selection.root));
    this.counts.numFileEvents += events.length;
    const waiting = this.backlog.filter(({ path, sequence }) => files.stat(path)?.sequence === sequence);
    return [...waiting, ...events];
  }
}

function listingCalls(root: string, files: FileEntry[]): number {
  const names = new Map([[root, 0]]);
  const count = (path: string): void => {
    if (path.length <= root.length) return;
    const folder = parentOf(path);
    if (!names.has(folder)) count(folder);
    names.set(folder, (names.get(folder) ?? 0) + 1);
  };
  for (const { path } of files) count(path);
  return [...names.values()].reduce((calls, each) => calls + Math.max(1, Math.ceil(each / NAMES_PER_CALL)), 0);
}
