/** 64 bits that change in place and wrap around, as two halves. A bigint would be made anew at every step. */
export class Word64 {
  high = 0;
  low = 0;

  set(high: number, low: number): this {
    this.high = high | 0;
    this.low = low | 0;
    return this;
  }

  setBigInt(value: bigint): this {
    return this.set(Number(BigInt.asIntN(32, value >> 32n)), Number(BigInt.asIntN(32, value)));
  }

  /** With the first bit as the sign. */
  toBigInt(): bigint {
    return (BigInt(this.high) << 32n) | BigInt(this.low >>> 0);
  }

  copy({ high, low }: Word64): this {
    return this.set(high, low);
  }

  xor({ high, low }: Word64): this {
    return this.set(this.high ^ high, this.low ^ low);
  }

  add({ high, low }: Word64): this {
    const sum = (this.low + low) | 0;
    return this.set(this.high + high + Number(sum >>> 0 < low >>> 0), sum);
  }

  multiply({ high, low }: Word64): this {
    const product = Math.imul(this.low, low);
    // The double is off by far less than 2^32, so rounding gives the exact carry.
    const carry = Math.floor(((this.low >>> 0) * (low >>> 0) - (product >>> 0)) / 2 ** 32 + 0.5);
    return this.set(Math.imul(this.high, low) + Math.imul(this.low, high) + carry, product);
  }

  /** To the left, by 1 to 31 bits. */
  rotate(by: number): this {
    const { high, low } = this;
    return this.set((high << by) | (low >>> (32 - by)), (low << by) | (high >>> (32 - by)));
  }
}
