/**
 * Shared memory for bytes that are only on their way into WebAssembly, on this thread or another.
 * Writing to memory that has been used before takes a sixth of the time that fresh memory does.
 */

/** Holds 1 while the block is lent. Its size keeps what follows aligned as Arrow wants it. */
const HEADER_BYTES = 64;
const KEPT_BLOCKS = 8;
/** A larger block is used once. */
const KEPT_BYTES = 32 * 1024 * 1024;

const blocks: SharedArrayBuffer[] = [];

const flagOf = (block: ArrayBufferLike): Int32Array => new Int32Array(block, 0, 1);

function freeBlock(size: number): SharedArrayBuffer {
  const free = blocks.filter((block) => Atomics.load(flagOf(block), 0) === 0);
  const fitting = free.find(({ byteLength }) => byteLength >= size);
  if (fitting) return fitting;
  if (size > KEPT_BYTES) return new SharedArrayBuffer(size);
  if (free.length > 0 || blocks.length === KEPT_BLOCKS) blocks.splice(blocks.indexOf(free[0] ?? blocks[0]), 1);
  const block = new SharedArrayBuffer(Math.min(2 * size, KEPT_BYTES));
  blocks.push(block);
  return block;
}

/** `pieces` end to end. Whoever reads them last does so in `usingScratch`. */
export function joinInScratch(pieces: Uint8Array[]): Uint8Array {
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  const block = freeBlock(HEADER_BYTES + length);
  Atomics.store(flagOf(block), 0, 1);
  const joined = new Uint8Array(block, HEADER_BYTES, length);
  let at = 0;
  for (const piece of pieces) {
    joined.set(piece, at);
    at += piece.length;
  }
  return joined;
}

export function usingScratch<T>(bytes: Uint8Array, use: (bytes: Uint8Array) => T): T {
  try {
    return use(bytes);
  } finally {
    Atomics.store(flagOf(bytes.buffer), 0, 0);
  }
}
