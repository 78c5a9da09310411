/** `cloud_files_state(checkpoint)` and `cloud_files_state(TABLE(t))`: a row for each file that a stream has seen. */
import { resolvePath } from "@/lib/catalog/paths";
import { openTable } from "@/lib/catalog/tables";
import { sparkError } from "@/lib/common/errors";
import { toMicros } from "@/lib/formats/values/dates";
import type { Context } from "@/lib/session/context";
import type { TableFunctionRelation } from "@/lib/sql/plan/relation";
import { tableFromRows } from "@/lib/sql/runtime/arrow-table";
import type { Source } from "@/lib/sql/source";
import { field, LONG, STRING, structOf, TIMESTAMP } from "@/lib/sql/types/data-type";
import type { Row } from "@/lib/sql/values/value";
import { Checkpoint } from "@/lib/streaming/checkpoint";
import { FileLog, type LogEntry } from "./file-log";
import { entriesUpTo, isFileOffset } from "./file-offset";
import { managedCheckpoint } from "./managed-state";

const SCHEMA = structOf([
  field("path", STRING, false),
  field("size", LONG, false),
  field("create_time", TIMESTAMP, false),
  field("discovery_time", TIMESTAMP),
  field("commit_time", TIMESTAMP),
  field("archive_time", TIMESTAMP),
  field("source_id", STRING),
  field("processed_time", TIMESTAMP),
  field("ingestion_state", STRING),
  field("archive_mode", STRING),
  field("move_location", STRING),
]);

export async function resolveCloudFilesState(relation: TableFunctionRelation, context: Context): Promise<Source> {
  const checkpoint = await Checkpoint.open(context, await checkpointPathOf(relation, context));
  if (!checkpoint.exists) {
    throw sparkError(
      "CF_SOURCE_DIRECTORY_NOT_FOUND",
      `There is no Auto Loader checkpoint at ${checkpoint.path}. Give the checkpointLocation of a stream that has run.`,
      { sqlState: "42K03" },
    );
  }
  async function scan(): ReturnType<Source["scan"]> {
    const rows: Row[] = [];
    for (const [source, offset] of (await checkpoint.offsetsAt(checkpoint.lastBatch)).entries()) {
      if (!isFileOffset(offset)) continue;
      const log = await FileLog.open(context, checkpoint.sourceFolder(source), entriesUpTo(offset));
      for (const entry of log.entries) {
        for (const [index, { path }] of entry.files.entries()) {
          if (log.find(path)?.entry === entry) rows.push(rowOf(entry, index, source));
        }
      }
    }
    const table = context.db.createTable(SCHEMA, tableFromRows(SCHEMA, rows));
    return { sql: table, release: () => context.db.drop(table) };
  }
  return { kind: "source", schema: SCHEMA, isStreaming: false, scan };
}

function rowOf({ files, discoveredAt, outcome }: LogEntry, index: number, source: number): Row {
  const { path, size, modifiedAt } = files[index];
  const { state = "PROCESSING", archived } = outcome?.files[index] ?? {};
  const time = (milliseconds: number | undefined) => (milliseconds === undefined ? null : toMicros(milliseconds));
  return [
    path,
    BigInt(size),
    time(modifiedAt),
    time(discoveredAt),
    time(outcome?.committedAt),
    time(archived?.at),
    String(source),
    time(discoveredAt),
    state,
    archived?.mode ?? null,
    archived?.location ?? null,
  ];
}

async function checkpointPathOf({ args }: TableFunctionRelation, context: Context): Promise<string> {
  const [argument] = args;
  if (args.length === 1 && argument.kind === "literal" && typeof argument.value === "string") {
    return resolvePath(context, argument.value);
  }
  if (args.length === 1 && argument.kind === "scalarSubquery" && argument.query.kind === "table") {
    const table = await openTable(context, { table: argument.query.name });
    if (table.entry?.kind === "streamingTable") return managedCheckpoint(table);
  }
  throw sparkError(
    "CF_STATE_INCORRECT_SQL_PARAMS",
    "The cloud_files_state function accepts a string parameter representing the checkpoint directory of a cloudFiles " +
      "stream or a multi-part tableName identifying a streaming table.",
    { sqlState: "42000" },
  );
}
