import { expect, test } from "./support/fixture";

test("a write of many files keeps every row in order, also after one that failed part-way", async ({ lab, page }) => {
  const write = (divisor: string) =>
    `spark.range(600000).selectExpr("id", "repeat(string(id), 30) AS text", "1 / (${divisor}) AS n").write.saveAsTable("large")`;
  await lab.open([
    write("id - 400000"),
    write("1"),
    `print(spark.sql("DESCRIBE DETAIL large").first().numFiles > 4, *spark.sql("""
  SELECT count(*), count_if(id = position AND text = repeat(string(id), 30))
  FROM (SELECT *, monotonically_increasing_id() AS position FROM large)""").first())`,
  ]);
  await lab.run(lab.cell(1));
  await expect(lab.output(lab.cell(1))).toContainText("DIVIDE_BY_ZERO");
  await lab.run(lab.cell(2));
  await page.reload();
  await lab.run(lab.cell(3));
  await expect(lab.output(lab.cell(3))).toHaveText("True 600000 600000");
});

test("a large load is shared with helper threads, and keeps every row in order", async ({ lab, page }) => {
  const load = (table: string) => `(spark.readStream.format("cloudFiles").option("cloudFiles.format", "json")
  .option("cloudFiles.schemaLocation", "/tmp/${table}").option("cloudFiles.inferColumnTypes", True).load("/tmp/orders")
  .selectExpr("*", "id * 2 AS twice", "_metadata.file_name AS file")
  .writeStream.option("checkpointLocation", "/tmp/${table}").trigger(availableNow=True).toTable("${table}").awaitTermination())
print(*spark.sql("""SELECT count(*), count_if(id = position AND twice = 2 * id AND note = 'é' || id), count(DISTINCT file)
  FROM (SELECT *, monotonically_increasing_id() AS position FROM ${table})""").first())`;
  await lab.open([
    `spark.range(300000).selectExpr("id", "'é' || id AS note").write.json("/tmp/orders")`,
    load("first"),
    load("second"),
  ]);
  await lab.run(lab.cell(1));
  for (const cell of [lab.cell(2), lab.cell(3)]) {
    await lab.run(cell);
    await expect(lab.output(cell)).toContainText("300000 300000 1");
  }
  const hasCores = await page.evaluate(() => navigator.hardwareConcurrency > 1);
  expect(page.workers().some((worker) => worker.url().endsWith("helper-worker.js"))).toBe(hasCores);
});
