import { beforeAll, describe, expect, test, vi } from "vitest";
import { testEngine, type TestEngine } from "@/lib/testing/engine";
import { explain } from "./explain";
import { parseExpression, parseQuery } from "./parser/parse";
import { call, col, filter, lit, localRelation, project } from "./plan/build";
import type { Expression } from "./plan/expression";
import type { Relation } from "./plan/relation";
import { analyze, collect, describe as describeRelation, stage, withSql } from "./query";
import { columnBuilder } from "./runtime/arrow-builder";
import type { QueryContext, Source } from "./source";
import { field, INT, STRING, structOf } from "./types/data-type";

let engine: TestEngine;

beforeAll(async () => {
  engine = await testEngine();
});

async function rowsOf(relation: Relation | string, context: QueryContext = engine.context, limit?: number) {
  return collect(
    context,
    await analyze(context, typeof relation === "string" ? parseQuery(relation) : relation),
    limit,
  );
}

const withColumn = (input: Relation, name: string, text: string): Relation => ({
  kind: "withColumns",
  input,
  columns: [{ name, value: parseExpression(text) }],
});

const tableCount = () => engine.context.db.query("SELECT count(*) FROM duckdb_tables()").getChildAt(0)!.get(0);

/** A context in which every table is one row of a file, and which records how it is scanned. */
function watchingScans(changes: Partial<Source> = {}, base: QueryContext = engine.context) {
  const scans: { columns: number[]; fields: number[] }[] = [];
  let open = 0;
  const source: Source = {
    kind: "source",
    schema: structOf([field("a", INT), field("b", INT)]),
    hidden: [field("_metadata", structOf([field("file_path", STRING), field("file_name", STRING)]))],
    isStreaming: false,
    async scan(needed, fields) {
      scans.push({ columns: [...needed].sort(), fields: [...(fields?.get(2) ?? [])] });
      open++;
      return { sql: "(SELECT 1 AS c0, 2 AS c1, {f0: '/in/x.csv', f1: 'x.csv'} AS c2)", release: () => open-- };
    },
    ...changes,
  };
  return { scans, open: () => open, context: { ...base, resolve: async () => source } };
}

describe("scans", () => {
  test.each([
    ["SELECT count(*) FROM t", [], []],
    ["SELECT a FROM (SELECT a, b + 1 AS unused FROM t)", [0], []],
    ["WITH w AS (SELECT * FROM t) SELECT b FROM w", [1], []],
    ["SELECT a FROM t WHERE _metadata.file_name = 'x.csv'", [0, 2], [1]],
    ["SELECT _metadata, _metadata.file_name FROM t", [2], []],
    ["SELECT input_file_name() FROM t", [2], [0]],
    ["WITH w AS (SELECT a FROM t WHERE b > 0) SELECT input_file_name() FROM w", [1, 2], [0]],
  ])("%s reads only what it uses", async (sql, columns, fields) => {
    const { scans, context } = watchingScans();
    await rowsOf(sql, context);
    expect(scans).toEqual([{ columns, fields }]);
  });

  test("a cached DataFrame reads every column", async () => {
    const { scans, context } = watchingScans();
    const cached: Relation = { ...parseQuery("TABLE t"), frameSeed: 1 };
    const session = { ...context.session, cachedFrames: { 1: { reads: [] } } };
    await rowsOf(project(cached, [col("a")]), { ...context, session });
    expect(scans[0].columns).toEqual([0, 1]);
  });

  test("a failed query releases its scans and leaves no table", async () => {
    const { open, context } = watchingScans();
    const before = tableCount();
    const query = await analyze(
      context,
      parseQuery("WITH r AS (SELECT rand() AS x, a FROM t) SELECT x / (a - 1) FROM r"),
    );
    await expect(stage(context, query)).rejects.toThrow("DIVIDE_BY_ZERO");
    expect([open(), tableCount()]).toEqual([0, before]);
  });

  test("a stream cannot be collected", async () => {
    const { context } = watchingScans({ isStreaming: true });
    await expect(rowsOf("SELECT count(*) FROM t", context)).rejects.toThrow(
      "must be executed with writeStream.start()",
    );
  });

  test("input_file_name is refused on serverless, with the way round", async () => {
    const serverless = await testEngine({ compute: "serverless" });
    expect(await rowsOf("SELECT input_file_name() FROM t", watchingScans().context)).toEqual([["/in/x.csv"]]);
    const { context } = watchingScans({}, serverless.context);
    await expect(rowsOf("SELECT input_file_name() FROM t", context)).rejects.toThrow("UC_COMMAND_NOT_SUPPORTED");
    expect(serverless.notes[0].text).toContain("_metadata.file_path");
  });
});

