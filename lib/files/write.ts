/** `df.write` to a folder of CSV, JSON, text or Parquet files. */
import { resolvePath } from "@/lib/catalog/paths";
import { notSupported, sparkError } from "@/lib/common/errors";
import { checkOptions } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import type { Write } from "@/lib/sql/plan/statement";
import { analyze } from "@/lib/sql/query";
import type { FileChange } from "@/lib/storage/file-store";
import { joinPath, parentOf } from "@/lib/storage/path";
import { checkWithinVolume } from "./operations";
import { encodeFiles, writableFormat } from "./output/encode-files";
import { overwritesDynamically, saveMode } from "./save-mode";

export async function writeFiles(context: Context, write: Write): Promise<void> {
  if (!("path" in write.target)) throw notSupported(`tables in the ${write.format} format`, "Use Delta.");
  const format = writableFormat(write.format ?? "parquet");
  const options = checkOptions(context, write.options, ["writer", `${format}Writer`]);
  const mode = saveMode(write.mode);
  const folder = resolvePath(context, write.target.path);
  const query = await analyze(context, write.input);
  const existing = context.files.stat(folder);
  if (existing && mode === "ignore") return;
  if (existing && mode === "error") {
    throw sparkError(
      "PATH_ALREADY_EXISTS",
      `Path dbfs:${folder} already exists. Set mode as "overwrite" to overwrite the existing path.`,
      { sqlState: "42K04" },
    );
  }
  if (context.files.stat(joinPath(folder, "_delta_log"))) {
    throw sparkError(
      "DELTA_INVALID_FORMAT",
      `Incompatible format detected. ${folder} is a Delta table, but you are trying to write to it using format("${format}"). You must use format("delta").`,
      { sqlState: "22000" },
    );
  }
  checkWithinVolume(folder);
  const parts = await encodeFiles(context, query, {
    format,
    options: write.options,
    partitionBy: write.partitionBy,
    folder,
  });
  const keepsOtherPartitions = write.partitionBy?.length && overwritesDynamically(context, options);
  const cleared = keepsOtherPartitions ? new Set(parts.map(({ path }) => parentOf(path))) : [folder];
  const removals: FileChange[] = mode === "overwrite" ? [...cleared].map((path) => ({ kind: "remove", path })) : [];
  const marker: FileChange = {
    kind: "write",
    path: joinPath(folder, "_SUCCESS"),
    bytes: new Uint8Array(),
    overwrite: true,
  };
  await context.files.apply([...removals, ...parts, marker]);
}
