import { afterEach, describe, expect, test, vi } from "vitest";
import { decodeText } from "@/lib/common/text";
import { CHECKPOINT, IN, streamLab, type StreamLab } from "@/lib/testing/streams";

const SCHEMA = "v STRING";
const values = async (lab: StreamLab) => (await lab.sql("SELECT v FROM bronze ORDER BY v")).flat();
const rowsPerBatch = (progress) => progress.map((each) => each.numInputRows);
const metricsOf = (progress) => progress.at(-1).sources[0].metrics;

afterEach(() => vi.useRealTimers());

describe("which files load", () => {
  test("only new ones, and a run with none makes no version", async () => {
    const lab = await streamLab();
    const stream = await lab.cloudFiles({}, SCHEMA);
    await lab.land({ "a.csv": "a", "deep/er/b.csv": "b", "_hidden.csv": "x", ".dot/c.csv": "x", "empty.csv": "" });
    await lab.put(`${IN}_x/d.csv`, "x");
    expect(rowsPerBatch(await lab.load(stream))).toEqual([2]);
    await lab.land({ "c.csv": "c" });
    expect(rowsPerBatch(await lab.load(stream))).toEqual([1]);
    expect(rowsPerBatch(await lab.load(stream))).toEqual([0]);
    expect(await values(lab)).toEqual(["a", "b", "c"]);
    const history = await lab.sql("SELECT operation, operationParameters.epochId FROM (DESCRIBE HISTORY bronze)");
    expect(history).toEqual([
      ["STREAMING UPDATE", "1"],
      ["STREAMING UPDATE", "0"],
      ["CREATE TABLE", null],
    ]);
    expect(lab.notes).toEqual([]);
  });

  test.each([
    ["/*/c", {}, ["cookie", "deep", "plain"]],
    ["/*/c", { "cloudFiles.useStrictGlobber": "true" }, ["plain"]],
    ["/{b,x}/cookie", {}, ["cookie"]],
    ["", { pathGlobFilter: "*.txt" }, ["cookie"]],
    ["", { modifiedAfter: "2999-01-01 00:00:00" }, []],
    ["", { modifiedBefore: "2999-01-01 00:00:00" }, ["cookie", "deep", "plain"]],
  ])("the glob %j with %j", async (glob, options, expected) => {
    const lab = await streamLab();
    await lab.land({ "b/c/f.csv": "plain", "b/cookie/f.txt": "cookie", "b/b/c/f.csv": "deep" });
    await lab.load(await lab.cloudFiles(options, SCHEMA, IN + glob));
    expect(await values(lab)).toEqual(expected);
  });

  test("includeExistingFiles counts only at the first start", async () => {
    const lab = await streamLab();
    await lab.land({ "a.csv": "a" });
    await lab.load(await lab.cloudFiles({ "cloudFiles.includeExistingFiles": "false" }, SCHEMA));
    await lab.land({ "b.csv": "b" });
    const reopened = await streamLab({ backend: lab.backend });
    await reopened.load(await reopened.cloudFiles({ "cloudFiles.includeExistingFiles": "true" }, SCHEMA));
    expect(await values(reopened)).toEqual(["b"]);
  });

  test.each([
    ["false", ["old"]],
    ["true", ["new", "old"]],
  ])("an overwritten file with allowOverwrites %s", async (allow, expected) => {
    const lab = await streamLab();
    const stream = await lab.cloudFiles({ "cloudFiles.allowOverwrites": allow }, SCHEMA);
    for (const text of ["old", "new"]) {
      await lab.land({ "a.csv": text });
      await lab.load(stream);
    }
    await lab.load(stream);
    expect(await values(lab)).toEqual(expected);
  });

  test("a renamed file is new, and so is another source path", async () => {
    const lab = await streamLab();
    await lab.land({ "a.csv": "a" });
    await lab.load(await lab.cloudFiles({}, SCHEMA));
    await lab.files.apply([{ kind: "move", from: IN, to: `${IN}2` }]);
    await lab.load(await lab.cloudFiles({}, SCHEMA, `${IN}2`));
    expect(await values(lab)).toEqual(["a", "a"]);
  });

  test("a planned file that has gone fails the batch, unless ignoreMissingFiles is set", async () => {
    const lab = await streamLab();
    await lab.land({ "a.csv": "a", "b.csv": "b" });
    await lab.request("armCrash", { step: "afterPlan" });
    await expect(lab.load(await lab.cloudFiles({}, SCHEMA))).rejects.toThrow("LAB_SIMULATED_CRASH");
    await lab.remove(`${IN}/a.csv`);
    await expect(lab.load(await lab.cloudFiles({}, SCHEMA))).rejects.toThrow("FAILED_READ_FILE.FILE_NOT_EXIST");
    await lab.load(await lab.cloudFiles({ ignoreMissingFiles: "true" }, SCHEMA));
    const states = await lab.sql(`SELECT ingestion_state FROM cloud_files_state('${CHECKPOINT}') ORDER BY path`);
    expect(states.flat()).toEqual(["SKIPPED_MISSING", "INGESTED"]);
    await lab.land({ "a.csv": "back" });
    await lab.load(await lab.cloudFiles({}, SCHEMA));
    expect(await values(lab)).toEqual(["b", "back"]);
  });
});

