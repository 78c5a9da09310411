import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SparkError } from "@/lib/common/errors";
import { simpleString } from "../types/text";
import { parseDataType, parseExpression, parseName, parseSchema, parseStatement, parseStatements } from "./parse";

/** An expression as a short Lisp-like text. */
function sketch(node: any): string {
  if (node.kind === "literal") return String(node.value);
  if (node.kind === "column") return node.parts.join(".");
  if (node.kind === "call") return `(${[node.name, ...node.args.map(sketch)].join(" ")})`;
  return node.child ? `(${node.kind} ${sketch(node.child)})` : node.kind;
}

function failure(sql: string): SparkError {
  try {
    parseStatements(sql);
  } catch (error) {
    if (error instanceof SparkError) return error;
    throw error;
  }
  throw new Error(`Parsed: ${sql}`);
}

const STATEMENTS: [string, object][] = [
  [
    "SELECT DISTINCT a x, t.*, * EXCEPT (b) FROM t WHERE a > 1 GROUP BY ALL HAVING a QUALIFY b",
    { query: { distinct: true, groupBy: { kind: "all" } } },
  ],
  ["WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t) SELECT * FROM t", { query: { isRecursive: true } }],
  [
    "((SELECT 1) UNION (SELECT 2) INTERSECT SELECT 3)",
    { query: { operator: "union", right: { operator: "intersect" } } },
  ],
  ["SELECT ((SELECT 1) + 2) LIMIT 1 OFFSET 2", { query: { kind: "limit", input: { kind: "offset" } } }],
  [
    "SELECT * FROM a LEFT ANTI JOIN b USING (id), LATERAL (SELECT 1) c",
    { query: { from: { isLateral: true, left: { type: "anti" } } } },
  ],
  [
    "SELECT * FROM t LATERAL VIEW OUTER posexplode(a) e AS p, v",
    { query: { from: { isOuter: true, columns: ["p", "v"] } } },
  ],
  [
    "SELECT * FROM t PIVOT (sum(a) s FOR b IN (1 one, 2)) UNPIVOT (v FOR n IN (one AS x))",
    { query: { from: { kind: "unpivot", input: { kind: "pivot" } } } },
  ],
  [
    "SELECT a FROM t GROUP BY a, ROLLUP (b, c)",
    { query: { groupBy: { kind: "sets", sets: [{ length: 3 }, { length: 2 }, { length: 1 }] } } },
  ],
  [
    "SELECT sum(a) FILTER (WHERE b) OVER w FROM t WINDOW w AS (ORDER BY a ROWS 1 PRECEDING)",
    { query: { windows: { w: { frame: { unit: "rows" } } } } },
  ],
  ["SELECT * FROM t@v3 TABLESAMPLE (10 PERCENT)", { query: { from: { upper: 0.1, input: { asOf: { version: 3 } } } } }],
  ["FROM t |> WHERE a |> AGGREGATE count(*) GROUP BY b", { query: { kind: "aggregate", input: { kind: "filter" } } }],
  ["SELECT order, date, end, left(value, 1) FROM values", { query: { from: { name: ["values"] } } }],
  [
    "CREATE OR REFRESH STREAMING TABLE s (CONSTRAINT ok EXPECT (a > 0) ON VIOLATION DROP ROW) AS SELECT * FROM STREAM read_files('/p', format => 'csv')",
    {
      mode: "refresh",
      expectations: [{ text: "a > 0", onViolation: "drop" }],
      query: { from: { isStreaming: true, name: "read_files" } },
    },
  ],
  [
    "CREATE TABLE IF NOT EXISTS a.b (id INT NOT NULL COMMENT 'key') USING delta PARTITIONED BY (d DATE) TBLPROPERTIES (x.y = true)",
    {
      mode: "ifNotExists",
      columns: [{ nullable: false, comment: "key" }, { name: "d" }],
      partitionBy: ["d"],
      properties: { "x.y": "true" },
    },
  ],
  [
    "CREATE TEMP VIEW v (a INT) USING csv OPTIONS (path '/p', header true)",
    { query: { kind: "read", paths: ["/p"], options: { header: "true" } } },
  ],
  [
    "CREATE FUNCTION f(a INT DEFAULT 1) RETURNS INT RETURN a + 1",
    { bodyText: "a + 1", parameters: [{ defaultText: "1" }] },
  ],
  ["CREATE TABLE c SHALLOW CLONE t VERSION AS OF 2", { kind: "cloneTable", depth: "shallow", asOf: { version: 2 } }],
  [
    "COPY INTO t FROM (SELECT a::int FROM '/p') FILEFORMAT = CSV VALIDATE 5 ROWS PATTERN = '*.csv' COPY_OPTIONS ('force' = 'true')",
    { path: "/p", format: "CSV", validate: 5, pattern: "*.csv", copyOptions: { force: "true" } },
  ],
  [
    "MERGE INTO t USING s ON t.id = s.id WHEN MATCHED AND s.gone THEN DELETE WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)",
    { matched: [{ action: "delete" }, { action: "update" }], notMatched: [{ assignments: [{ column: ["id"] }] }] },
  ],
  [
    "INSERT OVERWRITE TABLE t PARTITION (d) (a, d) VALUES (1, 2), (3, 4)",
    { overwrite: true, partition: { d: null }, query: { rows: { length: 2 } } },
  ],
  [
    "CREATE TABLE t (a INT, b INT CONSTRAINT fk REFERENCES u (b), CONSTRAINT pk PRIMARY KEY (A) RELY)",
    { columns: [{ nullable: false }, { nullable: true }] },
  ],
  [
    "SELECT * FROM STREAM(t) WITH (skipChangeCommits)",
    { query: { from: { isStreaming: true, options: { skipChangeCommits: "true" } } } },
  ],
  ["CREATE TABLE t (a VARCHAR(5))", { columns: [{ type: { kind: "string" }, sizedType: "varchar(5)" }] }],
  ["UPDATE t x SET a = 1 WHERE b", { alias: "x", assignments: [{ column: ["a"] }] }],
  ["ALTER TABLE t ADD COLUMNS (s.a INT AFTER b)", { change: { columns: [{ name: "a", parent: ["s"], after: "b" }] } }],
  ["ALTER TABLE t ALTER COLUMN a SET NOT NULL", { change: { kind: "alterColumn", nullable: false } }],
  ["DESCRIBE HISTORY '/p' LIMIT 1", { kind: "describeHistory", table: ["delta", "/p"], limit: 1 }],
  ["DESC history", { kind: "describe", name: ["history"] }],
  ["DESCRIBE TABLE EXTENDED t", { target: "table", extended: true }],
  ["SHOW TABLES IN a.b LIKE 'x*'", { target: "tables", within: ["a", "b"], like: "x*" }],
  ["DROP SCHEMA IF EXISTS s CASCADE", { target: "schema", ifExists: true, cascade: true }],
  ["SET a.b = /x y;", { key: "a.b", value: "/x y" }],
  ["VACUUM t RETAIN 0 HOURS DRY RUN", { retainHours: 0, dryRun: true }],
];

