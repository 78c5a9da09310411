/** The seam between micro-batches and what they read: files or a table. */
import type { Json } from "@/lib/common/json";
import type { Context } from "@/lib/session/context";
import type { ExternalRelation, Options } from "@/lib/sql/plan/relation";
import type { Source } from "@/lib/sql/source";
import type { FileChange } from "@/lib/storage/file-store";

/** What a stream reads, as the workspace's list of pipelines keeps it. */
export interface Origin {
  kind: "cloudFiles" | "fileStream" | "table" | "copyInto";
  /** A folder, a glob, or a table's folder. */
  path: string;
  /** A table's name. */
  label?: string;
  options: Options;
  /** All that is needed to read its files again. */
  definition?: Json;
}

/** One streaming leaf of a query. */
export interface StreamInput {
  origin: Origin;
  /** Its columns. It has rows only within a batch. */
  columns: Omit<Source, "scan">;
  open(context: Context, place: ReaderPlace): Promise<InputReader>;
}

export type FindInput = (relation: ExternalRelation, context: Context) => Promise<StreamInput>;

export interface ReaderPlace {
  /** The source's own folder in the checkpoint. */
  folder: string;
  /** Its offset in the newest planned batch. */
  position: Json;
  runId: string;
  /** Whether each row read becomes a row of the sink, so that reading a file twice means duplicates. */
  keepsEveryRow: boolean;
}

export interface InputReader {
  description: string;
  /** To be stored as the stream starts. */
  startRecords: FileChange[];
  /** Looks for new data, which joins the backlog. */
  discover(): Promise<void>;
  /** Takes one batch off the backlog. `records` are stored with the batch's plan. */
  take(batchId: number, limits: "capped" | "uncapped"): { offset: Json; records: FileChange[] } | undefined;
  /** The rows after `start`, up to `end`. They are the same however often they are read. */
  read(start: Json, end: Json): Promise<InputRows>;
  metrics(): Record<string, string>;
  /** Housekeeping once a trigger has ended well. */
  tidy?(): Promise<void>;
}

export interface InputRows {
  source: Source;
  rowCount: number;
  /** When the oldest of its files was written. */
  oldestAt: number;
  /** To be stored with the batch's commit. */
  records(): FileChange[];
  release(): void;
}
