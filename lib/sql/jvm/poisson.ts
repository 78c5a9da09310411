/** How many copies of each row a sample with replacement takes: the draws of Spark's sampler for one partition. */

/** From this mean on, Spark draws by another method. */
export const LARGE_MEAN = 40;

/** The first `nextLong()` of `new java.util.Random(seed)`. */
function firstJavaLong(seed: bigint): bigint {
  const multiplier = 0x5deece66dn;
  const step = (state: bigint): bigint => BigInt.asUintN(48, state * multiplier + 11n);
  const intOf = (state: bigint): bigint => BigInt.asIntN(32, state >> 16n);
  const first = step(seed ^ multiplier);
  return (intOf(first) << 32n) + intOf(step(first));
}

const POOL_SIZE = 624;
const TOP_BIT = 1 << 31;

/** The generator WELL19937c, seeded as Commons Math does it. */
class Well {
  private readonly pool = new Int32Array(POOL_SIZE);
  private index = 0;

  constructor(seed: bigint) {
    const { pool } = this;
    pool.set([seed >> 32n, seed].map((half) => Number(BigInt.asIntN(32, half))));
    for (let i = 2; i < POOL_SIZE; i++) pool[i] = Math.imul(1812433253, pool[i - 2] ^ (pool[i - 2] >> 30)) + i;
  }

  uniform(): number {
    return ((this.word() >>> 6) * 2 ** 26 + (this.word() >>> 6)) / 2 ** 52;
  }

  private word(): number {
    const { pool, index } = this;
    const at = (offset: number): number => (index + offset + POOL_SIZE) % POOL_SIZE;
    const [own, near, middle, far] = [pool[index], pool[at(70)], pool[at(179)], pool[at(449)]];
    const carried = (pool[at(-1)] & TOP_BIT) ^ (pool[at(-2)] & ~TOP_BIT);
    const a = own ^ (own << 25) ^ near ^ (near >>> 27);
    const b = (middle >>> 9) ^ far ^ (far >>> 1);
    let word = carried ^ (a << 9) ^ (b << 21) ^ ((a ^ b) >>> 21);
    pool[index] = a ^ b;
    pool[at(-1)] = word;
    this.index = at(-1);
    word ^= (word << 7) & 0xe46e1700;
    return word ^ ((word << 15) & 0x9b868000);
  }
}

export class PoissonSampler {
  private generator: Well;
  private nextRow = 0;

  constructor(
    private readonly mean: number,
    private readonly seed: bigint,
  ) {
    this.generator = new Well(firstJavaLong(seed));
  }

  /** `row` counts from 0. Asking for the rows in order costs one draw each. */
  copiesOf(row: number): number {
    if (row < this.nextRow) [this.generator, this.nextRow] = [new Well(firstJavaLong(this.seed)), 0];
    let copies = 0;
    for (; this.nextRow <= row; this.nextRow++) copies = this.draw();
    return copies;
  }

  private draw(): number {
    const least = Math.exp(-this.mean);
    let copies = 0;
    for (let product = this.generator.uniform(); product >= least; product *= this.generator.uniform()) copies++;
    return copies;
  }
}