describe("caps", () => {
  const FIVE = Object.fromEntries([..."edcba"].map((name) => [`${name}.csv`, `${name}${name}\n`]));

  test.each([
    [{ "cloudFiles.maxFilesPerTrigger": "2" }, "availableNow", [2, 2, 1]],
    [{ "cloudFiles.maxBytesPerTrigger": "10" }, "availableNow", [4, 1]],
    [{ "cloudFiles.maxBytesPerTrigger": "10b", "CLOUDFILES.MAXFILESPERTRIGGER": "3" }, "availableNow", [3, 2]],
    [{ "cloudFiles.maxBytesPerTrigger": "1k" }, "availableNow", [5]],
    [{ "cloudFiles.maxFilesPerTrigger": "2" }, "once", [5]],
  ] as const)("%j with %s", async (options, kind, expected) => {
    const lab = await streamLab();
    await lab.land(FIVE);
    expect(rowsPerBatch(await lab.load(await lab.cloudFiles(options, SCHEMA), { trigger: { kind } }))).toEqual(
      expected,
    );
  });

  test("the oldest files go first, and the progress says what is left", async () => {
    const lab = await streamLab();
    await lab.land(FIVE);
    const progress = await lab.load(await lab.cloudFiles({ "cloudFiles.maxFilesPerTrigger": "2" }, SCHEMA));
    expect((await lab.sql("SELECT v FROM bronze VERSION AS OF 1")).flat()).toEqual(["ee", "dd"]);
    expect(progress[0].sources).toMatchObject([
      {
        description: `CloudFilesSource[${IN}]`,
        startOffset: null,
        endOffset: { seqNum: 1, sourceVersion: 1, lastInputPath: IN },
        metrics: { numFilesOutstanding: "3", numBytesOutstanding: "9" },
      },
    ]);
  });

  test("the progress bar counts through all of the batches", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const lab = await streamLab();
    await lab.land(FIVE);
    lab.callbacks.set(1, () => (vi.setSystemTime(Date.now() + 1000), null));
    await lab.load(await lab.cloudFiles({ "cloudFiles.maxFilesPerTrigger": "2" }, SCHEMA), {
      target: undefined,
      foreachBatch: 1,
    });
    expect(lab.events.filter(({ kind }) => kind === "loadProgress")).toMatchObject([
      { files: 4, totalFiles: 5, rows: 4 },
      { files: 5, totalFiles: 5, rows: 5 },
    ]);
  });

  test("a batch holds 1000 files unless told otherwise", async () => {
    const lab = await streamLab();
    const bytes = new Uint8Array([49]);
    await lab.files.apply(Array.from({ length: 1001 }, (_, i) => ({ kind: "write", path: `${IN}/${i}.csv`, bytes })));
    const progress = await lab.load(await lab.cloudFiles({}, SCHEMA));
    expect(rowsPerBatch(progress)).toEqual([1000, 1]);
    expect(metricsOf(progress)).toMatchObject({ numListingCalls: "2", numFilesListed: "1001" });
  });
});

describe.each(["cloudFiles.useNotifications", "cloudFiles.useManagedFileEvents"])("%s", (option) => {
  test("lists once, then reads only events, also after a reload", async () => {
    const lab = await streamLab();
    await lab.land({ "a.csv": "a", "sub/b.csv": "b" });
    const first = await lab.load(await lab.cloudFiles({ [option]: "true" }, SCHEMA));
    expect(metricsOf(first)).toMatchObject({ numListingCalls: "2", numFileEvents: "0" });
    await lab.land({ "c.csv": "c", "_skip.csv": "x" });
    const reopened = await streamLab({ backend: lab.backend });
    const second = await reopened.load(await reopened.cloudFiles({ [option]: "true" }, SCHEMA));
    expect(metricsOf(second)).toMatchObject({ numListingCalls: "0", numFilesListed: "0", numFileEvents: "2" });
    expect(await values(reopened)).toEqual(["a", "b", "c"]);
  });

  test("a crash does not lose the backlog", async () => {
    const lab = await streamLab();
    const stream = await lab.cloudFiles({ [option]: "true", "cloudFiles.maxFilesPerTrigger": "1" }, SCHEMA);
    await lab.land({ "a.csv": "a", "b.csv": "b", "c.csv": "c" });
    await lab.request("armCrash", { step: "afterCheckpointCommit" });
    await expect(lab.load(stream)).rejects.toThrow("LAB_SIMULATED_CRASH");
    await lab.load(stream);
    expect(await values(lab)).toEqual(["a", "b", "c"]);
  });

  test("a wider filter lists again, for the files whose events have passed", async () => {
    const lab = await streamLab();
    await lab.land({ "a.txt": "a", "b.csv": "b" });
    await lab.load(await lab.cloudFiles({ [option]: "true", pathGlobFilter: "*.csv" }, SCHEMA));
    await lab.load(await lab.cloudFiles({ [option]: "true" }, SCHEMA));
    expect(await values(lab)).toEqual(["a", "b"]);
  });
});

