import { beforeAll, beforeEach, expect, test } from "vitest";
import { openTable } from "@/lib/catalog/tables";
import { fileLab, type FileLab } from "@/lib/testing/files";
import { copiedFiles } from "./copy-into/memory";

let lab: FileLab;
let folder: string;
const HEADER = "FORMAT_OPTIONS ('header' = 'true')";
const copy = (clauses = HEADER, from = `'${folder}'`, target = "t") =>
  lab.sql(`COPY INTO ${target} FROM ${from} FILEFORMAT = CSV ${clauses}`);
const rows = () => lab.sql("SELECT * FROM t ORDER BY ALL");
const create = (columns: string) => lab.sql(`DROP TABLE IF EXISTS t; CREATE TABLE t ${columns}`);
const history = async () => (await lab.sql("DESCRIBE HISTORY t")).map((row) => row[4]);

beforeAll(async () => {
  lab = await fileLab();
});

beforeEach(async () => {
  await create("(id STRING, n STRING)");
  folder = await lab.land({ "a.csv": "id,n\n1,10\n2,20\n" });
});

test("loads each file once, and writes no version for nothing", async () => {
  expect(await copy()).toEqual([[2, 2, 0]]);
  expect(await copy()).toEqual([[0, 0, 0]]);
  await lab.put(`${folder}/b.csv`, "id,n\n3,30\n");
  expect(await copy()).toEqual([[1, 1, 0]]);
  expect(await history()).toEqual(["COPY INTO", "COPY INTO", "CREATE TABLE"]);
  expect(copiedFiles((await openTable(lab.context, { table: "t" })).snapshot)).toMatchObject([
    { path: `${folder}/a.csv`, version: 1 },
    { path: `${folder}/b.csv`, version: 2 },
  ]);
  expect(lab.notes).toEqual([]);
});

test("skips a changed file with a note, until it is forced", async () => {
  await copy();
  await lab.put(`${folder}/a.csv`, "id,n\n1,11\n");
  expect(await copy()).toEqual([[0, 0, 0]]);
  expect(lab.noteIds()).toEqual(["copy-into-skipped"]);
  await copy(`${HEADER} COPY_OPTIONS ('force' = 'true')`);
  expect(await rows()).toEqual([
    ["1", "10"],
    ["1", "11"],
    ["2", "20"],
  ]);
});

test("TRUNCATE keeps the memory, and DROP clears it", async () => {
  await copy();
  await lab.sql("TRUNCATE TABLE t");
  expect(await copy()).toEqual([[0, 0, 0]]);
  expect(lab.noteIds()).toEqual(["copy-into-skipped"]);
  await create("(id STRING, n STRING)");
  expect(await copy()).toEqual([[2, 2, 0]]);
});

test("a table gains columns, or its first ones, only with mergeSchema", async () => {
  for (const columns of ["", "(id STRING)"]) {
    await create(columns);
    await expect(copy()).rejects.toThrow("COPY_INTO_SCHEMA_MISMATCH_WITH_TARGET_TABLE");
    await copy(`${HEADER} COPY_OPTIONS ('mergeSchema' = 'true')`);
    expect(await rows()).toEqual([
      ["1", "10"],
      ["2", "20"],
    ]);
  }
});

test("the files' schemas merge with the reader's mergeSchema", async () => {
  await create("(id STRING, n STRING, tip STRING)");
  await lab.put(`${folder}/b.csv`, "tip,id\nx,3\n");
  await copy("FORMAT_OPTIONS ('header' = 'true', 'mergeSchema' = 'true')");
  expect((await rows())[2]).toEqual(["3", null, "x"]);
});

test("casts only in the SELECT form", async () => {
  await create("(id INT, file STRING, total BIGINT)");
  await expect(copy(HEADER, `(SELECT id FROM '${folder}')`)).rejects.toThrow("DELTA_FAILED_TO_MERGE_FIELDS");
  expect(lab.noteIds()).toContain("copy-into-types");
  await copy(HEADER, `(SELECT id::int, _metadata.file_name AS file, sum(n::int) OVER () AS total FROM '${folder}')`);
  expect(await rows()).toEqual([
    [1, "a.csv", 30],
    [2, "a.csv", 30],
  ]);
});

