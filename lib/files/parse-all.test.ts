import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { encodeText } from "@/lib/common/text";
import { serveJobs } from "@/lib/common/threads/job";
import { Threads, type StartHelper } from "@/lib/common/threads/threads";
import { HELPER_JOBS } from "@/lib/engine/worker/helper-jobs";
import { parseSchema } from "@/lib/sql/parser/parse";
import { readRows } from "@/lib/sql/runtime/arrow-reader";
import { testEngine, type TestEngine } from "@/lib/testing/engine";
import { tableFromIPC } from "apache-arrow";
import { PARSE_FILES } from "./parse/parse-files";
import { fileSource, loadFiles, type ReadPlan } from "./read";

const planOf = (format, options = {}): ReadPlan => ({
  format,
  options,
  schema: parseSchema(format === "text" ? "value STRING" : "id INT, remark STRING, _rescued_data STRING"),
  partitionColumns: [],
  rescuedColumn: format === "text" ? undefined : "_rescued_data",
  isInferred: false,
  pathPrefix: "",
});

test("the shares of a file hold each of its rows once, in order", () => {
  const line = fc.constantFrom(
    "1,a",
    "x,b",
    "",
    "# note",
    '2,"open',
    "3,é,extra",
    '{"id":4}',
    '{"id":"y"',
    "id,remark",
  );
  const text = fc.array(fc.tuple(line, fc.constantFrom("\n", "\r\n", "\r")), { maxLength: 12 });
  const options = fc.constantFrom({}, { header: "true" }, { header: "true", skipRows: "2", comment: "#" });
  fc.assert(
    fc.property(text, fc.constantFrom("csv", "json", "text"), options, fc.nat(4), (lines, format, set, more) => {
      const plan = planOf(format, format === "csv" ? set : {});
      const rowsOf = (index: number, count: number) =>
        PARSE_FILES.run({
          plan,
          wanted: [...plan.schema.fields.keys()],
          watchesDrift: false,
          files: [{ path: "/a", size: 0, modifiedAt: 0, number: 0 }],
          contents: [encodeText(lines.flat().join(""))],
          share: { index, count },
        }).chunks.flatMap(({ stream }) => readRows(tableFromIPC(stream), plan.schema));
      expect(Array.from({ length: more + 2 }, (_, index) => rowsOf(index, more + 2)).flat()).toEqual(rowsOf(0, 1));
    }),
    { seed: 1, numRuns: 300 },
  );
});

describe("with helper threads", () => {
  const ROWS = [20_000, 70_000, 3, 20_000, 20_000];
  const csv = (file: number, bad: (row: number) => boolean): string =>
    [
      "id,remark",
      ...Array.from({ length: ROWS[file] }, (_, row) => `${bad(row) ? "n/a" : row},${"é".repeat(30)}${file}`),
    ].join("\r\n");

  async function landed(bad: (file: number, row: number) => boolean): Promise<TestEngine> {
    const lab = await testEngine();
    for (const file of ROWS.keys())
      await lab.put(
        `/in/${file}.csv`,
        csv(file, (row) => bad(file, row)),
      );
    return lab;
  }

  /** Messages are copied and moved as they are between workers. */
  function helper(orders: string[]): StartHelper {
    return (room) => {
      const post = (to) => (message, transfer) => {
        const data = structuredClone(message, { transfer });
        if (data.name) orders.push(data.name);
        setTimeout(() => to().onmessage({ data }));
      };
      const near = { onmessage: null, postMessage: post(() => far) };
      const far = { onmessage: null, postMessage: post(() => near) };
      serveJobs(far, room, HELPER_JOBS);
      return near;
    };
  }

  const load = (lab: TestEngine, helpers: StartHelper[], plan: ReadPlan) =>
    loadFiles({ ...lab.context, threads: new Threads(helpers) }, lab.files.list("/in"), plan, { watchDrift: true });

  test("a load gives the rows and counts that one thread gives", async () => {
    const lab = await landed((_, row) => row % 1000 === 999);
    const orders: string[] = [];
    const plan = planOf("csv", { header: "true" });
    const results = [];
    for (const helpers of [[], [helper(orders), helper(orders)]]) {
      const { source, rowsByFile, release } = await load(lab, helpers, plan);
      const { sql } = await source.scan(new Set([0, 1, 2]));
      const digest = lab.context.db.query(`SELECT md5(string_agg(concat_ws('|', c0, c1, c2))) FROM ${sql}`);
      results.push({ rowsByFile, digest: digest.getChildAt(0)?.get(0) });
      release();
    }
    expect(orders.length).toBeGreaterThan(2);
    expect(results[1]).toEqual(results[0]);
    expect(results[1].rowsByFile).toEqual(ROWS.map((rows) => ({ rows, rescued: Math.floor(rows / 1000) })));
  });

  test("the error is that of the first bad file, whichever thread fails first", async () => {
    const lab = await landed((file, row) => file > 0 && row === 2);
    const plan = { ...planOf("csv", { header: "true", mode: "FAILFAST" }), rescuedColumn: undefined };
    plan.schema = parseSchema("id INT, remark STRING");
    await expect(load(lab, [helper([])], plan)).rejects.toThrow(/FAILED_READ_FILE.*\/in\/1\.csv/);
  });

  test("a helper that ends with work in hand fails the load", async () => {
    const lab = await landed(() => false);
    const dying: StartHelper = (room, onLost) => {
      room[0] = 1;
      return { onmessage: null, postMessage: () => void setTimeout(onLost) };
    };
    await expect(load(lab, [dying], planOf("csv"))).rejects.toThrow("A helper thread ended");
  });
});

test("a read with a limit passes over a fault after that many rows", async () => {
  const lab = await testEngine();
  await lab.put("/in/0.csv", `${"1,a\n".repeat(300_000)}x,b\n`);
  await lab.put("/in/1.csv", "y,b\n".repeat(300_000));
  const plan = {
    ...planOf("csv", { mode: "FAILFAST" }),
    schema: parseSchema("id INT, s STRING"),
    rescuedColumn: undefined,
  };
  const source = fileSource(lab.context, lab.files.list("/in"), plan);
  const { sql, release } = await source.scan(new Set([0]), undefined, { limit: 300_000 });
  expect(lab.context.db.query(`SELECT count(c0) FROM ${sql}`).getChildAt(0)?.get(0)).toBe(300_000n);
  release?.();
  await expect(source.scan(new Set([0]), undefined, { limit: 300_001 })).rejects.toThrow(/FAILED_READ_FILE.*0\.csv/);
});
