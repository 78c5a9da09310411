import { strToU8, unzipSync, zipSync } from "fflate";
import { mkdir, writeFile } from "node:fs/promises";
import { expectAccessible } from "./support/accessibility";
import { expect, test } from "./support/fixture";
import { fileOf, Lab, sourceNotebook } from "./support/lab";

test("a zip of notebooks and data is imported, run, exported and imported again", async ({ page, lab }) => {
  const course = zipSync({
    "course/1 main.py": strToU8(sourceNotebook(["%run ./shared/setup", "print(greeting, open('data/a.csv').read())"])),
    "course/shared/setup.py": strToU8(`\uFEFF${sourceNotebook(["greeting = 'héllo'"]).replaceAll("\n", "\r\n")}`),
    "course/data/a.csv": strToU8("id,name"),
  });
  await lab.importFiles(fileOf("course.zip", course));
  await lab.runAll();
  await expect(lab.output(lab.cell(2))).toHaveText("héllo id,name");
  await expect(page.getByRole("link", { name: "course/shared/setup" })).toBeVisible();

  const exported = await lab.downloaded(() => lab.choose("Export", ".ipynb"));
  expect(exported.name).toBe("1 main.ipynb");
  await lab.importFiles(exported, fileOf("broken.dbc", "not a zip"));
  await expect(page.getByText("broken.dbc was not imported")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: /^1 main/ }).click();
  await expect(lab.output(lab.cell(2))).toHaveText("héllo id,name");
});

test("a folder is imported with the module beside its notebook", async ({ page, lab }, testInfo) => {
  const folder = testInfo.outputPath("project");
  await mkdir(folder, { recursive: true });
  await writeFile(`${folder}/main.py`, sourceNotebook(["from helpers import answer\nanswer"]));
  await writeFile(`${folder}/helpers.py`, "answer = 42");
  await page.goto("./");
  await page.getByLabel("Import folder").setInputFiles(folder);
  await lab.runAll();
  await expect(lab.output(lab.cell(1))).toHaveText("42");
});

test("files and tables are managed in the catalog browser", async ({ page, lab }) => {
  const panel = page.getByRole("complementary", { name: "Workspace" });
  const open = (name: string | RegExp) => panel.getByRole("button", { name }).click();
  const files = panel.getByRole("list", { name: "Files" }).getByRole("listitem");
  await lab.open([
    `%sql CREATE TABLE IF NOT EXISTS orders;
COPY INTO orders FROM '/Volumes/workspace/default/raw' FILEFORMAT = CSV
FORMAT_OPTIONS ('header' = 'true') COPY_OPTIONS ('mergeSchema' = 'true')`,
  ]);
  await panel.getByRole("tab", { name: "Catalog" }).click();
  await open("New volume");
  await page.getByRole("textbox", { name: "Name", exact: true }).fill("raw");
  await page.keyboard.press("Enter");
  await open(/^raw/);

  await test.step("files are landed, dropped, created, edited, downloaded and deleted", async () => {
    await lab.choose("Land orders", "Clean orders");
    await expect(files).toHaveCount(1);

    const dataTransfer = await page.evaluateHandle(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(["\uFEFFid\r\n1\r\n"], "mine.csv"));
      return transfer;
    });
    await files.first().dispatchEvent("drop", { dataTransfer });
    await expect(files).toHaveCount(2);
    await panel.getByLabel("Upload files").setInputFiles(fileOf("mine.csv", "other"));
    await expect(page.getByRole("dialog", { name: "Replace mine.csv?" })).toBeVisible();
    await lab.button("Cancel").click();

    await lab.choose("Folder actions", "New file");
    await page.keyboard.type("mine.csv\n");
    await expect(page.getByRole("dialog")).toContainText("already exists");
    await expectAccessible(page);
    await lab.button("Cancel").click();

    await open(/^mine\.csv/);
    await lab.button("Edit").click();
    await page.getByRole("textbox", { name: "Contents" }).press("Control+End");
    await page.keyboard.type("2\n");
    await lab.button("Save").click();
    await expect(panel.getByRole("group", { name: "File contents" })).toHaveText("id 1 2");
    const saved = await lab.downloaded(() => lab.button("Download").click());
    expect(saved.buffer.toString()).toBe("\uFEFFid\r\n1\r\n2\r\n");
    await lab.button("Delete").click();
    await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
    await expect(files).toHaveCount(1);
  });

  await test.step("a table shows its columns, rows and schema changes, and downloads as Delta", async () => {
    await lab.run(lab.cell(1));
    await lab.choose("Land orders", "new column");
    await expect(files).toHaveCount(2);
    await lab.run(lab.cell(1));
    await open("Back");
    await open(/^orders/);
    await expect(panel.getByRole("rowheader")).toHaveText(["order_id", "store", "quantity", "unit_price", "channel"]);
    await panel.getByRole("tab", { name: "Rows" }).click();
    expect((await lab.rows(panel)).length).toBeGreaterThanOrEqual(6);
    await panel.getByRole("tab", { name: "History" }).click();
    await expect(panel.getByRole("listitem").first()).toContainText("Added channel as string");
    await expectAccessible(page);
    const zip = await lab.downloaded(() => lab.button("Download as zip").click());
    expect(Object.keys(unzipSync(zip.buffer))).toContain("_delta_log/00000000000000000002.json");
  });
});

