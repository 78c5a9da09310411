/** Seeds for the random functions that were given none. */

/** Leaves room to count up from it within a double's integers. */
export const newSeed = (): number => Math.floor(Math.random() * 2 ** 52);

/** A seed for each random call of one DataFrame step, the same ones at every analysis. */
export function seedsFrom(first: number): () => number {
  let count = 0;
  return () => first + count++;
}
