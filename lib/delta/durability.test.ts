import { describe, expect, it } from "vitest";
import { writeTable } from "@/lib/catalog/write-table";
import { parseQuery } from "@/lib/sql/parser/parse";
import { testEngine, type TestEngine } from "@/lib/testing/engine";

const duckTables = ({ context }: TestEngine) =>
  context.db.query("SELECT table_name FROM duckdb_tables() WHERE schema_name = current_schema()").numRows;

describe("a failed write", () => {
  it.each([
    "INSERT INTO t VALUES (3, 'c')",
    "MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 1 id, 'z' p, 5 extra) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *",
    "CREATE TABLE u AS SELECT * FROM t",
    "DROP TABLE t",
  ])("leaves the state before or after: %s", async (statement) => {
    const stateOf = async ({ request, sql, files }: TestEngine) => {
      const { tables } = (await request("catalogTree", {}))[1].schemas[0];
      const rows = await Promise.all(tables.map(({ name }) => sql(`SELECT * FROM ${name} ORDER BY id`)));
      return JSON.stringify([tables, rows, files.walk("/").length]);
    };
    const start = async () => {
      const { sql, backend } = await testEngine();
      await sql("CREATE TABLE t PARTITIONED BY (p) AS SELECT * FROM VALUES (1, 'a'), (2, 'b') v(id, p)");
      return testEngine({ backend });
    };
    const model = await start();
    const before = await stateOf(model);
    await model.sql(statement);
    const after = await stateOf(model);

    for (const kind of ["full", "crashAfter"] as const) {
      for (let operations = 0, hasFailed = true; hasFailed; operations++) {
        const engine = await start();
        engine.backend.fail({ after: operations, kind });
        const isDone = await engine.sql(statement).then(
          () => true,
          () => false,
        );
        hasFailed = engine.backend.hasFailed;
        engine.backend.fail(undefined);
        if (kind === "full") expect(await stateOf(engine)).toBe(isDone ? after : before);
        else
          expect(isDone ? [after] : [before, after]).toContain(
            await stateOf(await testEngine({ backend: engine.backend })),
          );
      }
    }
  });

  it("has its data files removed by the next commit", async () => {
    const { sql, context, files, backend } = await testEngine();
    await sql("CREATE TABLE t LOCATION '/tmp/t' AS SELECT 1 AS id");
    const dataFiles = (store = files) => store.walk("/tmp/t").filter(({ name }) => name.endsWith(".parquet")).length;
    const afterDataFiles = () => Promise.reject(new Error("crash"));
    const write = {
      rows: parseQuery("SELECT 2 AS id"),
      mode: "append",
      operation: () => ({ name: "WRITE" }),
      afterDataFiles,
    } as const;
    await expect(writeTable(context, { table: "t" }, write)).rejects.toThrow("crash");
    expect(dataFiles()).toBe(2);
    const reopened = await testEngine({ backend });
    expect(await reopened.sql("INSERT INTO t VALUES (3); SELECT * FROM t")).toEqual([[1], [3]]);
    expect(dataFiles(reopened.files)).toBe(2);
  });
});

it("runs writers and readers of one table at once", async () => {
  const { sql } = await testEngine();
  await sql("CREATE TABLE t AS SELECT 0 AS id, 0 AS hits");
  const rounds = [1, 2, 3, 4, 5];
  const results = await Promise.all(
    rounds.flatMap((id) => [
      sql(`INSERT INTO t VALUES (${id}, 0)`),
      sql("UPDATE t SET hits = hits + 1 WHERE id = 0"),
      sql("SELECT count(*) FROM t WHERE id = 0"),
    ]),
  );
  expect(results.map(([[count]]) => count)).toEqual(Array(15).fill(1));
  expect(await sql("SELECT sum(id), sum(hits) FROM t")).toEqual([[15, 5]]);
});

describe("the cache", () => {
  it("follows a restored snapshot and a replaced folder", async () => {
    const { sql, files } = await testEngine();
    const rows = () => sql("SELECT * FROM delta.`/tmp/t`");
    await sql("CREATE TABLE delta.`/tmp/t` AS SELECT 1 AS id; CREATE TABLE delta.`/tmp/u` AS SELECT 'other' AS name");
    await files.takeSnapshot("start");
    await sql("INSERT INTO delta.`/tmp/t` VALUES (2)");
    expect(await rows()).toEqual([[1], [2]]);
    await files.restoreSnapshot("start");
    expect(await rows()).toEqual([[1]]);
    await files.apply([
      { kind: "remove", path: "/tmp/t" },
      { kind: "move", from: "/tmp/u", to: "/tmp/t" },
    ]);
    expect(await rows()).toEqual([["other"]]);
  });

  it("does not read a log with a hole as an older table", async () => {
    const { sql, files, backend } = await testEngine();
    await sql("CREATE TABLE t LOCATION '/tmp/t' AS SELECT 1 AS id; INSERT INTO t VALUES (2); INSERT INTO t VALUES (3)");
    await files.apply([{ kind: "remove", path: "/tmp/t/_delta_log/00000000000000000001.json" }]);
    await expect((await testEngine({ backend })).sql("SELECT * FROM t")).rejects.toThrow(
      "DELTA_TRUNCATED_TRANSACTION_LOG",
    );
  });

  it("reads no file for a count or an append, and each file once", async () => {
    const { sql, backend } = await testEngine();
    await sql("CREATE TABLE t AS SELECT 1 AS id");
    const operationsOf = async (text: string) => {
      const before = backend.operations;
      await sql(text);
      return backend.operations - before;
    };
    expect(await operationsOf("SELECT count(*) FROM t")).toBe(0);
    expect(await operationsOf("INSERT INTO t VALUES (2)")).toBe(2);
    expect(await operationsOf("SELECT * FROM t; SELECT sum(id) FROM t; SELECT * FROM t VERSION AS OF 0")).toBe(2);
  });

  it("loads a large table's columns as they are needed, and is freed on DROP", async () => {
    const engine = await testEngine();
    const { sql, files } = engine;
    await sql("CREATE TABLE t AS SELECT id, -id AS negative, repeat('x', 60) AS filler FROM range(400000)");
    expect((await engine.request("tableDetails", { name: "t" })).fileCount).toBeGreaterThan(1);
    expect(await sql("SELECT min(negative) FROM t")).toEqual([[-399999]]);
    expect(await sql("SELECT count(*) FROM t a JOIN (SELECT id FROM t) b ON a.negative = b.id")).toEqual([[1]]);
    await sql("DELETE FROM t WHERE id = 7");
    await expect(sql("UPDATE t SET id = 1 / (id - id)")).rejects.toThrow("DIVIDE_BY_ZERO");
    expect(duckTables(engine)).toBe(1);
    await sql("DROP TABLE t");
    expect([duckTables(engine), files.walk("/").length]).toEqual([0, 0]);
  });
});
