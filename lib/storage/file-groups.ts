/** Storage answers many reads at once far faster than one at a time. */
const GROUP_FILES = 500;

/** A group ends with the file that brings it to `groupBytes`. */
export function* inGroups<File extends { size: number }>(files: File[], groupBytes: number): Generator<File[]> {
  let [start, bytes] = [0, 0];
  for (const [index, { size }] of files.entries()) {
    bytes += size;
    if (index - start + 1 < GROUP_FILES && bytes < groupBytes && index < files.length - 1) continue;
    yield files.slice(start, index + 1);
    [start, bytes] = [index + 1, 0];
  }
}
