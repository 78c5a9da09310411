import { encodeFiles } from "@/lib/files/output/encode-files";
import type { FileFormat } from "@/lib/formats/options";
import type { Options } from "@/lib/sql/plan/relation";
import { analyze } from "@/lib/sql/query";
import { record } from "../records";
import { noteSkippedBatch, type Sink } from "./sink";

export interface FileTarget {
  folder: string;
  format: FileFormat;
  options: Options;
  partitionBy?: string[];
}

/** Exactly once: a batch's files are stored together with `_spark_metadata/N`, which names them. */
export function fileSink(target: FileTarget): Sink {
  const { folder } = target;
  return {
    description: `FileSink[${folder}]`,
    destination: { kind: "files", label: folder, path: folder },

    async addBatch(batch) {
      const { id, context, rows } = batch;
      const logPath = `${folder}/_spark_metadata/${id}`;
      if (context.files.stat(logPath)) {
        noteSkippedBatch(batch, folder);
        return -1;
      }
      const changes = await encodeFiles(context, await analyze(context, rows), target);
      const entries = changes.map(({ path, bytes }) => ({ path, size: bytes.length, isDir: false, action: "add" }));
      await context.files.apply([...changes, record(logPath, entries)]);
      return -1;
    },
  };
}
