/**
 * A table's state comes from replaying its log. Each log is read once and then only extended,
 * and a snapshot is a few numbers beside it, so one more commit costs the same in any table.
 */
import { sparkError } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import type { Database } from "@/lib/sql/runtime/database";
import type { StructType } from "@/lib/sql/types/data-type";
import type { FileStore } from "@/lib/storage/file-store";
import { decodeActions, recordsIn, toCommit } from "./actions";
import type { AddFile, Commit, Metadata, Protocol } from "./actions";
import { checkReadable } from "./protocol";
import { RowCache } from "./row-cache";
import { parseSchemaString } from "./schema-string";

export type Workspace = Pick<Context, "db" | "files">;

/** A table at one version. It never changes. */
export interface Snapshot {
  log: DeltaLog;
  version: number;
  id: string;
  protocol: Protocol;
  metadata: Metadata;
  /** Field metadata holds comments, defaults and physical names. */
  schema: StructType;
  partitionColumns: string[];
  properties: Record<string, string>;
  /** NaN when another writer left a file without statistics. */
  rowCount: number;
  fileCount: number;
  sizeInBytes: number;
  files(): AddFile[];
  txnVersion(appId: string): number | undefined;
  hasCopied(path: string): boolean;
}

/** A data file and the versions in which it is part of the table. */
export interface FileSpan {
  file: AddFile;
  addedIn: number;
  removedIn: number;
}

export const logFolder = (tablePath: string): string => `${tablePath}/_delta_log`;
export const commitPath = (tablePath: string, version: number): string =>
  `${logFolder(tablePath)}/${String(version).padStart(20, "0")}.json`;

export class DeltaLog {
  readonly commits: Commit[] = [];
  /** In the order of their commits. */
  readonly spans: FileSpan[] = [];
  readonly rows = new RowCache();
  private readonly snapshots: Snapshot[] = [];
  private readonly liveSpans = new Map<string, FileSpan>();
  private readonly transactions = new Map<string, { committedIn: number; version: number }[]>();
  /** The versions that copied each path. */
  private readonly copies = new Map<string, number[]>();
  /** The store's `sequence` of each commit file, by which a replaced one is noticed. */
  private readonly sequences: number[] = [];
  private readonly generation: number;
  private copiesCountFrom = 0;

  constructor(
    private readonly workspace: Workspace,
    readonly path: string,
  ) {
    this.generation = workspace.files.generation;
  }

  get latest(): Snapshot | undefined {
    return this.snapshots.at(-1);
  }

  at(version: number): Snapshot {
    const snapshot = this.snapshots[version];
    if (snapshot) return snapshot;
    throw sparkError(
      "DELTA_VERSION_NOT_FOUND",
      `Cannot time travel Delta table to version ${version}. Available versions: [0, ${this.snapshots.length - 1}].`,
      { sqlState: "22003" },
    );
  }

  /** Whether what was replayed is still what the store holds. */
  get isCurrent(): boolean {
    const { files } = this.workspace;
    const isUnchanged = (version: number): boolean =>
      files.stat(commitPath(this.path, version))?.sequence === this.sequences[version];
    return files.generation === this.generation && isUnchanged(0) && isUnchanged(this.sequences.length - 1);
  }

  /** Replays the commits that are stored but not yet known. */
  async catchUp(): Promise<void> {
    const { files } = this.workspace;
    const reads: Promise<Commit>[] = [];
    for (let version = this.commits.length; ; version++) {
      const entry = files.stat(commitPath(this.path, version));
      if (!entry) break;
      const { path, modifiedAt } = entry;
      reads.push(files.read(path).then((bytes) => toCommit(version, decodeActions(bytes, path), modifiedAt)));
    }
    for (const commit of await Promise.all(reads)) this.replay(commit);
  }

