import { describe, expect, it } from "vitest";
import { testEngine } from "@/lib/testing/engine";

describe("CREATE TABLE and INSERT", () => {
  it("keeps values of every type through a reload", async () => {
    const { sql, backend } = await testEngine();
    const values = `true, 1Y, 2S, 3, 9007199254740993L, 1.5F, double('NaN'), 12.50, 1234567890123456789012.345, 'é',
      X'00FF', DATE'1969-12-31', TIMESTAMP'2026-01-02 03:04:05.678901', TIMESTAMP_NTZ'2026-01-02 03:04:05',
      array(1, NULL), map('k', array(named_struct('a', 1))), named_struct('x', named_struct('y', 'z')), NULL,
      parse_json('{"a":1}')`;
    const rows = `SELECT ${values} UNION ALL SELECT ${Array(19).fill("NULL")}`;
    await sql(`CREATE TABLE t AS SELECT * FROM (${rows}) AS v(${[..."abcdefghijklmnopqrs"]})`);
    const reopened = await testEngine({ backend });
    expect(await reopened.sql("SELECT * FROM t")).toEqual(await sql(rows));
    expect(await reopened.sql("SELECT typeof(s), typeof(r), typeof(n) FROM t LIMIT 1")).toEqual([
      ["variant", "void", "timestamp_ntz"],
    ]);
  });

  it("counts the rows of a table whose only column is VOID", async () => {
    const { sql } = await testEngine();
    await sql(
      "CREATE TABLE t AS SELECT NULL AS a; ALTER TABLE t ALTER COLUMN a TYPE ARRAY<INT>; INSERT INTO t SELECT array(1)",
    );
    expect(await sql("SELECT * FROM t UNION ALL SELECT * FROM t VERSION AS OF 0")).toEqual([[null], [[1]], [null]]);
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

  it("holds text to the length of a VARCHAR", async () => {
    const { sql } = await testEngine();
    await sql("CREATE TABLE t (code VARCHAR(3)); INSERT INTO t VALUES ('é'), ('abc  '), (NULL)");
    await expect(sql("UPDATE t SET code = 'four'")).rejects.toThrow("DELTA_EXCEED_CHAR_VARCHAR_LIMIT");
    expect(await sql("SELECT * FROM t")).toEqual([["é"], ["abc"], [null]]);
    expect(await sql("DESCRIBE t")).toEqual([["code", "varchar(3)", null]]);
  });

  it("fills defaults and generated columns", async () => {
    const { sql } = await testEngine();
    await sql(`CREATE TABLE t (id INT, label STRING DEFAULT 'none', twice INT GENERATED ALWAYS AS (id * 2))
               TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported');
               INSERT INTO t (id) VALUES (1);
               INSERT INTO t VALUES (2, DEFAULT, DEFAULT), (3, NULL, 6);
               UPDATE t SET id = 10, label = default WHERE id = 3;
               MERGE INTO t USING (SELECT 4 AS id) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id) VALUES (id)`);
    expect(await sql("SELECT * FROM t ORDER BY id")).toEqual([1, 2, 4, 10].map((id) => [id, "none", id * 2]));
    await expect(sql("INSERT INTO t VALUES (1, 'x', 3)")).rejects.toThrow("Generated Column");
  });

  it("writes a folder for each partition and overwrites one of them", async () => {
    const { sql, files, backend } = await testEngine();
    await sql(`CREATE TABLE t (id INT, city STRING, day DATE) PARTITIONED BY (city, day) LOCATION '/tmp/t';
               INSERT INTO t VALUES (1, 'a/b 100%', '2026-01-01'), (2, NULL, NULL), (3, 'x', '2026-01-01'), (4, 'x', '2026-01-02');
               INSERT OVERWRITE t PARTITION (city = 'x', day) VALUES (5, '2026-01-03')`);
    expect(files.list("/tmp/t").map(({ name }) => name)).toEqual([
      "_delta_log",
      "city=__HIVE_DEFAULT_PARTITION__",
      "city=a%2Fb 100%25",
      "city=x",
    ]);
    const rows = [
      [1, "a/b 100%", "2026-01-01"],
      [2, null, null],
      [5, "x", "2026-01-03"],
    ];
    expect(
      await (await testEngine({ backend })).sql("SELECT id, city, string(day) FROM delta.`/tmp/t` ORDER BY id"),
    ).toEqual(rows);
    expect(await sql("SHOW PARTITIONS t")).toHaveLength(3);
  });

  it("leaves an external table's files when it is dropped, and adopts them again", async () => {
    const { sql } = await testEngine();
    await sql("CREATE TABLE t LOCATION '/tmp/t' AS SELECT 1 AS id; DROP TABLE t");
    await expect(sql("CREATE TABLE u (other INT) LOCATION '/tmp/t'")).rejects.toThrow(
      "DELTA_CREATE_TABLE_SCHEME_MISMATCH",
    );
    expect(await sql("CREATE TABLE u LOCATION '/tmp/t'; SELECT * FROM u")).toEqual([[1]]);
  });

  it("replaces a table from itself and keeps its history", async () => {
    const { sql } = await testEngine();
    await sql("CREATE TABLE t AS SELECT 1 AS id; CREATE OR REPLACE TABLE t AS SELECT concat('n', id) AS id FROM t");
    await sql("CREATE TABLE IF NOT EXISTS t AS SELECT 5 AS id");
    expect(await sql("SELECT * FROM t, t VERSION AS OF 0")).toEqual([["n1", 1]]);
  });

  it("clones a version into a table of its own", async () => {
    const { sql } = await testEngine();
    await sql(`CREATE TABLE t AS SELECT 1 AS id; INSERT INTO t VALUES (2);
               CREATE TABLE old SHALLOW CLONE t VERSION AS OF 0; CREATE TABLE bare LIKE t; CREATE TABLE whole CLONE t;
               CREATE OR REPLACE TABLE whole CLONE t; DROP TABLE t`);
    expect(
      await sql("SELECT (SELECT sum(id) FROM old), (SELECT sum(id) FROM bare), (SELECT sum(id) FROM whole)"),
    ).toEqual([[1, null, 3]]);
  });

  it("reads a table over CSV files afresh each time", async () => {
    const { sql, put } = await testEngine();
    await put("/tmp/in/a.csv", "id\n1\n");
    await sql("CREATE TABLE t (id INT) USING CSV OPTIONS (header = 'true') LOCATION '/tmp/in'");
    await put("/tmp/in/b.csv", "id\n2\n");
    expect(await sql("SELECT sum(id) FROM t")).toEqual([[3]]);
  });
});

describe("ALTER TABLE", () => {
  it("adds, renames, drops and widens columns without rewriting files", async () => {
    const { sql, backend } = await testEngine();
    await sql(`CREATE TABLE t (id INT, old STRING, s STRUCT<a: INT>, p INT) PARTITIONED BY (p);
               INSERT INTO t VALUES (1, 'gone', struct(5), 7);
               ALTER TABLE t SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.enableTypeWidening' = 'true');
               ALTER TABLE t DROP COLUMN old;
               ALTER TABLE t ADD COLUMNS (old STRING AFTER id, s.z INT FIRST);
               ALTER TABLE t RENAME COLUMN id TO \`order id\`;
               ALTER TABLE t RENAME COLUMN p TO part;
               ALTER TABLE t RENAME COLUMN s.a TO b;
               ALTER TABLE t ALTER COLUMN \`order id\` TYPE BIGINT;
               INSERT INTO t VALUES (5000000000, 'new', struct(1, 2), 8);
               ALTER TABLE t RENAME TO u`);
    const query = "SELECT `order id`, old, s.z, s.b, part FROM u ORDER BY 1";
    const rows = [
      [1, null, null, 5, 7],
      [5000000000, "new", 1, 2, 8],
    ];
    expect(await sql(query)).toEqual(rows);
    expect(await (await testEngine({ backend })).sql(query)).toEqual(rows);
  });

  it("checks constraints only on the rows that are written", async () => {
    const { sql } = await testEngine();
    await sql("CREATE TABLE t (id INT NOT NULL); ALTER TABLE t ADD CONSTRAINT positive CHECK (id > 0)");
    await sql("INSERT INTO t SELECT a.id FROM VALUES (1), (-1), (NULL) a(id) JOIN VALUES (1) b(id) ON a.id = b.id");
    await expect(sql("UPDATE t SET id = -5")).rejects.toThrow(
      "CHECK constraint positive (id > 0) violated by row with values:\n - id : -5",
    );
    expect(await sql("ALTER TABLE t DROP CONSTRAINT positive; UPDATE t SET id = -5; SELECT * FROM t")).toEqual([[-5]]);
  });
});

it("refuses what Databricks refuses, and changes nothing", async () => {
  const { sql, files } = await testEngine();
  await sql(`CREATE TABLE t (id INT NOT NULL, name STRING, s STRUCT<a: INT NOT NULL>); INSERT INTO t VALUES (1, NULL, NULL);
             ALTER TABLE t ADD CONSTRAINT small CHECK (id < 10); CREATE TABLE bare; CREATE VIEW v AS SELECT * FROM t;
             CREATE TABLE log TBLPROPERTIES ('delta.appendOnly' = 'true') AS SELECT 1 AS id; CREATE TEMP VIEW temp AS SELECT 1 AS id`);
  const before = files.sequence;
  const refusals = {
    "CREATE TABLE t (id INT)": "TABLE_OR_VIEW_ALREADY_EXISTS",
    "CREATE TABLE nowhere.u (id INT)": "SCHEMA_NOT_FOUND",
    "CREATE TABLE nowhere.default.u (id INT)": "NO_SUCH_CATALOG_EXCEPTION",
    "CREATE TABLE `a/b` (id INT)": "INVALID_SCHEMA_OR_RELATION_NAME",
    "CREATE TABLE u (`a b` INT)": "DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES 42K05",
    "CREATE TABLE u AS SELECT 1 AS a, 2 AS A": "DELTA_DUPLICATE_COLUMNS_FOUND 42711",
    "CREATE TABLE u AS SELECT 1 / (id - 1) AS a FROM t": "DIVIDE_BY_ZERO",
    "CREATE TABLE u AS SELECT INTERVAL 1 DAY AS a": "DELTA_UNSUPPORTED_DATA_TYPES",
    "CREATE TABLE u (a INT) PARTITIONED BY (a)": "DELTA_CANNOT_USE_ALL_COLUMNS_FOR_PARTITION",
    "CREATE TABLE u (a INT DEFAULT 1)": "WRONG_COLUMN_DEFAULTS_FOR_DELTA_FEATURE_NOT_ENABLED",
    "CREATE TABLE u (a INT GENERATED ALWAYS AS (b))": "UNRESOLVED_COLUMN.WITH_SUGGESTION",
    "CREATE TABLE u (a INT) TBLPROPERTIES ('delta.apendOnly' = 'true')": "DELTA_UNKNOWN_CONFIGURATION",
    "CREATE TABLE u (a INT) USING PARQUET": "NOT_SUPPORTED_IN_LAB",
    "CREATE TABLE u (a INT) LOCATION '/__unitystorage/tables/x'": "INVALID_PARAMETER_VALUE.LOCATION_OVERLAP",
    "CREATE TABLE u (a INT) LOCATION 's3://bucket/u'": "NOT_SUPPORTED_IN_LAB",
    "SELECT * FROM bare": "DELTA_READ_TABLE_WITHOUT_COLUMNS 428GU",
    "SELECT * FROM t VERSION AS OF 9": "DELTA_VERSION_NOT_FOUND 22003",
    "SELECT * FROM t TIMESTAMP AS OF '2000-01-01'": "DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION",
    "SELECT * FROM t TIMESTAMP AS OF '2999-01-01'": "DELTA_TIMESTAMP_GREATER_THAN_COMMIT",
    "SELECT * FROM table_changes('t', 0)": "DELTA_MISSING_CHANGE_DATA",
    "SELECT * FROM delta.`/tmp/none`": "PATH_NOT_FOUND",
    "INSERT INTO t VALUES (1)": "DELTA_INSERT_COLUMN_ARITY_MISMATCH 42802",
    "INSERT INTO t (id) VALUES (1, 2)": "INSERT_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS",
    "INSERT INTO t (id) VALUES ('two')": "CAST_INVALID_INPUT",
    "INSERT INTO t (id) VALUES (array(1))": "DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION",
    "INSERT INTO t (id) VALUES (2), (NULL)": "DELTA_NOT_NULL_CONSTRAINT_VIOLATED 23502",
    "INSERT INTO t VALUES (2, 'x', struct(NULL))": "DELTA_NOT_NULL_CONSTRAINT_VIOLATED",
    "INSERT INTO t (id) VALUES (2), (20)": "DELTA_VIOLATE_CONSTRAINT_WITH_VALUES 23001",
    "INSERT INTO t BY NAME SELECT 1 AS id, 2 AS extra": "DELTA_METADATA_MISMATCH 42KDG",
    "INSERT INTO t REPLACE WHERE id = 1 VALUES (2, NULL, NULL)": "DELTA_REPLACE_WHERE_MISMATCH",
    "INSERT INTO v VALUES (1)": "EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE",
    "UPDATE t SET nome = 1": "UNRESOLVED_COLUMN.WITH_SUGGESTION",
    "UPDATE t SET id = 1, ID = 2": "DELTA_CONFLICT_SET_COLUMN",
    "UPDATE t SET name = array(1), id = array(1)": "DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION",
    "UPDATE t SET id = explode(array(1, 2))": "UNSUPPORTED_EXPR_FOR_OPERATOR",
    "UPDATE t SET id = row_number() OVER (ORDER BY id)": "UNSUPPORTED_EXPR_FOR_OPERATOR",
    "UPDATE t SET s = named_struct('a', 1, 'b', 2)": "DELTA_UPDATE_SCHEMA_MISMATCH_EXPRESSION",
    "CREATE TABLE v (id INT)": "TABLE_OR_VIEW_ALREADY_EXISTS",
    "CREATE VIEW w AS SELECT 1 AS a, 2 AS a": "COLUMN_ALREADY_EXISTS",
    "DELETE FROM log": "DELTA_CANNOT_MODIFY_APPEND_ONLY",
    "MERGE INTO t USING temp ON t.id = temp.id WHEN MATCHED THEN UPDATE SET *": "DELTA_MERGE_UNRESOLVED_EXPRESSION",
    "ALTER TABLE t RENAME COLUMN name TO n": "DELTA_UNSUPPORTED_RENAME_COLUMN 0AKDC",
    "ALTER TABLE t DROP COLUMN name": "DELTA_UNSUPPORTED_DROP_COLUMN 0AKDC",
    "ALTER TABLE t ADD COLUMN NAME STRING": "FIELD_ALREADY_EXISTS",
    "ALTER TABLE t ALTER COLUMN id TYPE BIGINT": "DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP",
    "ALTER TABLE t ALTER COLUMN name SET NOT NULL": "DELTA_NEW_NOT_NULL_VIOLATION",
    "ALTER TABLE t ADD CONSTRAINT named CHECK (name <> '')": "DELTA_NEW_CHECK_CONSTRAINT_VIOLATION",
    "VACUUM t RETAIN 0 HOURS": "DELTA_VACUUM_RETENTION_PERIOD_TOO_SHORT",
    "OPTIMIZE t WHERE id = 1": "DELTA_NON_PARTITION_COLUMN_REFERENCE",
    "DROP VIEW t": "WRONG_COMMAND_FOR_OBJECT_TYPE",
    "DROP TABLE u": "TABLE_OR_VIEW_NOT_FOUND",
    "CREATE VIEW w AS SELECT * FROM temp": "INVALID_TEMP_OBJ_REFERENCE",
    "CREATE OR REPLACE VIEW v AS SELECT * FROM v": "RECURSIVE_VIEW",
    "CREATE OR REPLACE TEMP VIEW temp AS SELECT * FROM temp": "RECURSIVE_VIEW",
    "CREATE TEMP VIEW temp AS SELECT 2": "TEMP_TABLE_OR_VIEW_ALREADY_EXISTS",
    "CREATE VIEW w (a, b) AS SELECT 1": "CREATE_VIEW_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS",
    "SET spark.sql.caseSensitive = true": "NOT_SUPPORTED_IN_LAB",
    "SET spark.sql.legacy.sizeOfNull = true": "NOT_SUPPORTED_IN_LAB",
    "SET TIME ZONE 'Europe/Paris'": "NOT_SUPPORTED_IN_LAB",
    "SET spark.sql.ansi.enabled = maybe": "INVALID_CONF_VALUE.TYPE_MISMATCH",
  };
  const found: Record<string, string> = {};
  for (const [statement, expected] of Object.entries(refusals)) {
    const error = await sql(statement).catch((error) => error);
    found[statement] = expected.includes(" ") ? `${error.condition} ${error.sqlState}` : error.condition;
  }
  expect(found).toEqual(refusals);
  expect(files.sequence).toBe(before);
});

it.each([
  "ADD FOREIGN KEY (id) REFERENCES t",
  "DROP PRIMARY KEY",
  "DROP FOREIGN KEY (id)",
  "ADD SCHEDULE EVERY 1 HOUR",
  "CHANGE COLUMN id id BIGINT",
  "ALTER COLUMN id COMMENT 'a', n COMMENT 'b'",
])("refuses ALTER TABLE … %s by name", async (change) => {
  const { sql } = await testEngine();
  await expect(sql(`ALTER TABLE t ${change}`)).rejects.toThrow("NOT_SUPPORTED_IN_LAB");
});
