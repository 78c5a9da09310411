/**
 * On classic compute a Python dict passes through the JVM's hash maps, and comes out in their order.
 * Spark promises no order, but this one depends only on the keys, so a notebook shows the same one every time.
 */
import { stringCode } from "./hash-codes";

type CodeOf<Entry> = (entry: Entry) => number;

const LOAD_FACTOR = 0.75;
const DEFAULT_BUCKETS = 16;
const LARGEST_ORDERED_SCALA_MAP = 4;
const SLOT_BITS = 5;

/** The order of a `java.util.HashMap` that was made for `capacity` entries and then given `entries`. */
export function inJavaMap<Entry>(entries: Entry[], codeOf: CodeOf<Entry>, capacity = DEFAULT_BUCKETS): Entry[] {
  let buckets = 1;
  while (buckets < capacity || entries.length > buckets * LOAD_FACTOR) buckets *= 2;
  const placed = entries.map((entry) => {
    const code = codeOf(entry);
    return { entry, bucket: (code ^ (code >>> 16)) & (buckets - 1) };
  });
  return placed.sort((a, b) => a.bucket - b.bucket).map(({ entry }) => entry);
}

/** The unpickler fills one map from a dict's last entry to its first, and copies that into another. */
export function asUnpickled<Entry>(entries: Entry[], codeOf: CodeOf<Entry>): Entry[] {
  return inJavaMap(inJavaMap(entries.toReversed(), codeOf), codeOf, Math.floor(entries.length / LOAD_FACTOR) + 1);
}

/** A dict with text keys, as a Scala method such as `agg` sees it. */
export function asScalaArgument<Item>(entries: [string, Item][]): [string, Item][] {
  const ordered = inJavaMap(entries, ([key]) => stringCode(key));
  return entries.length > LARGEST_ORDERED_SCALA_MAP ? inTrie(ordered, 0) : ordered;
}

function scalaCode(key: string): number {
  let code = stringCode(key);
  code += ~(code << 9);
  code ^= code >>> 14;
  code += code << 4;
  return code ^ (code >>> 10);
}

/** Scala's map branches on a few bits of the code at a time. A node lists its own keys before its children's. */
function inTrie<Item>(entries: [string, Item][], shift: number): [string, Item][] {
  if (entries.length <= 1 || shift >= 32) return entries;
  const slots = Array.from({ length: 2 ** SLOT_BITS }, (): [string, Item][] => []);
  for (const entry of entries) slots[(scalaCode(entry[0]) >>> shift) % slots.length].push(entry);
  return slots
    .sort((a, b) => Number(a.length > 1) - Number(b.length > 1))
    .flatMap((slot) => inTrie(slot, shift + SLOT_BITS));
}
