import type { Browser } from "@playwright/test";
import { unzipSync, zipSync } from "fflate";
import { expectAccessible } from "./support/accessibility";
import { expect, test, watchForProblems } from "./support/fixture";
import { fileOf, Lab } from "./support/lab";

const FOLDER = "/Volumes/workspace/default/raw/orders";
const SOLUTION = `spark.read.option("header", True).csv("${FOLDER}").write.mode("overwrite").saveAsTable("orders")`;

async function newProfile(browser: Browser, baseURL: string, problems: string[][]) {
  const context = await browser.newContext();
  problems.push(watchForProblems(context, baseURL));
  return new Lab(await context.newPage());
}

/** Chooses a template for the selected cell and replaces its example. */
async function addDirective(teacher: Lab, template: string | RegExp, text?: string) {
  await teacher.cells
    .filter({ has: teacher.page.getByRole("button", { name: /^Run cell/ }) })
    .first()
    .focus();
  await teacher.choose("Add to the lesson", template);
  await expect(teacher.page.locator(".monaco-editor textarea:focus")).toBeAttached();
  if (text) {
    await teacher.page.keyboard.press("ControlOrMeta+a");
    await teacher.page.keyboard.insertText(`%md\n<!--\n${text}\n-->`);
  }
  await teacher.page.keyboard.press("Escape");
}

async function attend(student: Lab, name: string, code: string, guess: string) {
  const { page } = student;
  await page.getByLabel(/^Your name/).fill(name);
  await student.button("Start the lesson").click();
  await expect(student.button("Show the solution")).toHaveCount(0);
  await page.getByRole("textbox", { name: /How many columns/ }).fill(guess);
  await student.button("Land this file").click();
  const file = await page.getByRole("group", { name: "Practice file" }).locator("pre").innerText();
  await student.run(await student.write(student.cell("Your code here"), code));
  await expect(page.getByRole("group", { name: "Checks" }).getByRole("status")).toHaveText(
    code === SOLUTION ? "Passed" : "Not yet",
  );
  await student.button("Hand in").click();
  const handIn = await student.downloaded(() => student.button("Download my hand-in").click());
  await page.context().close();
  return { file, handIn };
}

function withPassClaimed({ name, buffer }: ReturnType<typeof fileOf>) {
  const parts = unzipSync(buffer);
  const manifest = Buffer.from(parts["bronze-lab-hand-in.json"]).toString();
  expect(manifest).toContain('"isPassed":false');
  const claimed = manifest.replaceAll('"isPassed":false', '"isPassed":true');
  return fileOf(name, zipSync({ ...parts, "bronze-lab-hand-in.json": Buffer.from(claimed) }));
}

