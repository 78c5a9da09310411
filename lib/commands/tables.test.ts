import { describe, expect, it } from "vitest";
import { testEngine } from "@/lib/testing/engine";

const history = (table: string, columns: string) => `SELECT ${columns} FROM (DESCRIBE HISTORY ${table})`;

describe("CREATE TABLE and INSERT", () => {
  it("keeps rows of every type through a reload", async () => {
    const { sql, backend } = await testEngine();
    const values = `true, 1Y, 2S, 3, 9007199254740993L, 1.5F, double('NaN'), 12.50, 1234567890123456789012.345, 'é', X'00FF',
      DATE'1969-12-31', TIMESTAMP'2026-01-02 03:04:05.678901', TIMESTAMP_NTZ'2026-01-02 03:04:05',
      array(1, NULL), map('k', array(named_struct('a', 1))), named_struct('x', named_struct('y', 'z')), NULL`;
    const names = [..."abcdefghijklmnopqr"].join(", ");
    await sql(`CREATE TABLE t AS SELECT * FROM VALUES (${values}), (${Array(18).fill("NULL")}) AS v(${names})`);
    const expected = await sql(`VALUES (${values}), (${Array(18).fill("NULL")})`);
    expect(await sql("SELECT * FROM t")).toEqual(expected);
    expect(await (await testEngine({ backend })).sql("SELECT * FROM t")).toEqual(expected);
  });

  it("binds by position, by list and by name, and casts", async () => {
    const { sql } = await testEngine();
    await sql("CREATE TABLE t (id INT, day DATE, s STRUCT<a: INT, b: STRING>)");
    expect(await sql("INSERT INTO t VALUES ('1', '2026-01-02', struct(1, 'x'))")).toEqual([[1, 1]]);
    await sql("INSERT INTO t (s, id) VALUES (NULL, 2)");
    await sql("INSERT INTO t BY NAME SELECT named_struct('b', 'y') AS S, 3 AS ID");
    expect(await sql("SELECT id, string(day), s FROM t ORDER BY id")).toEqual([
      [1, "2026-01-02", [1, "x"]],
      [2, null, null],
      [3, null, [null, "y"]],
    ]);
  });
});
