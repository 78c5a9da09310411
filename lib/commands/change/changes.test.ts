import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { testEngine } from "@/lib/testing/engine";

async function withOrders() {
  const engine = await testEngine();
  await engine.sql(`CREATE TABLE t (id INT, qty INT) TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true');
                    INSERT INTO t VALUES (1, 10), (2, 20); INSERT INTO t VALUES (3, 30), (4, NULL)`);
  const lastCommit = async () => (await engine.request("tableHistory", { name: "t" }))[0];
  return { ...engine, lastCommit, rows: () => engine.sql("SELECT * FROM t ORDER BY id") };
}

describe("UPDATE and DELETE", () => {
  it("rewrite only the files that hold a changed row", async () => {
    const { sql, rows, lastCommit } = await withOrders();
    expect(await sql("UPDATE t AS o SET o.qty = qty + id, id = qty WHERE o.id IN (SELECT 1)")).toEqual([[1]]);
    expect((await lastCommit()).metrics).toMatchObject({
      numUpdatedRows: "1",
      numCopiedRows: "1",
      numRemovedFiles: "1",
    });
    expect(await sql("DELETE FROM default.t WHERE default.t.qty > 25")).toEqual([[1]]);
    expect((await lastCommit()).metrics).toMatchObject({ numDeletedRows: "1", numCopiedRows: "1", numAddedFiles: "1" });
    expect(await rows()).toEqual([
      [2, 20],
      [4, null],
      [10, 11],
    ]);
    expect(await sql("DELETE FROM t")).toEqual([[3]]);
    expect(await rows()).toEqual([]);
  });

  it("set a field within a struct, and move a row to another partition", async () => {
    const { sql } = await testEngine();
    await sql(`CREATE TABLE t (s STRUCT<a: INT, b: STRING>, p INT) PARTITIONED BY (p);
               INSERT INTO t VALUES (struct(1, 'x'), 1), (NULL, 2); UPDATE t SET s.a = '7', p = p + 1`);
    expect(await sql("SELECT * FROM t ORDER BY p")).toEqual([
      [[7, "x"], 2],
      [[7, null], 3],
    ]);
  });
});

describe("MERGE", () => {
  it("gives each row to the first clause that fits", async () => {
    const { sql, rows, lastCommit } = await withOrders();
    const result = await sql(`
      MERGE INTO t USING (VALUES (1, 0), (2, 5), (5, 50), (6, 0), (NULL, 7)) AS s(id, qty) ON t.id = s.id
      WHEN MATCHED AND s.qty = 0 THEN DELETE
      WHEN MATCHED THEN UPDATE SET qty = t.qty / s.qty
      WHEN NOT MATCHED AND qty > 0 THEN INSERT *
      WHEN NOT MATCHED BY SOURCE AND qty IS NULL THEN UPDATE SET qty = -1`);
    expect(result).toEqual([[5, 2, 1, 2]]);
    expect(await rows()).toEqual([
      [null, 7],
      [2, 4],
      [3, 30],
      [4, -1],
      [5, 50],
    ]);
    const { parameters, metrics } = await lastCommit();
    expect(parameters.notMatchedPredicates).toBe('[{"predicate":"(qty > 0)","actionType":"insert"}]');
    expect(metrics).toMatchObject({
      numSourceRows: "5",
      numOutputRows: "5",
      numTargetRowsCopied: "1",
      numTargetRowsMatchedDeleted: "1",
    });
  });

  it("refuses several matches for one row, unless it only deletes or only inserts", async () => {
    const { sql, notes } = await withOrders();
    const merge = "MERGE INTO t USING (VALUES (1, 1), (1, 2)) s(id, qty) ON t.id = s.id WHEN";
    await expect(sql(`${merge} MATCHED THEN UPDATE SET *`)).rejects.toMatchObject({
      condition: "DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE",
      sqlState: "21506",
    });
    expect(notes.map(({ id }) => id)).toEqual(["merge-multiple-matches"]);
    expect(await sql(`${merge} NOT MATCHED THEN INSERT *`)).toEqual([[0, 0, 0, 0]]);
    expect(await sql(`${merge} MATCHED THEN DELETE`)).toEqual([[1, 0, 1, 0]]);
    expect(await sql(`${merge} NOT MATCHED THEN INSERT *`)).toEqual([[2, 0, 0, 2]]);
  });

  it("adds the source's columns only with schema evolution", async () => {
    const { sql, rows } = await withOrders();
    await sql("CREATE TABLE s AS SELECT 1 AS id, 5L AS qty, 'web' AS channel");
    const merge = "INTO t USING default.s ON t.id = default.s.id WHEN MATCHED THEN UPDATE SET *";
    await sql(`MERGE ${merge}`);
    expect((await rows())[0]).toEqual([1, 5]);
    await sql(`MERGE WITH SCHEMA EVOLUTION ${merge}`);
    expect((await rows()).slice(0, 2)).toEqual([
      [1, 5, "web"],
      [2, 20, null],
    ]);
  });

  it("runs a random source once", async () => {
    const { sql } = await testEngine();
    await sql("CREATE TABLE t AS SELECT id * 2 AS id FROM range(500)");
    const source = "(SELECT id * 2 + int(rand() * 2) AS id FROM range(500)) s";
    const [[affected]] = await sql(
      `MERGE INTO t USING ${source} ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT *`,
    );
    expect(affected).toBe(500);
  });
});