test("a teacher writes, hands out, presents and reviews a lesson that three students take", async ({
  lab: teacher,
  page,
  browser,
  baseURL,
}) => {
  await teacher.open([SOLUTION], "Load the orders");
  await page.goto("teach/");
  await expectAccessible(page);
  await teacher.choose("New lesson", /Load the orders/);
  await addDirective(teacher, /^Exercise/);
  await expect(page.getByText(/^Line \d+: This step has an exercise, so it needs a @check/)).toBeVisible();
  await addDirective(
    teacher,
    "Check",
    `@practice ${FOLDER}\n@check Rows = {{practice.rows}}\n  SELECT count(*) FROM orders`,
  );
  await addDirective(teacher, "Prediction", "@predict How many columns?\n  SELECT 4");
  await addDirective(teacher, /^Teacher/, "@teacher Ask about the header.");
  await expectAccessible(page);

  await teacher.button("Validate").click();
  await expect(page.getByText(/^The lesson is sound/)).toBeVisible();
  await teacher.button("Close").click();
  await teacher.button("Preview as a student").click();
  await expect(page.getByRole("textbox", { name: /How many columns/ })).toBeVisible();
  await teacher.button("Back to writing").click();
  await teacher.button("Hand out").click();
  const link = await page.getByLabel("Link to the lesson").inputValue();
  const handOut = await teacher.downloaded(() => teacher.button("Students’ file").click());
  expect(handOut.buffer.toString()).not.toMatch(/saveAsTable|Ask about/);

  await page.goto("teach/");
  const row = page.getByRole("listitem").filter({ hasText: "Load the orders" });
  await row.getByRole("link", { name: "Present" }).click();
  await expect(page.getByRole("navigation", { name: "Steps" })).toHaveText("1 of 2");
  await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("region", { name: "Step 1" })).toBeVisible();
  await expect(page.getByText("Ask about the header.")).toBeHidden();
  await teacher.button("Notes").click();
  await expect(page.getByText("Ask about the header.")).toBeVisible();
  await expectAccessible(page);
  await teacher.button("Reset").click();
  await teacher.button("Reset the presentation").click();
  await expect(page.getByRole("navigation", { name: "Steps" })).toHaveText("1 of 2");
  await page.goto("teach/");

  const problems: string[][] = [];
  const wrongCode = SOLUTION.replace('.option("header", True)', "");
  let student = await newProfile(browser, baseURL!, problems);
  await student.page.goto(link);
  const right = await attend(student, "Student A", SOLUTION, "3");
  student = await newProfile(browser, baseURL!, problems);
  await student.page.goto("open/");
  await student.page.getByLabel("Lesson file").setInputFiles(handOut);
  const wrong = await attend(student, "Student B", wrongCode, "4");
  student = await newProfile(browser, baseURL!, problems);
  await student.page.goto(link);
  const editor = await attend(student, "=Student C", wrongCode, "4");
  expect(new Set([right.file, wrong.file, editor.file]).size).toBe(3);
  expect(problems.flat()).toEqual([]);

  await row.getByRole("link", { name: "Review" }).click();
  const others = [
    fileOf("again.handin", right.handIn.buffer),
    fileOf("cut.handin", wrong.handIn.buffer.subarray(0, 300)),
  ];
  await page
    .getByLabel("Hand-ins", { exact: true })
    .setInputFiles([right.handIn, wrong.handIn, withPassClaimed(editor.handIn), ...others]);
  await expect(page.getByRole("status", { name: "Review" })).toHaveText("Marked 3 hand-ins");
  await expect(page.getByRole("row")).toContainText([
    "Step 1",
    "=Student C0 of 1",
    "Student A1 of 1",
    "Student B0 of 1",
  ]);
  await expect(page.getByText(/2 files were set aside/)).toContainText(
    /again.handin: It is a duplicate.*cut.handin: .*damaged/,
  );
  await expect(page.getByRole("region", { name: "Where most were stuck" })).toContainText("2 did not pass");
  await expect(page.getByRole("region", { name: "Wrong predictions" })).toContainText("Said 3; it was 4");
  await expectAccessible(page);
  const gradebook = await teacher.downloaded(() => teacher.button("Gradebook CSV").click());
  expect(gradebook.buffer.toString()).toMatch(/\r\n'=Student C,0,1,0,.*\r\nStudent A,1,1,1,.*\r\nStudent B,0,1,0,/);

  await teacher.button("=Student C").click();
  await expect(page.getByRole("group", { name: "Checks" }).getByRole("status")).toHaveText("Not yet");
  await expect(teacher.code(teacher.cell("saveAsTable"))).toHaveValue(wrongCode);
  await expect(teacher.button("Run all")).toHaveCount(0);
  await page.getByRole("tab", { name: "Catalog" }).click();
  await expect(page.getByRole("tabpanel")).toContainText("orders");
});

test("all work moves to another computer, and one action clears it", async ({ lab, page, browser, baseURL }) => {
  await lab.open(
    ['spark.range(7).write.saveAsTable("carried")', 'print("rows", spark.table("carried").count())'],
    "Travelling",
  );
  await lab.runAll();
  await page.goto("./");
  const everything = await lab.downloaded(() => lab.button("Export everything").click());

  const problems: string[][] = [];
  const other = await newProfile(browser, baseURL!, problems);
  await other.page.goto("./");
  await other.page.getByLabel("Import everything").setInputFiles(everything);
  await other.button("Replace everything").click();
  await other.page.getByRole("link", { name: /Travelling/ }).click();
  await expect(other.output(other.cell(2))).toHaveText("rows 7");
  await other.run(
    await other.write(other.cell(2), 'print("sum", spark.sql("SELECT sum(id) FROM carried").first()[0])'),
  );
  await expect(other.output(other.cell(2))).toHaveText("sum 21");

  await other.page.goto("./");
  await other.button("Clear this computer").click();
  await Promise.all([other.page.waitForEvent("load"), other.button("Clear everything").click()]);
  await expect(other.page.getByLabel("Import notebook", { exact: true })).toBeAttached();
  await expect(other.page.getByRole("link", { name: /Travelling/ })).toHaveCount(0);
  const left = await other.page.evaluate(async () => [
    ...(await Array.fromAsync((await navigator.storage.getDirectory()).keys())),
    ...(await indexedDB.databases()).map(({ name }) => name),
  ]);
  expect(left).toEqual(["bronze-lab-notebooks"]);
  expect(problems.flat()).toEqual([]);
  await other.page.context().close();
});
