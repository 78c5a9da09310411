import type { Context } from "@/lib/session/context";
import type { Relation } from "@/lib/sql/plan/relation";
import type { TableData } from "@/lib/sql/table-data";

export type OutputMode = "append" | "complete" | "update";

/** Where a stream writes, as the workspace's list of pipelines keeps it. */
export interface Destination {
  kind: "table" | "files" | "foreachBatch" | "memory" | "console" | "display" | "noop";
  label: string;
  /** The folder of a table or of files. */
  path?: string;
}

export interface Batch {
  id: number;
  isReplay: boolean;
  queryId: string;
  /** Resolves the streaming leaves of `rows` to this batch's share of them. */
  context: Context;
  rows: Relation;
  /** Set only while the crash switch wants the moment between writing data and committing it. */
  afterWrite?: () => void;
}

export interface Sink {
  /** As progress reports show it. */
  description: string;
  destination: Destination;
  /** Returns the number of rows written, or -1 when the sink cannot tell. A batch may come twice. */
  addBatch(batch: Batch): Promise<number>;
  /** The rows to show under the stream's cell. */
  shown?(): TableData;
}

/** Skipping a replayed batch is exactly once at work. Skipping a new one means that its rows are lost. */
export function noteSkippedBatch({ id, isReplay, context }: Batch, label: string): void {
  if (isReplay) return;
  context.note({
    id: "batch-skipped",
    text:
      `\`${label}\` already has a batch ${id} from before this checkpoint was reset, so it took the new one for a ` +
      "replay and wrote nothing. Start again with a new checkpoint folder and an empty target.",
  });
}
