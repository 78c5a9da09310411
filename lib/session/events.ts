import type { ErrorData } from "@/lib/common/errors";
import type { Note } from "@/lib/common/note";
import type { Widget } from "@/lib/sql/session";
import type { TableData } from "@/lib/sql/table-data";

/** A stream as the line under its cell shows it. */
export interface StreamSummary {
  runId: string;
  name?: string;
  state: "running" | "waiting" | "finished" | "stopped" | "failed";
  batches: number;
  rows: number;
  error?: ErrorData;
  /** The rows so far, for `display` of a stream. */
  table?: TableData;
}

/** What the engine tells the page without being asked. */
export type EngineEvent =
  /** Files, tables or checkpoints changed: views of the workspace should ask again. */
  | { kind: "workspaceChanged" }
  | { kind: "note"; cellId?: string; note: Note }
  | { kind: "loadProgress"; cellId?: string; files: number; totalFiles: number; rows: number }
  | { kind: "stream"; cellId?: string; stream: StreamSummary }
  | { kind: "widgets"; widgets: Widget[] };