describe("long plans", () => {
  test("a thousand dependent columns", async () => {
    let relation = parseQuery("SELECT 0 AS n");
    for (let i = 0; i < 1000; i++) relation = withColumn(relation, "n", "n + 1");
    expect(await rowsOf(relation)).toEqual([[1000]]);
  });

  test("describing each step of a chain resolves its table once", async () => {
    const { context } = watchingScans();
    const resolve = vi.fn(context.resolve);
    let relation = parseQuery("TABLE t");
    for (let id = 1; id <= 20; id++) {
      relation = { ...withColumn(relation, `x${id}`, id > 1 ? `x${id - 1} + 1` : "a"), id };
      expect((await describeRelation({ ...context, resolve }, relation)).schema.fields).toHaveLength(2 + id);
    }
    expect(resolve).toHaveBeenCalledTimes(1);
  });

  test.each(["+", "or", "concat"])("a chain of 200 calls of %s", async (name) => {
    const operand = parseExpression({ "+": "id + 1", or: "id + 1 = 0", concat: "left(id, 0)" }[name]!);
    let value = operand;
    for (let i = 1; i < 200; i++) value = call(name, value, operand);
    const expected = { "+": 200n, or: false, concat: "" }[name];
    expect(await rowsOf(project(parseQuery("SELECT * FROM range(1)"), [value]))).toEqual([[expected]]);
  });

  test("hundreds of filters", async () => {
    let relation = parseQuery("SELECT * FROM range(301)");
    for (let i = 0; i < 300; i++) relation = filter(relation, call("!=", col("id"), lit(i)));
    expect(await rowsOf(relation)).toEqual([[300n]]);
  });

  test("nested calls that repeat their arguments give SQL of linear size", async () => {
    const sizeAt = async (depth: number) => {
      let value: Expression = col("id");
      for (let i = 0; i < depth; i++) value = call("pmod", call("nullif", value, lit(5)), lit(7));
      const query = await analyze(engine.context, project(parseQuery("SELECT * FROM range(1)"), [value]));
      return withSql(engine.context, query, (sql) => sql.length);
    };
    expect(await sizeAt(20)).toBeLessThan(3 * (await sizeAt(10)));
  });
});

describe("Python UDFs", () => {
  const doubled = (input: string): Relation =>
    project(parseQuery(input), [
      { kind: "pythonUdf", udf: { callback: 1, name: "twice", returnType: "long" }, args: [col("id")] },
    ]);

  function countingCalls() {
    const batches: number[] = [];
    const context: QueryContext = {
      ...engine.context,
      async callUdf(_, { columns: [ids], rowCount, returnType }) {
        batches.push(rowCount);
        const answers = columnBuilder(returnType);
        for (const id of ids) answers.append((id as bigint) * 2n);
        return answers.finish();
      },
    };
    return { batches, context };
  }

  test("get their rows in batches, and answer in order", async () => {
    const { batches, context } = countingCalls();
    const rows = await rowsOf(doubled("SELECT * FROM range(60000)"), context);
    expect(batches).toEqual([50_000, 10_000]);
    expect(rows.every(([value], i) => value === BigInt(2 * i))).toBe(true);
  });

  test("see only the rows that are shown", async () => {
    const { batches, context } = countingCalls();
    await rowsOf(doubled("SELECT * FROM range(60000)"), context, 21);
    expect(batches).toEqual([21]);
  });
});

