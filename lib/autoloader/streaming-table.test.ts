import { expect, test } from "vitest";
import { IN, streamLab } from "@/lib/testing/streams";

const FILES = `STREAM read_files('${IN}', format => 'csv')`;
const create = (clauses = "", query = `SELECT * FROM ${FILES}`) =>
  `CREATE OR REFRESH STREAMING TABLE st ${clauses} AS ${query}`;

test("each refresh appends new input with real types, and a new column restarts by itself", async () => {
  const lab = await streamLab();
  await lab.land({ "a.csv": "id\n1" });
  await lab.sql(create());
  await lab.land({ "b.csv": "id,channel\n2,web" });
  await lab.sql(create());
  await lab.land({ "c.csv": "id\n3" });
  const reopened = await streamLab({ backend: lab.backend });
  await reopened.sql("CREATE SCHEMA other; USE other; REFRESH STREAMING TABLE default.st; USE default");
  expect(await reopened.sql("SELECT id, channel FROM st")).toEqual([
    [1, null],
    [2, "web"],
    [3, null],
  ]);
  expect(await reopened.sql("SELECT count(*) FROM cloud_files_state(TABLE(st))")).toEqual([[3]]);
  expect([...lab.notes, ...reopened.notes]).toEqual([]);
});

test("REFRESH FULL reloads what the source holds now, and DROP takes the file memory along", async () => {
  const lab = await streamLab();
  await lab.land({ "a.csv": "id\n1", "b.csv": "id\n2" });
  await lab.sql(create());
  await lab.remove(`${IN}/a.csv`);
  await lab.land({ "b.csv": "id\ntwo" });
  await lab.sql("REFRESH TABLE st FULL");
  expect(await lab.sql("SELECT id FROM st")).toEqual([["two"]]);
  expect((await lab.sql("SELECT operation FROM (DESCRIBE HISTORY st)")).flat()).toContain("DLT REFRESH");
  await lab.sql(`DROP TABLE st; ${create()}`);
  expect(await lab.sql("SELECT id FROM st")).toEqual([["two"]]);
  expect(lab.notes).toEqual([]);
});

test("a full refresh that fails leaves the rows and the file memory as they were", async () => {
  const lab = await streamLab();
  await lab.land({ "a.csv": "n\n1" });
  await lab.sql(create("(CONSTRAINT sane EXPECT (n > 0) ON VIOLATION FAIL UPDATE)"));
  await lab.land({ "a.csv": "n,other\n-1,x" });
  await expect(lab.sql("REFRESH TABLE st FULL")).rejects.toThrow("EXPECTATION_VIOLATION");
  expect(await lab.sql("SELECT * FROM st")).toEqual([[1, null]]);
  await lab.land({ "b.csv": "n\n2" });
  await lab.sql("REFRESH TABLE st");
  expect((await lab.sql("SELECT n FROM st ORDER BY n")).flat()).toEqual([1, 2]);
});

test("pipelines.reset.allowed protects rows whose files are gone", async () => {
  const lab = await streamLab();
  await lab.land({ "a.csv": "n\n1" });
  await lab.sql(create("TBLPROPERTIES (pipelines.reset.allowed = false)"));
  await lab.remove(`${IN}/a.csv`);
  await lab.land({ "b.csv": "n\n2" });
  await lab.sql("REFRESH TABLE st FULL");
  expect(await lab.sql("SELECT sum(n) FROM st")).toEqual([[3]]);
  expect(lab.noteIds()).toEqual(["reset-not-allowed"]);
});