test("backfillInterval lists again once it has passed", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const lab = await streamLab();
  const stream = await lab.cloudFiles(
    { "cloudFiles.useNotifications": "true", "cloudFiles.backfillInterval": "1 day" },
    SCHEMA,
  );
  await lab.land({ "a.csv": "a" });
  await lab.load(stream);
  expect(metricsOf(await lab.load(stream)).numListingCalls).toBe("0");
  vi.setSystemTime(Date.now() + 86_400_001);
  expect(metricsOf(await lab.load(stream)).numListingCalls).toBe("1");
});

describe("cleanSource", () => {
  test("MOVE keeps the folders, and leaves a file whose place is taken", async () => {
    const lab = await streamLab();
    await lab.land({ "day/a.csv": "a", "b.csv": "b" });
    await lab.put(`${IN}_done/b.csv`, "older");
    const options = {
      "cloudFiles.cleanSource": "move",
      "cloudFiles.cleanSource.retentionDuration": "0 seconds",
      "cloudFiles.cleanSource.moveDestination": `${IN}_done`,
    };
    await lab.load(await lab.cloudFiles(options, SCHEMA));
    expect(lab.files.walk(IN).map(({ name }) => name)).toEqual(["b.csv"]);
    expect(decodeText(await lab.files.read(`${IN}_done/b.csv`))).toBe("older");
    expect(
      await lab.sql(`SELECT archive_mode, move_location FROM cloud_files_state('${CHECKPOINT}') ORDER BY path`),
    ).toEqual([
      [null, null],
      ["MOVE", `${IN}_done/day/a.csv`],
    ]);
  });

  test("DELETE waits for the retention, and spares a file that has changed", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const lab = await streamLab();
    const stream = await lab.cloudFiles({ "cloudFiles.cleanSource": "DELETE" }, SCHEMA);
    await lab.land({ "a.csv": "a", "b.csv": "b" });
    await lab.load(stream);
    expect(lab.files.walk(IN)).toHaveLength(2);
    await lab.land({ "b.csv": "never loaded" });
    vi.setSystemTime(Date.now() + 31 * 86_400_000);
    await lab.load(stream);
    expect(lab.files.walk(IN).map(({ name }) => name)).toEqual(["b.csv"]);
  });
});

test.each([
  [
    { "cloudFiles.pathGlobFilter": "*" },
    "[CF_UNKNOWN_OPTION_KEYS_ERROR] Found unknown option keys: cloudFiles.pathglobfilter",
  ],
  [{ "cloudFiles.maxFilesPerTrigger": "0" }, "a positive integer"],
  [{ "cloudFiles.maxBytesPerTrigger": "lots" }, "a positive size"],
  [{ "cloudFiles.maxFileAge": "13 days" }, "at least 14 days"],
  [{ "cloudFiles.cleanSource": "DELETE", "cloudFiles.cleanSource.retentionDuration": "7 days" }, "over 7 days"],
  [{ "cloudFiles.cleanSource": "MOVE" }, "needs cloudFiles.cleanSource.moveDestination"],
  [{ "cloudFiles.cleanSource": "MOVE", "cloudFiles.cleanSource.moveDestination": `${IN}/done` }, "outside the source"],
  [{ "cloudFiles.useManagedFileEvents": "true", "cloudFiles.useNotifications": "true" }, "cannot be set together"],
  [{ "cloudFiles.useManagedFileEvents": "true", "cloudFiles.backfillInterval": "1 day" }, "cannot be set together"],
])("%j is refused at the start, before a checkpoint is made", async (options, message) => {
  const lab = await streamLab();
  await expect(lab.start(await lab.cloudFiles(options, SCHEMA))).rejects.toThrow(message);
  expect(lab.files.stat(CHECKPOINT)).toBeUndefined();
});

test("validateOptions lets an unknown key pass", async () => {
  const lab = await streamLab();
  await lab.land({ "a.csv": "a" });
  await lab.load(await lab.cloudFiles({ "cloudFiles.whatever": "1", "cloudFiles.validateOptions": "false" }, SCHEMA));
  expect(await values(lab)).toEqual(["a"]);
});

test("cloud_files_state has a row for each file, and shows an unfinished batch", async () => {
  const lab = await streamLab();
  const stream = await lab.cloudFiles({}, SCHEMA);
  await lab.land({ "a.csv": "abc" });
  await lab.load(stream);
  await lab.land({ "b.csv": "b" });
  await lab.request("armCrash", { step: "afterPlan" });
  await expect(lab.load(stream)).rejects.toThrow();
  const columns = "path, size, source_id, ingestion_state, commit_time >= discovery_time";
  expect(await lab.sql(`SELECT ${columns} FROM cloud_files_state('${CHECKPOINT}')`)).toEqual([
    [`${IN}/a.csv`, 3, "0", "INGESTED", true],
    [`${IN}/b.csv`, 1, "0", "PROCESSING", null],
  ]);
  await expect(lab.sql(`SELECT * FROM cloud_files_state('${IN}')`)).rejects.toThrow("no Auto Loader checkpoint");
});
