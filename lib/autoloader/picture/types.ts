/** What the page draws: landing folder, checkpoint and table. All of it is read from the workspace. */
import type { StreamSummary } from "@/lib/session/events";
import type { TableData } from "@/lib/sql/table-data";
import type { KnownPipeline } from "@/lib/streaming/known-pipelines";
import type { Destination } from "@/lib/streaming/sinks/sink";

export const FILE_STATUSES = ["loaded", "loading", "new", "changed", "skipped"] as const;

export type FileStatus = (typeof FILE_STATUSES)[number];

export interface PipelineSummary {
  id: string;
  kind: KnownPipeline["kind"];
  from: string;
  to: string;
}

export interface PictureFile {
  path: string;
  /** Its path below the landing folder. */
  name: string;
  status: FileStatus;
  /** The batch that took it last. */
  batch?: number;
  rows?: number;
  rescued?: number;
  /** More about its status, as a sentence with `code` in backquotes. */
  detail?: string;
  /** It was loaded, and is no longer in the folder. */
  isGone?: boolean;
}

/** How far a batch has got. Only `committed` is final: any other is replayed by the next run. */
export type BatchStage = "planned" | "written" | "inTable" | "committed";

export interface PictureBatch {
  /** A stream's batch id, or for COPY INTO the table version. */
  id: number;
  /** Counts the runs that loaded something, from 1. */
  run: number;
  stage: BatchStage;
  files: number;
  rows?: number;
  version?: number;
}

export interface PictureVersion {
  version: number;
  operation: string;
  /** In the table at this version. */
  rows: number;
  rowChange: number;
  rescued: number;
  /** The batch of this pipeline that made it. */
  batch?: number;
  newColumns: string[];
}

export interface PictureTable {
  rows: number;
  /** Absent when the table has no rescue column. */
  rescued?: number;
  /** Newest first. */
  versions: PictureVersion[];
}

export interface Picture extends PipelineSummary {
  /** The newest run since the page was opened. */
  run?: { state: StreamSummary["state"]; loadedNothing: boolean; error?: string };
  landing: {
    isTable: boolean;
    paths: string[];
    counts: Record<FileStatus, number>;
    /** Newest first. */
    files: PictureFile[];
  };
  checkpoint: { path?: string; exists: boolean; batches: PictureBatch[] };
  sink: Destination & { table?: PictureTable };
  /** How many batches there are now. An earlier picture holds fewer. */
  batchCount: number;
}

export interface PictureRows {
  table: TableData;
  /** The positions of the rows that came from the chosen file. */
  lit: number[];
  /** The position of the rescue column, or -1. */
  rescueColumn: number;
  /** `batch` when the file's own rows cannot be told from the others of its batch. */
  precision: "file" | "batch";
}

export interface SourceLine {
  path: string;
  /** The header, and the lines around the wanted one. */
  lines: { number: number; text: string; isWanted: boolean }[];
  /** Why there are no lines. */
  problem?: string;
}
