import { beforeAll, expect, test } from "vitest";
import { parseQuery } from "@/lib/sql/parser/parse";
import { testEngine, type TestEngine } from "@/lib/testing/engine";
import { writeFiles } from "./write";

let engine: TestEngine;
beforeAll(async () => {
  engine = await testEngine();
});

const write = (format: string, compression: string, sql = "SELECT 1 AS id") =>
  writeFiles(engine.context, {
    kind: "write",
    input: parseQuery(sql),
    target: { path: "/out" },
    format,
    mode: "overwrite",
    options: { compression },
  });

test.each([
  ["parquet", "snappy", "c000.snappy.parquet"],
  ["parquet", "GZIP", "c000.gz.parquet"],
  ["parquet", "zstd", "c000.zstd.parquet"],
  ["parquet", "none", "c000.parquet"],
  ["json", "gzip", "c000.json.gz"],
])("%s with %s is named as Spark names it, and reads back", async (format, compression, ending) => {
  await write(format, compression);
  expect(engine.files.list("/out").map(({ name }) => name.split("-").at(-1))).toEqual(["_SUCCESS", ending]);
  expect(await engine.sql(`SELECT id FROM ${format}.\`/out\``)).toEqual([[1]]);
});

test("an overwrite that is refused or fails keeps the old files", async () => {
  await write("json", "none");
  await expect(write("json", "bzip2")).rejects.toThrow("NOT_SUPPORTED_IN_LAB");
  await expect(write("json", "none", "SELECT 1 / 0 AS id")).rejects.toThrow("DIVIDE_BY_ZERO");
  expect(await engine.sql("SELECT id FROM json.`/out`")).toEqual([[1]]);
});

test.each(["csv", "json", "text", "parquet"])(
  "a large %s write is one file with every row in order",
  async (format) => {
    await write(format, "none", "SELECT repeat(string(id), 9) AS value FROM range(30000)");
    expect(engine.files.list("/out")).toHaveLength(2);
    const rows = await engine.sql(`SELECT count_if(value = repeat(string(n), 9)) FROM (
    SELECT *, monotonically_increasing_id() AS n FROM ${format}.\`/out\` AS files(value))`);
    expect(Number(rows[0][0])).toBe(30_000);
  },
);

test("rows without columns are refused", async () => {
  await expect(write("json", "none", "SELECT * EXCEPT (id) FROM range(2)")).rejects.toThrow(
    "EMPTY_SCHEMA_NOT_SUPPORTED",
  );
});
