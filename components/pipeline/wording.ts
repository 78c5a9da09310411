import type { Picture, PictureFile } from "@/lib/autoloader/picture/types";
import { countOf } from "@/lib/common/text";

/** COPY INTO has no batches: each load is a version of its table. */
export const batchName = ({ kind }: Picture, id: number): string =>
  `${kind === "copyInto" ? "version" : "batch"} ${id}`;

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const isRunning = ({ run }: Picture): boolean => run?.state === "running";

export function fileStatusText({ status, batch = 0 }: PictureFile, picture: Picture): string {
  const name = batchName(picture, batch);
  const loading = isRunning(picture) ? `loading in ${name}` : `${name} unfinished`;
  return { loaded: `loaded in ${name}`, loading, new: "new", changed: "changed since loading", skipped: "skipped" }[
    status
  ];
}

/** What is going on, in one sentence. */
export function headline(picture: Picture): string {
  const { run, landing, checkpoint, kind } = picture;
  const [latest] = checkpoint.batches;
  if (run?.state === "running") return "Loading…";
  if (run?.state === "waiting") return "The stream is on, and waiting for new data.";
  if (!checkpoint.exists)
    return `The ${kind === "copyInto" ? "table" : "checkpoint"} is gone, so everything counts as new.`;
  if (latest && latest.stage !== "committed")
    return `Batch ${latest.id} is unfinished. The next run takes it up again.`;
  if (landing.counts.new > 0)
    return `${countOf(landing.counts.new, "new file is", "new files are")} waiting for the next run.`;
  if (run?.state === "failed") return "The last run failed, and every batch that it began is committed.";
  if (run?.loadedNothing) return "The last run found nothing new.";
  return landing.isTable ? `${countOf(picture.batchCount, "batch", "batches")} so far.` : "No new files are waiting.";
}
