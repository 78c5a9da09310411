import { describe, expect, it } from "vitest";
import { testEngine } from "@/lib/testing/engine";

describe("catalogs, schemas and volumes", () => {
  it("are created, listed, used and dropped with all that they hold", async () => {
    const { sql, files, put, request } = await testEngine();
    await sql(`CREATE CATALOG Shop; USE CATALOG shop; CREATE SCHEMA raw COMMENT 'Landing'; USE raw;
               CREATE VOLUME Files; CREATE VOLUME state; CREATE TABLE t AS SELECT 1 AS id; CREATE TEMP VIEW v AS SELECT * FROM t`);
    await put("/Volumes/shop/raw/files/a.csv", "abc");
    expect(await sql("SHOW CATALOGS")).toEqual([["main"], ["shop"], ["workspace"]]);
    expect(await sql("SHOW SCHEMAS")).toEqual([["default"], ["raw"]]);
    expect(await sql("SHOW VOLUMES LIKE 'F*|x'")).toEqual([["raw", "files"]]);
    expect(await sql("SHOW TABLES LIKE 't|v'")).toEqual([
      ["raw", "t", false],
      ["", "v", true],
    ]);
    expect(await sql("DESCRIBE SCHEMA raw")).toContainEqual(["Comment", "Landing"]);
    expect(await sql("LIST '/Volumes/SHOP/raw/files/'")).toEqual([
      ["/Volumes/shop/raw/files/a.csv", "a.csv", 3, expect.any(Number)],
    ]);
    expect((await request("catalogTree", {}))[1].schemas[1]).toMatchObject({
      tables: [{ name: "t", kind: "table", rowCount: 1, columns: [{ name: "id" }] }],
      volumes: [{ name: "files", path: "/Volumes/shop/raw/files" }, { name: "state" }],
    });
    expect(await sql("USE main.default; SELECT * FROM v")).toEqual([[1]]);
    await expect(sql("DROP SCHEMA shop.raw")).rejects.toThrow("SCHEMA_NOT_EMPTY");
    await sql("DROP CATALOG shop CASCADE");
    expect(files.walk("/")).toEqual([]);
  });

  it("suggest what a missing name may mean", async () => {
    const { sql, notes } = await testEngine();
    await sql(
      "CREATE SCHEMA bronze; CREATE TABLE bronze.events (id INT); CREATE TABLE orders_1 (id INT); CREATE VOLUME landing",
    );
    for (const name of ["ordres_1", "events", "orders_2", "unrelated"]) {
      await expect(sql(`SELECT * FROM ${name}`)).rejects.toThrow("TABLE_OR_VIEW_NOT_FOUND");
    }
    await expect(sql("LIST '/Volumes/workspace/default/landng'")).rejects.toThrow("UC_VOLUME_NOT_FOUND");
    expect(notes.map(({ text }) => /Did you mean `(.*)`/.exec(text)?.[1])).toEqual([
      "orders_1",
      "workspace.bronze.events",
      "landing",
    ]);
  });

  it("refuse an entry from a newer version", async () => {
    const { sql, put } = await testEngine();
    await put("/__unitystorage/catalogs/workspace/default/tables/t.json", '{"version":2}');
    await expect(sql("CREATE OR REPLACE TABLE t (id INT)")).rejects.toThrow("LAB_FORMAT_TOO_NEW");
  });
});

describe("views and functions", () => {
  it("resolve names where they were created, after a reload too", async () => {
    const { sql, backend } = await testEngine();
    await sql(`CREATE SCHEMA s; USE s; CREATE TABLE t AS SELECT 1 AS id; CREATE VIEW v (n COMMENT 'Count') AS SELECT id FROM t;
               CREATE FUNCTION plus(a INT, b INT DEFAULT 10) RETURNS INT RETURN a + b; INSERT INTO t VALUES (2)`);
    const reopened = await testEngine({ backend });
    expect(await reopened.sql("SELECT s.plus(n) FROM s.v ORDER BY 1")).toEqual([[11], [12]]);
    expect(await reopened.sql("DESCRIBE s.v")).toEqual([["n", "int", "Count"]]);
    await expect(reopened.sql("DROP FUNCTION s.plus; SELECT s.plus(1)")).rejects.toThrow("UNRESOLVED_ROUTINE");
  });

  it("keep the columns that they were created with", async () => {
    const { sql } = await testEngine();
    await sql(`CREATE TABLE t AS SELECT 1 AS id; CREATE VIEW v AS SELECT * FROM t; CREATE TEMP VIEW w AS SELECT * FROM t;
               ALTER TABLE t ADD COLUMN extra INT FIRST`);
    expect(await sql("SELECT * FROM v, w")).toEqual([[1, 1]]);
  });

  it("are materialized until they are refreshed", async () => {
    const { sql } = await testEngine();
    await sql(`CREATE TABLE t AS SELECT 1 AS id;
               CREATE MATERIALIZED VIEW m (CONSTRAINT a EXPECT (id > 0) ON VIOLATION DROP ROW, CONSTRAINT b EXPECT (id < 9) ON VIOLATION FAIL UPDATE)
               AS SELECT * FROM t; INSERT INTO t VALUES (2), (-1)`);
    expect(await sql("SELECT * FROM m")).toEqual([[1]]);
    expect(await sql("REFRESH MATERIALIZED VIEW m; SELECT * FROM m")).toEqual([[1], [2]]);
    await expect(sql("INSERT INTO t VALUES (9); REFRESH MATERIALIZED VIEW m")).rejects.toThrow("EXPECTATION_VIOLATION");
    await expect(sql("DELETE FROM m")).rejects.toThrow("MATERIALIZED_VIEW_OPERATION_NOT_ALLOWED");
    expect(await sql("SELECT count(*) FROM m")).toEqual([[2]]);
  });
});

