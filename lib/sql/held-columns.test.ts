import { beforeAll, expect, test } from "vitest";
import { testEngine, type TestEngine } from "@/lib/testing/engine";

const FOLDER = "/Volumes/workspace/default/v";
const SCHEMA =
  "id INT, ok BOOLEAN, name STRING, price DECIMAL(9,2), user STRUCT<on: BOOLEAN, tags: ARRAY<STRING>>, " +
  "items ARRAY<STRUCT<sku: STRING, ok: BOOLEAN>>, labels MAP<STRING, INT>";
const FILES = `read_files('${FOLDER}', format => 'json', schema => '${SCHEMA}', rescuedDataColumn => 'rescued')`;

function record(n: number): object {
  const unless = (every: number, value: unknown) => (n % every === 0 ? null : value);
  return {
    id: n % 97 === 0 ? "bad" : n,
    ok: unless(3, n % 2 === 0),
    name: unless(5, `né${n}`),
    price: unless(7, n / 4),
    user: unless(11, { on: unless(2, n % 3 === 0), tags: unless(13, ["a", null, `${n}`].slice(0, n % 4)) }),
    items: unless(
      17,
      Array.from({ length: n % 3 }, (_, i) => unless(19, { sku: `${n}-${i}`, ok: unless(4, i > 0) })),
    ),
    labels: unless(23, { [`k${n % 5}`]: n }),
  };
}

let lab: TestEngine;

beforeAll(async () => {
  lab = await testEngine();
  await lab.sql("CREATE VOLUME v");
  let next = 1;
  // These sizes put the edges of the reader's batches, DuckDB's and the files' in different places.
  for (const [file, rows] of [5, 0, 17_001, 2_500, 1].entries()) {
    const lines = Array.from({ length: rows }, () => JSON.stringify(record(next++)));
    await lab.put(`${FOLDER}/day=${file}/${file}.json`, `${lines.join("\n")}\n`);
  }
});

const digestOf = (query: string) =>
  lab.sql(`SELECT count(*), sum(sign) FROM (
    SELECT crc32(concat(monotonically_increasing_id(), string(struct(*)))) AS sign FROM (${query}))`);

test.each([
  "*",
  "*, _metadata AS file, upper(_metadata.file_name) AS upper_name, 1.5 AS number, array(day) AS days",
  "*, id * 2 AS twice, concat(name, _metadata.file_name) AS mixed, transform(items, x -> x.sku) AS skus",
  "name AS a, name AS b, nullif(_metadata.file_name, '2.json') AS some, rand(7) AS drawn, user AS person",
  "10 / (day - 1) AS fails_for_the_empty_file",
])("a table holds what the query gives: %s", async (columns) => {
  const query = `SELECT ${columns} FROM ${FILES}`;
  await lab.sql(`CREATE OR REPLACE TABLE t AS ${query}`);
  const stored = await digestOf("SELECT * FROM t");
  expect(stored).toEqual(await digestOf(query));
  expect(Number(stored[0][0])).toBe(19_507);
});

test("columns take the table's order and types", async () => {
  await lab.sql(
    `CREATE TABLE u (absent DATE, name STRING, id BIGINT); INSERT INTO u BY NAME SELECT id, name FROM ${FILES}`,
  );
  expect(await digestOf("SELECT * FROM u")).toEqual(await digestOf(`SELECT NULL, name, id FROM ${FILES}`));
});

test("a value that fails for one file's rows fails the write", async () => {
  await expect(lab.sql(`CREATE TABLE w AS SELECT id, 1 / (day - 3) AS n FROM ${FILES}`)).rejects.toThrow(
    "DIVIDE_BY_ZERO",
  );
  await expect(lab.sql("SELECT * FROM w")).rejects.toThrow("TABLE_OR_VIEW_NOT_FOUND");
});

test("columns that no expression reads stay out of DuckDB", async () => {
  const { db } = lab.context;
  const widths: number[] = [];
  const { insert } = db;
  db.insert = (name, schema, rows) => {
    if (rows.numRows > 100) widths.push(schema.fields.length);
    insert.call(db, name, schema, rows);
  };
  await lab.sql(`CREATE TABLE x AS SELECT *, _metadata.file_path, id + 1 AS next FROM ${FILES}`);
  db.insert = insert;
  expect(widths).toEqual([1]);
});