  /** Takes in a commit that is in the store. A reader may have got to it first. */
  replay(commit: Commit): void {
    const { version } = commit;
    if (version < this.commits.length) return;
    const previous = this.latest;
    const protocol = commit.protocol ?? previous?.protocol;
    const metadata = commit.metadata ?? previous?.metadata;
    if (!protocol || !metadata) {
      throw sparkError("DELTA_STATE_RECOVER_ERROR", `The Delta log of dbfs:${this.path} has no protocol or metadata.`, {
        sqlState: "XXKDS",
      });
    }
    if (commit.protocol) checkReadable(protocol);
    const schema = previous?.metadata === metadata ? previous.schema : parseSchemaString(metadata.schemaString);
    const totals = this.replayFiles(commit);
    this.replayMemory(commit);
    const { copiesCountFrom } = this;
    this.commits.push(commit);
    this.sequences.push(this.workspace.files.stat(commitPath(this.path, version))?.sequence ?? -1);
    this.snapshots.push({
      log: this,
      version,
      id: metadata.id,
      protocol,
      metadata,
      schema,
      partitionColumns: metadata.partitionColumns,
      properties: metadata.configuration,
      ...totals,
      files: () => this.spans.filter((span) => isLiveAt(span, version)).map((span) => span.file),
      txnVersion: (appId) => this.transactions.get(appId)?.findLast((each) => each.committedIn <= version)?.version,
      hasCopied: (path) => this.copies.get(path)?.some((each) => each >= copiesCountFrom && each <= version) ?? false,
    });
  }

  /** Every path that COPY INTO remembers at `version`. */
  copiedFiles(version: number): string[] {
    return [...this.copies.keys()].filter(this.at(version).hasCopied);
  }

  private replayFiles({ version, adds, removes }: Commit): Pick<Snapshot, "rowCount" | "fileCount" | "sizeInBytes"> {
    let { rowCount, sizeInBytes } = this.latest ?? { rowCount: 0, sizeInBytes: 0 };
    const end = (path: string): void => {
      const span = this.liveSpans.get(path);
      if (!span) return;
      span.removedIn = version;
      this.liveSpans.delete(path);
      rowCount -= recordsIn(span.file);
      sizeInBytes -= span.file.size;
    };
    for (const { path } of removes) end(path);
    for (const file of adds) {
      end(file.path);
      const span = { file, addedIn: version, removedIn: Infinity };
      this.spans.push(span);
      this.liveSpans.set(file.path, span);
      rowCount += recordsIn(file);
      sizeInBytes += file.size;
    }
    return { rowCount, sizeInBytes, fileCount: this.liveSpans.size };
  }

  private replayMemory({ version: committedIn, transactions, info: { copyInto } }: Commit): void {
    for (const { appId, version } of transactions) appendAt(this.transactions, appId, { committedIn, version });
    if (copyInto?.forgetsEarlier) this.copiesCountFrom = committedIn;
    for (const path of copyInto?.files ?? []) appendAt(this.copies, path, committedIn);
  }
}

const isLiveAt = (span: FileSpan, version: number): boolean => span.addedIn <= version && version < span.removedIn;

function appendAt<T>(lists: Map<string, T[]>, key: string, item: T): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

const openLogs = new WeakMap<Database, Map<string, DeltaLog>>();

function logsOf(db: Database): Map<string, DeltaLog> {
  const logs = openLogs.get(db) ?? new Map<string, DeltaLog>();
  openLogs.set(db, logs);
  return logs;
}

/** The log of the table at `path`, up to date. It has no commits when there is no table. */
export async function openLog({ db, files }: Workspace, path: string): Promise<DeltaLog> {
  const logs = logsOf(db);
  let log = logs.get(path);
  if (!log?.isCurrent) {
    releaseStaleLogs({ db, files });
    checkUnbroken(files, path);
    log = new DeltaLog({ db, files }, path);
    logs.set(path, log);
  }
  await log.catchUp();
  return log;
}

/** Frees what is cached about tables that were dropped, replaced or never made. */
export function releaseStaleLogs({ db }: Workspace): void {
  const logs = logsOf(db);
  for (const [path, log] of logs) {
    if (log.latest && log.isCurrent) continue;
    log.rows.close();
    logs.delete(path);
  }
}

/** A log with a hole would otherwise read as an older table, and the next commit would fill the hole. */
function checkUnbroken(files: FileStore, path: string): void {
  const versions = files
    .list(logFolder(path))
    .flatMap(({ name }) => (/^\d{20}\.json$/.test(name) ? parseInt(name) : []));
  const missing = versions.findIndex((version, index) => version !== index);
  if (missing < 0) return;
  throw sparkError(
    "DELTA_TRUNCATED_TRANSACTION_LOG",
    `dbfs:${commitPath(path, missing)}: Unable to reconstruct state at version ${versions.at(-1)} as the transaction ` +
      "log has been truncated. Bronze Lab needs every commit from version 0.",
    { sqlState: "42K03" },
  );
}
