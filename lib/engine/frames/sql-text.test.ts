import { beforeAll, expect, test } from "vitest";
import { testEngine } from "@/lib/testing/engine";

let engine: Awaited<ReturnType<typeof testEngine>>;
const cell = async (text: string) => (await engine.request("runSqlCell", { text }))?.rows;

beforeAll(async () => {
  engine = await testEngine();
  await cell("CREATE TABLE t (a INT); INSERT INTO t VALUES (1); INSERT INTO t VALUES (2);");
});

test("a cell shows its last statement's rows, and keeps them as _sqldf", async () => {
  expect(await cell("SELECT 1; SELECT sum(a) AS n FROM t -- the end; really")).toEqual([[3]]);
  expect(await cell("SELECT n + 1 AS n FROM _sqldf")).toEqual([[4]]);
  expect(await cell("SELECT n + 1 AS n FROM _sqldf")).toEqual([[5]]);
  expect(await cell("-- nothing")).toBeUndefined();
});

test("an error names its line in the whole cell", async () => {
  await expect(cell("SELECT 1;\nSELECT 2; SELECT nope FROM t")).rejects.toMatchObject({
    position: { line: 2, column: 17 },
  });
});

test("an error with no place of its own names the statement that failed", async () => {
  await expect(cell("SELECT 1;\nDROP TABLE nope;\nSELECT 2")).rejects.toMatchObject({ position: { line: 2 } });
});

test("a statement sees the widgets and settings of the ones before it", async () => {
  const text = "CREATE WIDGET TEXT w DEFAULT 't'; SET my.n = 1; SELECT :w, a FROM IDENTIFIER(:w) WHERE a > ${my.n}";
  expect(await cell(text)).toEqual([["t", 2]]);
});

test("a table's history can be queried", async () => {
  expect(await cell("SELECT max(h.version) FROM (DESCRIBE HISTORY t) h")).toEqual([[2]]);
  expect(await cell("WITH h AS (DESC HISTORY t LIMIT 1) SELECT version FROM h")).toEqual([[2]]);
  expect(await cell("SELECT count(*) FROM (DESCRIBE HISTORY workspace.default.t LIMIT 2)")).toEqual([[2]]);
});

test("the page's own queries change nothing", async () => {
  await expect(engine.request("queryTable", { sql: "DELETE FROM t" })).rejects.toThrow("LAB_READ_ONLY");
  expect(await engine.request("queryTable", { sql: "SELECT * FROM t", limit: 1 })).toMatchObject({ isTruncated: true });
});

test("_sqldf keeps the random values and the variables that its cell showed", async () => {
  const shown = await cell("DECLARE n = 1; SELECT rand(), uuid(), n");
  expect(await cell("SET VAR n = 2; SELECT * FROM _sqldf")).toEqual(shown);
});

test("a cached view is computed again when a variable that it reads changes", async () => {
  expect(await cell("DECLARE m = 1; CACHE TABLE cached AS SELECT m + 0 AS k; SET VAR m = 2; TABLE cached")).toEqual([
    [2],
  ]);
});

test("a stored table function reads its table as it is at each call, and no variable", async () => {
  await cell("CREATE TABLE u (a INT); CREATE FUNCTION above(n INT) RETURNS TABLE RETURN SELECT a FROM u WHERE a > n");
  expect(await cell("INSERT INTO u VALUES (1), (2); SELECT * FROM default.above(1)")).toEqual([[2]]);
  await expect(cell("SELECT above(1)")).rejects.toThrow("NOT_A_SCALAR_FUNCTION");
  await expect(cell("DECLARE v = 1; CREATE FUNCTION f() RETURN v")).rejects.toThrow("INVALID_TEMP_OBJ_REFERENCE");
});

test.each([
  "ALTER TABLE t ADD CONSTRAINT c CHECK (a < most)",
  "CREATE MATERIALIZED VIEW mv AS SELECT most",
  "CREATE TABLE g (a INT, b INT GENERATED ALWAYS AS (a + most))",
])("%s cannot store a variable", async (text) => {
  await expect(cell(`DECLARE OR REPLACE most = 9; ${text}`)).rejects.toThrow("`most`");
  expect(await cell("SELECT most")).toEqual([[9]]);
});

test("EXECUTE IMMEDIATE that runs itself is stopped", async () => {
  await expect(cell("DECLARE again = 'EXECUTE IMMEDIATE again'; EXECUTE IMMEDIATE again")).rejects.toThrow("nesting");
});
