import type { Locator, Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { COURSE } from "../lib/lessons/course";
import { expectAccessible } from "./support/accessibility";
import { expect, test } from "./support/fixture";
import { fileOf, Lab } from "./support/lab";

const step = (page: Page, title: string) => page.getByRole("region", { name: title, exact: true });
const checks = (scope: Locator) => scope.getByRole("group", { name: "Checks" });
const verdict = (scope: Locator) => checks(scope).getByRole("status");
const codeCells = (scope: Locator) => scope.getByRole("group", { name: /^Cell \d+, (Python|SQL)/ });
const outline = (page: Page) => page.getByRole("navigation", { name: "Lesson steps" });

async function runStep(lab: Lab, title: string): Promise<Locator> {
  const section = step(lab.page, title);
  await section.waitFor();
  for (const cell of await codeCells(section).all()) await lab.run(cell);
  return section;
}

async function restartStep(lab: Lab, section: Locator) {
  await section.getByRole("button", { name: "Restart this step" }).click();
  await lab.button("Restart the step").click();
  await expect(section.getByRole("button", { name: "Restart this step" })).toBeHidden();
}

test("lesson 1, from the home page to the challenge, with a reload and a restarted step", async ({ page, lab }) => {
  await page.goto("./");
  await page.getByRole("link", { name: "Start lesson 1" }).click();
  for (const title of ["Make a place to work", "Land two files", "Describe the stream"]) await runStep(lab, title);

  await step(page, "Run the first load")
    .getByRole("textbox", { name: /How many rows/ })
    .fill("7");
  const first = await runStep(lab, "Run the first load");
  await expect(first).toContainText("Rows in the table: 5");
  await expect(first).toContainText("You said 7 Real value 5");
  await expect(verdict(first)).toHaveText("Passed");

  await page.reload();
  await lab.button("Rebuild variables").click();
  await lab.ready();
  await expect(first).toContainText("You said 7 Real value 5");
  await expect(outline(page)).toContainText("4 of 13 steps done");

  const second = await runStep(lab, "Load only what is new");
  await expect(lab.output(second)).toContainText(/Rows labelled second_run: 3\s+Rows in the table: 8/);
  await restartStep(lab, second);
  await runStep(lab, "Load only what is new");
  await expect(lab.output(second)).toContainText(/Wrote 87 bytes.*second_run: 3\s+Rows in the table: 8/s);

  const rescued = await runStep(lab, "Find the bad value");
  await expect(rescued).toContainText(/\{"quantity":"two","_file_path":"\/Volumes\/.*\/orders_2026_11_09_c.csv"\}/);
  const third = await runStep(lab, "Run with nothing new");
  await expect(lab.output(third)).toContainText(/Rows labelled third_run: 0\s+Rows in the table: 8/);
  expect((await lab.rows(await runStep(lab, "Check the table in SQL")))[0].slice(-5)).toEqual([
    "8",
    "3",
    "1",
    "8",
    "63.50",
  ]);
  const history = await lab.rows(await runStep(lab, "Read the table's history"));
  expect(history.map((row) => row.find((value) => /^(STREAMING|CREATE)/.test(value)))).toEqual([
    "STREAMING UPDATE",
    "STREAMING UPDATE",
    "CREATE TABLE",
  ]);

  const challenge = step(page, "Challenge: a fourth file");
  const predictions = challenge.getByRole("group", { name: "Predictions" });
  const answers = ["10", "2", "2", "71.00", "0"];
  for (const [index, answer] of answers.entries()) await predictions.getByRole("textbox").nth(index).fill(answer);
  const land = `land("orders_2026_11_09_d.csv", ["109,NORTH,3,2.50", "110,SOUTH,1,free"])`;
  await lab.write(codeCells(challenge).first(), land);
  await runStep(lab, "Challenge: a fourth file");
  await expect(checks(challenge)).toContainText("found 2, expected 0");
  await challenge.getByRole("button", { name: "Show a hint" }).click();
  await expect(checks(challenge).getByText(/^Hint \d of 3/)).toHaveCount(1);
  await expectAccessible(page);

  await restartStep(lab, challenge);
  await lab.write(codeCells(challenge).first(), `${land}; load_new_files("mine")`);
  await runStep(lab, "Challenge: a fourth file");
  await expect(verdict(challenge)).toHaveText("Passed");
  await expect(predictions.getByRole("group")).toContainText(
    answers.map((each) => `You said ${each} Real value ${each}`),
  );
  await expect(challenge).toContainText("One solution");

  const another = step(page, "Try another one");
  const file = another.getByRole("group", { name: "Practice file" }).locator("pre");
  const firstFile = await file.innerText();
  await lab.button("Another one").click();
  await expect(file).not.toHaveText(firstFile);
  await lab.button("Land this file").press("Enter");
  await expect(another.getByRole("group", { name: "Practice file" })).toBeFocused();
  await lab.run(await lab.write(codeCells(another), `load_new_files("more")`));
  await expect(verdict(another)).toHaveText("Passed");
  await expect(page.getByRole("note")).toHaveCount(0);
  await expectAccessible(page);

  await page.getByRole("link", { name: "All lessons" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: COURSE[0].title })).toContainText("11 of 13 steps");
});

