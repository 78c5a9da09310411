/**
 * Each folder of fixtures/ holds what one version of the formats stored. They are never recorded again.
 * For a new version, copy lesson.py to a new folder and run this file with RECORD=<that folder's name>.
 */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "./support/fixture";
import { fileOf, type Lab } from "./support/lab";
import { dumpBrowser, fillBrowser } from "./support/stored-data";

const { RECORD } = process.env;

const pathOf = (version: string, name: string) => `e2e/fixtures/${version}/${name}`;
const fixture = (version: string, name: string) => fileOf(name, readFileSync(pathOf(version, name)));

/** Everything is there, and the checkpoints still know which files they have loaded. */
async function expectWholeLesson(lab: Lab) {
  const { page } = lab;
  await page.getByRole("link", { name: "A stored lesson" }).click();
  const cell = lab.cell("readStream");
  await expect(lab.output(cell)).toContainText("rows 2 2 2 2");
  await expect(page.getByRole("group", { name: "Predictions" })).toContainText("You said 3 Real value 2");
  await expect(page.getByRole("group", { name: "Checks" }).getByRole("status")).toHaveText("Passed");

  const land = `dbutils.fs.put("/Volumes/workspace/default/raw/in/b.json", '{"id": 3, "store": "West"}')`;
  await lab.run(await lab.write(cell, `${land}\n${await lab.code(cell).inputValue()}`));
  await expect(lab.output(cell)).toContainText("rows 3 3 3 3");
  expect((await lab.rows(cell)).map((row) => row.at(-1))).toEqual(["EAST", "WEST", "ZOË"]);

  await lab.button("Restart this step").click();
  await lab.button("Restart the step").click();
  await expect(lab.button("Restart this step")).toBeHidden();
  await lab.run(await lab.write(cell, `print("restarted", spark.catalog.tableExists("bronze")) # readStream`));
  await expect(lab.output(cell)).toHaveText("restarted False");
}

for (const version of RECORD ? [] : readdirSync("e2e/fixtures")) {
  test(`a browser's storage in ${version} opens whole`, async ({ lab, page }) => {
    await page.goto("glossary/");
    await fillBrowser(page, gunzipSync(fixture(version, "browser.json.gz").buffer).toString());
    await page.goto("./");
    await expectWholeLesson(lab);
  });

  test(`an export and a hand-in in ${version} open whole`, async ({ lab, page }) => {
    await page.goto("./");
    await page.getByLabel("Import everything").setInputFiles(fixture(version, "everything.bronzelab"));
    await lab.button("Replace everything").click();
    await expectWholeLesson(lab);

    await page.goto("teach/");
    await page.getByLabel("Import a lesson or a notebook").setInputFiles(fixture(version, "lesson.py"));
    await lab.button("Validate").waitFor();
    await page.goto(page.url().replace("/write/", "/review/"));
    await page.getByLabel("Hand-ins", { exact: true }).setInputFiles(fixture(version, "student.handin"));
    await expect(page.getByRole("row").last()).toHaveText("Student A1 of 1");
    await lab.button("Student A").click();
    await expect(lab.output(lab.cell("readStream"))).toContainText("rows 2 2 2 2");
  });
}

if (RECORD) {
  test(`records ${RECORD}`, async ({ lab, page }) => {
    await page.goto("open/");
    await page.getByLabel("Lesson file").setInputFiles(fixture(RECORD, "lesson.py"));
    await page.getByLabel(/^Your name/).fill("Student A");
    await lab.button("Start the lesson").click();
    await page.getByRole("textbox", { name: "How many rows?" }).fill("3");
    await lab.runAll();
    await expect(page.getByRole("group", { name: "Checks" }).getByRole("status")).toHaveText("Passed");
    await lab.button("Hand in").click();
    const handIn = await lab.downloaded(() => lab.button("Download my hand-in").click());
    await page.getByRole("link", { name: "All lessons" }).click();
    const everything = await lab.downloaded(() => lab.button("Export everything").click());
    writeFileSync(pathOf(RECORD, "student.handin"), handIn.buffer);
    writeFileSync(pathOf(RECORD, "everything.bronzelab"), everything.buffer);
    writeFileSync(pathOf(RECORD, "browser.json.gz"), gzipSync(await dumpBrowser(page)));
  });
}
