import { expect, test } from "vitest";
import { filter, project, star } from "@/lib/sql/plan/build";
import { parseExpression } from "@/lib/sql/parser/parse";
import { CHECKPOINT, IN, streamLab, type StreamLab } from "@/lib/testing/streams";

const OPTIONS = { header: "true", rescuedDataColumn: "_rescued_data", pathGlobFilter: "*.csv" };
const COPY = `COPY INTO copied FROM '${IN}' FILEFORMAT = CSV PATTERN = '*.csv'
  FORMAT_OPTIONS ('header' = 'true') COPY_OPTIONS ('mergeSchema' = 'true')`;

const stream = (lab: StreamLab) => lab.cloudFiles(OPTIONS, "id INT, n INT");
const newestId = async (lab: StreamLab) => (await lab.request("listPipelines", {})).pipelines[0].id;

async function picture(lab: StreamLab, moment = {}) {
  const drawn = (await lab.request("pipelinePicture", { id: await newestId(lab), ...moment }))!;
  return {
    ...drawn,
    files: drawn.landing.files.map(({ name, status, batch }) => [name, status, batch].join(" ").trim()),
  };
}

async function litIds(lab: StreamLab, name: string) {
  const { table, lit, precision } = (await lab.request("pipelineRows", {
    id: await newestId(lab),
    file: `${IN}/${name}`,
  }))!;
  return [precision, ...lit.map((index) => table.rows[index][0])];
}

async function twoRuns(run: (lab: StreamLab) => Promise<unknown> = async (lab) => lab.load(await stream(lab))) {
  const lab = await streamLab();
  await lab.land({ "a.csv": "id,n\n1,1\n2,2", "b.csv": "id,n\n3,3" });
  await run(lab);
  await lab.land({ "c.csv": "id,n\n4,two\n\n5,5\n6,two" });
  await run(lab);
  return lab;
}

test("after a reload it shows every file, batch and version", async () => {
  const first = await twoRuns();
  await first.land({ "a.csv": "changed", "notes.txt": "x", "d.csv": "id,n\n7,7" });
  const lab = await streamLab({ backend: first.backend });
  const { files, landing, checkpoint, sink } = await picture(lab);
  expect(files).toEqual(["d.csv new", "notes.txt skipped", "c.csv loaded 1", "b.csv loaded 0", "a.csv changed 0"]);
  expect(landing.files[1].detail).toBe("Skipped because its name does not match `pathGlobFilter`.");
  expect(checkpoint.batches).toEqual([
    { id: 1, run: 2, stage: "committed", files: 1, rows: 3, version: 2 },
    { id: 0, run: 1, stage: "committed", files: 2, rows: 3, version: 1 },
  ]);
  expect(sink.table).toMatchObject({
    rows: 6,
    rescued: 2,
    versions: [
      { version: 2, rowChange: 3, rescued: 2, batch: 1 },
      { rescued: 0, batch: 0 },
      { operation: "CREATE TABLE" },
    ],
  });
  expect((await picture(lab, { only: "new" })).files).toEqual(["d.csv new"]);
  expect(lab.notes).toEqual([]);
});

test("rescued rows are counted in the table itself once it has been changed", async () => {
  const lab = await twoRuns();
  await lab.sql("UPDATE bronze SET _rescued_data = NULL WHERE id = 4");
  expect((await picture(lab)).sink.table?.rescued).toBe(1);
});

test("it steps back to earlier runs", async () => {
  const lab = await twoRuns();
  const [before, after] = [await picture(lab, { batchCount: 0 }), await picture(lab, { batchCount: 1 })];
  expect([before.files, before.sink.table?.rows]).toEqual([["b.csv new", "a.csv new"], 0]);
  expect([after.files, after.sink.table?.rows, after.batchCount]).toEqual([["b.csv loaded 0", "a.csv loaded 0"], 3, 2]);
});

