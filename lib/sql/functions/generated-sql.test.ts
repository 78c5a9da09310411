/** DuckDB takes the everyday inputs of some functions and JavaScript the rest. The two must never disagree. */
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { testEngine, type TestEngine } from "@/lib/testing/engine";
import { DOUBLE, STRING } from "../types/data-type";
import { formatDecimal, parseDecimal, rescale } from "../values/decimal";
import { formatDouble } from "../values/number-text";
import { castSql } from "./cast/cast";

let engine: TestEngine;
beforeAll(async () => void (engine = await testEngine()));

const sample = (arbitrary, numRuns = 200) => fc.sample(arbitrary, { seed: 7, numRuns });
const textOf = (maxLength, ...pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength }).map((each) => each.join(""));
const quoted = (text) => `'${text.replace(/[\\']/g, "\\$&")}'`;

const select = (expressions, texts) =>
  engine.sql(`SELECT ${expressions.join(", ")} FROM (SELECT explode(array(${texts.map(quoted)})) AS s)`);

async function expectSame(quick, careful, texts) {
  const rows = await select(["s", quick, careful], texts);
  expect(
    rows.filter(([, a, b]) => JSON.stringify(a) !== JSON.stringify(b)),
    quick,
  ).toEqual([]);
  return rows.filter(([, value]) => value !== null).length;
}

/** Only a literal pattern can go to DuckDB. */
const computed = (pattern) => `concat(${quoted(pattern)})`;

describe("DuckDB and JavaScript agree on", () => {
  test.each(["TINYINT", "BIGINT", "DOUBLE", "DECIMAL(4,2)", "DECIMAL(38,10)"])("text cast to %s", async (type) => {
    const texts = sample(textOf(6, "-", "0", "1", "5", "99", "127", ".", ".995", "9223372036854775807"), 400);
    expect(await expectSame(`try_cast(s AS ${type})`, `try_cast(' ' || s AS ${type})`, texts)).toBeGreaterThan(20);
  });

  const field = (max) => fc.integer({ min: 0, max }).map((value) => String(value).padStart(2, "0"));
  const times = fc
    .tuple(fc.integer({ min: 990, max: 9999 }), field(13), field(32), field(24), field(60), field(60))
    .map(([y, m, d, h, min, s]) => `${y}-${m}-${d} ${h}:${min}:${s}`);

  test.each(["DATE", "TIMESTAMP"])("text cast to %s", async (type) => {
    const texts = sample(times).flatMap((text) => [text, text.slice(0, 10), `${text.replace(" ", "T")}.25Z`]);
    expect(await expectSame(`try_cast(s AS ${type})`, `try_cast(' ' || s AS ${type})`, texts)).toBeGreaterThan(200);
  });

  test.each(["yyyy-MM-dd HH:mm:ss", "yyyy-d-M H:ss:mm"])("reading by the pattern %s", async (pattern) => {
    const texts = sample(times).flatMap((text) => [text, text.replace(/\b0(\d[- :])/, "$1")]);
    const [quick, careful] = [quoted(pattern), computed(pattern)].map((each) => `try_to_timestamp(s, ${each})`);
    expect(await expectSame(quick, careful, texts)).toBeGreaterThan(30);
  });

  test("writing by a pattern", async () => {
    const pattern = "yyyy yy M MM MMM MMMM d dd E EEEE H HH h hh a mm ss SSS SSSSSS";
    const [quick, careful] = [quoted(pattern), computed(pattern)].map(
      (each) => `date_format(try_cast(s || '.0625' AS TIMESTAMP), ${each})`,
    );
    expect(await expectSame(quick, careful, sample(times))).toBeGreaterThan(50);
  });

  test("regular expressions", async () => {
    const atom = fc.constantFrom("a", "b", ".", "\\d", "\\s", "\\W", "[^a]", "[a-é]", "(a|1)", "(?i:A)", "😀");
    const piece = fc.tuple(atom, fc.constantFrom("", "", "*", "+", "?", "+?", "{2}")).map((each) => each.join(""));
    const patterns = fc
      .tuple(fc.constantFrom("", "", "^"), piece, piece, fc.constantFrom("", "", "$", "|b"))
      .map(([start, first, second, end]) => `${start}(${first})${second}${end}`);
    const texts = sample(textOf(6, "a", "b", "A", "1", " ", "\n", "\r", "é", "😀"), 40);
    const uses = (p) =>
      `struct(s RLIKE ${p}, regexp_extract(s, ${p}, 1), regexp_replace(s, ${p}, '<$1>'), split(s, ${p}))`;
    for (const pattern of sample(patterns, 40)) await expectSame(uses(quoted(pattern)), uses(computed(pattern)), texts);
  });

  test.each([",", ", ", "\\|", "\\\\", "aa", "é"])("splitting at the plain text %s", async (pattern) => {
    const texts = sample(textOf(6, "a", ",", " ", "|", "\\", "é"));
    expect(await expectSame(`split(s, ${quoted(pattern)})`, `split(s, ${computed(pattern)})`, texts)).toBe(
      texts.length,
    );
  });

  test("writing and rounding doubles", async () => {
    const values = sample(
      fc.tuple(fc.integer({ min: -99_999, max: 99_999 }), fc.integer({ min: -9, max: 9 })),
      400,
    ).map(([digits, exponent]) => Number(`${digits * 5}e${exponent}`));
    const rounded = (value) => {
      const { unscaled, scale } = parseDecimal(String(value))!;
      return Number(formatDecimal(rescale(unscaled, scale, 2), 2));
    };
    const rows = await select(["string(double(s))", "round(double(s), 2)"], values.map(String));
    expect(rows).toEqual(values.map((value) => [formatDouble(value), rounded(value)]));
  });

  test("dividing decimals", async () => {
    const texts = sample(fc.integer({ min: -99_999, max: 99_999 })).map((cents) => formatDecimal(BigInt(cents), 2));
    const quotient = (cents, divisor) => formatDecimal(rescale((cents * 10n ** 6n) / divisor, 7, 6), 6);
    const rows = await select(["CAST(s AS DECIMAL(5,2)) / -6.4", "CAST(s AS DECIMAL(38,2)) / -6.4"], texts);
    expect(rows).toEqual(texts.map((text) => Array(2).fill(quotient(parseDecimal(text)!.unscaled, -64n))));
  });
});

