/** Files as a stream's source: Auto Loader, and Spark's plain file stream, which is the same with less. */
import type { Json } from "@/lib/common/json";
import type { DataFile, FileSelection } from "@/lib/files/listing";
import { loadFiles, type LoadedFiles } from "@/lib/files/read";
import { METADATA_FIELD } from "@/lib/formats/file-details";
import type { Context } from "@/lib/session/context";
import type { FileChange } from "@/lib/storage/file-store";
import { isWithin, nameOf } from "@/lib/storage/path";
import type { InputReader, InputRows, ReaderPlace, StreamInput } from "@/lib/streaming/input";
import { BacklogProgress } from "./backlog-progress";
import { cleanSource } from "./clean-source";
import { Discovery } from "./discovery";
import { evolveSchema, watchesDrift } from "./evolution";
import { FileLog, type FileResult } from "./file-log";
import { noteIgnoredRewrites, noteRepeatedRows } from "./file-notes";
import { entriesUpTo, fileOffset } from "./file-offset";
import { selectionOf, type FileStream } from "./file-stream";
import { fingerprinting } from "./fingerprints";
import { readSettings, type Settings } from "./settings";

export function fileInput(stream: FileStream): StreamInput {
  const { kind, path, plan } = stream;
  return {
    origin: { kind, path, options: plan.options, definition: stream as unknown as Json },
    columns: { kind: "source", schema: plan.schema, hidden: [METADATA_FIELD], isStreaming: true },
    async open(context, place) {
      const selection = selectionOf(kind, path, plan.options);
      let settings: Settings;
      try {
        settings = readSettings(context, stream, selection.root);
      } catch (error) {
        if (kind === "cloudFiles") throw error;
        return failingReader(`FileStreamSource[dbfs:${path}]`, error);
      }
      noteStateInSource(context, selection, place.folder);
      const log = await FileLog.open(context, place.folder, entriesUpTo(place.position));
      return new FileReader(context, stream, selection, settings, log, place);
    },
  };
}

/** Spark checks a plain file stream's options once the query has started, so it is the query that fails. */
function failingReader(description: string, error: unknown): InputReader {
  const fail = (): never => {
    throw error;
  };
  return { description, startRecords: [], discover: fail, take: fail, read: fail, metrics: () => ({}) };
}

class FileReader implements InputReader {
  readonly description: string;
  readonly startRecords: FileChange[] = [];
  private readonly discovery: Discovery;
  private readonly progress: BacklogProgress;

  constructor(
    private readonly context: Context,
    private readonly stream: FileStream,
    private readonly selection: FileSelection,
    private readonly settings: Settings,
    private readonly log: FileLog,
    private readonly place: ReaderPlace,
  ) {
    const { kind, path, plan } = stream;
    this.description = kind === "cloudFiles" ? `CloudFilesSource[${path}]` : `FileStreamSource[dbfs:${path}]`;
    this.discovery = new Discovery(context.files, selection, JSON.stringify([path, plan.options]), log, settings);
    this.progress = new BacklogProgress(context);
    if (!log.hasStarted) {
      this.startRecords.push(log.startRecord(settings.includesExisting ? [] : context.files.walk(selection.root)));
    }
  }

  async discover(): Promise<void> {
    await this.log.catchUp();
    await noteIgnoredRewrites(this.context, this.log, this.discovery.look(), this.stream.kind === "cloudFiles");
  }

  take(batchId: number, limits: "capped" | "uncapped"): ReturnType<InputReader["take"]> {
    const { discovery, log } = this;
    const files = discovery.take(limits === "capped" ? this.settings.caps : undefined);
    if (files.length === 0) return undefined;
    const number = log.entries.length;
    const header = { batchId, runId: this.place.runId, discoveredAt: Date.now(), events: discovery.eventMark };
    return {
      offset: fileOffset(this.stream, number + 1, discovery.listedAt),
      records: log.entryRecord(number, header, files),
    };
  }

  async read(start: Json, end: Json): Promise<InputRows> {
    const { context, stream, log } = this;
    await log.catchUp(entriesUpTo(end));
    const entry = entriesUpTo(end) > entriesUpTo(start) ? log.entries[entriesUpTo(end) - 1] : undefined;
    const files = entry?.files ?? [];
    const fingerprints = new Map<string, Promise<string>>();
    const emit = this.progress.beginBatch(files.length + this.discovery.outstanding);
    const reading = { ...context, emit, files: fingerprinting(context.files, fingerprints) };
    const loaded = await loadFiles(reading, files, stream.plan, { watchDrift: watchesDrift(stream) });
    try {
      if (watchesDrift(stream)) await evolveSchema(context, stream, readable(files, loaded), loaded.drift);
    } catch (error) {
      loaded.release();
      throw error;
    }
    this.progress.endBatch(files.length, loaded.rowCount);
    const results = resultsOf(files, loaded, await Promise.all(files.map(({ path }) => fingerprints.get(path))));
    if (entry && !entry.outcome && this.place.keepsEveryRow)
      noteRepeatedRows(context, log, entry.batchId, files, results);
    return {
      source: loaded.source,
      rowCount: loaded.rowCount,
      oldestAt: files.reduce((oldest, file) => Math.min(oldest, file.modifiedAt), Infinity),
      records: () => (entry ? [log.outcomeRecord(entry, { committedAt: Date.now(), files: results })] : []),
      release: () => loaded.release(),
    };
  }

  metrics(): Record<string, string> {
    return this.stream.kind === "cloudFiles" ? this.discovery.metrics() : {};
  }

  async tidy(): Promise<void> {
    const rule = this.settings.cleanSource;
    if (!rule) return;
    await this.log.catchUp();
    await cleanSource(this.context.files, this.log, this.selection.root, rule);
  }
}

function readable(files: DataFile[], { corruptFiles, missingFiles }: LoadedFiles): DataFile[] {
  const skipped = new Set([...corruptFiles, ...missingFiles]);
  return files.filter(({ path }) => !skipped.has(path));
}

function resultsOf(files: DataFile[], loaded: LoadedFiles, fingerprints: (string | undefined)[]): FileResult[] {
  const [corrupt, missing] = [new Set(loaded.corruptFiles), new Set(loaded.missingFiles)];
  return files.map(({ path }, index) => {
    if (missing.has(path)) return { state: "SKIPPED_MISSING", rows: 0, rescued: 0 };
    const { rows, rescued } = loaded.rowsByFile[index];
    return {
      state: corrupt.has(path) ? "SKIPPED_CORRUPTED" : "INGESTED",
      rows,
      rescued,
      fingerprint: fingerprints[index],
    };
  });
}

function noteStateInSource(context: Context, selection: FileSelection, folder: string): void {
  const path = `${folder}/0`;
  const sample = { path, name: nameOf(path), isDirectory: false, size: 1, modifiedAt: Date.now(), sequence: 0 };
  if (!isWithin(path, selection.root) || !selection.matches(sample)) return;
  context.note({
    id: "checkpoint-in-source",
    text:
      "The checkpoint is inside the folder that this stream reads, so its own files will be loaded as data. " +
      "Keep it in another folder.",
  });
}
