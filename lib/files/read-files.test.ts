import { gzipSync } from "fflate";
import { beforeAll, expect, test } from "vitest";
import { LIMITS } from "@/lib/common/limits";
import { encodeText } from "@/lib/common/text";
import { fileLab, type FileLab } from "@/lib/testing/files";

let lab: FileLab;
beforeAll(async () => {
  lab = await fileLab();
});

async function columns(files: Record<string, string>, options = ""): Promise<string> {
  const rows = await lab.sql(`DESCRIBE QUERY SELECT * FROM read_files('${await lab.land(files)}'${options})`);
  return rows.map(([name, type]) => `${name} ${type}`).join(", ");
}

const NESTED = { "a.json": '{"z":1,"u":{"age":3,"tags":[{"x":1}]},"f":0.5}' };

test.each([
  [
    "CSV headers merge in order",
    { "a.csv": "b,a\n1,2.5\n", "b.csv": "A,c\n1,x\n" },
    "",
    "b int, a double, c string, _rescued_data string",
  ],
  ["no header", { "a.csv": "1,2\n" }, ", HEADER => false", "_c0 int, _c1 int, _rescued_data string"],
  [
    "JSON is alphabetical",
    NESTED,
    "",
    "f double, u struct<age:bigint,tags:array<struct<x:bigint>>>, z bigint, _rescued_data string",
  ],
  ["strings", NESTED, ", inferColumnTypes => false", "f string, u string, z string, _rescued_data string"],
  ["names in two cases are one", { "a.json": '{"id":1}\n{"ID":2.5}' }, "", "id double, _rescued_data string"],
  ["no rescue column", { "a.json": '{"a":1}' }, ", schemaEvolutionMode => 'none'", "a bigint"],
  ["a schema alone", { "a.json": '{"a":1}' }, ", schema => 'b INT'", "b int"],
  ["partitions", { "y=2024/a.csv": "a\n1\n" }, "", "a int, y int, _rescued_data string"],
  ["conflicting partitions", { "y=1/a.csv": "a\n1\n", "m=1/a.csv": "a\n1\n" }, "", "a int, _rescued_data string"],
  ["no partitions", { "y=1/a.csv": "a\n1\n" }, ", partitionColumns => ''", "a int, _rescued_data string"],
  [
    "hints replace and add",
    NESTED,
    ", schemaHints => 'Z DECIMAL(4,1), u.tags.element.x INT, m MAP<STRING, INT>, m.value DATE'",
    "f double, u struct<age:bigint,tags:array<struct<x:int>>>, Z decimal(4,1), m map<string,date>, _rescued_data string",
  ],
  [
    "a nested hint keeps the other fields",
    NESTED,
    ", inferColumnTypes => false, schemaHints => 'u.age INT'",
    "f string, u struct<age:int,tags:string>, z string, _rescued_data string",
  ],
])("infers: %s", async (_, files, options, expected) => {
  expect(await columns(files, options)).toBe(expected);
});

test("a partition value beats a column of the same name", async () => {
  expect(await lab.read({ "k=7/deep/a.csv": "k,v\n1,2\n" })).toEqual([{ k: 7, v: 2, _rescued_data: null }]);
});

test("each row has its own file's values, across the chunks of a long read", async () => {
  const long = `${"x".repeat(999)}\n`.repeat(9000);
  const folder = await lab.land({ "k=1/a.txt": long, "k=2/empty.txt": "", "k=3/b.txt": "y\ny\n" });
  const sql = `SELECT k, _metadata.file_path, _metadata.file_size, count(*) FROM read_files('${folder}') GROUP BY ALL ORDER BY k`;
  expect(await lab.sql(sql)).toEqual([
    [1, `dbfs:${folder}/k=1/a.txt`, long.length, 9000],
    [3, `dbfs:${folder}/k=3/b.txt`, 4, 2],
  ]);
});

test("a damaged file fails the read by name, unless it is to be ignored", async () => {
  const files = { "a.json": '{"a":1}', "b.json.gz": gzipSync(encodeText('{"a":2}')).slice(0, 14) };
  await expect(lab.read(files)).rejects.toThrow(/FAILED_READ_FILE.*b\.json\.gz/);
  expect(await lab.read(files, { ignoreCorruptFiles: true })).toEqual([{ a: 1, _rescued_data: null }]);
});

test.each([
  [{ "a.avro": "x" }, {}, /NOT_SUPPORTED_IN_LAB.*avro/],
  [{ "a.xlsx": "x" }, {}, /NOT_SUPPORTED_IN_LAB.*Save the sheet as CSV/],
  [{ "a.csv": "x" }, { format: "xml" }, /NOT_SUPPORTED_IN_LAB.*xml/],
  [{ "a.csv": "x" }, { format: "cvs" }, /DATA_SOURCE_NOT_FOUND/],
  [{ "a.csv": "x" }, { timeZone: "Europe/Paris" }, /NOT_SUPPORTED_IN_LAB.*timeZone/],
  [{ "a.csv": "x" }, { header: "yes" }, /header.*true, false/],
  [{ "a.csv": "x" }, { encoding: "klingon" }, /CHARSET/],
  [{ "a.csv.bz2": "x" }, { format: "csv" }, /NOT_SUPPORTED_IN_LAB.*bz2/],
  [{ _hidden: "x" }, { format: "csv" }, /CF_EMPTY_DIR_FOR_SCHEMA_INFERENCE/],
  [{ "a.json": "{\n}" }, {}, /CF_FAILED_TO_INFER_SCHEMA/],
  [{ "a.json": "[".repeat(LIMITS.jsonDepth + 1) }, {}, /LAB_LIMIT_EXCEEDED/],
])("refuses %j with %j", async (files, options, error) => {
  await expect(lab.read(files, options)).rejects.toThrow(error);
});

test("a misspelt path gets a suggestion", async () => {
  const folder = await lab.land({ "orders/a.csv": "1" });
  await expect(lab.sql(`SELECT * FROM csv.\`${folder}/Order/a.csv\``)).rejects.toThrow("PATH_NOT_FOUND");
  expect(lab.notes[0].text).toContain(`${folder}/orders/a.csv`);
});