test.each(STATEMENTS)("parses %s", (sql, expected) => {
  expect(parseStatement(sql)).toMatchObject(expected);
});

describe("expressions", () => {
  test.each([
    ["1 + 2 * -3 - a", "(- (+ 1 (* 2 -3)) a)"],
    ["NOT a = 1 OR b AND c", "(or (not (= a 1)) (and b c))"],
    ["a AND b AND c AND d", "(and (and a b) (and c d))"],
    ["a NOT BETWEEN 1 AND 2 AND b", "(and (not (between a 1 2)) b)"],
    ["a >> 1 > b >>> 2", "(> (>> a 1) (>>> b 2))"],
    ["a IS DISTINCT FROM b", "(not (<=> a b))"],
    ["raw:a.b[0]::int n", "(alias (cast (jsonPath raw)))"],
    ["trim(LEADING 'x' FROM s)", "(ltrim x s)"],
    ["substring(s FROM 2 FOR 3)", "(substring s 2 3)"],
    ["date_add(day, 1)", "(date_add day 1)"],
    ["date_add(DAY, f(1, 2), t)", "(timestampadd DAY (f 1 2) t)"],
    ["aggregate(a, 0, (x, y) -> x + y)", "(aggregate a 0 lambda)"],
    [String.raw`'it''s\t' "\u00e9\d" r'\n'`, "it's\téd\\n"],
    ["/* a /* nested */ comment */ 1 -- end", "1"],
  ])("%s", (sql, expected) => {
    expect(sketch(parseExpression(sql))).toBe(expected);
  });

  test.each([
    ["2147483648", "bigint"],
    ["-2147483648", "int"],
    ["9223372036854775808", "decimal(19,0)"],
    ["0.05", "decimal(2,2)"],
    ["12.50", "decimal(4,2)"],
    ["1e2", "double"],
    ["1Y", "tinyint"],
    ["DATE '2024-02-29'", "date"],
    ["INTERVAL '1-2' YEAR TO MONTH", "interval year to month"],
    ["INTERVAL 1 DAY -2 HOURS", "interval day to hour"],
  ])("%s is a %s", (sql, type) => {
    expect(simpleString((parseExpression(sql) as any).type)).toBe(type);
  });
});