test("CREATE OR REFRESH takes up changed clauses, and writes no version for the same ones", async () => {
  const lab = await streamLab();
  await lab.land({ "a.csv": "n\n1" });
  const query = `SELECT n FROM ${FILES}`;
  const changed = "(n INT COMMENT 'key', spare DATE) COMMENT 'two' TBLPROPERTIES (quality = 'bronze')";
  await lab.sql(create("COMMENT 'one'", query));
  await expect(lab.sql(create(changed, `SELECT typo FROM ${FILES}`))).rejects.toThrow("UNRESOLVED_COLUMN");
  expect(await lab.sql("SELECT comment FROM information_schema.tables")).toEqual([["one"]]);
  await lab.sql(create(changed, query));
  expect(await lab.sql("SELECT comment FROM information_schema.tables")).toEqual([["two"]]);
  expect(await lab.sql("SHOW TBLPROPERTIES st ('quality')")).toEqual([["quality", "bronze"]]);
  expect(await lab.sql("DESCRIBE st")).toEqual([
    ["n", "int", "key"],
    ["spare", "date", null],
  ]);
  const history = await lab.sql("DESCRIBE HISTORY st");
  await lab.sql(create(changed, query));
  await expect(lab.sql(create("(n STRING)", query))).rejects.toThrow("NOT_SUPPORTED_IN_LAB");
  expect(await lab.sql("DESCRIBE HISTORY st")).toEqual(history);
});

test("identity and generated columns are filled", async () => {
  const lab = await streamLab();
  await lab.land({ "a.csv": "n\n4" });
  const columns = "(id BIGINT GENERATED ALWAYS AS IDENTITY, n INT, twice INT GENERATED ALWAYS AS (n * 2))";
  await lab.sql(create(columns, `SELECT n FROM ${FILES}`));
  expect(await lab.sql("SELECT * FROM st")).toEqual([[1, 4, 8]]);
  await lab.sql("REFRESH TABLE st FULL");
  expect(await lab.sql("SELECT * FROM st")).toEqual([[2, 4, 8]]);
});

test("a new column brings no note about the types of the old ones", async () => {
  const lab = await streamLab();
  await lab.land({ "a.csv": "n\n1" });
  await lab.sql(create());
  await lab.land({ "b.csv": "n,other\n2,x\nthree,y" });
  await lab.sql("REFRESH TABLE st");
  expect(lab.noteIds()).not.toContain("inferred-as-string");
});

test("expectations keep, drop and count, and null is a violation", async () => {
  const lab = await streamLab();
  await lab.land({ "a.csv": "id,n\n1,5\n2,-1\n,7\n4," });
  const constraints =
    "(CONSTRAINT positive EXPECT (n > 0), CONSTRAINT known EXPECT (id IS NOT NULL) ON VIOLATION DROP ROW)";
  expect(await lab.sql(create(constraints))).toEqual([
    ["positive", "WARN", 2, 2],
    ["known", "DROP ROW", 3, 1],
  ]);
  expect((await lab.sql("SELECT id FROM st")).flat()).toEqual([1, 2, 4]);
  expect(
    await lab.sql("SELECT operationMetrics['expectations.known.failedRecords'] FROM (DESCRIBE HISTORY st LIMIT 1)"),
  ).toEqual([["1"]]);
});

test("FAIL UPDATE writes nothing, and the batch loads once the rule allows it", async () => {
  const lab = await streamLab();
  await lab.land({ "a.csv": "n\n1" });
  const rule = (least: number) => create(`(CONSTRAINT sane EXPECT (n > ${least}) ON VIOLATION FAIL UPDATE)`);
  await lab.sql(rule(0));
  await lab.land({ "b.csv": "n\n2\n-3" });
  await expect(lab.sql("REFRESH TABLE st")).rejects.toThrow(/^\[EXPECTATION_VIOLATION.VERBOSITY_ALL\].*'sane'.*"n":-3/);
  expect(await lab.sql("SELECT count(*) FROM st")).toEqual([[1]]);
  await lab.sql(rule(-9));
  expect(await lab.sql("SELECT count(*) FROM st")).toEqual([[3]]);
});

