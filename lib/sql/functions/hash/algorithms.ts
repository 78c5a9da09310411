/** The hashes that Spark partitions and checks data with. They are not in any library in Spark's form. */
import { Word64 } from "./word64";

const wordAt = (bytes: Uint8Array, at: number): number =>
  bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);

const rotate32 = (value: number, by: number): number => (value << by) | (value >>> (32 - by));

/** Spark's Murmur3 mixes each trailing byte in as a whole word, unlike the standard one. */
export function murmur3(bytes: Uint8Array, seed: number, start = 0, end = bytes.length): number {
  let hash = seed;
  for (let at = start; at < end;) {
    const isWhole = at + 4 <= end;
    const word = isWhole ? wordAt(bytes, at) : (bytes[at] << 24) >> 24;
    hash ^= Math.imul(rotate32(Math.imul(word, 0xcc9e2d51), 15), 0x1b873593);
    hash = (Math.imul(rotate32(hash, 13), 5) + 0xe6546b64) | 0;
    at += isWhole ? 4 : 1;
  }
  hash ^= end - start;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

const P1 = new Word64().setBigInt(0x9e3779b185ebca87n);
const P2 = new Word64().setBigInt(0xc2b2ae3d27d4eb4fn);
const P3 = new Word64().setBigInt(0x165667b19e3779f9n);
const P4 = new Word64().setBigInt(0x85ebca77c2b2ae63n);
const P5 = new Word64().setBigInt(0x27d4eb2f165667c5n);

const LANE_OFFSETS = [new Word64().copy(P1).add(P2), P2, new Word64(), new Word64().setBigInt(-P1.toBigInt())];
const LANE_ROTATIONS = [1, 7, 12, 18];
const LANES = LANE_OFFSETS.map(() => new Word64());
const STRIPE = 32;

const scratch = new Word64();
const longAt = (bytes: Uint8Array, at: number): Word64 => scratch.set(wordAt(bytes, at + 4), wordAt(bytes, at));
const scrambled = (word: Word64): Word64 => word.multiply(P2).rotate(31).multiply(P1);

/** Takes in the whole stripes, and gives where they end. */
function mixStripes(bytes: Uint8Array, hash: Word64, start: number, end: number): number {
  const last = end - ((end - start) % STRIPE);
  LANES.forEach((lane, i) => {
    lane.copy(hash).add(LANE_OFFSETS[i]);
    for (let at = start + 8 * i; at < last; at += STRIPE)
      lane.add(longAt(bytes, at).multiply(P2)).rotate(31).multiply(P1);
  });
  hash.set(0, 0);
  LANES.forEach((lane, i) => hash.add(scratch.copy(lane).rotate(LANE_ROTATIONS[i])));
  for (const lane of LANES) hash.xor(scrambled(lane)).multiply(P1).add(P4);
  return last;
}

/** Turns `hash` from the seed into the result. */
export function xxHash64(bytes: Uint8Array, hash: Word64, start: number, end: number): Word64 {
  let at = start;
  if (end - start >= STRIPE) at = mixStripes(bytes, hash, start, end);
  else hash.add(P5);
  hash.add(scratch.set(0, end - start));
  for (; at + 8 <= end; at += 8)
    hash
      .xor(scrambled(longAt(bytes, at)))
      .rotate(27)
      .multiply(P1)
      .add(P4);
  for (; at + 4 <= end; at += 4)
    hash
      .xor(scratch.set(0, wordAt(bytes, at)).multiply(P1))
      .rotate(23)
      .multiply(P2)
      .add(P3);
  for (; at < end; at++) hash.xor(scratch.set(0, bytes[at]).multiply(P5)).rotate(11).multiply(P1);
  hash.xor(scratch.set(0, hash.high >>> 1)).multiply(P2);
  hash.xor(scratch.set(hash.high >>> 29, (hash.high << 3) | (hash.low >>> 29))).multiply(P3);
  return hash.xor(scratch.set(0, hash.high));
}

const CRC_OF_BYTE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (-(crc & 1) & 0xedb88320);
  return crc;
});

export function crc32(bytes: Uint8Array, end = bytes.length): number {
  let crc = -1;
  for (let at = 0; at < end; at++) crc = (crc >>> 8) ^ CRC_OF_BYTE[(crc ^ bytes[at]) & 255];
  return ~crc >>> 0;
}
