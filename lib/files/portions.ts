/** Cuts the reading of files into portions that threads can work on side by side. */
import type { Share } from "@/lib/formats/lines";
import type { FileFormat, OptionSet } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import { inGroups } from "@/lib/storage/file-groups";
import type { DataFile } from "./listing";
import { readingAhead } from "./visit";

/** A portion is about this much input. A smaller one costs more to hand over than it saves. */
const PORTION_BYTES = 1024 * 1024;
/** Only a larger file is ever shared between the threads, as each needs a copy of it. */
const SHARED_FILE_BYTES = 4 * 1024 * 1024;

export interface Portion<File extends DataFile = DataFile> {
  files: File[];
  /** Undefined for a file that has gone. */
  contents: (Uint8Array | undefined)[];
  /** The part of each file's lines to work on. */
  share: Share;
}

/** In the order of the files. With no files there is one empty portion, whose job still checks the options. */
export async function* portionsOf<File extends DataFile>(
  context: Context,
  files: File[],
  format: FileFormat,
  options: OptionSet,
): AsyncGenerator<Portion<File> & { isFollowed: boolean }> {
  const groups = files.length > 0 ? [...inGroups(files, PORTION_BYTES)] : [[]];
  const totalBytes = files.reduce((sum, { size }) => sum + size, 0);
  // With many files of a size, whole ones keep every thread busy.
  const sharedAbove = Math.max(SHARED_FILE_BYTES, totalBytes / (1.75 * context.threads.count));
  for await (const [group, contents] of readingAhead(context, groups)) {
    const isShared = group.some(({ size }) => size > sharedAbove) && hasRecordOnEachLine(format, options);
    const count = isShared ? context.threads.count : 1;
    for (let index = 0; index < count; index++) {
      const isLastShare = index === count - 1;
      yield {
        files: group,
        contents: isLastShare ? contents : contents.map((bytes) => bytes?.slice()),
        share: { index, count },
        isFollowed: !isLastShare || group !== groups.at(-1),
      };
    }
  }
}

function hasRecordOnEachLine(format: FileFormat, options: OptionSet): boolean {
  if (format === "parquet" || format === "binaryFile" || options.has("lineSep")) return false;
  return !options.flag(format === "text" ? "wholeText" : "multiLine");
}
