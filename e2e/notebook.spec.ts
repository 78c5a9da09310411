import { expectAccessible } from "./support/accessibility";
import { expect, test } from "./support/fixture";

test("a notebook is written and run with the keyboard alone, and survives a reload", async ({ page, lab }) => {
  const { keyboard } = page;
  await page.goto("./");
  await expect(page.getByLabel("Import notebook", { exact: true })).toBeAttached();
  await expectAccessible(page);
  await lab.button("New notebook").press("Enter");

  await test.step("cells run in turn, even when asked for during start-up", async () => {
    await lab.cell(1).focus();
    await keyboard.press("Enter");
    await keyboard.type("price = 21");
    await keyboard.press("Shift+Enter");
    await expect(lab.kernel).toHaveText(/^Running/);
    await expect(lab.cell(2).locator(".monaco-editor")).toBeVisible();
    await keyboard.type("for i in range(2):\nprint(i)\n");
    await keyboard.press("Backspace");
    await keyboard.type("price * 2");
    await keyboard.press("Alt+Enter");
    await keyboard.type("%md\n# Notes");
    await keyboard.press("Control+Enter");
    await expect(lab.output(lab.cell(2))).toHaveText("0 1 42");
    await expect(lab.cell(3).getByRole("heading", { name: "Notes" })).toBeVisible();
  });

  await test.step("cells are moved, deleted, brought back, copied and titled", async () => {
    await keyboard.press("Control+Alt+ArrowUp");
    await keyboard.press("Control+Alt+ArrowUp");
    await expect(lab.cell(1)).toHaveAccessibleName("Cell 1, Text");
    await keyboard.type("jdd");
    await expect(lab.cells).toHaveCount(2);
    await keyboard.type("zcjvt");
    await expect(lab.code(lab.cell(2))).toHaveValue("price = 21");
    await expect(lab.code(lab.cell(4))).toHaveValue("price = 21");
    await page.getByRole("textbox", { name: "Title of cell 4" }).fill("A mistake");
  });

  await test.step("an error marks its line and ends Run all", async () => {
    await lab.write(lab.cell(4), "total = 1\ntotal / 0");
    await keyboard.type("bprint('never')");
    await keyboard.press("Alt+Shift+Enter");
    await expect(lab.output(lab.cell(4))).toContainText("ZeroDivisionError line 2");
    await expect(lab.cell(4).locator(".error-line")).toHaveText("total / 0");
    await lab.ready();
    await expect(lab.output(lab.cell(5))).toHaveCount(0);
    await expectAccessible(page);
  });

  await test.step("the shortcuts and the palette open, and a restart forgets variables", async () => {
    await lab.cell(3).press("h");
    await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toBeVisible();
    await expectAccessible(page);
    await keyboard.press("Escape");
    await keyboard.press("Control+Shift+P");
    await keyboard.type("restart");
    await expectAccessible(page);
    await keyboard.press("Enter");
    await expect(lab.cell(3)).toBeFocused();
    await keyboard.press("Control+Enter");
    await expect(lab.output(lab.cell(3))).toContainText("NameError");
  });

  await page.getByRole("textbox", { name: "Notebook name" }).fill("Prices");
  await lab.ready();
  await page.reload();
  await expect(page.getByRole("textbox", { name: "Title of cell 4" })).toHaveValue("A mistake");
  await expect(lab.output(lab.cell(4))).toContainText("ZeroDivisionError");

  await page.getByRole("link", { name: "Bronze Lab home" }).click();
  await lab.button("Delete Prices").click();
  await lab.button("Delete").click();
  await expect(page.getByText("A place to experiment")).toBeVisible();
});

test("the editor completes and explains code", async ({ page, lab }) => {
  const { keyboard } = page;
  const suggestion = (name: string) => page.locator(".suggest-widget .focused", { hasText: name });
  await lab.open(["%sql CREATE TABLE orders (order_id INT, unit_price DECIMAL(10,2))", "", "%sql\nSELECT"]);
  await lab.run(lab.cell(1));

  await lab.edit(lab.cell(2));
  await keyboard.type('spark.readStream.option("cloudFiles.schemaEvo');
  await expect(suggestion("cloudFiles.schemaEvolutionMode")).toBeVisible();
  await keyboard.press("Tab");
  await expect(async () => {
    const line = lab.cell(2).locator(".view-line");
    for (const x of [10, 70]) await line.hover({ position: { x, y: 8 } });
    await expect(page.locator(".monaco-hover", { hasText: "only what is new" })).toBeVisible({ timeout: 5000 });
  }).toPass();

  await lab.edit(lab.cell(3));
  await keyboard.type(" unit_p");
  await expect(suggestion("unit_price")).toBeVisible();
  await keyboard.press("Tab");
  await keyboard.type(" AS ord");
  await expect(suggestion("order_id")).toBeVisible();
  await keyboard.type("\nFROM orders");
  await keyboard.press("Shift+Enter");

  await expect(lab.code(lab.cell(2))).toHaveValue('spark.readStream.option("cloudFiles.schemaEvolutionMode")');
  await expect(lab.code(lab.cell(3))).toHaveValue("%sql\nSELECT unit_price AS ord\nFROM orders");
  await expect(lab.cell(3).getByRole("columnheader")).toHaveText("ord decimal(10,2)");
});

