import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { testLab, type TestLab } from "@/lib/testing/lab";
import { CHEAT_SHEET } from "./cheat-sheet";
import { runChecks } from "./checks/run-checks";
import { COURSE } from "./course";
import { parseLesson } from "./format/parse";
import { printLesson } from "./format/print";
import { GLOSSARY } from "./glossary";
import { cellsOf, isExercise } from "./lesson";
import { validateLesson } from "./validate";

/** Each prediction's real value, and the notes that a lesson provokes on purpose, by step. */
const EXPECTED: Record<string, { answers: string[]; notes: Record<string, string[]> }> = {
  "first-load": {
    answers: ["5", "3", "It was kept, with a null quantity", "8", "2", "10", "2", "2", "71.00", "0", "6", "2", "51.00"],
    notes: {},
  },
  "json-inference": { answers: ["string", "1", "bigint"], notes: { "load-without-a-schema": ["all-strings"] } },
  "two-ways": {
    answers: ["140000", "200", "5", "14", "7"],
    notes: {
      "delete-the-checkpoint": ["checkpoint-deleted"],
      "a-new-column-appears": ["schema-evolved", "stream-failure-caught"],
    },
  },
  "schema-evolution": {
    answers: ["none", "3", "3", "51"],
    notes: {
      "let-the-files-drift": [
        "fields-dropped",
        "new-column-refused",
        "schema-evolved",
        "stream-failure-caught",
        "values-became-null",
      ],
      "see-what-is-rescued": ["name-in-other-case"],
    },
  },
  "break-it": {
    answers: ["4", "4", "8", "10", "4", "0", "20", "60"],
    notes: {
      "mistake-1-delete-the-checkpoint": ["checkpoint-deleted"],
      "mistake-2-drop-the-table": ["table-dropped"],
      "mistake-3-overwrite-a-file": ["file-overwritten"],
      "mistake-4-send-the-same-rows-again": ["file-resent"],
      "challenge-mend-the-ledger": ["checkpoint-deleted", "file-overwritten"],
    },
  },
  "bronze-to-silver": {
    answers: ["9", "It is still listed", "10", "34.00"],
    notes: { "load-bronze": ["file-resent"] },
  },
};

let lab: TestLab;
beforeAll(async () => void (lab = await testLab()));
afterAll(() => lab.close());

async function emptyWorkspace() {
  await lab.kernel.request("resetWorkspace", {});
  await lab.run("%sql USE workspace.default");
}

describe.each(COURSE)("$title", ({ id, title }) => {
  const source = readFileSync(`public/lessons/${id}.py`, "utf8");
  const lesson = parseLesson(source);

  test("matches the course, links to real terms, and ends with a challenge and a recap", () => {
    expect(lesson).toMatchObject({ id, title });
    const linked = [...source.matchAll(/\/glossary\/#([\w-]+)/g)].map((match) => match[1]);
    expect(GLOSSARY.map((term) => term.id)).toEqual(expect.arrayContaining(linked));
    expect(lesson.steps.filter(isExercise).some((step) => step.title.startsWith("Challenge"))).toBe(true);
    expect(lesson.steps.at(-1)?.title).toBe("Recap");
    expect(printLesson(source, { withSolutions: true })).toBe(source);
  });

  test("passes with its solutions, and fails with each starter and wrong answer", async () => {
    const reports = await validateLesson(lab.kernel, lesson);
    expect(reports.flatMap(({ problems }) => problems)).toEqual([]);
    const notes = reports.flatMap(({ step, outputs }) => {
      const ids = outputs.filter((output) => output.kind === "note").map(({ note }) => note.id);
      return ids.length > 0 ? [[step.id, [...new Set(ids)].sort()]] : [];
    });
    expect({ answers: reports.flatMap(({ answers }) => answers), notes: Object.fromEntries(notes) }).toEqual(
      EXPECTED[id],
    );
  }, 120_000);

  test("runs untouched, each cell twice, and can then be rebuilt and solved", async () => {
    await emptyWorkspace();
    const code = cellsOf(lesson).filter(({ isCode }) => isCode);
    for (const { source: cell, line } of code.flatMap((each) => [each, each])) {
      expect((await lab.run(cell)).error, `line ${line}`).toBeUndefined();
    }
    const filesBefore = lab.files().walk("/");
    for (const cell of code.filter(({ isDefinition }) => isDefinition)) await lab.run(cell.source);
    expect(lab.files().walk("/")).toEqual(filesBefore);

    for (const step of lesson.steps.filter((each) => isExercise(each) && !each.practiceFolder)) {
      for (const cell of step.cells.filter(({ isCode }) => isCode)) await lab.run(cell.solution ?? cell.source);
      expect((await runChecks(lab.kernel, lesson, step)).filter(({ isPassed }) => !isPassed)).toEqual([]);
    }
  }, 120_000);
});

test("validation names the line of a starter that passes, a wrong answer that passes and a solution that fails", async () => {
  const fixture = readFileSync("lib/lessons/fixtures/format-1.py", "utf8");
  const problemsOf = async (source: string) =>
    (await validateLesson(lab.kernel, parseLesson(source))).flatMap(({ problems }) => problems);
  expect(await problemsOf(fixture)).toEqual([]);

  const broken = fixture
    .replace("# Load the file.", "load()")
    .replace("  load\n", "  load()\n")
    .replace("range(2)", "rang(2)");
  expect(await problemsOf(broken)).toEqual([
    { line: 85, text: "The starter already passes the step's checks." },
    { line: 79, text: "This wrong answer passes the step's checks." },
    { line: 85, text: expect.stringMatching(/^The solution for this cell fails: NameError/) },
    { line: 68, text: expect.stringMatching(/^Revenue from your file: found null, expected \d/) },
  ]);
});

test("the cheat sheet's code runs", async () => {
  await emptyWorkspace();
  await lab.kernel.request("setCompute", { compute: "classic" });
  await lab.run("%sql CREATE VOLUME lab");
  await lab.run(`dbutils.fs.put("/Volumes/workspace/default/lab/orders/a.csv", "quantity\\n1\\ntwo\\n")`);
  for (const topic of CHEAT_SHEET) {
    if ("code" in topic) expect((await lab.run(topic.code, topic.language)).error).toBeUndefined();
  }
  const counts =
    "%sql SELECT (SELECT count(*) FROM bronze), (SELECT count(*) FROM copied), (SELECT count(*) FROM streamed)";
  expect((await lab.run(counts)).table?.rows).toEqual([[2, 2, 2]]);
});

test("the manual's example is a valid lesson", async () => {
  const [, example] = /```python\n([^]*?)```/.exec(readFileSync("docs/lesson-format.md", "utf8"))!;
  const reports = await validateLesson(lab.kernel, parseLesson(example));
  expect(reports.at(-1)).toMatchObject({ problems: [], answers: ["2"] });
});
