import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createNotebookStore } from "@/lib/notebook/store";
import { testLab, type TestLab } from "@/lib/testing/lab";
import { allPassed, runChecks } from "./checks/run-checks";
import { Guide, lostDefinitions, seedOf } from "./guide";
import { cellsOf } from "./lesson";
import { freshLesson, type OpenedLesson } from "./open-lesson";
import { checkedSnapshot, progressOf, tally } from "./progress";
import { isEdited } from "./working-copy";

const FIXTURE = readFileSync("lib/lessons/fixtures/format-1.py", "utf8");
const [DEFINITION, LOAD, EXERCISE] = ["load-the-file.1", "load-the-file.2", "load-your-own-file.1"];

let lab: TestLab;
beforeAll(async () => void (lab = await testLab()));
afterAll(() => lab.close());

async function open(resumed?: OpenedLesson) {
  if (!resumed) await lab.kernel.request("resetWorkspace", {});
  const opened = resumed ?? freshLesson("test", FIXTURE);
  const notebook = createNotebookStore(opened.notebook);
  const guide = new Guide(notebook, opened);
  onTestFinished(notebook.actions.attach(lab.kernel));
  guide.follow();
  const { lesson } = opened;
  const [, loading, practising] = lesson.steps;
  const progress = (step = loading) => progressOf(guide.store.getState().progress, step);
  const write = (id: string, source: string) => (
    notebook.actions.setSource(id, source),
    notebook.actions.runCells([id])
  );
  return { notebook, guide, lesson, loading, practising, progress, write };
}

const rows = async () => (await lab.run("%sql SELECT count(*) FROM orders")).table?.rows[0][0];

test("Run all checks the steps that only run, and leaves an untouched exercise untried", async () => {
  const { notebook, guide, lesson, loading, practising, progress } = await open();
  guide.predict(loading, loading.predictions[0], "0");
  expect(await notebook.actions.runAll()).toBe("ok");
  guide.predict(loading, loading.predictions[0], "1");

  expect(progress()).toMatchObject({ attempts: 1, mark: { isPassed: true }, answers: [{ guess: "0", actual: "1" }] });
  expect(progress(practising).attempts).toBe(0);
  expect(tally(lesson, guide.store.getState().progress)).toEqual({ done: 1, total: 2 });
});

test("an exercise records errors, attempts and help, and its mark can be recomputed after later changes", async () => {
  const { notebook, guide, lesson, practising, progress, write } = await open();
  await notebook.actions.runAll();
  const anonymous = seedOf(guide.store.getState(), practising);
  guide.setStudent("Ada");
  await write(EXERCISE, "lod()");
  await write(EXERCISE, "load()");
  expect(progress(practising).results).toMatchObject([{ found: "null", advice: "The file has not been loaded." }]);

  for (let click = 0; click < 3; click++) guide.showHint(practising);
  await guide.landPractice(practising);
  await notebook.actions.runCells([EXERCISE]);
  guide.showSolution(practising);
  const { mark, ...rest } = progress(practising);
  expect(rest).toMatchObject({
    attempts: 2,
    hintsUsed: 2,
    sawSolution: false,
    errors: [{ name: "NameError", count: 1 }],
  });
  expect(mark?.seed).not.toBe(anonymous);

  guide.anotherPractice(practising);
  await write(EXERCISE, `spark.sql("DELETE FROM orders")`);
  expect(allPassed(progress(practising).results)).toBe(false);
  expect(progress(practising).mark).toEqual({ isPassed: true, seed: mark?.seed });
  await lab.kernel.request("restoreSnapshot", { name: checkedSnapshot(practising) });
  expect(allPassed(await runChecks(lab.kernel, lesson, practising, mark?.seed))).toBe(true);
});

test("restarting a step restores the files, the checkpoint and the table", async () => {
  const { notebook, guide, loading, practising, progress, write } = await open();
  await notebook.actions.runAll();
  await guide.landPractice(practising);
  await write(EXERCISE, "load()");
  expect(await rows()).toBeGreaterThan(2);

  await guide.restartStep(practising);
  expect([await rows(), progress(practising).mark, progress().mark]).toEqual([2, undefined, { isPassed: true }]);
  await guide.restartStep(loading);
  expect(await rows()).toBeUndefined();
  await notebook.actions.runCells([DEFINITION, LOAD]);
  expect([await rows(), progress().attempts]).toEqual([2, 2]);
});

test("after a reload only the definitions run again", async () => {
  const before = await open();
  await before.notebook.actions.runAll();
  await lab.run("del load");

  const { notebook, guide } = await open({
    ...before.guide.store.getState(),
    notebook: before.notebook.getState().notebook,
  });
  const lost = () => lostDefinitions(guide.store.getState(), notebook.getState().runs);
  expect(lost()).toEqual([DEFINITION]);
  await guide.rebuild();
  expect([lost(), Object.keys(notebook.getState().runs)]).toEqual([[], [DEFINITION]]);
  expect(await notebook.actions.runCells([LOAD])).toBe("ok");
});

test("variables count as lost when a worker is replaced", async () => {
  const { notebook, guide } = await open();
  await notebook.actions.runAll();
  notebook.setState({ kernelState: { phase: "starting", label: "Starting Python", fraction: 0 } });
  expect(lostDefinitions(guide.store.getState(), notebook.getState().runs)).toEqual([DEFINITION]);
});

test("edits to the lesson's cells are marked and can be undone, and the learner's own code is kept", async () => {
  const { notebook, guide, lesson, loading } = await open();
  const cells = () => notebook.getState().notebook.cells;
  notebook.actions.setSource(EXERCISE, "mine()");
  notebook.actions.addCell({ after: LOAD }, "added()");
  const own = cells().map(({ source }) => source);
  expect(isEdited(cellsOf(lesson), cells())).toBe(false);

  notebook.actions.setSource(LOAD, "changed()");
  notebook.actions.deleteCell(DEFINITION);
  expect(isEdited(cellsOf(lesson), cells())).toBe(true);
  guide.restoreCells(loading);
  expect(cells().map(({ source }) => source)).toEqual(own);
});