it("gives each statement Databricks' result columns", async () => {
  const { sql, request } = await testEngine();
  await sql("CREATE TABLE t (id INT COMMENT 'Key', p STRING) PARTITIONED BY (p) COMMENT 'Orders'; CREATE VOLUME v");
  const shapes = {
    "DESCRIBE DETAIL t":
      "format id name description location createdAt lastModified partitionColumns clusteringColumns numFiles " +
      "sizeInBytes properties minReaderVersion minWriterVersion tableFeatures statistics clusterByAuto",
    "DESCRIBE t": "col_name data_type comment",
    "SHOW VOLUMES": "database volume_name",
    "SHOW TABLES": "database tableName isTemporary",
    "SHOW SCHEMAS": "databaseName",
    "SHOW CATALOGS": "catalog",
    "LIST '/Volumes/workspace/default/v'": "path name size modification_time",
    "INSERT INTO t VALUES (1, 'a')": "num_affected_rows num_inserted_rows",
    "UPDATE t SET id = 2": "num_affected_rows",
    "MERGE INTO t USING t s ON t.id = s.id WHEN MATCHED THEN DELETE":
      "num_affected_rows num_updated_rows num_deleted_rows num_inserted_rows",
    "DELETE FROM t": "num_affected_rows",
    "RESTORE t VERSION AS OF 1":
      "table_size_after_restore num_of_files_after_restore num_removed_files num_restored_files removed_files_size restored_files_size",
    "OPTIMIZE t": "path metrics",
    "CREATE SCHEMA s": undefined,
  };
  for (const [text, columns] of Object.entries(shapes)) {
    expect((await request("runSqlCell", { text }))?.schema.fields.map(({ name }) => name).join(" "), text).toBe(
      columns,
    );
  }
  expect((await sql("DESCRIBE EXTENDED t")).map(([label]) => label).join(", ")).toBe(
    "id, p, # Partition Information, # col_name, p, , # Detailed Table Information, Catalog, Database, Table, " +
      "Created Time, Last Access, Created By, Type, Comment, Location, Provider, Owner, Table Properties",
  );
  const [[ddl]] = await sql("SHOW CREATE TABLE t");
  expect(await sql(`DROP TABLE t; ${ddl}; SHOW CREATE TABLE t`)).toEqual([[ddl]]);
});

describe("settings and widgets", () => {
  it("keep a user's own keys and honour Spark's", async () => {
    const { sql, request } = await testEngine();
    expect(await sql("SET my.table = t; SET spark.sql.shuffle.partitions = 4; SET my.table")).toEqual([
      ["my.table", "t"],
    ]);
    expect(await request("confGet", { key: "spark.sql.ansi.enabled" })).toBe("true");
    await expect(request("confGet", { key: "constructor" })).rejects.toThrow("SQL_CONF_NOT_FOUND");
    await sql("SET spark.databricks.delta.schema.autoMerge.enabled = true; CREATE TABLE ${my.table} (id INT)");
    expect(await sql("INSERT INTO t SELECT 1, 2 AS extra; SELECT extra FROM t")).toEqual([[2]]);
  });

  it("refuse on serverless what Free Edition refuses", async () => {
    const { sql, notes } = await testEngine({ compute: "serverless" });
    await sql("SET spark.sql.ansi.enabled = false; CREATE TABLE t (id INT)");
    await expect(sql("SET spark.databricks.delta.schema.autoMerge.enabled = true")).rejects.toThrow(
      "CONFIG_NOT_AVAILABLE",
    );
    await expect(sql("CACHE TABLE t")).rejects.toThrow("NOT_SUPPORTED_WITH_SERVERLESS");
    await expect(sql("LIST 'dbfs:/tmp'")).rejects.toMatchObject({ condition: "DBFS_DISABLED", sqlState: "56038" });
    expect(notes.map(({ id }) => id)).toEqual(["dbfs-disabled"]);
  });

  it("keep a widget's value when it is created again", async () => {
    const { sql } = await testEngine();
    expect(await sql("CREATE WIDGET TEXT w DEFAULT 'a'; CREATE WIDGET TEXT w DEFAULT 'b'; SELECT :w")).toEqual([["a"]]);
    await expect(sql("CREATE WIDGET DROPDOWN d DEFAULT 'x' CHOICES SELECT 'y'")).rejects.toThrow(
      "DefaultValueNotInChoicesList",
    );
    await expect(sql("REMOVE WIDGET w; REMOVE WIDGET w")).rejects.toThrow("InputWidgetNotDefined");
  });
});
