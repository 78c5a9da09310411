/** What a stream's checkpoint and a table's COPY INTO memory have in common. */
import type { ReadPlan } from "@/lib/files/read-plan";
import type { FileEntry } from "@/lib/storage/file-store";
import type { FileResult } from "../file-log";
import type { PictureBatch } from "./types";

export interface TakenFile {
  path: string;
  result?: FileResult;
  hasChanged(now: FileEntry): Promise<boolean> | boolean;
}

export interface PastBatch extends PictureBatch {
  /** The store's `sequence` when it was planned, and when it ended. */
  plannedAt: number;
  endedAt: number;
  /** In the order in which they were read. */
  taken: TakenFile[];
}

export interface LandingFolder {
  root: string;
  /** In words that follow "Skipped because". */
  whySkipped(file: FileEntry): string | undefined;
  /** Whether a changed file will be loaded again. */
  reloadsChanges: boolean;
  /** How these files were read. */
  planFor(files: FileEntry[]): Promise<ReadPlan>;
}

export interface History {
  exists: boolean;
  folders: LandingFolder[];
  /** Oldest first. */
  batches: PastBatch[];
}
