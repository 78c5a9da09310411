import { sparkError } from "@/lib/common/errors";
import type { Snapshot } from "@/lib/delta/log";
import type { OptionSet } from "@/lib/formats/options";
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
  const first = log.commits.find(({ timestamp }) => BigInt(timestamp) * 1000n >= micros);
  if (first) return first.version;
  throw sparkError(
    "DELTA_TIMESTAMP_GREATER_THAN_COMMIT",
    `The provided timestamp (${text}) is after the latest version available to this table.`,
    { sqlState: "42816" },
  );
}
