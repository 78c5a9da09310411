/** Fetches files from storage, a group at a time. */
import type { Findings } from "@/lib/formats/findings";
import type { Context } from "@/lib/session/context";
import type { DataFile } from "./listing";
import { openEach, type Visit } from "./parse/open-each";

/** Storage answers many reads at once far faster than one at a time. */
const GROUP_FILES = 500;
const VISIT_BYTES = 16 * 1024 * 1024;

/** The first file comes alone, as inference may need no other. */
export async function visitFiles(context: Context, files: DataFile[], request: Visit): Promise<void> {
  for (const group of [files.slice(0, 1), ...inGroups(files.slice(1), VISIT_BYTES)]) {
    if (!openEach(group, await readContents(context, group), request, { corruptFiles: [], missingFiles: [] })) return;
  }
}

/** Undefined for a file that has gone. */
export function readContents(context: Context, files: DataFile[]): Promise<(Uint8Array | undefined)[]> {
  context.checkStopped();
  return Promise.all(files.map(({ path }) => context.files.stat(path) && context.files.read(path)));
}

/** A group ends with the file that brings it to `groupBytes`. */
export function* inGroups<File extends DataFile>(files: File[], groupBytes: number): Generator<File[]> {
  let [start, bytes] = [0, 0];
  for (const [index, { size }] of files.entries()) {
    bytes += size;
    if (index - start + 1 < GROUP_FILES && bytes < groupBytes && index < files.length - 1) continue;
    yield files.slice(start, index + 1);
    [start, bytes] = [index + 1, 0];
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
