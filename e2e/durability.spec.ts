import { chromium, type BrowserContext, type Page } from "@playwright/test";
import { chromiumPath } from "@/scripts/chromium";
import { expect, test } from "./support/fixture";
import { Lab } from "./support/lab";

const FOLDER = "bronze-lab-workspace-own";

const packsOf = (page: Page) =>
  page.evaluate(async (name) => {
    const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle(name);
    return Array.fromAsync(folder.keys());
  }, FOLDER);

async function killBrowser(context: BrowserContext) {
  const session = await context.browser()!.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const closed = context.waitForEvent("close");
  for (const { id } of processInfo) process.kill(id, "SIGKILL");
  await closed;
}

test("closing the tab and killing the browser in the middle of a load lose and repeat nothing", async ({
  baseURL,
}, info) => {
  const launch = () =>
    chromium.launchPersistentContext(info.outputPath("profile"), {
      executablePath: chromiumPath(),
      baseURL,
      serviceWorkers: "block",
    });
  let context = await launch();
  let lab = new Lab(await context.newPage());
  await lab.open([
    'for n in range(400): dbutils.fs.put(f"/tmp/in/{n}.csv", "\\n".join(str(n * 500 + row) for row in range(500)))',
    `import time
query = (spark.readStream.format("cloudFiles").option("cloudFiles.format", "csv").option("cloudFiles.maxFilesPerTrigger", 1)
    .schema("id INT").load("/tmp/in").writeStream.option("checkpointLocation", "/tmp/cp").trigger(availableNow=True).toTable("t"))
while len(query.recentProgress) < 5 and query.isActive: time.sleep(0.01)
print("under way", query.isActive)
query.awaitTermination()`,
    `print("rows", *spark.sql("SELECT count(*), count(DISTINCT id), sum(id) FROM t").first())
print("versions", all(spark.sql(f"SELECT count(id) FROM t VERSION AS OF {v}").first()[0] == v * 500 for v in range(0, 401, 25)))`,
  ]);
  await lab.run(lab.cell(1));
  const url = lab.page.url();

  for (const end of ["close", "kill", "kill"]) {
    await lab.button("Run cell 2").click();
    await expect(lab.kernel).toHaveText(/^Running/);
    await lab.page.waitForFunction(() => document.body.innerText.includes("under way True"));
    if (end === "close") await lab.page.close();
    else context = await killBrowser(context).then(launch);
    lab = new Lab(await context.newPage());
    await lab.page.goto(url);
    await lab.ready();
  }

  await lab.run(lab.cell(2));
  await lab.run(lab.cell(3));
  await expect(lab.output(lab.cell(3))).toHaveText("rows 200000 200000 19999900000\nversions True");

  await lab.page.evaluate(async (name) => {
    const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle(name);
    await folder.getFileHandle("left-by-a-crash", { create: true });
  }, FOLDER);
  await lab.page.reload();
  await lab.ready();
  expect(await packsOf(lab.page)).not.toContain("left-by-a-crash");
  await context.close();
});

test("a full disk gives a clear error and leaves the last good state", async ({ lab, page, baseURL }) => {
  await lab.open([
    'spark.range(3).selectExpr("sha2(string(id), 256) AS h").write.saveAsTable("t")',
    'spark.range(200000).selectExpr("sha2(string(id), 256) AS h").write.mode("append").saveAsTable("t")',
    'print("rows", spark.table("t").count())',
  ]);
  const session = await page.context().newCDPSession(page);
  const { origin } = new URL(baseURL!);
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 4_000_000 });
  await lab.runAll();
  await expect(lab.output(lab.cell(2))).toContainText("LAB_STORAGE_FULL");

  await session.send("Storage.overrideQuotaForOrigin", { origin });
  await lab.run(lab.cell(3));
  await expect(lab.output(lab.cell(3))).toHaveText("rows 3");
  await lab.run(lab.cell(2));
  await lab.run(lab.cell(3));
  await expect(lab.output(lab.cell(3))).toHaveText("rows 200003");
});

test("storage that is partly missing, or from a newer version, is named and left alone", async ({ lab, page }) => {
  await lab.open([
    'dbutils.fs.put("/tmp/a.txt", "a")',
    'dbutils.fs.head("/tmp/a.txt")',
    'print("sum", spark.range(4).count())',
  ]);
  await lab.run(lab.cell(1));
  const url = page.url();

  await page.goto("./");
  await expect(async () => {
    await page.evaluate(
      async (name) => (await navigator.storage.getDirectory()).removeEntry(name, { recursive: true }),
      FOLDER,
    );
  }).toPass();
  await page.goto(url);
  await expect(page.getByText(/lost the contents of/)).toBeVisible();
  await lab.run(lab.cell(2));
  await expect(lab.output(lab.cell(2))).toContainText("LAB_STORAGE_DAMAGED");
  await lab.run(lab.cell(3));
  await expect(lab.output(lab.cell(3))).toHaveText("sum 4");

  await page.goto("./");
  await page.evaluate((name) => new Promise((done) => (indexedDB.open(name, 2).onsuccess = () => done(null))), FOLDER);
  await page.goto(url);
  await expect(page.getByText(/saved by a newer version/)).toBeVisible();
  expect(await page.evaluate("indexedDB.databases()")).toContainEqual({ name: FOLDER, version: 2 });
});

test("where files are refused, as in a private window, everything works in memory", async ({ lab, page }) => {
  await page.context().route("**/engine-worker.js", async (route) => {
    const response = await route.fetch();
    const refuse = 'navigator.storage.getDirectory = () => Promise.reject(new DOMException("No", "SecurityError"));';
    await route.fulfill({ response, body: refuse + (await response.text()) });
  });
  await lab.open(['spark.range(3).write.saveAsTable("t")\nprint("rows", spark.table("t").count())']);
  await lab.runAll();
  await expect(lab.output(lab.cell(1))).toHaveText("rows 3");
  await expect(page.getByText(/refuses to store files/)).toBeVisible();
});
