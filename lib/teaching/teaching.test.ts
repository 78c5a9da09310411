import { unzipSync, zipSync } from "fflate";
import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { decodeText, encodeText } from "@/lib/common/text";
import { COURSE } from "@/lib/lessons/course";
import { parseLesson } from "@/lib/lessons/format/parse";
import { landPracticeFile, practiceSeed } from "@/lib/lessons/landing";
import { freshLesson } from "@/lib/lessons/open-lesson";
import { checkedSnapshot, NO_PROGRESS, progressOf } from "@/lib/lessons/progress";
import { newCell } from "@/lib/notebook/cells";
import { printSource } from "@/lib/notebook/formats/source";
import { createNotebookStore } from "@/lib/notebook/store";
import { MemoryBackend } from "@/lib/storage/memory-backend";
import { testEngine } from "@/lib/testing/engine";
import { nodePlatform } from "@/lib/testing/node-platform";
import { keepSettingsInStep } from "./draft-settings";
import { cellAtLine, draftOf, readDraft } from "./drafts";
import { lessonDigest, makeHandIn } from "./hand-in";
import { lessonInFragment, lessonLink, MAX_LINK_CHARACTERS, studentCopy } from "./hand-out";
import { Reviewer, type ClassReview } from "./review";
import { commonErrors, gradebookCsv, stuckSteps, verdictOf, wrongPredictions } from "./summary";
import { TEMPLATES, withTemplate } from "./templates";

const notebook = (...sources: string[]) => ({
  language: "python" as const,
  cells: sources.map((source) => newCell(source)),
});

const SOURCE = printSource(
  notebook(
    "%md\n# Orders\n<!--\n@lesson 1\n@id orders\n@teacher Secret note\n-->",
    `%md\n## Load\n<!--\n@practice /tmp/in\n@predict How many tables?\n  SELECT 1\n@check Rows = {{practice.rows}}\n  SELECT count(*) FROM orders\n@solution\n  secret_solution()\n-->`,
    "# Your code",
  ),
);

describe("writing", () => {
  test("any notebook becomes a lesson with a step for each code cell", () => {
    const draft = readDraft(draftOf("Mine", notebook("a = 1", "%md\nProse", "b = 2")));
    expect(draft).toMatchObject({ lesson: { title: "Mine", steps: [{}, { title: "Step 1" }, { title: "Step 2" }] } });
  });

  test("every template leaves a well-formed lesson, once its exercise has a check", () => {
    let draft = draftOf("Mine", notebook("a = 1"));
    const code = draft.cells.at(-1)!.id;
    for (const template of TEMPLATES) draft = { ...draft, cells: withTemplate(draft, code, template).cells };
    expect(parseLesson(printSource(draft)).steps[1]).toMatchObject({
      checks: [{ expected: "5" }],
      cells: [{}, { source: "# Your code here", solution: "a = 1", isDefinition: true }],
    });
  });

  test("a draft's name and compute follow its text, and its text follows them", () => {
    const draft = draftOf("file name", notebook("%md\n# Orders\n<!--\n@lesson 1\n@compute serverless\n-->", "a = 1"));
    expect(draft).toMatchObject({ name: "Orders", compute: "serverless" });
    const store = createNotebookStore({ ...draft, name: "Stale", compute: "classic" });
    const { updateNotebook, setSource } = store.actions;
    const both = () => {
      const { name, compute } = store.getState().notebook;
      const lesson = parseLesson(printSource(store.getState().notebook));
      return [name, compute, lesson.title, lesson.compute];
    };

    keepSettingsInStep(store);
    expect(both()).toEqual(["Orders", "serverless", "Orders", "serverless"]);
    updateNotebook({ name: "" });
    expect(both()).toEqual(["", "serverless", "Orders", "serverless"]);
    updateNotebook({ name: "Costs in $& " });
    updateNotebook({ compute: "classic" });
    expect(both()).toEqual(["Costs in $& ", "classic", "Costs in $&", "classic"]);
    setSource(draft.cells[0].id, "%md\n# Returns\n<!-- @lesson 1 -->");
    updateNotebook({ compute: "serverless" });
    expect(both()).toEqual(["Returns", "serverless", "Returns", "serverless"]);
    setSource(draft.cells[0].id, "%md\n# Refunds\n<!-- @lesson 1 -->");
    expect(both()).toEqual(["Refunds", "classic", "Refunds", "classic"]);
  });

  test("a malformed draft names the line, and the line leads to its cell", () => {
    const draft = draftOf("Mine", notebook("a = 1", "%md\n<!-- @chek -->"));
    const { problem } = readDraft(draft) as any;
    expect(problem.text).toContain("Did you mean @check?");
    expect(draft.cells[cellAtLine(draft, problem.line)].source).toContain("@chek");
  });
});