describe("Databricks' SQL", () => {
  const SALES = "VALUES ('n', 1), ('n', 3), ('s', 2) AS t(store, amount)";

  test.each([
    [`SELECT amount FROM ${SALES} QUALIFY row_number() OVER (PARTITION BY store ORDER BY amount DESC) = 1`, [[3], [2]]],
    [`SELECT amount, rank() OVER (ORDER BY amount) AS r FROM ${SALES} QUALIFY r = 2`, [[2, 2]]],
    [`SELECT store FROM ${SALES} GROUP BY store QUALIFY rank() OVER (ORDER BY sum(amount)) = 1`, [["s"]]],
  ])("%s", async (sql, rows) => expect(await rowsOf(sql)).toEqual(rows));

  test("serverless tells the sides of a self-join apart, where classic refuses", async () => {
    const base: Relation = { ...parseQuery("SELECT * FROM range(2)"), id: 1 };
    const [left, right] = [2, 3].map((id): Relation => ({ kind: "alias", name: `t${id}`, input: base, id }));
    const on = call("<", { kind: "columnText", text: "id", origin: 2 }, { kind: "columnText", text: "id", origin: 3 });
    const joined: Relation = { kind: "join", type: "inner", left, right, on };
    expect(await rowsOf(joined, (await testEngine({ compute: "serverless" })).context)).toEqual([[0n, 1n]]);
    await expect(rowsOf(joined)).rejects.toThrow("are ambiguous");
  });
});

test("an unknown column is placed in the text, with the nearest names", async () => {
  await expect(rowsOf("SELECT id,\n  amont FROM VALUES (1, 2) AS t(id, amount)")).rejects.toThrow(
    "`amont` cannot be resolved. Did you mean one of the following? [`amount`, `id`]. SQLSTATE: 42703; line 2 pos 2",
  );
});

test("sampling with replacement repeats rows as often as asked, on average", async () => {
  const input = parseQuery("SELECT * FROM range(10000)");
  const rows = await rowsOf({ kind: "sample", input, lower: 0, upper: 2, withReplacement: true });
  expect(rows.length / 10000).toBeCloseTo(2, 0);
  expect(new Set(rows.flat()).size / 10000).toBeCloseTo(1 - Math.exp(-2), 1);
});

test("INTERSECT keeps the left side's nested nullability", async () => {
  const { schema } = await analyze(engine.context, parseQuery("SELECT array(1) INTERSECT SELECT array(1, NULL)"));
  expect(schema.fields[0].type).toMatchObject({ containsNull: false });
});

test("explain shows the steps", async () => {
  const query = await analyze(
    engine.context,
    parseQuery("SELECT k, sum(v) FROM VALUES (1, 2) AS t(k, v) WHERE v > 0 GROUP BY k"),
  );
  expect(explain(query)).toMatchInlineSnapshot(`
    "== Plan in Bronze Lab ==
    Project [sum(v)]
    +- Aggregate keys=[k], functions=[sum(v)]
       +- Filter (v > 0)
          +- LocalTableScan
    "
  `);
});

describe("notes", () => {
  async function notesAfter(...relations: (Relation | string)[]) {
    const { context, notes } = await testEngine();
    for (const relation of relations) await rowsOf(relation, context).catch(() => undefined);
    return notes.map(({ id }) => id);
  }

  test("a failed cast points to try_cast", async () => {
    expect(await notesAfter("SELECT CAST('two' AS INT)")).toEqual(["cast-invalid-input"]);
    expect(await notesAfter("SELECT try_cast('two' AS INT)")).toEqual([]);
  });

  test("dropna without a subset meets _rescued_data", async () => {
    const input = localRelation(structOf([field("id", INT), field("_rescued_data", STRING)]), [[1, null]]);
    expect(await notesAfter({ kind: "dropNulls", input, how: "any" })).toEqual(["dropna-rescued"]);
    expect(await notesAfter({ kind: "dropNulls", input, how: "any", subset: ["id"] })).toEqual([]);
  });

  const where = (values: string) => (condition: string) => `SELECT * FROM VALUES ${values} AS t(q) WHERE ${condition}`;

  test.each([
    [["q > 0", "NOT q > 0"], ["null-fails-both"]],
    [["q > 0 AND q < 9", "q <= 0 OR q >= 9"], ["null-fails-both"]],
    [["q > 0", "q <= 0 OR q IS NULL"], []],
    [["q IS NULL", "q > 0", "q <= 0"], []],
    [["q > 0", "q > 0"], []],
  ])("filters %j over a null", async (conditions, notes) => {
    expect(await notesAfter(...conditions.map(where("(1), (NULL)")))).toEqual(notes);
  });

  test("opposite filters that lose no row get no note", async () => {
    expect(await notesAfter(...["q > 0", "q <= 0"].map(where("(1), (nullif(0, 9))")))).toEqual([]);
  });
});
