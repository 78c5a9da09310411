import { describe, expect, test, vi } from "vitest";
import { sparkError } from "@/lib/common/errors";
import { decodeText } from "@/lib/common/text";
import { parseQuery } from "@/lib/sql/parser/parse";
import { analyze, collect } from "@/lib/sql/query";
import { CHECKPOINT, IN, streamLab, type StreamLab } from "@/lib/testing/streams";
import { CRASH_STEPS } from "./crash-switch";

const LIVE = { trigger: undefined };
const values = async (lab: StreamLab, table = "bronze") => (await lab.sql(`SELECT v FROM ${table} ORDER BY v`)).flat();
const names = (lab: StreamLab, folder: string) => lab.files.list(`${CHECKPOINT}/${folder}`).map(({ name }) => name);
const summaries = (lab: StreamLab) => lab.events.flatMap((event) => (event.kind === "stream" ? event.stream : []));

async function withOneFile(options?: Parameters<typeof streamLab>[0]) {
  const lab = await streamLab(options);
  await lab.land({ "a.csv": "1" });
  return { lab, stream: await lab.cloudFiles({}, "v INT") };
}

describe("the checkpoint", () => {
  test("is an ordinary folder", async () => {
    const { lab, stream } = await withOneFile();
    const [{ id }] = await lab.load(stream);
    const lines = async (name: string) => decodeText(await lab.files.read(`${CHECKPOINT}/${name}`)).split("\n");
    expect(lab.files.list(CHECKPOINT).map(({ name }) => name)).toEqual(["commits", "metadata", "offsets", "sources"]);
    expect(await lines("metadata")).toEqual([JSON.stringify({ id })]);
    expect(await lines("commits/0")).toEqual(["v1", '{"nextBatchWatermarkMs":0}']);
    expect(await lines("offsets/0")).toEqual([
      "v1",
      expect.stringContaining("batchTimestampMs"),
      expect.stringContaining('"seqNum":1'),
    ]);
    expect((await lines("sources/0/0"))[2]).toContain(`${IN}/a.csv`);
  });

  test("carries on where it is moved to, and starts afresh where it was", async () => {
    const { lab, stream } = await withOneFile();
    await lab.load(stream);
    await lab.load(stream);
    await lab.request("fsMove", { from: CHECKPOINT, to: `${CHECKPOINT}2`, recurse: true });
    await lab.load(stream, { options: { checkpointLocation: `${CHECKPOINT}2` } });
    expect(await values(lab)).toEqual([1]);
    await lab.load(stream);
    expect(await values(lab)).toEqual([1, 1]);
  });

  test("goes back with a restored snapshot", async () => {
    const { lab, stream } = await withOneFile();
    await lab.load(stream);
    await lab.request("takeSnapshot", { name: "one" });
    for (const text of ["2", "3"]) {
      await lab.request("restoreSnapshot", { name: "one" });
      await lab.land({ "b.csv": text });
      await lab.load(stream);
      await lab.load(stream);
    }
    expect(await values(lab)).toEqual([1, 3]);
  });

  test("replays a batch whose commit was deleted, and the table skips it", async () => {
    const { lab, stream } = await withOneFile();
    await lab.load(stream);
    await lab.remove(`${CHECKPOINT}/commits/0`);
    await lab.load(stream);
    expect([await values(lab), names(lab, "commits")]).toEqual([[1], ["0"]]);
  });

  test.each([
    ["offsets/0", "nonsense"],
    ["metadata", "{"],
    ["sources/0/0", "v1\n[]"],
    ["sources", undefined],
  ])("is refused when %s is damaged", async (name, text) => {
    const { lab, stream } = await withOneFile();
    await lab.load(stream);
    await lab.load(stream);
    await (text ? lab.put(`${CHECKPOINT}/${name}`, text) : lab.remove(`${CHECKPOINT}/${name}`));
    await expect(lab.load(stream)).rejects.toThrow("STREAMING_CHECKPOINT_DAMAGED");
    expect(await values(lab)).toEqual([1]);
  });

  test("is required, and toTable has made its table by then", async () => {
    const { lab, stream } = await withOneFile();
    const spec = {
      input: stream,
      target: { table: "bronze" },
      trigger: { kind: "once" },
      options: {},
      queryName: "q",
    } as const;
    await expect(lab.request("startStream", spec)).rejects.toThrow("STREAMING_CHECKPOINT_LOCATION_NOT_SPECIFIED");
    expect(await values(lab)).toEqual([]);
    await lab.sql(`SET spark.sql.streaming.checkpointLocation = ${CHECKPOINT}`);
    await lab.request("awaitStream", await lab.request("startStream", spec));
    expect(names(lab, "q/commits")).toEqual(["0"]);
  });
});

