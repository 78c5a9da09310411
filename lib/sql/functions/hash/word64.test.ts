import fc from "fast-check";
import { expect, test } from "vitest";
import { Word64 } from "./word64";

test("sums and products are those of bigints, cut to 64 bits", () => {
  const value = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n });
  const word = (bits) => new Word64().setBigInt(bits);
  fc.assert(
    fc.property(value, value, (a, b) => {
      expect(word(a).add(word(b)).toBigInt()).toBe(BigInt.asIntN(64, a + b));
      expect(word(a).multiply(word(b)).toBigInt()).toBe(BigInt.asIntN(64, a * b));
    }),
    { seed: 5, numRuns: 2000 },
  );
});