describe("history", () => {
  it("describes each operation as Databricks does", async () => {
    const { sql, request } = await withOrders();
    await sql(`OPTIMIZE t; ALTER TABLE t ADD COLUMNS (note STRING); ALTER TABLE t SET TBLPROPERTIES ('a' = 'b');
               RESTORE t VERSION AS OF 1; TRUNCATE TABLE t; CREATE OR REPLACE TABLE t AS SELECT 1 AS id`);
    const { schema } = await request("queryTable", { sql: "DESCRIBE HISTORY t" });
    expect(schema.fields.map(({ name }) => name).join(" ")).toBe(
      "version timestamp userId userName operation operationParameters job notebook clusterId readVersion " +
        "isolationLevel isBlindAppend operationMetrics userMetadata engineInfo",
    );
    const lines = await sql(`SELECT concat_ws(' | ', version, operation, readVersion, isolationLevel, isBlindAppend,
      array_join(map_keys(operationParameters), ' '), array_join(map_keys(operationMetrics), ' ')) FROM (DESCRIBE HISTORY t)`);
    const created = "partitionBy clusterBy description isManaged properties statsOnLoad";
    const output = "numFiles numOutputRows numOutputBytes";
    expect(lines.flat()).toEqual([
      `8 | CREATE OR REPLACE TABLE AS SELECT | 7 | WriteSerializable | false | ${created} | ${output}`,
      "7 | TRUNCATE | 6 | WriteSerializable | false |  | numRemovedFiles executionTimeMs",
      "6 | RESTORE | 5 | Serializable | false | version timestamp | tableSizeAfterRestore numOfFilesAfterRestore numRemovedFiles numRestoredFiles removedFilesSize restoredFilesSize",
      "5 | SET TBLPROPERTIES | 4 | WriteSerializable | true | properties | ",
      "4 | ADD COLUMNS | 3 | WriteSerializable | true | columns | ",
      "3 | OPTIMIZE | 2 | SnapshotIsolation | false | predicate zOrderBy clusterBy auto batchId | numAddedFiles numRemovedFiles numAddedBytes numRemovedBytes minFileSize p25FileSize p50FileSize p75FileSize maxFileSize numDeletionVectorsRemoved",
      `2 | WRITE | 1 | WriteSerializable | true | mode statsOnLoad partitionBy | ${output}`,
      `1 | WRITE | 0 | WriteSerializable | true | mode statsOnLoad partitionBy | ${output}`,
      `0 | CREATE TABLE | WriteSerializable | true | ${created} | `,
    ]);
    expect(
      (await request("tableHistory", { name: "t" }))
        .map(({ rowCount, schema }) => [rowCount, schema.fields.length])
        .slice(0, 4),
    ).toEqual([
      [1, 1],
      [0, 2],
      [2, 2],
      [4, 3],
    ]);
  });

  it("travels by time, and loses old versions only to VACUUM", async () => {
    const { sql, rows } = await withOrders();
    const [[time]] = await sql("SELECT string(timestamp) FROM (DESCRIBE HISTORY t) WHERE version = 1");
    const before = await rows();
    expect((await sql("OPTIMIZE t"))[0][1].slice(0, 2)).toEqual([1, 2]);
    await sql("VACUUM t");
    expect(await sql(`SELECT sum(qty) FROM t TIMESTAMP AS OF '${time}'`)).toEqual([[30]]);
    await sql("SET spark.databricks.delta.retentionDurationCheck.enabled = false");
    expect(await sql("VACUUM t RETAIN 0 HOURS DRY RUN")).toHaveLength(2);
    await sql("VACUUM t RETAIN 0 HOURS");
    expect(await rows()).toEqual(before);
    await expect(sql("SELECT * FROM t VERSION AS OF 1")).rejects.toThrow("DELTA_FILE_NOT_FOUND_DETAILED");
    await expect(sql("RESTORE t VERSION AS OF 1")).rejects.toThrow("DELTA_FILE_NOT_FOUND_DETAILED");
  });

  it("takes COPY INTO's memory along with the rows", async () => {
    const { sql, put } = await testEngine();
    await put("/tmp/in/a.json", '{"id":1}');
    const loadedAfter = async (statement: string, table = "t") =>
      (await sql(`${statement}; COPY INTO ${table} FROM '/tmp/in' FILEFORMAT = JSON`))[0][0];
    expect(await loadedAfter("CREATE TABLE t (id BIGINT)")).toBe(1);
    expect(await loadedAfter("RESTORE t VERSION AS OF 0")).toBe(1);
    expect(await loadedAfter("RESTORE t VERSION AS OF 1")).toBe(0);
    expect(await loadedAfter("CREATE OR REPLACE TABLE t (id BIGINT)")).toBe(1);
    expect(await loadedAfter("CREATE TABLE u DEEP CLONE t", "u")).toBe(0);
  });

  it("optimizes the chosen partitions", async () => {
    const { sql } = await testEngine();
    const insert = "INSERT INTO t VALUES (1, 'a'), (2, 'b')";
    await sql(
      `CREATE TABLE t (id INT, p STRING) PARTITIONED BY (p); ${insert}; ${insert}; OPTIMIZE t WHERE p = 'a' ZORDER BY (id)`,
    );
    expect(await sql("SELECT p, count(*), count(DISTINCT _metadata.file_name) FROM t GROUP BY p ORDER BY p")).toEqual([
      ["a", 2, 1],
      ["b", 2, 2],
    ]);
  });

  it("feeds the changed rows, not the rewritten ones", async () => {
    const { sql } = await withOrders();
    await sql(
      "UPDATE t SET qty = 0 WHERE id = 1; OPTIMIZE t; INSERT INTO t REPLACE WHERE id = 3 VALUES (3, 33); TRUNCATE TABLE t",
    );
    expect(
      await sql("SELECT _commit_version, _change_type, id, qty FROM table_changes('t', 2, 5) ORDER BY 1, 2, 3"),
    ).toEqual([
      [2, "insert", 3, 30],
      [2, "insert", 4, null],
      [3, "update_postimage", 1, 0],
      [3, "update_preimage", 1, 10],
      [5, "delete", 3, 30],
      [5, "insert", 3, 33],
    ]);
    expect(await sql("SELECT count(*) FROM table_changes('t', 6) WHERE _change_type = 'delete'")).toEqual([[4]]);
  });
});

