/** Follows lesson 1 in an installed Firefox, through WebDriver BiDi, with a reload before its challenge. */
import { deepStrictEqual, match } from "node:assert";
import puppeteer, { type Page } from "puppeteer-core";
import { OUT } from "./build/sources";
import { findOnPath } from "./chromium";
import { serveSite } from "./server.mjs";

const CHALLENGE = "Challenge: a fourth file";

const textOf = (page: Page, selector: string): Promise<string> =>
  page.$eval(selector, (element) => (element as HTMLElement).innerText.replace(/\s+/g, " "));

const step = (title: string): string => `section[aria-label="${title}"]`;

async function press(page: Page, name: string, within = ""): Promise<void> {
  await page.locator(`${within} button::-p-text(${name})`).click();
}

/** Presses a button that runs cells, and waits for them to end. */
async function run(page: Page, name: string): Promise<void> {
  const hasStatus = (start: string): Promise<unknown> =>
    page.waitForFunction(
      (text) => document.querySelector("[aria-label=Kernel]")?.textContent.startsWith(text),
      { polling: "mutation" },
      start,
    );
  await Promise.all([hasStatus("Running"), press(page, name)]);
  await hasStatus("Ready");
}

async function followLesson(page: Page, url: string): Promise<void> {
  await page.goto(`${url}lesson/?id=first-load`);
  await run(page, "Run all");
  match(await textOf(page, step("Run the first load")), /Rows in the table: 5/);
  match(await textOf(page, step("Load only what is new")), /second_run: 3 Rows in the table: 8/);
  match(await textOf(page, step("Run with nothing new")), /third_run: 0 Rows in the table: 8/);
  match(await textOf(page, step("Check the table in SQL")), /8 3 1 8 63\.50/);
  match(await textOf(page, step("Read the table's history")), /STREAMING UPDATE.*STREAMING UPDATE.*CREATE TABLE/);

  await page.reload();
  await run(page, "Rebuild variables");
  await press(page, "Show the solution", step(CHALLENGE));
  await press(page, "Replace my code with this", step(CHALLENGE));
  await run(page, "Run all");
  match(
    await textOf(page, step(CHALLENGE)),
    /Real value 10.*Real value 2.*Real value 2.*Real value 71\.00.*Real value 0.*Passed/,
  );
}

const server = await serveSite(process.env.SITE ?? OUT, 0);
const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX_PATH ?? findOnPath(["firefox-esr", "firefox"]),
  defaultViewport: { width: 1366, height: 768 },
  protocolTimeout: 300_000,
});
try {
  const page = await browser.newPage();
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.setDefaultTimeout(240_000);
  await followLesson(page, server.url);
  deepStrictEqual(errors, []);
  console.log(`Lesson 1 passes in ${await browser.version()}.`);
} finally {
  await browser.close();
  server.close();
}
