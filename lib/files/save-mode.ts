/** What `df.write` does with what is already there, in a folder or a table. */
import { sparkError } from "@/lib/common/errors";
import type { OptionSet } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";

const MODES = {
  append: "append",
  overwrite: "overwrite",
  ignore: "ignore",
  error: "error",
  errorifexists: "error",
  default: "error",
} as const;

export function saveMode(given = "error"): (typeof MODES)[keyof typeof MODES] {
  const mode = Object.entries(MODES).find(([name]) => name === given.toLowerCase());
  if (mode) return mode[1];
  throw sparkError(
    "INVALID_SAVE_MODE",
    `The specified save mode "${given}" is invalid. Valid save modes include "append", "overwrite", "ignore" and "error".`,
    { sqlState: "42000" },
  );
}

/** Whether an overwrite replaces only the partitions that it writes. A writer's option beats the setting. */
export function overwritesDynamically({ session }: Context, options?: OptionSet): boolean {
  const name = "partitionOverwriteMode";
  const mode = options?.has(name) ? options.text(name) : session.settings[`spark.sql.sources.${name}`];
  return mode?.toLowerCase() === "dynamic";
}
