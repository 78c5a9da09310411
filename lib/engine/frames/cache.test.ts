import { beforeAll, expect, test } from "vitest";
import { testEngine } from "@/lib/testing/engine";

let engine: Awaited<ReturnType<typeof testEngine>>;
let keptBefore = 0;
const keptTables = () =>
  engine.context.db.query("SELECT 1 FROM duckdb_tables() WHERE table_name LIKE 'persisted%'").numRows - keptBefore;

beforeAll(async () => {
  engine = await testEngine();
  keptBefore = keptTables();
  await engine.sql("CREATE TABLE t AS SELECT 1 AS a");
  await engine.sql("CREATE TEMPORARY VIEW v AS SELECT a, uuid() AS u FROM t");
});

test("a cached view keeps its rows, follows its Delta table, and frees them when uncached", async () => {
  await engine.sql("CACHE TABLE v");
  expect(await engine.sql("TABLE v")).toEqual(await engine.sql("TABLE v"));
  await engine.sql("UPDATE t SET a = 2");
  expect(await engine.sql("SELECT a FROM v")).toEqual([[2]]);
  await engine.sql("UNCACHE TABLE IF EXISTS nope");
  expect(keptTables()).toBe(1);
  await engine.sql("UNCACHE TABLE v");
  expect(keptTables()).toBe(0);
  expect(await engine.sql("TABLE v")).not.toEqual(await engine.sql("TABLE v"));
});

test("a new engine computes the rows of a cached view again", async () => {
  await engine.sql("CACHE TABLE c AS SELECT uuid() AS u FROM range(3)");
  const next = await testEngine();
  Object.assign(next.context.session, structuredClone(engine.context.session));
  const rows = await engine.sql("TABLE c");
  await engine.sql("DROP VIEW c");
  expect(keptTables()).toBe(0);
  expect(await next.sql("TABLE c")).toEqual(rows);
  await next.sql("CLEAR CACHE");
});

test("a cached view follows a view under it that is replaced", async () => {
  await engine.sql("CREATE TEMPORARY VIEW under AS SELECT a FROM t");
  await engine.sql("CACHE TABLE above AS SELECT a FROM under");
  await engine.sql("CREATE OR REPLACE TEMPORARY VIEW under AS SELECT a FROM t WHERE false");
  expect(await engine.sql("TABLE above")).toEqual([]);
  await engine.request("resetSession", {});
  expect(keptTables()).toBe(0);
});

test("a CACHE TABLE that fails leaves no view", async () => {
  await expect(engine.sql("CACHE TABLE bad AS SELECT 1 / (a - a) FROM t")).rejects.toThrow("DIVIDE_BY_ZERO");
  await expect(engine.sql("TABLE bad")).rejects.toThrow("TABLE_OR_VIEW_NOT_FOUND");
});