test("results: the grid, charts, widgets, HTML, compute and endless printing", async ({ page, lab }) => {
  await lab.open([
    `%sql SELECT id, id % 7 AS week, named_struct('a', id) AS nested, if(id = 1, '=1+1', NULL) AS _rescued_data FROM range(10001)`,
    `dbutils.widgets.dropdown("store", "NORTH", ["NORTH", "SOUTH"], "Store")\ndbutils.widgets.get("store")`,
    `displayHTML("<b>bold</b><img src='https://example.com/b.png'><img src='data:,' onerror='parent.document.title = 1'><script>parent.document.title = 1</script>")`,
    `%md <img src="https://example.com/a.png" alt="chart"><span role="note" onclick="alert(1)">safe</span>`,
    `dbutils.fs.ls("/")`,
    `while True:\n    print("again and again")`,
  ]);

  await test.step("Stop ends endless printing, with the page alive throughout", async () => {
    await lab.button("Run all").click();
    await expect(lab.output(lab.cell(6))).toContainText("characters not shown");
    await lab.button("Stop").click();
    await lab.ready();
  });

  await test.step("the grid holds 10,000 rows, few of them in the page", async () => {
    const cell = lab.cell(1);
    await expect(cell).toContainText("First 10,000 rows; the result has more1 rescued");
    expect((await lab.rows(cell)).length).toBeLessThan(40);
    await cell.getByRole("grid").press("Control+End");
    await expect(cell.getByRole("gridcell", { name: "9999", exact: true })).toBeVisible();
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("Enter");
    await expect(cell.getByRole("group", { name: "Value of nested" })).toHaveText('{ "a": 9999 }');
    const csv = await lab.downloaded(() => lab.button("Download as CSV").click());
    expect(csv.buffer.toString().split("\r\n")[2]).toBe(`1,1,"{""a"":1}",'=1+1`);

    await cell.getByRole("grid").press("Control+Home");
    await cell.getByRole("columnheader", { name: /^id/ }).click({ clickCount: 2 });
    await expect.poll(async () => (await lab.rows(cell))[0]).toEqual(["9999", "3", '{"a":9999}', "null"]);
    await expectAccessible(page);
    await lab.button("Line chart").click();
    await expect(cell.getByRole("img", { name: "line chart of week by id" })).toBeVisible();
  });

  await test.step("other people's HTML shows but does nothing", async () => {
    await expect(page.frameLocator("iframe").getByText("bold")).toBeVisible();
    await expect(lab.cell(4)).toHaveText("[Image not loaded: chart]safe");
    await expect(page.getByRole("note")).toHaveCount(0);
    await expect(page).toHaveTitle("test · Bronze Lab");
  });

  await page.getByRole("combobox", { name: "Store" }).selectOption("SOUTH");
  await page.getByRole("combobox", { name: "Compute" }).selectOption("serverless");
  await lab.run(lab.cell(5));
  await expect(lab.output(lab.cell(5))).toContainText("DBFS_DISABLED");
  await expect(lab.cell(5).getByRole("note")).toContainText("Serverless");

  await page.reload();
  await lab.run(lab.cell(2));
  await expect(lab.output(lab.cell(2))).toHaveText("'SOUTH'");
  await expect(page.getByRole("combobox", { name: "Compute" })).toHaveValue("serverless");
});

test("a live stream shows under its cell, loads while other cells run, and is stopped from there", async ({ lab }) => {
  await lab.open([
    `dbutils.fs.put("/tmp/in/a.csv", "1")
stream = spark.readStream.format("cloudFiles").option("cloudFiles.format", "csv").schema("id INT").load("/tmp/in")
query = stream.writeStream.option("checkpointLocation", "/tmp/checkpoint").toTable("ids")`,
    `dbutils.fs.put("/tmp/in/b.csv", "2\\n3")`,
    "query.isActive",
  ]);
  await lab.runAll();
  await expect(lab.output(lab.cell(1))).toContainText("2 batches, 3 rows");
  await lab.button("Stop stream").click();
  await expect(lab.output(lab.cell(1))).toContainText("Stopped");
  await lab.run(lab.cell(3));
  await expect(lab.output(lab.cell(3))).toHaveText("False");
});

test.describe("on a tablet", () => {
  test.use({ viewport: { width: 820, height: 1180 }, hasTouch: true, isMobile: true, reducedMotion: "reduce" });

  test("cells are edited and run by touch, and nothing is wider than the screen", async ({ page, lab }) => {
    await lab.open([""]);
    await lab.code(lab.cell(1)).tap();
    await page.keyboard.type("if True:\nprint('touch')");
    await lab.button("Run cell 1").tap();
    await expect(lab.output(lab.cell(1))).toHaveText("touch");
    await lab.button("Side panel").tap();
    await expect(page.getByRole("tab", { name: "Catalog" })).toBeInViewport();
    await expect(lab.button("Run all")).toBeInViewport({ ratio: 1 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(820);
    await expectAccessible(page);
  });
});