test.each([
  ["afterPlan", "planned"],
  ["afterWrite", "written"],
  ["afterTableCommit", "inTable"],
] as const)("a crash %s shows as %s", async (step, stage) => {
  const lab = await streamLab();
  await lab.land({ "a.csv": "id,n\n1,1" });
  await lab.request("armCrash", { step });
  expect((await lab.request("listPipelines", {})).crashStep).toBe(step);
  await expect(lab.load(await stream(lab))).rejects.toThrow();
  const { files, checkpoint, run } = await picture(lab);
  expect([files, checkpoint.batches[0].stage, run?.state]).toEqual([["a.csv loading 0"], stage, "failed"]);
});

test("it shows a lost checkpoint and a lost table, and forgets a pipeline that has lost both", async () => {
  const lab = await twoRuns();
  await lab.remove(CHECKPOINT);
  expect(await picture(lab)).toMatchObject({ checkpoint: { exists: false }, landing: { counts: { new: 3 } } });
  await lab.load(await stream(lab));
  expect((await lab.request("listPipelines", {})).pipelines).toHaveLength(1);
  await lab.sql("DROP TABLE bronze");
  expect(await picture(lab, { batchCount: 1 })).toMatchObject({
    sink: { table: undefined },
    landing: { counts: { loaded: 3 } },
  });
  await lab.remove(CHECKPOINT);
  expect((await lab.request("listPipelines", {})).pipelines).toEqual([]);
});

test("a file's rows are found by their place in the batch", async () => {
  const lab = await twoRuns();
  expect([await litIds(lab, "a.csv"), await litIds(lab, "b.csv")]).toEqual([
    ["file", 1, 2],
    ["file", 3],
  ]);
});

test("a lineage column finds them after a rewrite", async () => {
  const lab = await twoRuns(async (each) => {
    const kept = filter(await stream(each), parseExpression("id <> 2"));
    await each.load(project(kept, [star(), parseExpression("_metadata.file_name AS source")]));
  });
  await lab.sql("OPTIMIZE bronze");
  expect(await litIds(lab, "b.csv")).toEqual(["file", 3]);
});

test("when rows were filtered and there is no lineage, it owns up to lighting the batch", async () => {
  const lab = await twoRuns(async (each) => each.load(filter(await stream(each), parseExpression("id <> 2"))));
  expect(await litIds(lab, "b.csv")).toEqual(["batch", 1, 3]);
});

test("a rescued value leads to its own line", async () => {
  const lab = await twoRuns();
  const id = await newestId(lab);
  const { table, rescueColumn } = (await lab.request("pipelineRows", { id, onlyRescued: true }))!;
  const lineOf = (row) => lab.request("sourceLine", { id, rescued: row[rescueColumn], row: [["id", row[0]]] });
  const lines = await Promise.all(table.rows.map(lineOf));
  expect(lines.map((each) => each.lines.find(({ isWanted }) => isWanted))).toMatchObject([
    { number: 2, text: "4,two" },
    { number: 5, text: "6,two" },
  ]);
  await lab.land({ "c.csv": "id,n\n4,2" });
  expect((await lineOf(table.rows[0])).problem).toContain("has changed");
});

test("COPY INTO is drawn from the table's memory", async () => {
  const lab = await twoRuns((each) => each.sql(`CREATE TABLE IF NOT EXISTS copied; ${COPY}`));
  await lab.land({ "c.csv": "changed", "notes.txt": "x", "d.csv": "id,n\n7,7" });
  const { kind, files, checkpoint } = await picture(lab);
  expect([kind, checkpoint.batches.length]).toEqual(["copyInto", 2]);
  expect(files).toEqual(["d.csv new", "notes.txt skipped", "c.csv changed 2", "b.csv loaded 1", "a.csv loaded 1"]);
  expect(await litIds(lab, "b.csv")).toEqual(["file", "3"]);
});

test("the load that ran last comes first", async () => {
  const lab = await twoRuns();
  await lab.sql("CREATE STREAMING TABLE silver AS SELECT * FROM STREAM bronze");
  expect((await lab.request("listPipelines", {})).pipelines).toMatchObject([
    { kind: "streamingTable", from: "bronze", to: "silver" },
    { kind: "stream", from: "in", to: "bronze" },
  ]);
  expect(await picture(lab)).toMatchObject({ landing: { isTable: true }, batchCount: 1, sink: { table: { rows: 6 } } });
});
