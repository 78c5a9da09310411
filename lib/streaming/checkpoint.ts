/**
 * A stream's memory. `offsets/N` says what batch N will read and `commits/N` that it is done, so a
 * plan without a commit is a batch to replay. `metadata` holds the id by which a sink knows the query.
 */
import * as z from "zod";
import { sparkError } from "@/lib/common/errors";
import type { Json } from "@/lib/common/json";
import { decodeText } from "@/lib/common/text";
import type { Workspace } from "@/lib/delta/log";
import type { FileChange, FileStore } from "@/lib/storage/file-store";
import { FileCache, Witness } from "./file-cache";
import { highestNumberIn, parseRecord, readRecord, record, textRecord } from "./records";

/** Where each source has got to. A source that has had nothing yet is at null. */
export type Offsets = Json[];

export interface BatchPlan {
  id: number;
  plannedAt: number;
  start: Offsets;
  end: Offsets;
  /** Whether an earlier run planned it. */
  isReplay: boolean;
}

const metadataShape = z.object({ id: z.string() });
const offsetsShape = z.tuple([z.object({ batchTimestampMs: z.number() })], z.json());

/** Saves listing `offsets`, which grows with every batch. */
const lastBatches = new FileCache<number>();

export class Checkpoint {
  /** Absent until `metadata` is stored. */
  private witness?: Witness;

  private constructor(
    private readonly workspace: Workspace,
    readonly path: string,
    readonly queryId: string,
    /** The newest planned batch, or -1. */
    public lastBatch: number,
  ) {}

  /** Reads only. A checkpoint that is not there yet is stored by `create`. */
  static async open({ db, files }: Workspace, path: string): Promise<Checkpoint> {
    const storedId = await readQueryId(files, path);
    const workspace = { db, files };
    const checkpoint = new Checkpoint(workspace, path, storedId ?? crypto.randomUUID(), findLastBatch(workspace, path));
    if (storedId) checkpoint.witness = new Witness(files, `${path}/metadata`);
    return checkpoint;
  }

  get exists(): boolean {
    return this.witness !== undefined;
  }

  get hasUnfinishedBatch(): boolean {
    return this.lastBatch >= 0 && !this.isCommitted(this.lastBatch);
  }

  get lastCommittedBatch(): number {
    return this.hasUnfinishedBatch ? this.lastBatch - 1 : this.lastBatch;
  }

  isCommitted(batchId: number): boolean {
    return this.workspace.files.stat(`${this.path}/commits/${batchId}`) !== undefined;
  }

  sourceFolder(index: number): string {
    return `${this.path}/sources/${index}`;
  }

  /** Stores `alongside`, and the checkpoint's own `metadata` if it is new. */
  async create(alongside: FileChange[]): Promise<void> {
    const { files } = this.workspace;
    const path = `${this.path}/metadata`;
    const own = this.exists ? [] : [textRecord(path, JSON.stringify({ id: this.queryId }))];
    await files.apply([...own, ...alongside]);
    this.witness ??= new Witness(files, path);
  }

  async offsetsAt(batchId: number): Promise<Offsets> {
    return batchId < 0 ? [] : (await this.readOffsets(batchId)).offsets;
  }

  async readPlan(id: number): Promise<BatchPlan> {
    const { plannedAt, offsets } = await this.readOffsets(id);
    return { id, plannedAt, start: await this.offsetsAt(id - 1), end: offsets, isReplay: true };
  }

  async recordPlan({ id, plannedAt, end }: BatchPlan, alongside: FileChange[]): Promise<void> {
    this.checkIntact();
    const { files } = this.workspace;
    const path = `${this.path}/offsets/${id}`;
    if (files.stat(path) || this.isCommitted(id)) {
      throw sparkError(
        "CONCURRENT_STREAM_LOG_UPDATE",
        `Concurrent update to the log. Multiple streaming jobs detected for ${id}. ` +
          "Please make sure only one streaming job runs on a specific checkpoint location at a time.",
        { exception: "SparkException", sqlState: "40000" },
      );
    }
    const header = { batchWatermarkMs: 0, batchTimestampMs: plannedAt, conf: {} };
    await files.apply([...alongside, record(path, [header, ...end])]);
    this.lastBatch = lastBatches.set(this.workspace, this.path, id, path);
  }

  async recordCommit(batchId: number, alongside: FileChange[]): Promise<void> {
    this.checkIntact();
    const commit = record(`${this.path}/commits/${batchId}`, [{ nextBatchWatermarkMs: 0 }]);
    await this.workspace.files.apply([...alongside, commit]);
  }

  /** A running stream must not rebuild half of a checkpoint that was taken away from under it. */
  checkIntact(): void {
    const hasLastPlan = this.lastBatch < 0 || this.workspace.files.stat(`${this.path}/offsets/${this.lastBatch}`);
    if (this.witness?.holds && hasLastPlan) return;
    throw sparkError(
      "STREAMING_CHECKPOINT_REMOVED",
      `The checkpoint ${this.path} was removed or replaced while its stream was running. Stop a stream before resetting it.`,
      { exception: "SparkException", sqlState: "42K03" },
    );
  }

  private async readOffsets(batchId: number): Promise<{ plannedAt: number; offsets: Offsets }> {
    const [header, ...offsets] = await readRecord(
      this.workspace.files,
      `${this.path}/offsets/${batchId}`,
      offsetsShape,
    );
    return { plannedAt: header.batchTimestampMs, offsets };
  }
}

async function readQueryId(files: FileStore, checkpointPath: string): Promise<string | undefined> {
  const path = `${checkpointPath}/metadata`;
  return files.stat(path) && parseRecord(path, decodeText(await files.read(path)), metadataShape).id;
}

export function findLastBatch(workspace: Workspace, path: string): number {
  const known = lastBatches.get(workspace, path);
  if (known !== undefined && !workspace.files.stat(`${path}/offsets/${known + 1}`)) return known;
  const last = highestNumberIn(workspace.files, `${path}/offsets`);
  return lastBatches.set(workspace, path, last, `${path}/offsets/${last}`);
}
