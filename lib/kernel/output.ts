import type { Note } from "@/lib/common/note";
import type { StreamSummary } from "@/lib/session/events";
import type { TableData } from "@/lib/sql/table-data";

/** One thing shown under a cell. Outputs are saved with the notebook, so all of this is JSON. */
export type Output =
  | { kind: "text"; stream: "stdout" | "stderr"; text: string }
  /** The echo of a cell's last expression, or `OK` after a statement with no result. */
  | { kind: "result"; text: string }
  | { kind: "table"; table: TableData }
  | { kind: "html"; html: string }
  /** `line` counts from 1 in the cell's source, magic line included. */
  | { kind: "error"; name: string; message: string; condition?: string; traceback: string[]; line?: number }
  | { kind: "note"; note: Note }
  /** Replaces the cell's earlier output with the same `runId`, and may arrive after the cell has ended. */
  | { kind: "stream"; stream: StreamSummary };

/** A loop around `display` or `displayHTML` would otherwise fill the page. */
export const MAX_OUTPUTS = 200;

export const isLive = ({ state }: StreamSummary): boolean => state === "running" || state === "waiting";
