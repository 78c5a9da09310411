/** Fetches files from storage, a group at a time. */
import { awaitedLater } from "@/lib/common/promises";
import type { Findings } from "@/lib/formats/findings";
import type { Context } from "@/lib/session/context";
import { inGroups } from "@/lib/storage/file-groups";
import type { DataFile } from "./listing";
import { openEach, type Visit } from "./parse/open-each";

const AHEAD_GROUPS = 8;
const AHEAD_BYTES = 32 * 1024 * 1024;
const VISIT_BYTES = 16 * 1024 * 1024;

/** The first file comes alone, as inference may need no other. */
export async function visitFiles(context: Context, files: DataFile[], request: Visit): Promise<void> {
  for (const group of [files.slice(0, 1), ...inGroups(files.slice(1), VISIT_BYTES)]) {
    if (!openEach(group, await readContents(context, group), request, { corruptFiles: [], missingFiles: [] })) return;
  }
}

/** Undefined for a file that has gone. */
function readContents(context: Context, files: DataFile[]): Promise<(Uint8Array | undefined)[]> {
  context.checkStopped();
  return Promise.all(files.map(({ path }) => context.files.stat(path) && context.files.read(path)));
}

/** Each group with its contents. Later groups are fetched while the caller works on earlier ones. */
export async function* readingAhead<File extends DataFile>(
  context: Context,
  groups: File[][],
): AsyncGenerator<[File[], (Uint8Array | undefined)[]]> {
  const ahead: ReturnType<typeof readContents>[] = [];
  const bytesOf = (group: File[]): number => group.reduce((sum, { size }) => sum + size, 0);
  let [next, bytes] = [0, 0];
  for (const group of groups) {
    for (; next < groups.length && bytes < AHEAD_BYTES && ahead.length < AHEAD_GROUPS; next++) {
      ahead.push(awaitedLater(readContents(context, groups[next])));
      bytes += bytesOf(groups[next]);
    }
    yield [group, (await ahead.shift()) ?? []];
    bytes -= bytesOf(group);
  }
}

/** Sends the notes even when `work` fails, as they often explain why it did. */
export async function withNotes<T>(context: Context, findings: Findings, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } finally {
    for (const note of findings.notes) context.note(note);
  }
}
