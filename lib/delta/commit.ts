/** A commit is one atomic change of the store: its data files, its log file (put-if-absent) and what goes with them. */
import { sparkError, SparkError } from "@/lib/common/errors";
import { decodeText, encodeText } from "@/lib/common/text";
import type { Context } from "@/lib/session/context";
import { LAB_USER, lookUp } from "@/lib/sql/session";
import type { FileChange, FileStore } from "@/lib/storage/file-store";
import { isWithin, normalizePath } from "@/lib/storage/path";
import { dataFilePath, encodeActions, toCommit } from "./actions";
import type { Action, AddFile, CommitInfo, Metadata } from "./actions";
import type { NewFile } from "./file-writer";
import { commitPath, logFolder, type DeltaLog, type Snapshot } from "./log";
import { isEnabled, PROPERTY } from "./properties";
import { checkWritable, protocolFor } from "./protocol";
import type { TableShape } from "./schema";
import { toSchemaString } from "./schema-string";

/** A line of DESCRIBE HISTORY. Lists and objects among the parameters are shown as JSON. */
export interface Operation {
  name: string;
  parameters?: Record<string, unknown>;
  metrics?: Record<string, number | string>;
}

export interface Change {
  operation: Operation;
  /** Only when it changes. */
  shape?: TableShape;
  description?: string | null;
  written?: NewFile[];
  /** Files that are already in the store. */
  added?: AddFile[];
  removed?: AddFile[];
  changeData?: NewFile[];
  /** Set when the same rows only move between files. */
  keepsRows?: boolean;
  isBlindAppend?: boolean;
  txn?: { appId: string; version: number };
  copyInto?: CommitInfo["copyInto"];
  readFiles?: string[];
  userMetadata?: string;
  alongside?: FileChange[];
  /** Has the data files stored first, and is then called before the log is written. */
  afterDataFiles?(): void | Promise<void>;
}

const ISOLATION_LEVELS: Record<string, string> = { OPTIMIZE: "SnapshotIsolation", RESTORE: "Serializable" };

/** Commits on top of `log.latest`. The caller has held the write lock since it read that. */
export async function commit(context: Context, log: DeltaLog, change: Change): Promise<Snapshot> {
  const { files } = context;
  const version = log.commits.length;
  const actions = actionsOf(context, log, change);
  const dataFiles = [...(change.written ?? []), ...(change.changeData ?? [])].map(
    ({ add, bytes }) => ({ kind: "write", path: dataFilePath(log.path, add), bytes }) as const,
  );
  let changes: FileChange[] = [...(await orphanRemovals(files, log)), ...dataFiles];
  context.checkStopped();
  if (change.afterDataFiles) {
    const bytes = encodeText(dataFiles.map(({ path }) => path.slice(log.path.length)).join("\n"));
    await files.apply([...changes, { kind: "write", path: uncommittedPath(log), bytes }]);
    await change.afterDataFiles();
    changes = [{ kind: "remove", path: uncommittedPath(log) }];
  }
  const path = commitPath(log.path, version);
  try {
    if (!log.isCurrent) throw concurrentWrite(log);
    await files.apply([
      ...changes,
      { kind: "write", path, bytes: encodeActions(actions) },
      ...(change.alongside ?? []),
    ]);
  } catch (error) {
    throw error instanceof SparkError && files.stat(path) ? concurrentWrite(log) : error;
  }
  log.replay(toCommit(version, actions, Date.now()));
  return log.at(version);
}

function concurrentWrite({ path }: DeltaLog): SparkError {
  const text = `The table at dbfs:${path} was changed while this statement ran. Nothing was written; run it again.`;
  return sparkError("DELTA_CONCURRENT_WRITE", text, { exception: "SparkException", sqlState: "2D521" });
}

/** Lists the data files of a commit that was cut short between its two steps. */
export const uncommittedPath = ({ path }: DeltaLog): string => `${logFolder(path)}/_uncommitted`;