test("initcap treats ASCII text as it does any other", async () => {
  const texts = sample(textOf(8, "a", "Z", "z", " ", "1", "-", "{", "`"));
  expect(await expectSame("initcap(s) || ' É'", "initcap(s || ' é')", texts)).toBe(texts.length);
});

test("an argument is computed once, however often the SQL uses it", async () => {
  const rows = await engine.sql(
    "SELECT count_if(v = 0), count_if(v IS NULL) FROM (SELECT nullif(floor(rand() * 2), 0) AS v FROM range(500))",
  );
  expect(rows[0][0]).toBe(0);
  expect(rows[0][1]).toBeGreaterThan(0);
});

test("SQL grows in step with the depth of nested calls", () => {
  let names = 0;
  const emit = { freshName: () => `v${names++}` };
  const roundTrip = (sql) => castSql(castSql(sql, STRING, DOUBLE, "ansi", emit), DOUBLE, STRING, "ansi", emit);
  const lengthAt = (depth) => Array.from({ length: depth }).reduce<string>(roundTrip, "c0").length;
  expect(lengthAt(20)).toBeLessThan(lengthAt(10) * 2.2);
});

test.each(["sequence(1, 2000000000)", "array_repeat(1, 2000000000)", "repeat('ab', 2000000000)"])(
  "%s is refused",
  (call) => expect(engine.sql(`SELECT ${call}`)).rejects.toThrow("LAB_LIMIT_EXCEEDED"),
);
