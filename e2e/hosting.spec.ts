import { chromium } from "@playwright/test";
import { cpSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { filesIn } from "@/scripts/build/sources";
import { chromiumPath } from "@/scripts/chromium";
import { expectAccessible } from "./support/accessibility";
import { expect, test } from "./support/fixture";
import { Lab } from "./support/lab";
import { buildForSubPath, staticHost, SUB_PATH } from "./support/static-host";

let site: string;
test.beforeAll(() => {
  test.setTimeout(600_000);
  site = buildForSubPath();
});

test("no file is too large for a static host", () => {
  const sizes = filesIn(site).map((file) => statSync(file).size);
  expect(sizes.length).toBeGreaterThan(20);
  expect(Math.max(...sizes)).toBeLessThanOrEqual(25 * 2 ** 20);
});

test("on a host with no headers, under a sub-path, lesson 1 runs offline and an update waits its turn", async ({
  browser,
}, info) => {
  const folder = info.outputPath("site");
  cpSync(site, folder, { recursive: true });
  const [host, elsewhere] = [await staticHost(folder), await staticHost(folder)];
  const context = await browser.newContext({ baseURL: host.url, serviceWorkers: "allow" });
  let page = await context.newPage();
  const offline = () => page.getByRole("status", { name: "Offline" });

  await page.goto("device/");
  await expect(page.getByText(/^Python and SQL work here/)).toBeVisible({ timeout: 180_000 });
  await expect(offline()).toHaveText(/^Ready/);
  await expectAccessible(page);
  const { errors } = await (await context.newCDPSession(page)).send("Page.getAppManifest");
  expect(errors).toEqual([]);

  host.isUp = false;
  await context.setOffline(true);
  await page.goto("./");
  await page.getByRole("link", { name: "Start lesson 1" }).click();
  await new Lab(page).runAll();
  await expect(page.getByRole("region", { name: "Check the table in SQL" })).toContainText("63.50");
  await page.getByRole("link", { name: "Cheat sheet" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Auto Loader on one page");

  host.isUp = true;
  await context.setOffline(false);
  await page.goto("lesson/?id=first-load");
  await new Lab(page).ready();
  const reach = (url: string) =>
    fetch(url, { mode: "no-cors" }).then(
      () => "reached",
      () => "blocked",
    );
  const runtimes = page.workers().filter((worker) => /(engine|python)-worker/.test(worker.url()));
  const reached = [await page.evaluate(reach, elsewhere.url)];
  for (const worker of runtimes) reached.push(await worker.evaluate(reach, elsewhere.url));
  expect([reached, elsewhere.requests]).toEqual([["blocked", "blocked", "blocked"], 0]);

  publishChange(folder, "lessons/json-inference.py", (text) => text.replace("# JSON", "# Updated JSON"));
  await page.goto("lesson/?id=json-inference");
  await expect(offline()).toHaveText(/Close every Bronze Lab tab to update/);
  await page.reload();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(/^JSON/);
  await expect(async () => {
    await page.close();
    page = await context.newPage();
    await page.waitForTimeout(1000);
    await page.goto("lesson/?id=json-inference");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(/^Updated JSON/, { timeout: 10_000 });
  }).toPass();

  await context.close();
  for (const each of [host, elsewhere]) each.close();
});

/** Changes one file, and its entry in the service worker, as a new build would. */
function publishChange(folder: string, path: string, change: (text: string) => string) {
  const digest = () =>
    createHash("sha256")
      .update(readFileSync(join(folder, path)))
      .digest("base64");
  const before = digest();
  writeFileSync(join(folder, path), change(readFileSync(join(folder, path), "utf8")));
  const worker = join(folder, "service-worker.js");
  writeFileSync(
    worker,
    readFileSync(worker, "utf8").replace(before, digest()).replace(before.slice(0, 16), digest().slice(0, 16)),
  );
}

test("over plain HTTP from another machine, the page says why it cannot run", async () => {
  const host = await staticHost(site);
  // To the browser this name is another machine, though it leads back to this one.
  const browser = await chromium.launch({
    executablePath: chromiumPath(),
    args: ["--host-resolver-rules=MAP classroom.test 127.0.0.1"],
  });
  const page = await browser.newPage();
  await page.goto(`http://classroom.test:${host.port}${SUB_PATH}/lesson/?id=first-load`);
  await expect(page.getByRole("main")).toContainText(/plain HTTP.*Open it at an https:\/\/ address/);
  await browser.close();
  host.close();
});
