import { expect, test } from "vitest";
import { pinRelation } from "@/lib/engine/resolve";
import { parseQuery } from "@/lib/sql/parser/parse";
import { CHECKPOINT, IN, streamLab, type StreamLab } from "@/lib/testing/streams";

const SCHEMA = "id INT, store STRING";
const DECLARED = { header: "true", rescuedDataColumn: "_rescued_data" };
const TYPED = { "cloudFiles.inferColumnTypes": "true" };
const MERGE = { options: { mergeSchema: "true" } };
const A = "id,store\n1,north";
const WIDER = { "b.csv": "id,store,channel\n2,south,web" };

const ignoring = (failing: Promise<unknown>) => expect(failing).rejects.toThrow();
const load = async (lab: StreamLab, options = {}, writer = {}) =>
  lab.load(await lab.cloudFiles({ ...DECLARED, ...options }, SCHEMA), writer);
const infer = async (lab: StreamLab, options = {}, writer = {}) =>
  lab.load(await lab.cloudFiles({ ...TYPED, ...options }), writer);

/** Each starts with a.csv landed. Only the notes of `mistake` are looked at. */
const PITFALLS: Record<
  string,
  { note: string; says: string; before?(lab: StreamLab): Promise<unknown>; mistake(lab: StreamLab): Promise<unknown> }