async function orphanRemovals(files: FileStore, log: DeltaLog): Promise<FileChange[]> {
  const list = uncommittedPath(log);
  if (!files.stat(list)) return [];
  const lines = decodeText(await files.read(list)).split("\n");
  const orphans = lines.map((line) => normalizePath(log.path + line));
  const own = orphans.filter((path) => isWithin(path, log.path) && path.endsWith(".parquet"));
  return [...own, list].map((path) => ({ kind: "remove", path }));
}

function actionsOf(context: Context, log: DeltaLog, change: Change): Action[] {
  const { latest } = log;
  const { written = [], added = [], removed = [], changeData = [], txn } = change;
  const dataChange = !change.keepsRows;
  if (latest) checkWritable(latest.protocol);
  if (latest && dataChange && removed.length > 0) checkNotAppendOnly(latest);
  // Time travel needs the commits' times to be in order, even when two fall in one millisecond.
  const timestamp = Math.max(Date.now(), (log.commits.at(-1)?.timestamp ?? 0) + 1);
  return [
    { commitInfo: commitInfoOf(context, change, timestamp, latest) },
    ...definitionActions(change, timestamp, latest),
    ...(txn ? [{ txn: { ...txn, lastUpdated: timestamp } }] : []),
    ...removed.map(({ path, size }) => ({ remove: { path, deletionTimestamp: timestamp, dataChange, size } })),
    ...[...written.map(({ add }) => add), ...added].map((add) => ({ add: { ...add, dataChange } })),
    ...changeData.map(({ add: { path, partitionValues, size } }) => ({
      cdc: { path, partitionValues, size, dataChange: false },
    })),
  ];
}

function checkNotAppendOnly({ properties }: Snapshot): void {
  if (!isEnabled(properties, PROPERTY.appendOnly)) return;
  throw sparkError(
    "DELTA_CANNOT_MODIFY_APPEND_ONLY",
    "This table is configured to only allow appends. If you would like to permit updates or deletes, use " +
      "'ALTER TABLE <table_name> SET TBLPROPERTIES (delta.appendOnly=false)'.",
    { exception: "UnsupportedOperationException", sqlState: "42809" },
  );
}

function commitInfoOf({ session }: Context, change: Change, timestamp: number, latest?: Snapshot): CommitInfo {
  const { name, parameters = {}, metrics = {} } = change.operation;
  return {
    timestamp,
    userId: "1",
    userName: LAB_USER,
    operation: name,
    operationParameters: asTexts(parameters),
    readVersion: latest?.version,
    isolationLevel: ISOLATION_LEVELS[name] ?? "WriteSerializable",
    isBlindAppend: change.isBlindAppend ?? false,
    operationMetrics: asTexts(metrics),
    userMetadata: change.userMetadata ?? lookUp(session.settings, "spark.databricks.delta.commitInfo.userMetadata"),
    engineInfo: "Bronze-Lab",
    copyInto: change.copyInto,
    readFiles: change.readFiles,
  };
}

function asTexts(entries: Record<string, unknown>): Record<string, string | null> {
  return Object.fromEntries(
    Object.entries(entries)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => [key, typeof value === "string" || value === null ? value : JSON.stringify(value)]),
  );
}

function definitionActions({ shape, description }: Change, timestamp: number, latest?: Snapshot): Action[] {
  const next = shape ?? (description === undefined ? undefined : latest);
  if (!next) return [];
  const protocol = protocolFor(next.schema, next.properties, latest?.protocol);
  const metaData: Metadata = {
    id: latest?.id ?? crypto.randomUUID(),
    description: (description === undefined ? latest?.metadata.description : description) ?? undefined,
    format: { provider: "parquet", options: {} },
    schemaString: toSchemaString(next.schema),
    partitionColumns: next.partitionColumns,
    configuration: next.properties,
    createdTime: latest?.metadata.createdTime ?? timestamp,
  };
  return protocol === latest?.protocol ? [{ metaData }] : [{ metaData }, { protocol }];
}