for (const { id, title } of COURSE.slice(1)) {
  test(`${title}: runs to the end with its solutions`, async ({ page, lab }) => {
    await page.goto(`lesson/?id=${id}`);
    await outline(page).waitFor();
    const show = lab.button("Show the solution");
    while ((await show.count()) > 0) {
      await show.first().click();
      await lab.button("Replace my code with this").last().click();
    }
    await lab.runAll();
    await expect(outline(page)).toContainText(/^(\d+) of \1 steps done/);

    if (id === "two-ways") {
      const timings = lab.cell("SELECT day, full_seconds");
      await timings.getByRole("button", { name: "Line chart" }).click();
      await expect(timings.locator("canvas")).toBeVisible();
    }
    if (id === "break-it") {
      await expect(step(page, "Crash after the table commit")).toContainText("Crashed at afterTableCommit.");
      await expectAccessible(page);
    }
  });
}

test("an edited lesson is marked, a newer one is announced, and Reset starts it afresh", async ({ page, lab }) => {
  await page.goto("lesson/?id=first-load");
  await lab.runAll();
  await expect(outline(page)).toContainText("10 of 13 steps done");
  await lab.write(lab.cell("import uuid"), "print(1)");
  await expect(page.getByText("Edited", { exact: true })).toBeVisible();

  const newer = readFileSync("public/lessons/first-load.py", "utf8").replace("Four stores", "Five stores");
  await page.route("**/lessons/first-load.py", (route) => route.fulfill({ body: newer }));
  await page.reload();
  await expect(step(page, "Introduction")).toContainText("Four stores");
  await lab.button("Start the new version").click();
  await lab.button("Reset the lesson").click();
  await expect(step(page, "Introduction")).toContainText("Five stores");
  await expect(page.getByText("Edited", { exact: true })).toBeHidden();
  await expect(outline(page)).toContainText("0 of 13 steps done");

  await runStep(lab, "Make a place to work");
  await expect(await runStep(lab, "Land two files")).toContainText("Wrote 86 bytes.");
});

test("a lesson's progress moves between two tabs, and on a tablet the picture opens with the first load", async ({
  page,
  lab,
  context,
}) => {
  const guess = (tab: Page, title: string) => step(tab, title).getByRole("textbox", { name: /How many rows/ });
  await page.goto("lesson/?id=first-load");
  await lab.ready();
  const other = new Lab(await context.newPage());
  await other.page.setViewportSize({ width: 768, height: 1024 });
  await other.page.goto(page.url());
  await expect(guess(other.page, "Run the first load")).toBeDisabled();

  await runStep(lab, "Make a place to work");
  await runStep(lab, "Land two files");
  await guess(page, "Run the first load").fill("7");
  await other.button("Use it here").click();
  await expect(guess(other.page, "Run the first load")).toHaveValue("7");
  await other.button("Rebuild variables").click();
  await runStep(other, "Describe the stream");
  const panel = other.page.getByRole("complementary", { name: "Workspace" });
  await expect(panel).toBeHidden();
  await runStep(other, "Run the first load");
  await expect(panel).toContainText("5 rows");
  await other.page.close();

  await lab.button("Use it here").click();
  await expect(outline(page)).toContainText("4 of 13 steps done");
  await guess(page, "Load only what is new").fill("3");
  await lab.ready();
  await page.reload();
  await expect(step(page, "Run the first load")).toContainText("You said 7 Real value 5");
  await expect(guess(page, "Load only what is new")).toHaveValue("3");
});

test("a lesson's file that is imported as a notebook offers to open as a lesson", async ({ page, lab }) => {
  await lab.importFiles(fileOf("handed out.py", readFileSync("lib/lessons/fixtures/format-1.py")));
  await lab.button("Open it as a lesson").click();
  await expect(outline(page)).toContainText("0 of 2 steps done");
  await expect(lab.button("Hand in")).toBeVisible();
});

test("the glossary opens at a lesson's term, and the cheat sheet prints on one page", async ({ page, context }) => {
  await page.goto("lesson/?id=first-load");
  const [glossary] = await Promise.all([
    context.waitForEvent("page"),
    page.getByRole("link", { name: "volumes" }).click(),
  ]);
  await expect(glossary.locator(":target")).toContainText("A named place for files");
  await expectAccessible(glossary);

  await page.goto("cheat-sheet/");
  await expectAccessible(page);
  for (const format of ["A4", "Letter"]) {
    const pdf = await page.pdf({ format, margin: { top: "1cm", right: "1cm", bottom: "1cm", left: "1cm" } });
    expect(pdf.toString("latin1").match(/\/Type \/Page\b/g)).toHaveLength(1);
  }
});
