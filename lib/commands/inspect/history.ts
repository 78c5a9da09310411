/** DESCRIBE HISTORY and DESCRIBE DETAIL. */
import { openTable } from "@/lib/catalog/tables";
import type { Commit } from "@/lib/delta/actions";
import { clusteringColumns } from "@/lib/delta/properties";
import { featuresOf } from "@/lib/delta/protocol";
import { toMicros } from "@/lib/formats/values/dates";
import type { Context } from "@/lib/session/context";
import type { Relation } from "@/lib/sql/plan/relation";
import type { StatementOf } from "@/lib/sql/plan/statement";
import type { Row } from "@/lib/sql/values/value";
import { resultRows, sortedEntries } from "../results";

const HISTORY = `
  version BIGINT, timestamp TIMESTAMP, userId STRING, userName STRING, operation STRING,
  operationParameters MAP<STRING, STRING>,
  job STRUCT<jobId: STRING, jobName: STRING, jobRunId: STRING, runId: STRING, jobOwnerId: STRING, triggerType: STRING>,
  notebook STRUCT<notebookId: STRING>, clusterId STRING, readVersion BIGINT, isolationLevel STRING,
  isBlindAppend BOOLEAN, operationMetrics MAP<STRING, STRING>, userMetadata STRING, engineInfo STRING`;

const DETAIL = `
  format STRING, id STRING, name STRING, description STRING, location STRING, createdAt TIMESTAMP,
  lastModified TIMESTAMP, partitionColumns ARRAY<STRING>, clusteringColumns ARRAY<STRING>, numFiles BIGINT,
  sizeInBytes BIGINT, properties MAP<STRING, STRING>, minReaderVersion INT, minWriterVersion INT,
  tableFeatures ARRAY<STRING>, statistics MAP<STRING, BIGINT>, clusterByAuto BOOLEAN`;

export async function describeHistory(
  context: Context,
  { table, limit }: StatementOf<"describeHistory">,
): Promise<Relation> {
  const { log } = await openTable(context, { table });
  return resultRows(HISTORY, log.commits.toReversed().slice(0, limit).map(historyRow));
}

function historyRow({ version, timestamp, info }: Commit): Row {
  const [job, notebook, clusterId] = [null, null, null];
  return [
    BigInt(version),
    toMicros(timestamp),
    info.userId ?? null,
    info.userName ?? null,
    info.operation,
    Object.entries(info.operationParameters),
    job,
    notebook,
    clusterId,
    typeof info.readVersion === "number" ? BigInt(info.readVersion) : null,
    info.isolationLevel ?? null,
    info.isBlindAppend ?? null,
    Object.entries(info.operationMetrics),
    info.userMetadata ?? null,
    info.engineInfo ?? null,
  ];
}

export async function describeDetail(context: Context, { table }: StatementOf<"describeDetail">): Promise<Relation> {
  const { name, path, log, snapshot } = await openTable(context, { table });
  const { metadata, protocol, properties } = snapshot;
  const row = [
    "delta",
    snapshot.id,
    name?.join(".") ?? null,
    metadata.description ?? null,
    `dbfs:${path}`,
    toMicros(metadata.createdTime ?? log.commits[0].timestamp),
    toMicros(log.commits[snapshot.version].timestamp),
    snapshot.partitionColumns,
    clusteringColumns(properties),
    BigInt(snapshot.fileCount),
    BigInt(snapshot.sizeInBytes),
    sortedEntries(properties),
    protocol.minReaderVersion,
    protocol.minWriterVersion,
    featuresOf(protocol).toSorted(),
    [],
    false,
  ];
  return resultRows(DETAIL, [row]);
}