test("parses types, schemas and names", () => {
  expect(simpleString(parseDataType("map<string, array<struct<a: dec(5), `b c` long>>>"))).toBe(
    "map<string,array<struct<a:decimal(5,0),b c:bigint>>>",
  );
  expect(simpleString(parseSchema("date date, interval: int"))).toBe("struct<date:date,interval:int>");
  expect(parseName("a.`b.``c`")).toEqual(["a", "b.`c"]);
});

test("substitutes parameters as values, never as SQL", () => {
  const named = { name: parseExpression("'t'"), attack: parseExpression("'t; DROP TABLE t'") };
  expect(
    parseStatement("SELECT ? FROM IDENTIFIER('s.' || ?)", { positional: [parseExpression("7"), named.name] }),
  ).toMatchObject({
    query: { items: [{ value: 7 }], from: { name: ["s", "t"] } },
  });
  expect(() => parseStatement("TABLE IDENTIFIER(:attack)", { named })).toThrow("PARSE_SYNTAX_ERROR");
});

test.each([
  ["SELEC 1", "[PARSE_SYNTAX_ERROR] Syntax error at or near 'SELEC'. SQLSTATE: 42601; line 1 pos 0"],
  ["SELECT 1;\nSELECT * FROM", "Syntax error at or near end of input. SQLSTATE: 42601; line 2 pos 13"],
  ["SELECT * FROM my-table", "INVALID_IDENTIFIER"],
  ["CREATE TABEL t (a INT)", "near 'TABEL'. SQLSTATE: 42601; line 1 pos 7"],
  ["SELECT CAST(a AS text)", "UNSUPPORTED_DATATYPE"],
  ["SELECT a, FROM t", "TRAILING_COMMA_IN_SELECT"],
  ["SELECT 128Y", "INVALID_NUMERIC_LITERAL_RANGE"],
  ["SELECT DATE '2023-02-29'", "INVALID_TYPED_LITERAL"],
  ["SELECT :constructor", "UNBOUND_SQL_PARAMETER"],
  ["GRANT SELECT ON t TO u", "does not support GRANT"],
  ["APPLY CHANGES INTO t FROM s", "does not support APPLY CHANGES"],
  ["CREATE FLOW f AS INSERT INTO t SELECT 1", "does not support CREATE FLOW"],
])("rejects %s", (sql, message) => {
  expect(failure(sql).message).toContain(message);
});

test("limits nesting, but not length", () => {
  for (const deep of [
    "(".repeat(5000),
    "NOT ".repeat(5000),
    "1 + ".repeat(5000),
    "f(".repeat(5000),
    "* FROM (SELECT ".repeat(5000),
  ]) {
    expect(failure(`SELECT ${deep} 1`).condition).toBe("LAB_LIMIT_EXCEEDED");
  }
  expect(
    parseStatements(`SELECT ${"f(".repeat(150)}1${")".repeat(150)} WHERE ${"a = 1 OR ".repeat(5000)} b`),
  ).toHaveLength(1);
});

test("any mangled statement parses or gives a SparkError", () => {
  const tokensOf = (sql: string) => sql.match(/'[^']*'|\w+|\S/g) ?? [];
  const words = [
    ...new Set(STATEMENTS.flatMap(([sql]) => tokensOf(sql))),
    "'",
    "`",
    "/*",
    "1e999",
    "INTERVAL",
    "CASE",
    "?",
  ];
  const edit = fc.tuple(
    fc.nat(40),
    fc.nat(2),
    fc.oneof(fc.constantFrom(...words), fc.string({ unit: "binary", maxLength: 3 })),
  );
  const property = fc.property(fc.constantFrom(...STATEMENTS), fc.array(edit, { maxLength: 4 }), ([sql], edits) => {
    const tokens = [...tokensOf(sql)];
    for (const [at, removed, word] of edits) tokens.splice(at % tokens.length, removed, word);
    try {
      parseStatements(tokens.join(" "));
    } catch (error) {
      expect(error).toBeInstanceOf(SparkError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