it("matches a plain list at every version, through any run of changes", async () => {
  const { sql } = await testEngine();
  const step = fc.tuple(fc.constantFrom("insert", "update", "delete", "merge", "restore", "overwrite"), fc.nat(3));
  const property = fc.asyncProperty(
    fc.boolean(),
    fc.array(step, { minLength: 6, maxLength: 10 }),
    async (isPartitioned, steps) => {
      await sql(`DROP TABLE IF EXISTS t; CREATE TABLE t (k INT, v INT) ${isPartitioned ? "PARTITIONED BY (k)" : ""}`);
      const versions: number[][][] = [[]];
      for (const [kind, k] of steps) {
        const [rows, v] = [versions.at(-1)!, versions.length];
        const updated = rows.map((row) => (row[0] === k ? [k, v] : row));
        const upsert = `MERGE INTO t USING (SELECT ${k} k, ${v} v) s ON t.k = s.k WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *`;
        const [statement, next] = {
          insert: [`INSERT INTO t VALUES (${k}, ${v}), (1, 0)`, [...rows, [k, v], [1, 0]]],
          update: [`UPDATE t SET v = ${v} WHERE k = ${k}`, updated],
          delete: [`DELETE FROM t WHERE k = ${k}`, rows.filter((row) => row[0] !== k)],
          merge: [upsert, rows.some((row) => row[0] === k) ? updated : [...rows, [k, v]]],
          restore: [`RESTORE t VERSION AS OF ${k % v}`, versions[k % v]],
          overwrite: [`INSERT OVERWRITE t VALUES (${k}, ${v})`, [[k, v]]],
        }[kind];
        await sql(statement);
        versions.push(next);
      }
      const everyVersion = versions
        .map((_, version) => `SELECT ${version}, * FROM t VERSION AS OF ${version}`)
        .join(" UNION ALL ");
      expect((await sql(everyVersion)).sort()).toEqual(
        versions.flatMap((rows, version) => rows.map((row) => [version, ...row])).sort(),
      );
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 8 });
});
