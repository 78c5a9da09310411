import { sparkError } from "@/lib/common/errors";
import { toMicros } from "@/lib/formats/values/dates";
import type { Context } from "@/lib/session/context";
import type { Expression } from "@/lib/sql/plan/expression";
import type { TimeTravel } from "@/lib/sql/plan/relation";
import { analyze, collect } from "@/lib/sql/query";
import { TIMESTAMP } from "@/lib/sql/types/data-type";
import { formatTimestamp } from "@/lib/sql/values/datetime";
import type { Commit } from "./actions";
import type { DeltaLog, Snapshot } from "./log";

export const committedAt = ({ timestamp }: Commit): bigint => toMicros(timestamp);

export async function snapshotAsOf(
  context: Context,
  latest: Snapshot,
  asOf: TimeTravel | undefined,
): Promise<Snapshot> {
  if (!asOf) return latest;
  const { log } = latest;
  return log.at("version" in asOf ? asOf.version : versionAt(log, await evaluateTimestamp(context, asOf.timestamp)));
}

export async function evaluateTimestamp(context: Context, child: Expression): Promise<bigint> {
  const items: Expression[] = [{ kind: "cast", child, type: TIMESTAMP, isTry: true }];
  const [[micros]] = await collect(context, await analyze(context, { kind: "select", items }));
  if (typeof micros === "bigint") return micros;
  throw sparkError("DELTA_TIMESTAMP_INVALID", "The provided timestamp cannot be converted to a valid timestamp.", {
    sqlState: "42816",
  });
}

function versionAt({ commits }: DeltaLog, micros: bigint): number {
  const [earliest, latest] = [commits[0], commits[commits.length - 1]].map(committedAt);
  const provided = `The provided timestamp (${formatTimestamp(micros)})`;
  if (micros < earliest) {
    const text = `${provided} is before the earliest version available to this table (${formatTimestamp(earliest)}).`;
    throw sparkError("DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION", text, { sqlState: "42816" });
  }
  if (micros > latest) {
    const text = `${provided} is after the latest version available to this table (${formatTimestamp(latest)}).`;
    throw sparkError("DELTA_TIMESTAMP_GREATER_THAN_COMMIT", text, { sqlState: "42816" });
  }
  return commits.findLastIndex((commit) => committedAt(commit) <= micros);
}