test.each(CRASH_STEPS.map((step, reached) => [step, reached] as const))(
  "a crash %s loses and repeats nothing",
  async (step, reached) => {
    const { lab, stream } = await withOneFile();
    await lab.sql(`SET bronzeLab.crashAt = ${step}`);
    await expect(lab.load(stream)).rejects.toThrow("LAB_SIMULATED_CRASH");
    const parquetFiles = () => lab.files.walk("/").filter(({ name }) => name.endsWith(".parquet"));
    const traces = [parquetFiles(), await values(lab), names(lab, "commits")].map((each) => each.length);
    expect([names(lab, "offsets"), traces]).toEqual([["0"], [1, 2, 3].map((at) => Number(reached >= at))]);
    await lab.land({ "b.csv": "2" });
    await lab.load(stream);
    expect([await values(lab), names(lab, "commits"), parquetFiles().length]).toEqual([[1, 2], ["0", "1"], 2]);
  },
);

describe("a live stream", () => {
  test("loads files as they land, idles without listing, and stops", async () => {
    const { lab, stream } = await withOneFile();
    const run = await lab.start(stream, LIVE);
    await lab.request("finishCell", {});
    expect(await values(lab)).toEqual([1]);
    await lab.land({ "b.csv": "2" });
    await vi.waitFor(async () => expect(await values(lab)).toEqual([1, 2]), 5000);
    await lab.request("processAllAvailable", run);
    const walk = vi.spyOn(lab.files, "walk");
    expect(await lab.request("awaitStream", { ...run, timeoutMs: 250 })).toBe(false);
    expect(walk).not.toHaveBeenCalled();
    expect(await lab.request("streamStatus", run)).toMatchObject({
      isActive: true,
      message: "Waiting for data to arrive",
    });
    await lab.request("stopStream", run);
    expect(await lab.request("activeStreams", {})).toEqual([]);
    expect(summaries(lab).at(-1)).toMatchObject({ state: "stopped", batches: 2, rows: 2 });
  });

  test("with an interval, takes one batch and then waits", async () => {
    const lab = await streamLab();
    await lab.land({ "a.csv": "1", "b.csv": "2" });
    const stream = await lab.cloudFiles({ "cloudFiles.maxFilesPerTrigger": "1" }, "v INT");
    const run = await lab.start(stream, { trigger: { kind: "processingTime", interval: "1 hour" } });
    await lab.request("finishCell", {});
    expect([await values(lab), (await lab.request("streamStatus", run)).message]).toEqual([
      [1],
      "Waiting for next trigger",
    ]);
    await lab.request("stopStreams", {});
  });

  test("with no checkpoint of its own is replaced when its cell runs again", async () => {
    const { lab, stream } = await withOneFile();
    for (let run = 0; run < 2; run++) {
      await lab.request("displayStream", { input: stream });
      await lab.request("displayStream", { input: stream, options: { streamName: "named" } });
      await lab.request("finishCell", {});
    }
    expect(await lab.request("activeStreams", {})).toHaveLength(2);
    await lab.request("stopStreams", {});
  });

  test("is stopped by a newer run on its checkpoint", async () => {
    const { lab, stream } = await withOneFile();
    const older = await lab.start(stream, LIVE);
    await lab.load(stream);
    expect([await values(lab), (await lab.request("streamStatus", older)).isActive]).toEqual([[1], false]);
  });

  test.each([
    ["STREAMING_CHECKPOINT_REMOVED", (lab: StreamLab) => lab.remove(CHECKPOINT)],
    ["DELTA_TABLE_NOT_FOUND", (lab: StreamLab) => lab.sql("DROP TABLE bronze")],
    ["CONCURRENT_STREAM_LOG_UPDATE", (lab: StreamLab) => lab.put(`${CHECKPOINT}/offsets/1`, "v1")],
  ])("fails with %s", async (condition, interfere) => {
    const { lab, stream } = await withOneFile();
    const run = await lab.start(stream, LIVE);
    await lab.request("processAllAvailable", run);
    await interfere(lab);
    await lab.land({ "b.csv": "2" });
    await expect(lab.request("awaitAnyStream", {})).rejects.toThrow(condition);
  });

  test("is refused on serverless, as is a temporary checkpoint", async () => {
    const { lab, stream } = await withOneFile({ compute: "serverless" });
    await expect(lab.start(stream, LIVE)).rejects.toThrow("INFINITE_STREAMING_TRIGGER_NOT_SUPPORTED");
    await expect(lab.request("displayStream", { input: stream })).rejects.toThrow(
      "TEMP_CHECKPOINT_LOCATION_NOT_SUPPORTED",
    );
    await lab.request("displayStream", { input: stream, options: { checkpointLocation: CHECKPOINT } });
    await lab.request("finishCell", {});
    expect(summaries(lab).at(-1)).toMatchObject({ state: "finished", table: { rows: [[1]] } });
  });
});

