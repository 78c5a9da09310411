import { beforeAll, describe, expect, test } from "vitest";
import { parseQuery, parseSchema } from "@/lib/sql/parser/parse";
import { simpleString } from "@/lib/sql/types/text";
import { fileLab, type FileLab } from "@/lib/testing/files";
import { loadFiles, rowLines, type ReadPlan } from "./read";
import { writeFiles } from "./write";

let lab: FileLab;
beforeAll(async () => {
  lab = await fileLab();
});

const RESCUE = { rescuedDataColumn: "r" };
const csv = (text: string, schema: string, options = {}) =>
  lab.read({ "a.csv": text }, { schema, header: true, ...RESCUE, ...options });
const json = (text: string, schema: string, options = {}) =>
  lab.read({ "a.json": text }, { schema, ...RESCUE, ...options });

describe("CSV", () => {
  test("keeps raw text in file order, with the path last", async () => {
    const folder = await lab.land({ "c.csv": 'z,id,quantity\n"a\\"b",1,two\n,2,3\n' });
    const rows = await lab.sql(
      `SELECT * FROM read_files('${folder}', schema => 'quantity INT, id INT', header => true, rescuedDataColumn => 'r')`,
    );
    expect(rows).toEqual([
      [null, 1, `{"z":"a\\"b","quantity":"two","_file_path":"dbfs:${folder}/c.csv"}`],
      [3, 2, null],
    ]);
  });

  test("binds each file by its own header", async () => {
    const files = { "a.csv": "id,store,extra\n1,north,x\n", "b.csv": "store,id\neast,2\n", "c.csv": "id\n3\n" };
    expect(await lab.read(files, { schema: "id INT, store STRING", header: true, ...RESCUE })).toEqual([
      { id: 1, store: "north", r: '{"extra":"x"}' },
      { id: 2, store: "east", r: null },
      { id: 3, store: null, r: null },
    ]);
  });

  test.each([
    ["a name in another case", "ID\n1\n", {}, { id: null, r: '{"ID":"1"}' }],
    ["that name with readerCaseSensitive off", "ID\n1\n", { readerCaseSensitive: false }, { id: 1, r: null }],
    ["a blank header cell", "id,\n1,x\n", {}, { id: 1, r: '{"_c1":"x"}' }],
    ["more values than names", "id\n1,x,y\n", {}, { id: 1, r: '{"_c1":"x","_c2":"y"}' }],
    ["no header", "x\n", { header: false }, { id: null, r: '{"id":"x"}' }],
    ["a mismatch under FAILFAST", "id\nx\n", { mode: "FAILFAST" }, { id: null, r: '{"id":"x"}' }],
    ["a mismatch under DROPMALFORMED", "id\nx\n", { mode: "DROPMALFORMED" }, { id: null, r: '{"id":"x"}' }],
  ])("%s", async (_, text, options, row) => {
    expect(await csv(text, "id INT", options)).toEqual([row]);
  });

  test("a decimal comma is silently dropped in a DECIMAL and rescued in a DOUBLE", async () => {
    expect(await csv('a,b\n"12,50","12,50"\n', "a DECIMAL(10,2), b DOUBLE")).toEqual([
      { a: "1250.00", b: null, r: '{"b":"12,50"}' },
    ]);
  });

  test("a short line is still malformed", async () => {
    expect(await csv("a,b\n1\n2,3\n", "a INT, b INT", { mode: "DROPMALFORMED" })).toEqual([{ a: 2, b: 3, r: null }]);
  });
});

