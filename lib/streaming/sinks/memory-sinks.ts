/** The sinks that store nothing: a temporary view, the rows under a cell, and none at all. */
import { limitExceeded, LIMITS } from "@/lib/common/limits";
import { analyze, collect, stage, toTableData } from "@/lib/sql/query";
import type { Session } from "@/lib/sql/session";
import type { TableData } from "@/lib/sql/table-data";
import type { StructType } from "@/lib/sql/types/data-type";
import type { WireValue } from "@/lib/sql/values/value";
import { toWire } from "@/lib/sql/values/wire";
import type { OutputMode, Sink } from "./sink";

const DISPLAY_ROWS = 1000;

export function memorySink(session: Session, name: string, schema: StructType, outputMode: OutputMode): Sink {
  let kept: WireValue[][] = [];
  const publish = (): void => {
    session.temporaryViews[name.toLowerCase()] = { kind: "local", schema, rows: kept };
  };
  publish();
  return {
    description: "MemorySink",
    destination: { kind: "memory", label: name },

    async addBatch({ context, rows }) {
      const added = await collect(context, await analyze(context, rows));
      const earlier = outputMode === "complete" ? [] : kept;
      if (earlier.length + added.length > LIMITS.collectRows) {
        throw limitExceeded("The memory sink", `${LIMITS.collectRows.toLocaleString("en-US")} rows`);
      }
      kept = earlier.concat(added.map((row) => row.map((value, i) => toWire(value, schema.fields[i].type))));
      publish();
      return added.length;
    },
  };
}

/** `display` shows the rows so far, and the console the newest batch. */
export function shownSink(
  kind: "display" | "console",
  schema: StructType,
  outputMode: OutputMode,
  limit = DISPLAY_ROWS,
): Sink {
  let shown: TableData = { schema, rows: [], isTruncated: false };
  return {
    description: kind === "console" ? "ConsoleSink" : "MemorySink",
    destination: { kind, label: kind },
    shown: () => shown,

    async addBatch({ context, rows }) {
      const batch = await toTableData(context, await analyze(context, rows), limit);
      const earlier = kind === "console" || outputMode === "complete" ? undefined : shown;
      const all = [...(earlier?.rows ?? []), ...batch.rows];
      const isTruncated = earlier?.isTruncated || batch.isTruncated || all.length > limit;
      shown = { schema, rows: earlier?.isTruncated ? earlier.rows : all.slice(0, limit), isTruncated };
      return batch.isTruncated ? -1 : batch.rows.length;
    },
  };
}

export function noopSink(): Sink {
  return {
    description: "NoopSink",
    destination: { kind: "noop", label: "noop" },

    async addBatch({ context, rows }) {
      // The rows are still computed, so that a bad one fails the batch.
      const staged = await stage(context, await analyze(context, rows));
      const count = context.db.count(staged.table);
      context.db.drop(staged.table);
      return count;
    },
  };
}