describe("the end of a cell", () => {
  test("waits for its loads, and raises a failure that nobody has seen, once", async () => {
    const { lab, stream } = await withOneFile();
    await lab.start(stream);
    await lab.request("finishCell", {});
    expect(await values(lab)).toEqual([1]);
    await lab.land({ "b.csv": "2" });
    await lab.request("armCrash", { step: "afterPlan" });
    await lab.start(stream);
    await expect(lab.request("finishCell", {})).rejects.toMatchObject({
      condition: "STREAM_FAILED",
      sqlState: "XXKST",
    });
    await lab.request("finishCell", {});
  });
});

describe("sinks", () => {
  test("a Delta path in complete mode is replaced by each batch, and update mode is refused", async () => {
    const { lab, stream } = await withOneFile();
    lab.context.session.temporaryViews.s = stream;
    const total = parseQuery("SELECT sum(v) AS v FROM s");
    const target = { path: `${IN}_out` };
    await expect(lab.load(total, { target, outputMode: "update" })).rejects.toThrow("DELTA_UNSUPPORTED_OUTPUT_MODE");
    await lab.load(total, { target, outputMode: "Complete" });
    await lab.land({ "b.csv": "2" });
    const reopened = await streamLab({ backend: lab.backend });
    reopened.context.session.temporaryViews.s = stream;
    await reopened.load(total, { target, outputMode: "complete" });
    expect(await values(reopened, `delta.\`${target.path}\``)).toEqual([3]);
  });

  test("a Delta path begins with its first batch, and may hold its own checkpoint", async () => {
    const { lab, stream } = await withOneFile();
    await lab.load(stream, { target: { path: `${IN}_out` }, options: { checkpointLocation: `${IN}_out/checkpoint` } });
    const history = await lab.sql(`SELECT version, operation FROM (DESCRIBE HISTORY delta.\`${IN}_out\`)`);
    expect(history).toEqual([[0, "STREAMING UPDATE"]]);
  });

  test("toTable with a path makes the table there", async () => {
    const { lab, stream } = await withOneFile();
    await lab.load(stream, { options: { path: `${IN}_out` } });
    expect([await values(lab), await values(lab, `delta.\`${IN}_out\``)]).toEqual([[1], [1]]);
  });

  test("files are written once through a crash", async () => {
    const { lab, stream } = await withOneFile();
    const writer = { target: { path: `${IN}_out` }, format: "json" };
    await lab.request("armCrash", { step: "afterTableCommit" });
    await expect(lab.load(stream, writer)).rejects.toThrow("LAB_SIMULATED_CRASH");
    await lab.load(stream, writer);
    expect([await values(lab, `json.\`${IN}_out\``), lab.notes]).toEqual([[1], []]);
  });

  test("foreachBatch sees a failed batch again, and its DataFrame outlives the call", async () => {
    const { lab, stream } = await withOneFile();
    const calls = [];
    lab.callbacks.set(1, (rows, id) => {
      if (calls.push([rows, id]) === 1) throw sparkError("PYTHON_EXCEPTION", "not today");
      return null;
    });
    const writer = { target: undefined, foreachBatch: 1 };
    await expect(lab.load(stream, writer)).rejects.toThrow(/FOREACH_BATCH_USER_FUNCTION_ERROR.*not today/);
    await lab.load(stream, writer);
    expect(calls.map(([, id]) => id)).toEqual([0, 0]);
    expect(await collect(lab.context, await analyze(lab.context, calls[1][0]))).toEqual([[1]]);
  });

  test("a foreachBatch function can stop its own stream", async () => {
    const { lab, stream } = await withOneFile();
    lab.callbacks.set(1, async () => (await lab.request("stopStreams", {})) ?? null);
    await lab.load(stream, { target: undefined, foreachBatch: 1, ...LIVE });
    expect(summaries(lab).at(-1)?.state).toBe("stopped");
  });

  test("display shows all rows so far, and the console the newest batch", async () => {
    const { lab, stream } = await withOneFile();
    const shown = await lab.request("displayStream", { input: stream });
    const printed = await lab.start(stream, { target: undefined, format: "console", ...LIVE });
    await lab.request("finishCell", {});
    await lab.land({ "b.csv": "2" });
    for (const run of [shown, printed]) await lab.request("processAllAvailable", run);
    await lab.request("stopStreams", {});
    const rowsOf = ({ runId }) => summaries(lab).findLast((each) => each.runId === runId)?.table?.rows;
    expect([rowsOf(shown), rowsOf(printed)]).toEqual([[[1], [2]], [[2]]]);
  });

  test.each([
    "SELECT * FROM s a JOIN s b USING (v)",
    "SELECT * FROM s LIMIT 1",
    "SELECT n, count(*) FROM (SELECT count(*) n FROM s GROUP BY v) GROUP BY n",
  ])("%s is refused by name", async (text) => {
    const { lab, stream } = await withOneFile();
    lab.context.session.temporaryViews.s = stream;
    await expect(lab.start(parseQuery(text))).rejects.toMatchObject({ condition: "NOT_SUPPORTED_IN_LAB" });
  });
});