test("tables chain into silver and gold, and a change upstream needs skipChangeCommits", async () => {
  const lab = await streamLab();
  await lab.sql(`CREATE TABLE b (k STRING, v INT); INSERT INTO b VALUES ('a', 1), ('b', 2);
    CREATE STREAMING TABLE s (k STRING COMMENT 'key', v BIGINT, spare DATE) PARTITIONED BY (k) AS SELECT * FROM STREAM(b);
    CREATE STREAMING TABLE g AS SELECT k, sum(v) AS total FROM STREAM s GROUP BY k;
    INSERT INTO b VALUES ('a', 10); REFRESH TABLE s; REFRESH TABLE g`);
  expect(await lab.sql("SELECT * FROM g ORDER BY k")).toEqual([
    ["a", 11],
    ["b", 2],
  ]);
  expect(await lab.sql("SELECT count(spare) FROM s")).toEqual([[0]]);
  await lab.sql("UPDATE b SET v = 0; INSERT INTO b VALUES ('c', 3)");
  await expect(lab.sql("REFRESH TABLE s")).rejects.toMatchObject({ condition: "DELTA_SOURCE_TABLE_IGNORE_CHANGES" });
  await lab.sql("CREATE OR REFRESH STREAMING TABLE s AS SELECT * FROM STREAM b WITH (skipChangeCommits = true)");
  expect(await lab.sql("SELECT sum(v) FROM s")).toEqual([[16]]);
});

test("the older spellings of pipelines work", async () => {
  const lab = await streamLab();
  await lab.land({ "a.json": '{"id":1}' });
  await lab.sql(`CREATE OR REFRESH STREAMING LIVE TABLE raw AS
    SELECT * FROM cloud_files('${IN}', 'json', map('cloudFiles.inferColumnTypes', 'true'));
    CREATE STREAMING LIVE TABLE clean AS SELECT id FROM STREAM(LIVE.raw);
    CREATE LIVE TABLE summary AS SELECT * FROM LIVE.clean`);
  expect(await lab.sql("SELECT * FROM summary")).toEqual([[1]]);
});

test.each([
  [create("", `SELECT * FROM read_files('${IN}')`), "CREATE_APPEND_ONCE_FLOW_FROM_BATCH_QUERY_NOT_ALLOWED"],
  [create("(other INT)"), "STREAMING_TABLE_SCHEMA_MISMATCH"],
  [create("(CONSTRAINT c EXPECT (missing > 0))"), "UNRESOLVED_COLUMN"],
  [create("(CONSTRAINT c EXPECT (id IN (SELECT 1)))"), "INVALID_EXPECTATION"],
  [create("(CONSTRAINT c EXPECT (sum(id) > 0))"), "INVALID_WHERE_CONDITION"],
  [create("(CONSTRAINT c EXPECT (id > 5) ON VIOLATION FAIL UPDATE)"), "EXPECTATION_VIOLATION"],
  ["CREATE STREAMING TABLE st", "NOT_SUPPORTED_IN_LAB"],
])("%s is refused and leaves no table", async (statement, condition) => {
  const lab = await streamLab();
  await lab.land({ "a.csv": "id\n1" });
  await expect(lab.sql(statement)).rejects.toThrow(condition);
  expect(await lab.sql("SHOW TABLES")).toEqual([]);
});

test("the name of an ordinary table is not taken over, and serverless refuses", async () => {
  const lab = await streamLab();
  await expect(lab.sql(`CREATE TABLE st (id INT); ${create()}`)).rejects.toThrow("TABLE_OR_VIEW_ALREADY_EXISTS");
  await expect((await streamLab({ compute: "serverless" })).sql(create())).rejects.toThrow(
    "ST_NOT_ENABLED_ON_SERVERLESS",
  );
});

test("STREAM read_files outside a streaming table needs a schema location", async () => {
  const lab = await streamLab();
  await lab.land({ "a.csv": "id\n1" });
  await expect(lab.sql(`SELECT * FROM ${FILES}`)).rejects.toThrow("CLOUDFILES_SCHEMA_LOCATION_REQUIRED");
  await lab.sql(`CREATE TEMP VIEW s AS SELECT * FROM STREAM read_files('${IN}', SCHEMALOCATION => '${IN}_schema')`);
  await lab.load({ kind: "table", name: "s" });
  expect(await lab.sql("SELECT * FROM bronze")).toEqual([[1, null]]);
});