> = {
  "a new column stops the stream": {
    note: "schema-evolved",
    says: "by design",
    before: (lab) => infer(lab).then(() => lab.land(WIDER)),
    mistake: (lab) => ignoring(infer(lab)),
  },
  "the old DataFrame is started again": {
    note: "old-schema-kept",
    says: "Define the stream again",
    async mistake(lab) {
      const stream = await lab.cloudFiles(TYPED);
      await lab.land(WIDER);
      await ignoring(lab.load(stream));
      lab.notes.length = 0;
      await ignoring(lab.load(stream));
    },
  },
  "the writer lacks mergeSchema": {
    note: "merge-schema",
    says: "mergeSchema",
    before: (lab) =>
      infer(lab)
        .then(() => lab.land(WIDER))
        .then(() => ignoring(infer(lab))),
    mistake: (lab) => ignoring(infer(lab)),
  },
  "failOnNewColumns meets a new column": {
    note: "new-column-refused",
    says: "every restart",
    before: (lab) => infer(lab).then(() => lab.land(WIDER)),
    mistake: (lab) => ignoring(infer(lab, { "cloudFiles.schemaEvolutionMode": "failOnNewColumns" })),
  },
  "there is no schema location": {
    note: "cloudfiles-schema-location-required",
    says: "cloudFiles.schemaLocation",
    mistake: (lab) =>
      ignoring(
        pinRelation(
          {
            kind: "read",
            format: "cloudFiles",
            paths: [IN],
            options: { "cloudFiles.format": "csv" },
            isStreaming: true,
          },
          lab.context,
        ),
      ),
  },
  "nothing has landed": {
    note: "cf-empty-dir-for-schema-inference",
    says: "land a file first",
    mistake: (lab) => ignoring(lab.cloudFiles({}, undefined, `${IN}/later`)),
  },
  "the path is misspelt": {
    note: "path-near-miss",
    says: IN,
    mistake: (lab) => lab.cloudFiles(DECLARED, SCHEMA, `${IN}n`),
  },
  "every column is a string": {
    note: "all-strings",
    says: "`id`, which looks like int",
    mistake: (lab) => lab.cloudFiles(),
  },
  "a declared schema drops what does not fit": {
    note: "",
    says: "rescuedDataColumn",
    before: (lab) => lab.land({ "b.csv": "id,store\ntwo,south" }),
    mistake: async (lab) => lab.load(await lab.cloudFiles({ header: "true" }, SCHEMA)),
  },
  "a header has spaces": {
    note: "invalid-column-characters",
    says: "withColumnRenamed",
    before: (lab) => lab.land({ "a.csv": "order id\n1" }),
    mistake: (lab) => ignoring(infer(lab)),
  },
  "JSON spans lines": {
    note: "",
    says: "multiLine",
    before: (lab) => lab.land({ "a.csv": '{\n  "id": 1\n}' }),
    mistake: (lab) =>
      expect(infer(lab, { "cloudFiles.format": "json" })).rejects.toThrow("CF_FAILED_TO_INFER_SCHEMA.OTHER"),
  },
  "the checkpoint is deleted": {
    note: "checkpoint-deleted",
    says: "reset both together",
    before: (lab) => load(lab).then(() => lab.remove(CHECKPOINT)),
    mistake: load,
  },
  "the checkpoint is elsewhere": {
    note: "checkpoint-deleted",
    says: "already had 1 row",
    before: load,
    mistake: (lab) => load(lab, {}, { options: { checkpointLocation: `${CHECKPOINT}2` } }),
  },
  "only the checkpoint's id is kept": {
    note: "batch-skipped",
    says: "wrote nothing",
    async before(lab) {
      await load(lab);
      for (const folder of ["offsets", "commits", "sources"]) await lab.remove(`${CHECKPOINT}/${folder}`);
    },
    mistake: load,
  },
  "the table is dropped": {
    note: "table-dropped",
    says: "will not come back",
    before: (lab) => load(lab).then(() => lab.sql("DROP TABLE bronze")),
    mistake: load,
  },
  "the table is truncated": {
    note: "table-dropped",
    says: "dropped or emptied",
    before: (lab) => load(lab).then(() => lab.sql("TRUNCATE TABLE bronze")),
    mistake: load,
  },
  "a file is corrected": {
    note: "file-overwritten",
    says: "`a.csv` has changed since batch 0",
    before: (lab) => load(lab).then(() => lab.land({ "a.csv": A.replace("north", "south") })),
    mistake: load,
  },
  "a file is sent again": {
    note: "file-resent",
    says: "`again.csv` has the same contents as `a.csv`",
    before: (lab) => load(lab).then(() => lab.land({ "again.csv": A })),
    mistake: load,
  },
  "one checkpoint serves two tables": {
    note: "checkpoint-shared",
    says: "never reach `workspace.default.other`",
    before: load,
    mistake: (lab) => load(lab, {}, { target: { table: "other" } }),
  },
  "a checkpoint serves a reshaped query": {
    note: "streaming-stateful-operator-not-match-in-state-metadata",
    says: "its own `checkpointLocation`",
    before: (lab) => load(lab).then(() => lab.land({ "b.csv": "id,store\n2,south" })),
    mistake: async (lab) => ignoring(lab.load({ kind: "distinct", input: await lab.cloudFiles(DECLARED, SCHEMA) })),
  },
  "the checkpoint is in the source": {
    note: "checkpoint-in-source",
    says: "loaded as data",
    mistake: async (lab) =>
      lab.load(await lab.cloudFiles({ "cloudFiles.format": "text" }, "value STRING"), {
        options: { checkpointLocation: `${IN}/state` },
      }),
  },
  "a reader's option is on the writer": {
    note: "option-ignored:maxfilespertrigger",
    says: "before `.load()`",
    mistake: (lab) => load(lab, {}, { options: { maxFilesPerTrigger: "1" } }),
  },
  "a writer's option is on the reader": {
    note: "option-ignored:checkpointlocation",
    says: "writer's option",
    mistake: (lab) => load(lab, { checkpointLocation: CHECKPOINT }),
  },
  "a general option has the prefix": {
    note: "unknown-option:cloudfiles.pathglobfilter",
    says: "drop the prefix",
    mistake: (lab) => ignoring(load(lab, { "cloudFiles.pathGlobFilter": "*.csv" })),
  },
  "an option is misspelt": {
    note: "unknown-option:cloudfiles.schemahint",
    says: "Did you mean `cloudFiles.schemaHints`?",
    mistake: (lab) => ignoring(load(lab, { "cloudFiles.schemaHint": "id INT" })),
  },
  "there is no checkpoint": {
    note: "streaming-checkpoint-location-not-specified",
    says: "after `.writeStream`",
    mistake: async (lab) =>
      ignoring(
        lab.request("startStream", {
          input: await lab.cloudFiles(DECLARED, SCHEMA),
          target: { table: "t" },
          options: {},
        }),
      ),
  },
  "a live stream is awaited": {
    note: "endless-stream",
    says: "availableNow=True",
    async mistake(lab) {
      const run = await lab.start(await lab.cloudFiles(DECLARED, SCHEMA), { trigger: undefined });
      await Promise.all([lab.request("awaitStream", run), lab.request("stopStreams", {})]);
    },
  },
  "serverless is given no trigger": {
    note: "infinite-streaming-trigger-not-supported",
    says: "availableNow=True",
    before: (lab) => lab.request("setCompute", { compute: "serverless" }),
    mistake: (lab) => ignoring(load(lab, {}, { trigger: undefined })),
  },
  "the table is read before the load has ended": {
    note: "stale-count",
    says: "awaitTermination()",
    async mistake(lab) {
      await lab.start(await lab.cloudFiles(DECLARED, SCHEMA));
      await lab.sql("SELECT count(*) FROM bronze");
      await lab.request("finishCell", {});
    },
  },
  "a stream's failure is caught": {
    note: "stream-failure-caught",
    says: "Databricks would still fail this cell",
    async mistake(lab) {
      lab.context.session.temporaryViews.s = await lab.cloudFiles(DECLARED, SCHEMA);
      await ignoring(lab.load(parseQuery("SELECT store::int AS n FROM s")));
      lab.notes.length = 0;
      await lab.request("finishCell", {});
    },
  },
  "a streaming table lacks STREAM": {
    note: "create-append-once-flow-from-batch-query-not-allowed",
    says: "FROM STREAM read_files",
    mistake: (lab) => ignoring(lab.sql(`CREATE STREAMING TABLE t AS SELECT * FROM read_files('${IN}')`)),
  },
  "a streamed table is updated": {
    note: "delta-source-table-ignore-changes",
    says: "skipChangeCommits",
    before: (lab) =>
      load(lab).then(() =>
        lab.sql("CREATE STREAMING TABLE s AS SELECT * FROM STREAM bronze; UPDATE bronze SET id = 5"),
      ),
    mistake: (lab) => ignoring(lab.sql("REFRESH TABLE s")),
  },
};