describe("a table as the source", () => {
  const source = (options = {}) => ({ kind: "table", name: "t", isStreaming: true, options }) as const;
  async function withTable() {
    const lab = await streamLab();
    await lab.sql("CREATE TABLE t (v INT); INSERT INTO t VALUES (1), (2); INSERT INTO t VALUES (3)");
    return lab;
  }

  test("gives its rows as they are, then each append, and nothing for OPTIMIZE", async () => {
    const lab = await withTable();
    await lab.sql("DELETE FROM t WHERE v = 1");
    expect(await lab.load(source({ maxFilesPerTrigger: "1" }))).toHaveLength(2);
    await lab.sql("OPTIMIZE t; INSERT INTO t VALUES (4)");
    await lab.load(source());
    await lab.load(source());
    expect(await values(lab)).toEqual([2, 3, 4]);
  });

  test("replays a first batch as it was planned", async () => {
    const lab = await withTable();
    await lab.request("armCrash", { step: "afterTableCommit" });
    await expect(lab.load(source())).rejects.toThrow();
    await lab.sql("INSERT INTO t VALUES (4)");
    expect((await lab.load(source())).map((each) => each.numInputRows)).toEqual([3, 1]);
    expect(await values(lab)).toEqual([1, 2, 3, 4]);
  });

  test.each([
    [{ startingVersion: "2" }, [3]],
    [{ startingVersion: "latest" }, []],
    [{ startingTimestamp: "2000-01-01" }, [1, 2, 3]],
  ])("starts at %j", async (options, expected) => {
    const lab = await withTable();
    await lab.load(source(options));
    expect(await values(lab)).toEqual(expected);
  });

  test.each([
    ["UPDATE t SET v = 9 WHERE v = 1", {}, "DELTA_SOURCE_TABLE_IGNORE_CHANGES"],
    ["DELETE FROM t WHERE v = 3", {}, "DELTA_SOURCE_IGNORE_DELETE"],
    ["DROP TABLE t; CREATE TABLE t (v INT)", {}, "DIFFERENT_DELTA_TABLE_READ_BY_STREAMING_SOURCE"],
    ["UPDATE t SET v = 9 WHERE v = 1", { skipChangeCommits: "true" }, [1, 2, 3, 4]],
    ["UPDATE t SET v = 9 WHERE v = 1", { ignoreChanges: "true" }, [1, 2, 2, 3, 4, 9]],
    ["DELETE FROM t WHERE v = 3", { ignoreDeletes: "true" }, [1, 2, 3, 4]],
  ])("after %s with %j", async (change, options, expected) => {
    const lab = await withTable();
    await lab.load(source(options));
    await lab.sql(`${change}; INSERT INTO t VALUES (4)`);
    const outcome = await lab.load(source(options)).then(
      () => values(lab),
      (error) => error.message,
    );
    expect(outcome).toEqual(typeof expected === "string" ? expect.stringContaining(expected) : expected);
  });

  test("its change feed gives the rows as inserts, then every change", async () => {
    const lab = await withTable();
    const feed = source({ readChangeFeed: "true" });
    await expect(lab.load(feed)).rejects.toThrow("DELTA_MISSING_CHANGE_DATA");
    await lab.sql("ALTER TABLE t SET TBLPROPERTIES (delta.enableChangeDataFeed = true); DELETE FROM t WHERE v = 2");
    const read = async () => {
      const changes = [];
      lab.callbacks.set(1, async (rows) =>
        changes.push(...(await collect(lab.context, await analyze(lab.context, rows)))),
      );
      await lab.load(feed, { target: undefined, foreachBatch: 1 });
      return changes.map((row) => row.slice(0, 3).join(" ")).sort();
    };
    expect(await read()).toEqual(["1 insert 4", "3 insert 4"]);
    await lab.sql("UPDATE t SET v = 9 WHERE v = 1; OPTIMIZE t; DELETE FROM t WHERE v = 3");
    expect(await read()).toEqual(["1 update_preimage 5", "3 delete 7", "9 update_postimage 5"]);
    expect(await read()).toEqual([]);
  });

  test("a live stream fails when the table's schema changes", async () => {
    const lab = await withTable();
    const run = await lab.start(source(), LIVE);
    await lab.request("processAllAvailable", run);
    await lab.sql("ALTER TABLE t ADD COLUMN w INT");
    await expect(lab.request("processAllAvailable", run)).rejects.toThrow("DELTA_SCHEMA_CHANGED_WITH_VERSION");
  });
});
