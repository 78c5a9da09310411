import fc from "fast-check";
import { expect, test } from "vitest";
import { SparkError } from "@/lib/common/errors";
import { nodeDatabase } from "@/lib/testing/node-runtime";
import { sqlString } from "../../runtime/literal";
import { javaRegex, replaceAll } from "./java-regex";

test("any pattern is refused with a Spark error, or runs in JavaScript and, when offered, in DuckDB", async () => {
  const db = await nodeDatabase();
  const pieces = [
    ..."a1-^$.*+?|()[]{}\\&",
    "{2}",
    "{3,1}",
    "(?i)",
    "(?:",
    "(?<=",
    "(?>",
    "\\d",
    "\\b",
    "\\p{L}",
    "\\1",
    "\\uD83D",
  ];
  const patterns = fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((each) => each.join(""));
  let offered = 0;
  for (const pattern of fc.sample(patterns, { seed: 3, numRuns: 600 })) {
    let regex;
    try {
      regex = javaRegex(pattern);
    } catch (error) {
      expect(error, pattern).toBeInstanceOf(SparkError);
      continue;
    }
    if (regex.re2 === undefined) continue;
    const { found } = db.query(`SELECT regexp_matches('a1-]', ${sqlString(regex.re2)}) AS found`).get(0)!;
    expect(found, pattern).toBe("a1-]".search(regex.expression) >= 0);
    offered++;
  }
  expect(offered).toBeGreaterThan(50);
});

test("a replacement can name a group", () => {
  expect(replaceAll("5 kg", "(?<amount>\\d+) (\\w+)", "$2=${amount}", 1)).toBe("kg=5");
});

test("two escaped surrogates are one character", () => {
  expect(replaceAll("a😀b", "[\\uD83D\\uDE00-\\uD83D\\uDE4F]", "", 1)).toBe("ab");
});

test.each([
  ["(?:(a)|b)*", "$1"],
  ["(a*)+", "$1"],
  ["(?!(a))", "$1"],
  ["(|a)+", ""],
  ["(x)?\\1a", ""],
  ["(?<=a++)b", ""],
  ["(?<=(a|b)*)b", ""],
])("%s replaced by '%s' is refused, as JavaScript would not give Java's text", (pattern, replacement) => {
  expect(() => replaceAll("ab", pattern, replacement, 1)).toThrow("NOT_SUPPORTED_IN_LAB");
});

test("a negated class holds in a repeated group", () => {
  expect(replaceAll("bbaa", "(?:[^a]a)+", "_", 1)).toBe("b_a");
});
