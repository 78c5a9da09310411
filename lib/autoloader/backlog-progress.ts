import type { Context } from "@/lib/session/context";

/** A backlog that is gone sooner than this needs no progress bar. */
const REPORT_EVERY_MS = 200;

/** Turns the progress of each batch into progress through the whole backlog. */
export class BacklogProgress {
  private done = { files: 0, rows: 0 };
  private reportedAt = 0;
  private hasReported = false;
  private totalFiles = 0;

  constructor(private readonly context: Context) {}

  /** `files` counts the batch's own and all that wait behind it. Gives the `emit` for reading the batch. */
  beginBatch(files: number): Context["emit"] {
    if (this.done.files === 0) [this.reportedAt, this.hasReported] = [Date.now(), false];
    this.totalFiles = this.done.files + files;
    return (event) => (event.kind === "loadProgress" ? this.report(event.files, event.rows) : this.context.emit(event));
  }

  endBatch(files: number, rows: number): void {
    this.done = { files: this.done.files + files, rows: this.done.rows + rows };
    const isLast = this.done.files === this.totalFiles;
    if (isLast ? this.hasReported : Date.now() - this.reportedAt >= REPORT_EVERY_MS) this.report(0, 0);
    if (isLast) this.done = { files: 0, rows: 0 };
  }

  private report(files: number, rows: number): void {
    const { context, done, totalFiles } = this;
    context.emit({
      kind: "loadProgress",
      cellId: context.cellId,
      files: done.files + files,
      totalFiles,
      rows: done.rows + rows,
    });
    [this.reportedAt, this.hasReported] = [Date.now(), true];
  }
}
