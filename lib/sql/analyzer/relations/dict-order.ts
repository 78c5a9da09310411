/**
 * On classic compute, `agg({"a": "max", …})` passes through a Java map and then a Scala one, and
 * its columns come in their order, which depends only on the keys.
 */
const JAVA_LOAD_FACTOR = 0.75;
const LARGEST_ORDERED_SCALA_MAP = 4;

function javaHash(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash;
}

function inJavaOrder(keys: string[]): string[] {
  let buckets = 16;
  while (keys.length > buckets * JAVA_LOAD_FACTOR) buckets *= 2;
  const bucketOf = (key: string): number => (javaHash(key) ^ (javaHash(key) >>> 16)) & (buckets - 1);
  return keys.toSorted((a, b) => bucketOf(a) - bucketOf(b));
}

function scalaHash(key: string): number {
  let hash = javaHash(key);
  hash = (hash + ~(hash << 9)) | 0;
  hash ^= hash >>> 14;
  hash = (hash + (hash << 4)) | 0;
  return hash ^ (hash >>> 10);
}

/** A trie on five bits of the hash at a time. A node lists its own keys before those of its children. */
function inTrieOrder(keys: string[], shift = 0): string[] {
  if (keys.length === 1 || shift >= 32) return keys;
  const slots = Array.from({ length: 32 }, (_, slot) =>
    keys.filter((key) => ((scalaHash(key) >>> shift) & 31) === slot),
  );
  const children = slots.filter((slot) => slot.length > 1).flatMap((slot) => inTrieOrder(slot, shift + 5));
  return [...slots.filter((slot) => slot.length === 1).flat(), ...children];
}

export function inDictOrder<T>(items: T[], keys: string[]): T[] {
  const java = inJavaOrder(keys);
  const ordered = keys.length > LARGEST_ORDERED_SCALA_MAP ? inTrieOrder(java) : java;
  return ordered.map((key) => items[keys.indexOf(key)]);
}
