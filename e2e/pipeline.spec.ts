import { expectAccessible } from "./support/accessibility";
import { expect, test } from "./support/fixture";

const SETUP = `spark.sql("CREATE VOLUME IF NOT EXISTS shop")
root = "/Volumes/workspace/default/shop"

def land(name, *rows):
    dbutils.fs.put(f"{root}/orders/{name}", "\\n".join(["order_id,store,quantity", *rows]), True)

def load():
    (spark.readStream.format("cloudFiles").option("cloudFiles.format", "csv").option("header", True)
        .option("rescuedDataColumn", "_rescued_data").option("pathGlobFilter", "*.csv")
        .schema("order_id INT, store STRING, quantity INT").load(f"{root}/orders")
        .writeStream.option("checkpointLocation", f"{root}/checkpoint").trigger(availableNow=True)
        .toTable("bronze_orders").awaitTermination())

land("monday.csv", "101,NORTH,2", "102,SOUTH,1")
land("tuesday.csv", "103,WEST,3")
load()`;

const LAND = `land("wednesday.csv", "104,NORTH,1", "105,EAST,two")
land("readme.txt")
land("monday.csv", "101,NORTH,9")`;

const MANY = `for i in range(100):
    land(f"bulk/{i}.csv", f"{1000 + i},NORTH,1")
for day in range(99):
    dbutils.fs.cp(f"{root}/orders/bulk", f"{root}/orders/day_{day}", True)`;

test("the picture follows files into the table, through a crash and a reload", async ({ page, lab }) => {
  const stage = (name: string) => page.getByRole("region", { name, exact: true });
  const files = page.getByRole("listbox", { name: "Files" }).getByRole("option");
  const batches = page.getByRole("list", { name: "Batches" }).getByRole("listitem");
  await lab.open([SETUP, LAND, "load()", MANY]);
  await expect(page.getByText("watch each file find its way")).toBeVisible();

  await lab.run(lab.cell(1));
  await lab.run(lab.cell(2));
  await expect(files).toHaveText([
    "readme.txt skipped",
    "wednesday.csv new",
    "tuesday.csv loaded in batch 0",
    "monday.csv changed since loading",
  ]);

  await test.step("the crash switch leaves a batch unfinished, and the next run finishes it", async () => {
    await page.getByLabel("Crash the next batch").selectOption("afterTableCommit");
    await expect(page.getByLabel("Crash the next batch")).toHaveValue("afterTableCommit");
    await lab.run(lab.cell(3));
    await expect(batches.first()).toHaveText("Batch 1 1 file in the table");
    await expect(page.getByLabel("Crash the next batch")).toHaveValue("");
    await lab.run(lab.cell(3));
    await expect(batches.first()).toHaveText("Batch 1 1 file, 2 rows committed");
    await expect(stage("Table").getByRole("button")).toHaveText(["1 rescued", "5 rows"]);
  });

  await test.step("a file lights its rows, and a rescued row shows its line", async () => {
    await files.first().click();
    await expect(stage("Rows")).toContainText("Skipped because its name does not match pathGlobFilter");
    await page.keyboard.press("ArrowDown");
    await expect(stage("Rows").locator("[data-highlighted]")).toHaveText([/^104/, /^105/]);
    await stage("Rows").getByRole("gridcell", { name: "105", exact: true }).click();
    await expect(stage("Rows").getByRole("figure")).toContainText("From line 3 of wednesday.csv");
    await expect(stage("Rows").locator("mark")).toHaveText("105,EAST,two");
    await expectAccessible(page);
    await lab.button("Close rows").click();
  });

  await test.step("it is all there after a reload, earlier runs too", async () => {
    await page.reload();
    await lab.ready();
    await expect(batches).toHaveCount(2);
    await lab.button("Step back").click();
    await lab.button("Step back").click();
    await expect(page.getByText("As it was after run 1, batch 0.")).toBeVisible();
    await expect(files).toHaveText(["tuesday.csv loaded in batch 0", "monday.csv loaded in batch 0"]);
    await expect(stage("Table").getByRole("button")).toHaveText(["3 rows"]);
    await page.getByRole("slider", { name: "Moment shown" }).press("End");
  });

  await test.step("of 10,000 files, only those in view are in the page", async () => {
    for (const cell of [1, 4, 3]) await lab.run(lab.cell(cell));
    await expect(stage("Table").getByRole("button", { name: "10,005 rows" })).toBeVisible();
    await page.getByRole("listbox", { name: "Files" }).press("End");
    await expect(files.last()).toHaveText("monday.csv loaded in batch 0");
    expect(await files.count()).toBeLessThan(25);
  });
});
