/** The hashes that Spark partitions and checks data with. They are not in any library in Spark's form. */

const rotate32 = (value: number, by: number): number => (value << by) | (value >>> (32 - by));

/** Spark's Murmur3 mixes each trailing byte in as a whole word, unlike the standard one. */
export function murmur3(bytes: Uint8Array, seed: number): number {
  let hash = seed;
  for (let at = 0; at < bytes.length;) {
    const isWhole = at + 4 <= bytes.length - (bytes.length % 4);
    const word = isWhole
      ? bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)
      : (bytes[at] << 24) >> 24;
    hash ^= Math.imul(rotate32(Math.imul(word, 0xcc9e2d51), 15), 0x1b873593);
    hash = (Math.imul(rotate32(hash, 13), 5) + 0xe6546b64) | 0;
    at += isWhole ? 4 : 1;
  }
  hash ^= bytes.length;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

const P1 = 0x9e3779b185ebca87n;
const P2 = 0xc2b2ae3d27d4eb4fn;
const P3 = 0x165667b19e3779f9n;
const P4 = 0x85ebca77c2b2ae63n;
const P5 = 0x27d4eb2f165667c5n;

const u64 = (value: bigint): bigint => BigInt.asUintN(64, value);
const rotate64 = (value: bigint, by: bigint): bigint => u64(value << by) | (u64(value) >> (64n - by));
const round = (total: bigint, word: bigint): bigint => u64(rotate64(total + word * P2, 31n) * P1);

export function xxHash64(bytes: Uint8Array, seed: bigint): bigint {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let [hash, at] = [seed + P5, 0];
  if (bytes.length >= 32) {
    let lanes = [seed + P1 + P2, seed + P2, seed, seed - P1];
    for (; at + 32 <= bytes.length; at += 32)
      lanes = lanes.map((lane, i) => round(lane, view.getBigUint64(at + 8 * i, true)));
    hash = [1n, 7n, 12n, 18n].reduce((total, by, i) => total + rotate64(lanes[i], by), 0n);
    for (const lane of lanes) hash = (hash ^ round(0n, lane)) * P1 + P4;
  }
  hash += BigInt(bytes.length);
  for (; at + 8 <= bytes.length; at += 8) hash = rotate64(hash ^ round(0n, view.getBigUint64(at, true)), 27n) * P1 + P4;
  for (; at + 4 <= bytes.length; at += 4)
    hash = rotate64(hash ^ (BigInt(view.getUint32(at, true)) * P1), 23n) * P2 + P3;
  for (; at < bytes.length; at++) hash = rotate64(hash ^ (BigInt(bytes[at]) * P5), 11n) * P1;
  hash = u64(hash);
  hash = u64((hash ^ (hash >> 33n)) * P2);
  hash = u64((hash ^ (hash >> 29n)) * P3);
  return BigInt.asIntN(64, hash ^ (hash >> 32n));
}

export function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (-(crc & 1) & 0xedb88320);
  }
  return ~crc >>> 0;
}