test("no edit is lost to a second tab or to closing the tab", async ({ context, page, lab }) => {
  await lab.open(["first = 1", "second = 2"]);
  await lab.ready();
  const address = page.url();

  const other = new Lab(await context.newPage());
  await other.page.goto(address);
  await expect(other.page.getByText("This workspace is open in another tab")).toBeVisible();
  await expect(other.code(other.cell(1))).not.toBeEditable();
  await expectAccessible(other.page);

  await lab.write(lab.cell(1), "first = 'from tab one'");
  await other.button("Use it here").click();
  await expect(page.getByText("This workspace is open in another tab")).toBeVisible();
  await expect(other.code(other.cell(1))).toHaveValue("first = 'from tab one'");

  await other.edit(other.cell(2));
  await other.page.keyboard.type("  # last words");
  await other.page.close({ runBeforeUnload: true });
  await expect.poll(() => other.page.isClosed()).toBe(true);

  await lab.button("Use it here").click();
  await expect(lab.code(lab.cell(2))).toHaveValue("second = 2  # last words");
  await lab.runAll();
  await page.reload();
  await expect(lab.code(lab.cell(1))).toHaveValue("first = 'from tab one'");
  await expect(lab.code(lab.cell(2))).toHaveValue("second = 2  # last words");
});

test("a page that is slow to hear of its lock does not blame another tab", async ({ page, lab }) => {
  await page.addInitScript(() => {
    const request = navigator.locks.request.bind(navigator.locks) as any;
    navigator.locks.request = (...args: unknown[]) => {
      const granted = request(...args);
      for (const end = Date.now() + 1500; Date.now() < end;);
      return granted;
    };
  });
  await lab.open(["1"]);
  await expect(lab.kernel).toHaveText(/^(Ready|In another tab)/);
  expect(await lab.kernel.textContent()).toBe("Ready");
});

test("where storage is refused, the app works and says that nothing is kept", async ({ page, lab }) => {
  await page.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Access is denied.", "SecurityError");
        },
      });
    }
  });
  await page.goto("./");
  await expect(page.getByText("not letting Bronze Lab store anything")).toBeVisible();
  await lab.open(["spark.range(3).count()"]);
  await lab.runAll();
  await expect(lab.output(lab.cell(1))).toHaveText("3");
  await expect(page.getByText("not letting Bronze Lab store anything")).toBeVisible();
  await page.reload();
  await expect(page.getByText("This notebook cannot be opened")).toBeVisible();
});

test("a notebook whose storage is cleared while it is open is saved again", async ({ context, page, lab }) => {
  await lab.open(["kept = 1", "edited = 1"]);
  await lab.ready();
  const devtools = await context.newCDPSession(page);
  await devtools.send("Storage.clearDataForOrigin", { origin: new URL(page.url()).origin, storageTypes: "all" });
  await lab.write(lab.cell(2), "edited = 2");
  await page.reload();
  await expect(lab.code(lab.cell(1))).toHaveValue("kept = 1");
  await expect(lab.code(lab.cell(2))).toHaveValue("edited = 2");
  await lab.runAll();
});

test("someone else's damaged outputs and odd Markdown stay inside their cells", async ({ page, lab }) => {
  const table = (type: unknown, value: unknown) => ({
    output_type: "display_data",
    data: {
      "text/plain": "plain instead",
      "application/vnd.bronze-lab.table+json": {
        schema: { type: "struct", fields: [{ name: "a", type, nullable: true, metadata: {} }] },
        rows: [[value]],
        isTruncated: false,
      },
    },
  });
  const code = (outputs: unknown) => ({ cell_type: "code", source: "print(1)", outputs });
  const text = (source: string) => ({ cell_type: "markdown", source });
  const cells = [
    code(null),
    code([7, { output_type: "error", traceback: 1 }, table("no such type", 1)]),
    code(["string", "integer", "boolean", "date", "binary"].map((type) => table(type, { odd: [null] }))),
    text(`${">".repeat(20_000)} deep`),
    text(`<label class="hljs-string visually-hidden" for="main">posing</label>`),
  ];
  await lab.importFiles(fileOf("odd.ipynb", JSON.stringify({ cells })));
  await expect(lab.output(lab.cell(2))).toHaveText("plain instead");
  await expect(lab.cell(4)).toContainText("deep");
  expect(await page.getByText("posing").evaluate((label) => label.outerHTML)).toBe(
    `<label class="hljs-string">posing</label>`,
  );
  await lab.runAll();
  await expect(lab.output(lab.cell(3))).toHaveText("1");
});
