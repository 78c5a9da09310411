/** A stream's place in the history of its source table. */
import { sparkError, type SparkError } from "@/lib/common/errors";
import { openLog, type Snapshot } from "@/lib/delta/log";
import { committedAt } from "@/lib/delta/time-travel";
import type { OptionSet } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import { sameType } from "@/lib/sql/types/data-type";
import { simpleString } from "@/lib/sql/types/text";
import { parseTimestampText } from "@/lib/sql/values/datetime";
import { invalidOption } from "./amounts";

/** A place in a table's history, in Delta's words: just after file `index` of a version. */
export interface Position {
  reservoirVersion: number;
  index: number;
  /** Whether the version's files are all that it holds, rather than those that it added. */
  isStartingVersion: boolean;
}

/** Where a stream with a new checkpoint begins. */
export function findStart(snapshot: Snapshot, options: OptionSet): Position {
  const [version, timestamp] = [options.text("startingVersion"), options.text("startingTimestamp")];
  const from = (reservoirVersion: number): Position => ({ reservoirVersion, index: -1, isStartingVersion: false });
  if (version !== undefined && timestamp !== undefined) {
    throw sparkError(
      "DELTA_STARTING_VERSION_AND_TIMESTAMP_BOTH_SET",
      "Please either provide 'startingVersion' or 'startingTimestamp'",
      { exception: "IllegalArgumentException", sqlState: "42613" },
    );
  }
  if (timestamp !== undefined) return from(firstVersionFrom(snapshot, timestamp));
  if (version === undefined) return { ...from(snapshot.version), isStartingVersion: true };
  if (version.toLowerCase() === "latest") return from(snapshot.version + 1);
  if (!/^\d+$/.test(version)) throw invalidOption("startingVersion", version, "a version, or 'latest'");
  return from(snapshot.log.at(Number(version)).version);
}

function firstVersionFrom({ log }: Snapshot, text: string): number {
  const micros = parseTimestampText(text);
  if (micros === undefined) throw invalidOption("startingTimestamp", text, "a date or a timestamp");
  const first = log.commits.find((commit) => committedAt(commit) >= micros);
  if (first) return first.version;
  throw sparkError(
    "DELTA_TIMESTAMP_GREATER_THAN_COMMIT",
    `The provided timestamp (${text}) is after the latest version available to this table.`,
    { sqlState: "42816" },
  );
}

/** The table as it is now. A running stream cannot follow it into another schema, or into another table. */
export async function latestOf(context: Context, opened: Snapshot): Promise<Snapshot> {
  const { latest } = await openLog(context, opened.log.path);
  if (latest?.id !== opened.id) throw differentTable(opened.id, latest?.id);
  if (latest.schema !== opened.schema && !sameType(latest.schema, opened.schema)) {
    throw sparkError(
      "DELTA_SCHEMA_CHANGED_WITH_VERSION",
      `Detected schema change in version ${latest.version}:\nstreaming source schema: ${simpleString(opened.schema)}\n` +
        `data file schema: ${simpleString(latest.schema)}\nPlease try restarting the query.`,
      { sqlState: "KD007" },
    );
  }
  return latest;
}

export function differentTable(oldId: string, newId = "none"): SparkError {
  return sparkError(
    "DIFFERENT_DELTA_TABLE_READ_BY_STREAMING_SOURCE",
    `The streaming query was reading from an unexpected Delta table (id = '${newId}'). It used to read from another ` +
      `Delta table (id = '${oldId}') according to checkpoint. This may happen when you changed the code to read from a ` +
      "new table or you deleted and re-created a table. Please revert your change or delete your streaming query " +
      "checkpoint to restart from scratch.",
    { exception: "SparkException", sqlState: "55019" },
  );
}
