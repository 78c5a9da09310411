import { expect, it } from "vitest";
import { testEngine } from "@/lib/testing/engine";

it("lists a catalog's objects, and under system those of every catalog", async () => {
  const { sql } = await testEngine();
  await sql(`CREATE TABLE t (id BIGINT NOT NULL COMMENT 'key', day DATE) PARTITIONED BY (day) COMMENT 'facts';
    CREATE VIEW main.default.v AS SELECT 1 AS one; CREATE VOLUME files COMMENT 'landing'`);
  expect(await sql("SELECT table_name, table_type, comment FROM information_schema.tables")).toEqual([
    ["t", "MANAGED", "facts"],
  ]);
  expect(await sql("SELECT table_catalog, table_type FROM system.information_schema.tables")).toEqual([
    ["main", "VIEW"],
    ["workspace", "MANAGED"],
  ]);
  expect(await sql("SELECT * EXCEPT (table_catalog, table_schema) FROM information_schema.columns")).toEqual([
    ["t", "id", 0, "NO", "bigint", "LONG", null, "key"],
    ["t", "day", 1, "YES", "date", "DATE", 0, null],
  ]);
  expect(await sql("SELECT view_definition FROM main.information_schema.views")).toEqual([["SELECT 1 AS one"]]);
  expect(await sql("SELECT volume_name, comment FROM information_schema.volumes")).toEqual([["files", "landing"]]);
  expect(await sql("SELECT schema_name FROM information_schema.schemata")).toEqual([["default"]]);
  expect(await sql("SELECT count(*) FROM system.information_schema.catalogs")).toEqual([[2]]);
  await expect(sql("SELECT * FROM information_schema.table_privileges")).rejects.toThrow("NOT_SUPPORTED_IN_LAB");
});
