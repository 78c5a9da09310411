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