describe("handing out", () => {
  test("a link carries the student's copy and nothing of the teacher's", async () => {
    const carried = await lessonInFragment(new URL(await lessonLink(SOURCE, "https://school.example")).hash);
    expect(carried).toBe(studentCopy(SOURCE));
    expect(carried).not.toMatch(/secret/i);
    expect(lessonDigest(carried!)).toBe(lessonDigest(SOURCE));
  });

  test("a link that was cut short says so", async () => {
    const { hash } = new URL(await lessonLink(SOURCE, "https://school.example"));
    await expect(lessonInFragment(hash.slice(0, -12))).rejects.toThrow("cut short");
  });

  test.each(COURSE.map(({ id }) => id))("%s fits in a link", async (id) => {
    const link = await lessonLink(readFileSync(`public/lessons/${id}.py`, "utf8"), "https://school.example");
    expect(link.length).toBeLessThan(MAX_LINK_CHARACTERS);
  });
});

describe("reviewing", () => {
  async function handIn(student: string, { rows = "", seedName = student, source = SOURCE, work = {} } = {}) {
    const engine = await testEngine();
    const { lesson, notebook } = freshLesson("key", studentCopy(source));
    const step = lesson.steps[1];
    const seed = practiceSeed(lesson, step, seedName, 0);
    await landPracticeFile(engine, lesson, step, seed);
    await engine.sql(`CREATE TABLE orders AS SELECT * FROM read_files('/tmp/in', format => 'csv') ${rows}`);
    await engine.request("takeSnapshot", { name: checkedSnapshot(step) });
    await engine.sql("DROP TABLE orders");
    const steps = {
      [step.id]: { ...progressOf(NO_PROGRESS, step), attempts: 1, mark: { isPassed: true, seed }, ...work },
    };
    const { name, bytes } = await makeHandIn(
      engine,
      { lesson, source, progress: { ...NO_PROGRESS, student, steps } },
      notebook,
    );
    return new File([bytes as BlobPart], name);
  }

  async function edited(file: File, edit: (json: any) => void) {
    const parts = unzipSync(new Uint8Array(await file.arrayBuffer()));
    const json = JSON.parse(decodeText(parts["bronze-lab-hand-in.json"]));
    edit(json);
    return new File(
      [zipSync({ ...parts, "bronze-lab-hand-in.json": encodeText(JSON.stringify(json)) }) as BlobPart],
      "edited.handin",
    );
  }

  let reviewer: Reviewer;
  let review: ClassReview;
  afterAll(() => reviewer.dispose());
  beforeAll(async () => {
    const right = await handIn("Right");
    const struggle = {
      hintsUsed: 2,
      errors: [{ name: "NameError", count: 3 }],
      answers: [{ guess: "2", actual: "1" }],
    };
    const files = [
      right,
      await handIn("=Claims a pass", { rows: "LIMIT 1", work: struggle }),
      await handIn("Borrower", { seedName: "Right" }),
      new File([right], "again.handin"),
      new File([right.slice(0, 500)], "cut.handin"),
      await handIn("Elsewhere", { source: SOURCE.replace("@id orders", "@id other") }),
      await edited(right, (json) => (json.version = 2)),
    ];
    reviewer = new Reviewer(await nodePlatform(new MemoryBackend(), () => undefined), SOURCE);
    for (const file of files) review = await reviewer.add(file);
  });

  test("marks come from the snapshots, whatever the file claims", () => {
    const marks = review.students.map(({ record, progress, remarks }) => [
      record.student,
      verdictOf(progress, review.lesson.steps[1]),
      ...remarks,
    ]);
    expect(marks).toEqual([
      ["=Claims a pass", "failed"],
      ["Borrower", "passed", "The practice file in “Load” was made for another name."],
      ["Right", "passed"],
    ]);
  });

  test("duplicate, damaged, wrong-lesson and newer files are named", () => {
    expect(review.problems.map(({ file, text }) => `${file}: ${text}`)).toEqual([
      expect.stringMatching(/^again.handin: It is a duplicate/),
      expect.stringMatching(/^cut.handin: .*damaged/),
      expect.stringMatching(/^Elsewhere - Orders.handin: It is for another lesson/),
      expect.stringMatching(/^edited.handin: .*newer version/),
    ]);
  });

  test("the class is summed up, and a name cannot become a formula", () => {
    expect(stuckSteps(review)).toEqual([{ label: "Load", students: 1, detail: "1 did not pass" }]);
    expect(commonErrors(review)).toEqual([{ label: "NameError", students: 1 }]);
    expect(wrongPredictions(review)).toEqual([{ label: "How many tables?", students: 1, detail: "Said 2; it was 1" }]);
    expect(gradebookCsv(review).split("\r\n")[1]).toMatch(/^'=Claims a pass,0,1,0,1,2,0,\d{4}-/);
  });
});