test.each(Object.entries(PITFALLS))("a note when %s", async (_, { note, says, before, mistake }) => {
  const lab = await streamLab();
  await lab.land({ "a.csv": A });
  await before?.(lab);
  lab.notes.length = 0;
  await mistake(lab);
  expect(lab.notes).toContainEqual({ id: note || expect.any(String), text: expect.stringContaining(says) });
  expect(lab.noteIds()).toHaveLength(1);
});

test.each<[string, (lab: StreamLab) => Promise<unknown>]>([
  ["the same bytes are put again", (lab) => lab.land({ "a.csv": A }).then(() => load(lab))],
  [
    "both are reset",
    (lab) =>
      lab
        .sql("DROP TABLE bronze")
        .then(() => lab.remove(CHECKPOINT))
        .then(() => load(lab)),
  ],
  [
    "the table is emptied and the checkpoint reset",
    (lab) =>
      lab
        .sql("TRUNCATE TABLE bronze")
        .then(() => lab.remove(CHECKPOINT))
        .then(() => load(lab)),
  ],
  [
    "a second stream feeds the table from other files",
    async (lab) => {
      await lab.land({ "b.txt": "id,store\n2,south" });
      await load(lab, { pathGlobFilter: "*.txt" }, { options: { checkpointLocation: `${CHECKPOINT}2` } });
    },
  ],
  ["strings are asked for", (lab) => lab.cloudFiles({ "cloudFiles.inferColumnTypes": "false" })],
  [
    "a crash is simulated and the load restarted",
    async (lab) => {
      await lab.land({ "b.csv": "id,store\n2,south" });
      await lab.request("armCrash", { step: "afterTableCommit" });
      await ignoring(load(lab));
      await load(lab, {}, MERGE);
    },
  ],
])("no note when %s", async (_, work) => {
  const lab = await streamLab();
  await lab.land({ "a.csv": A });
  await load(lab);
  await work(lab);
  await lab.sql("SELECT * FROM bronze");
  await lab.request("finishCell", {});
  expect(lab.notes).toEqual([]);
});

test("a single VARIANT column is not said to be a string", async () => {
  const lab = await streamLab();
  await lab.land({ "a.json": '{"id":1}' });
  await lab.load(await lab.cloudFiles({ "cloudFiles.format": "json", singleVariantColumn: "data" }));
  expect(lab.noteIds()).toEqual([]);
});

test("an INSERT that reads again what CREATE TABLE AS read gets a note", async () => {
  const lab = await streamLab();
  await lab.land({ "a.csv": "id\n1" });
  const query = `SELECT * FROM read_files('${IN}')`;
  await lab.sql(`CREATE TABLE t AS ${query}; INSERT INTO t ${query}`);
  expect(lab.noteIds()).toEqual(["batch-rereads-files"]);
});
