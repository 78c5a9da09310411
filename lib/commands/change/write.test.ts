import { describe, expect, it } from "vitest";
import { parseQuery } from "@/lib/sql/parser/parse";
import type { Write } from "@/lib/sql/plan/statement";
import { testEngine } from "@/lib/testing/engine";

async function withWriter() {
  const engine = await testEngine();
  const write = (query: string, more: Partial<Write> = {}) =>
    engine.request("executeStatement", {
      statement: {
        kind: "write",
        input: parseQuery(query),
        target: { table: "t" },
        mode: "append",
        options: {},
        ...more,
      },
    });
  const types = async () => (await engine.sql("DESCRIBE t")).map(([name, type]) => `${name} ${type}`).join(", ");
  return { ...engine, write, types, noteIds: () => engine.notes.map(({ id }) => id) };
}

const mergeSchema = { options: { mergeSchema: "true" } };

describe("df.write", () => {
  it("binds by name, and gains columns only with mergeSchema", async () => {
    const { write, sql, types, noteIds } = await withWriter();
    await write("SELECT 1 AS id, array(named_struct('a', 1)) AS items, NULL AS later");
    await write("SELECT 2 AS ID");
    expect(noteIds()).toEqual([]);
    const wider = "SELECT 'web' AS channel, array(named_struct('b', 'x', 'A', 3)) AS items, 3 AS id, true AS later";
    await expect(write(wider)).rejects.toThrow(
      /DELTA_METADATA_MISMATCH.*Table ID.*mergeSchema.*Table schema.*Data schema/s,
    );
    expect(noteIds()).toEqual(["merge-schema"]);
    await write(wider, mergeSchema);
    expect(await types()).toBe("id int, items array<struct<a:int,b:string>>, later boolean, channel string");
    expect(await sql("SELECT * FROM t ORDER BY id")).toEqual([
      [1, [[1, null]], null, null],
      [2, null, null, null],
      [3, [[3, "x"]], true, "web"],
    ]);
  });

  it("retypes a column only by widening, or with overwriteSchema", async () => {
    const { write, sql, types, notes } = await withWriter();
    await write("SELECT 1 AS id");
    await expect(write("SELECT 2L AS id", mergeSchema)).rejects.toMatchObject({
      condition: "DELTA_FAILED_TO_MERGE_FIELDS",
      sqlState: "22005",
    });
    expect(notes[0].text).toContain("The table has INT and the data has BIGINT");
    await sql("ALTER TABLE t SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true')");
    await write("SELECT 2.5::DECIMAL(12, 2) AS id", mergeSchema);
    await write("SELECT 3 AS id");
    expect(await sql("SELECT * FROM t ORDER BY id")).toEqual([["1.00"], ["2.50"], ["3.00"]]);
    await expect(write("SELECT 'a' AS id", { mode: "overwrite" })).rejects.toThrow("DELTA_FAILED_TO_MERGE_FIELDS");
    await write("SELECT 'a' AS id", { mode: "overwrite", options: { overwriteSchema: "true" } });
    expect(await types()).toBe("id string");
  });

  it("follows the save mode", async () => {
    const { write, sql } = await withWriter();
    const path = { target: { path: "/tmp/t" } };
    for (const target of [{}, path]) await write("SELECT 1 AS id", { ...target, mode: undefined });
    for (const target of [{}, path]) await write("SELECT 2 AS id", { ...target, mode: "ignore" });
    await expect(write("SELECT 2 AS id", { mode: undefined })).rejects.toThrow("TABLE_OR_VIEW_ALREADY_EXISTS");
    await expect(write("SELECT 2 AS id", { ...path, mode: "error" })).rejects.toThrow("DELTA_PATH_EXISTS");
    await write("SELECT id + 2 AS id FROM t", { mode: "overwrite" });
    expect(await sql("SELECT * FROM t, delta.`/tmp/t`")).toEqual([[3, 1]]);
    expect(await sql("SELECT operation FROM (DESCRIBE HISTORY t)")).toEqual([
      ["CREATE OR REPLACE TABLE AS SELECT"],
      ["CREATE TABLE AS SELECT"],
    ]);
  });

  it("overwrites part of a table", async () => {
    const { write, sql } = await withWriter();
    await write("SELECT * FROM VALUES (1, 'a'), (2, 'a'), (3, 'b') v(id, p)", { partitionBy: ["p"] });
    await write("SELECT 0 AS id, 'a' AS p", { mode: "overwrite", options: { replaceWhere: "id < 2" } });
    await write("SELECT 4 AS id, 'b' AS p", { mode: "overwrite", options: { partitionOverwriteMode: "dynamic" } });
    expect(await sql("SELECT id FROM t ORDER BY id")).toEqual([[0], [2], [4]]);
  });

  it("skips a write whose txnVersion the table has seen", async () => {
    const { write, sql } = await withWriter();
    for (const txnVersion of ["0", "0", "1", "0"])
      await write("SELECT 1 AS id", { options: { txnAppId: "job", txnVersion } });
    expect(await sql("SELECT count(*) FROM t")).toEqual([[2]]);
  });

  it("does not make a table among other files", async () => {
    const { write, put } = await withWriter();
    await put("/tmp/in/a.csv", "id\n1\n");
    await expect(write("SELECT 1 AS id", { target: { path: "/tmp/in" } })).rejects.toThrow("NON_EMPTY_LOCATION");
  });
});

describe("notes", () => {
  it.each([
    ["`order id`", "Rename the columns"],
    ["`id;name`", '.option("sep", ";")'],
    ['`{"id":1`', "JSON that was read as CSV"],
    ["`sum(qty)`", "alias"],
  ])("name the likely cause of the column %s", async (name, advice) => {
    const { write, notes } = await withWriter();
    await expect(write(`SELECT 1 AS ${name}`)).rejects.toThrow("DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES");
    expect(notes.map(({ text }) => text)).toEqual([expect.stringContaining(advice)]);
  });

  it("point out a folder that is appended again, but not a reload or a new file", async () => {
    const { write, put, sql, noteIds } = await withWriter();
    await put("/tmp/in/a.json", '{"id":1}');
    await put("/tmp/in/b.json", '{"id":2}');
    await write("SELECT * FROM json.`/tmp/in/a.json`");
    await write("SELECT * FROM json.`/tmp/in/b.json`");
    await sql("TRUNCATE TABLE t; INSERT INTO t SELECT * FROM json.`/tmp/in`");
    await write("SELECT * FROM json.`/tmp/in`", { mode: "overwrite" });
    await write("SELECT * FROM json.`/tmp/in` WHERE id > 2");
    expect(noteIds()).toEqual([]);
    await write("SELECT * FROM json.`/tmp/in`");
    expect(noteIds()).toEqual(["batch-rereads-files"]);
  });
});
