import { resolvePath } from "@/lib/catalog/paths";
import { sparkError } from "@/lib/common/errors";
import { findFiles, noteNearPath, pathNotFound, type FoundFile } from "@/lib/files/find";
import { listFiles, selectFiles } from "@/lib/files/listing";
import type { Context } from "@/lib/session/context";
import type { CopyInto } from "@/lib/sql/plan/statement";
import { joinPath } from "@/lib/storage/path";

const MAX_NAMED_FILES = 1000;

/** The files that the statement names, whether or not they were loaded before. */
export function sourceFiles(context: Context, { path, files, pattern, formatOptions }: CopyInto): FoundFile[] {
  if (files === undefined && pattern === undefined) return findFiles(context, path, formatOptions, { style: "batch" });
  if ((files && pattern !== undefined) || (files?.length ?? 0) > MAX_NAMED_FILES) {
    throw sparkError("COPY_INTO_SYNTAX_ERROR", `Give either PATTERN, or FILES with at most ${MAX_NAMED_FILES} names.`, {
      exception: "ParseException",
      sqlState: "42601",
    });
  }
  const base = existingPath(context, path);
  const literally = (name: string) => existingPath(context, joinPath(base, name)).replace(/[*?[{\\]/g, "\\$&");
  const globs = files?.map(literally) ?? [resolvePath(context, joinPath(base, pattern ?? ""))];
  const found = globs.flatMap((glob) => listFiles(context.files, selectFiles(glob, formatOptions, { style: "batch" })));
  return [...new Set(found)].map((file) => ({ ...file, base }));
}

function existingPath(context: Context, text: string): string {
  const path = resolvePath(context, text);
  if (context.files.stat(path)) return path;
  noteNearPath(context, path);
  throw pathNotFound(path);
}