test("binds and casts by position", async () => {
  await create(
    "(a INT, b INT, c STRING DEFAULT 'none') TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported')",
  );
  folder = await lab.land({ "a.csv": "1,2\n" });
  await expect(copy("", `'${folder}'`, "t BY POSITION")).rejects.toThrow("COPY_INTO_COLUMN_ARITY_MISMATCH");
  await copy("", `'${folder}'`, "t (b, a)");
  expect(await rows()).toEqual([[2, 1, "none"]]);
});

test("FILES, PATTERN and recursiveFileLookup choose the files", async () => {
  folder = await lab.land({ "a[1].csv": "id\n1\n", "b.csv": "id\n2\n", "c.txt": "id\n3\n", "sub/d.csv": "id\n4\n" });
  const ids = async () => (await rows()).map(([id]) => id).join();
  await copy(`FILES = ('a[1].csv') ${HEADER}`);
  expect(await ids()).toBe("1");
  await copy(`PATTERN = '*.csv' ${HEADER}`);
  expect(await ids()).toBe("1,2");
  await copy();
  expect([await ids(), lab.noteIds()]).toEqual(["1,2,3", ["files-skipped"]]);
  await copy("FORMAT_OPTIONS ('header' = 'true', 'recursiveFileLookup' = 'true')");
  expect(await ids()).toBe("1,2,3,4");
});

test("VALIDATE previews and checks, and writes nothing", async () => {
  expect(await copy(`VALIDATE 1 ROWS ${HEADER}`)).toEqual([["1", "10"]]);
  await lab.sql("ALTER TABLE t ADD CONSTRAINT small CHECK (id < '2')");
  await expect(copy(`VALIDATE ALL ${HEADER}`)).rejects.toThrow("DELTA_VIOLATE_CONSTRAINT_WITH_VALUES");
  expect(await history()).not.toContain("COPY INTO");
});

test("a corrupt file is counted, and tried again", async () => {
  const options = "FORMAT_OPTIONS ('header' = 'true', 'ignoreCorruptFiles' = 'true')";
  await lab.put(`${folder}/b.csv.gz`, "not gzip");
  expect(await copy(options)).toEqual([[2, 2, 1]]);
  expect(await copy(options)).toEqual([[0, 0, 1]]);
});

test("a failed load remembers nothing", async () => {
  await lab.put(`${folder}/b.csv`, "id,n\n3\n");
  await expect(copy("FORMAT_OPTIONS ('header' = 'true', 'mode' = 'FAILFAST')")).rejects.toThrow(
    "MALFORMED_RECORD_IN_PARSING",
  );
  expect(await copy()).toEqual([[3, 3, 0]]);
});

test.each([
  ["COPY INTO missing FROM '$' FILEFORMAT = CSV", "DELTA_MISSING_DELTA_TABLE_COPY_INTO"],
  ["COPY INTO t FROM '$' FILEFORMAT = DELTA", "COPY_INTO_SOURCE_FILE_FORMAT_NOT_SUPPORTED"],
  ["COPY INTO t FROM '$' FILEFORMAT = AVRO", "NOT_SUPPORTED_IN_LAB"],
  ["COPY INTO t FROM '$' FILEFORMAT = CSV PATTERN = '*.json'", "COPY_INTO_SOURCE_SCHEMA_INFERENCE_FAILED"],
  ["COPY INTO t FROM '$' FILEFORMAT = CSV VALIDATE 0 ROWS", "VALIDATE_INVALID_ROWS"],
  ["COPY INTO t FROM '$/none' FILEFORMAT = CSV", "PATH_NOT_FOUND"],
])("%s fails with %s", async (sql, error) => {
  await expect(lab.sql(sql.replace("$", folder))).rejects.toThrow(error);
});
