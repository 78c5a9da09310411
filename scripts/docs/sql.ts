/** The SQL table of docs/pyspark.md. Each entry has an example, which sql.test.ts runs in this order. */
export interface SqlTopic {
  name: string;
  works: Record<string, string>;
  refused: Record<string, string>;
}

export const FOLDER = "/Volumes/workspace/default/landing";

/** What the examples start from, beside one JSON file in `FOLDER`. */
export const SET_UP = "CREATE VOLUME landing; CREATE TABLE t AS VALUES (1, 'x'), (2, 'y') AS t(a, b)";

const FILES = `read_files('${FOLDER}', format => 'json')`;

export const SQL_TOPICS: SqlTopic[] = [
  {
    name: "Queries",
    works: {
      "SELECT with joins": "SELECT * FROM t LEFT JOIN t u USING (a)",
      "WITH [RECURSIVE]": "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) TABLE r",
      LATERAL: "SELECT * FROM t, LATERAL (SELECT a + 1)",
      "LATERAL VIEW": "SELECT x FROM t LATERAL VIEW explode(array(a)) AS x",
      subqueries: "SELECT * FROM t WHERE EXISTS (SELECT 1 FROM t u WHERE u.a > t.a)",
      windows: "SELECT sum(a) OVER w FROM t WINDOW w AS (ORDER BY a)",
      QUALIFY: "SELECT * FROM t QUALIFY rank() OVER (ORDER BY a) = 1",
      "GROUP BY ALL": "SELECT b, count(*) FROM t GROUP BY ALL",
      ROLLUP: "SELECT a FROM t GROUP BY ROLLUP (a)",
      CUBE: "SELECT a FROM t GROUP BY CUBE (a, b)",
      "GROUPING SETS": "SELECT a FROM t GROUP BY GROUPING SETS (a, ())",
      PIVOT: "SELECT * FROM t PIVOT (sum(a) FOR b IN ('x'))",
      UNPIVOT: "SELECT * FROM t UNPIVOT (v FOR n IN (a))",
      TABLESAMPLE: "SELECT * FROM t TABLESAMPLE (50 PERCENT)",
      "set operations": "SELECT a FROM t EXCEPT ALL SELECT 1",
      VALUES: "VALUES (1), (2)",
      "`* EXCEPT`": "SELECT * EXCEPT (a) FROM t",
      "pipe operators": "FROM t |> AGGREGATE count(*) GROUP BY b",
      "`::`": "SELECT a::string FROM t",
      "`:` paths": `SELECT raw:k FROM VALUES ('{"k": 1}') AS v(raw)`,
      lambdas: "SELECT transform(array(1), x -> x + 1)",
      "time travel": "SELECT * FROM t VERSION AS OF 0",
    },
    refused: {
      "SELECT TRANSFORM": "SELECT TRANSFORM (a) USING 'cat' FROM t",
      COLLATE: "SELECT b COLLATE UTF8_LCASE FROM t",
      WATERMARK: "SELECT * FROM STREAM t WATERMARK a DELAY OF INTERVAL 1 DAY",
      "the TIME type": "SELECT TIME '10:00:00'",
    },
  },
  {
    name: "Loading",
    works: {
      "COPY INTO": `CREATE TABLE copied; COPY INTO copied FROM '${FOLDER}' FILEFORMAT = JSON COPY_OPTIONS ('mergeSchema' = 'true')`,
      "`read_files`": `SELECT * FROM ${FILES}`,
      STREAM: "CREATE STREAMING TABLE followed AS SELECT * FROM STREAM copied",
      "CREATE STREAMING TABLE with expectations": `CREATE STREAMING TABLE s (CONSTRAINT ok EXPECT (a > 0)) AS SELECT * FROM STREAM ${FILES}`,
      REFRESH: "REFRESH STREAMING TABLE s",
    },
    refused: {
      "APPLY CHANGES": "APPLY CHANGES INTO s FROM t KEYS (a) SEQUENCE BY a",
      "AUTO CDC": "AUTO CDC INTO s FROM t KEYS (a) SEQUENCE BY a",
      "CREATE FLOW": "CREATE FLOW f AS INSERT INTO s BY NAME SELECT * FROM STREAM t",
      SCHEDULE: "CREATE STREAMING TABLE timed SCHEDULE EVERY 1 HOUR AS SELECT * FROM STREAM t",
      "LOAD DATA": `LOAD DATA INPATH '${FOLDER}' INTO TABLE t`,
    },
  },
  {
    name: "Changing rows",
    works: {
      "INSERT INTO": "INSERT INTO t VALUES (3, 'z')",
      "INSERT OVERWRITE": "INSERT OVERWRITE t VALUES (3, 'z')",
      UPDATE: "UPDATE t SET a = 4",
      DELETE: "DELETE FROM t WHERE a = 4",
      MERGE: "MERGE INTO t USING (SELECT 5 a, 'v' b) u ON t.a = u.a WHEN NOT MATCHED THEN INSERT *",
      TRUNCATE: "TRUNCATE TABLE t",
      RESTORE: "RESTORE TABLE t TO VERSION AS OF 0",
    },
    refused: {
      "INSERT OVERWRITE DIRECTORY": `INSERT OVERWRITE DIRECTORY '${FOLDER}/out' USING json TABLE t`,
      transactions: "START TRANSACTION",
    },
  },
  {
    name: "Defining",
    works: {
      "CREATE and DROP of a catalog": "CREATE CATALOG c; DROP CATALOG c CASCADE",
      schema: "CREATE SCHEMA other; DROP SCHEMA other",
      volume: "CREATE VOLUME v; DROP VOLUME v",
      table: "CREATE TABLE u (a INT); DROP TABLE u",
      view: "CREATE VIEW v AS TABLE t; DROP VIEW v",
      "materialized view": "CREATE MATERIALIZED VIEW m AS TABLE t; DROP MATERIALIZED VIEW m",
      function: "CREATE FUNCTION f(n INT) RETURN n + 1; SELECT f(1); DROP FUNCTION f",
      "or table function": "CREATE FUNCTION f() RETURNS TABLE RETURN TABLE t; SELECT a FROM f(); DROP FUNCTION f",
      CLONE: "CREATE TABLE cloned CLONE t",
      "ALTER TABLE": "ALTER TABLE cloned ADD COLUMN c INT",
      "ALTER VIEW": "CREATE VIEW v AS TABLE t; ALTER VIEW v AS SELECT 1 one; SELECT one FROM v",
      "COMMENT ON": "COMMENT ON TABLE t IS 'two rows'",
    },
    refused: {
      Buckets: "CREATE TABLE u (a INT) CLUSTERED BY (a) INTO 2 BUCKETS",
      masks: "CREATE TABLE u (a INT MASK f)",
      "row filters": "CREATE TABLE u (a INT) WITH ROW FILTER f ON (a)",
      "functions in Python": "CREATE FUNCTION g() RETURNS INT LANGUAGE PYTHON AS $$ return 1 $$",
      "external locations": "CREATE EXTERNAL LOCATION l URL 's3://bucket' WITH (CREDENTIAL c)",
      shares: "CREATE SHARE shared",
    },
  },
  {
    name: "Inspecting",
    works: {
      DESCRIBE: "DESCRIBE t; DESCRIBE t a; DESCRIBE EXTENDED t",
      "DESCRIBE DETAIL": "DESCRIBE DETAIL t",
      "DESCRIBE HISTORY": "DESCRIBE HISTORY t",
      "DESCRIBE QUERY": "DESCRIBE QUERY TABLE t",
      SHOW: "SHOW CATALOGS; SHOW SCHEMAS; SHOW TABLES; SHOW VOLUMES; SHOW TBLPROPERTIES t",
      LIST: `LIST '${FOLDER}'`,
      EXPLAIN: "EXPLAIN TABLE t",
    },
    refused: { "SHOW GRANTS": "SHOW GRANTS ON t", "DESCRIBE … AS JSON": "DESCRIBE EXTENDED t AS JSON" },
  },
  {
    name: "Upkeep",
    works: { OPTIMIZE: "OPTIMIZE t ZORDER BY a", VACUUM: "VACUUM t", CACHE: "CACHE TABLE t; UNCACHE TABLE t" },
    refused: {
      ANALYZE: "ANALYZE TABLE t COMPUTE STATISTICS",
      "CONVERT TO DELTA": "CONVERT TO DELTA t",
      FSCK: "FSCK REPAIR TABLE t",
      REORG: "REORG TABLE t APPLY (PURGE)",
      UNDROP: "UNDROP TABLE u",
    },
  },
  {
    name: "Session",
    works: {
      USE: "USE CATALOG workspace; USE SCHEMA default",
      SET: "SET my.setting = 1",
      RESET: "RESET my.setting",
      DECLARE: "DECLARE n INT DEFAULT 1",
      "SET VAR": "SET VAR n = (SELECT max(a) FROM t)",
      "EXECUTE IMMEDIATE": "EXECUTE IMMEDIATE 'SELECT ? + 1' INTO n USING n",
      "DROP TEMPORARY VARIABLE": "DROP TEMPORARY VARIABLE n",
      "CREATE WIDGET": "CREATE WIDGET TEXT w DEFAULT 'x'",
      "REMOVE WIDGET": "REMOVE WIDGET w",
    },
    refused: {
      GRANT: "GRANT SELECT ON t TO learners",
      REVOKE: "REVOKE SELECT ON t FROM learners",
      "BEGIN … END": "BEGIN SELECT 1; END",
    },
  },
];

const names = (examples: Record<string, string>): string => Object.keys(examples).join(", ");

export const SQL_TABLE = [
  "| Topic | Works | Refused |",
  "| --- | --- | --- |",
  ...SQL_TOPICS.map(({ name, works, refused }) => `| ${name} | ${names(works)} | ${names(refused)} |`),
].join("\n");