describe("JSON", () => {
  test("rescues a map that repeats a name, with both of its values", async () => {
    expect(await json('{"m":{"a":1,"a":2}}', "m MAP<STRING, INT>")).toEqual([{ m: null, r: '{"m":{"a":1,"a":2}}' }]);
  });

  test("rescues a number that Spark would wrap into a negative TINYINT", async () => {
    expect(await json('{"t":200}', "t TINYINT")).toEqual([{ t: null, r: '{"t":200}' }]);
  });

  test.each([
    ['{"z":1.50,"id":"7","t":true}', '{"z":1.50,"id":"7","t":true}'],
    ['{"id":{"a": [1]}}', '{"id":"{\\"a\\":[1]}"}'],
    ['{"ID":1,"new":{"a": "\\n"}}', '{"ID":1,"new":{"a":"\\n"}}'],
    ['{"id":12345678901234567890123}', '{"id":12345678901234567890123}'],
    ["{'new':'say \"hi\"'}", '{"new":"say \\"hi\\""}'],
    ["{}", null],
    ['{"id":1', null],
  ])("rescues %s as %s", async (text, r) => {
    expect(await json(text, "id INT")).toEqual([{ id: null, r }]);
  });

  test.each([
    ["STRUCT<a: INT, b: INT>", '{"a":"x","b":2,"c":3}', [null, 2], '{"v":{"a":"x","c":3}}'],
    ["STRUCT<a: INT>", '{"a":1}', [1], null],
    ["STRUCT<a: INT>", "[1]", null, '{"v":[1]}'],
    ["ARRAY<INT>", '[1,"x"]', null, '{"v":[1,"x"]}'],
    ["ARRAY<STRUCT<a: INT>>", '[{"a":1},{"a":2,"b":3}]', [[1], [2]], '{"v":[null,{"b":3}]}'],
    ["ARRAY<STRUCT<a: INT>>", '[{"b":1},2]', null, '{"v":[{"b":1},2]}'],
    ["MAP<STRING, STRUCT<a: INT>>", '{"k":{"a":"x"}}', [["k", [null]]], '{"v":{"k":{"a":"x"}}}'],
  ])("keeps what %s cannot hold of %s in its place", async (type, text, v, r) => {
    expect(await json(`{"v":${text}}`, `v ${type}`)).toEqual([{ v, r }]);
  });

  test("only a broken record is corrupt", async () => {
    expect(await json('{"id":"x"}\n{"id":\n', "id INT, _corrupt_record STRING")).toEqual([
      { id: null, _corrupt_record: null, r: '{"id":"x"}' },
      { id: null, _corrupt_record: '{"id":', r: null },
    ]);
  });

  test("badRecordsPath receives broken records, which the rows then lack", async () => {
    expect(await json('{"id":1}\nnot json\n', "id INT", { badRecordsPath: "/bad" })).toEqual([{ id: 1, r: null }]);
    const [[record, path]] = await lab.sql("SELECT record, path FROM json.`/bad/*/bad_records`");
    expect([record, path]).toEqual(["not json", expect.stringMatching(/a\.json$/)]);
  });
});

test("Parquet rescues unknown columns and those of another type", async () => {
  const input = parseQuery("SELECT 1 AS id, 'x' AS n, array(1) AS extra");
  await writeFiles(lab.context, { kind: "write", input, target: { path: "/parquet" }, format: "parquet", options: {} });
  const [[id, n, rescued]] = await lab.sql(
    "SELECT * FROM read_files('/parquet', schema => 'id BIGINT, n INT', rescuedDataColumn => 'r')",
  );
  expect([id, n, JSON.parse(rescued as string)]).toMatchObject([1, null, { n: "x", extra: [1] }]);
});

describe("findings for Auto Loader", () => {
  const planOf = (format: "csv" | "json", columns: string): ReadPlan => ({
    format,
    options: {},
    schema: parseSchema(`${columns}, _rescued_data STRING`),
    partitionColumns: [],
    rescuedColumn: "_rescued_data",
    isInferred: true,
    pathPrefix: "",
  });
  const load = async (files: Record<string, string>, plan: ReadPlan) => {
    const loaded = await loadFiles(lab.context, lab.files.list(await lab.land(files)), plan, { watchDrift: true });
    loaded.release();
    return {
      ...loaded,
      widenings: loaded.drift.mismatches.map(({ path, found }) => `${path.join(".")} ${simpleString(found)}`),
    };
  };

  test("in CSV", async () => {
    const found = await load(
      { "a.csv": "ID\n1\n", "b.csv": "id,tip\n3000000000,1\nx,1\n2.5,\n4,\n" },
      planOf("csv", "id INT"),
    );
    expect(found.drift.newFields).toMatchObject({ file: expect.stringMatching(/b\.csv$/), names: ["tip"] });
    expect(found.widenings).toEqual(["id bigint", "id double"]);
    expect(found.rowsByFile).toEqual([
      { rows: 1, rescued: 1 },
      { rows: 4, rescued: 3 },
    ]);
  });

  test("in JSON", async () => {
    const found = await load(
      { "a.json": '{"u":{"n":[1.5],"tip":"x"},"k":2}' },
      planOf("json", "u STRUCT<n: ARRAY<BIGINT>>"),
    );
    expect(found.drift.newFields).toMatchObject({ names: ["u.tip", "k"], record: '{"u.tip":"x","k":2}' });
    expect(found.widenings).toEqual(["u.n.element double"]);
  });

  test("each row's line", async () => {
    const [file] = lab.files.list(await lab.land({ "a.csv": "id\r\n1\r\n\r\n2" }));
    expect(await rowLines(lab.context, file, planOf("csv", "id INT"))).toEqual([2, 4]);
  });
});
