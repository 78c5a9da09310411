/** What no case recorded from open-source Spark can show: Delta, Databricks' compute, and the lab's refusals. */
import { afterAll, beforeAll, expect, test } from "vitest";
import { testLab, type TestLab } from "@/lib/testing/lab";

let lab: TestLab;

async function printed(source: string): Promise<string> {
  const { text, error } = await lab.run(source);
  expect(error).toBeUndefined();
  return text.trimEnd();
}

beforeAll(async () => {
  lab = await testLab();
  await printed(`
from delta.tables import DeltaTable
from pyspark.sql import functions as F
df = spark.createDataFrame([(1, "a"), (2, "b")], "id int, v string")
def rows(frame):
    print(sorted(map(tuple, frame.collect())))`);
});
afterAll(() => lab.close());

test("DeltaTable merges, updates, deletes and restores", async () => {
  const source = `
df.write.saveAsTable("merged")
table = DeltaTable.forName(spark, "merged")
changes = spark.createDataFrame([(2, "B"), (3, "c")], df.schema)
rows(table.merge(changes, table.toDF().id == changes.id).whenMatchedUpdate(set={"v": changes.v}).whenNotMatchedInsertAll().execute())
table.alias("t").update("t.id = 1", {"v": F.upper("v")})
table.delete(F.col("id") == 3)
rows(table.toDF())
rows(spark.table("merged@v1"))
table.restoreToVersion(0)
rows(table.toDF())
print(table.history(1).first().operation)`;
  expect((await printed(source)).split("\n")).toEqual([
    "[(2, 1, 0, 1)]",
    "[(1, 'A'), (2, 'B')]",
    "[(1, 'a'), (2, 'B'), (3, 'c')]",
    "[(1, 'a'), (2, 'b')]",
    "RESTORE",
  ]);
});

test("writeTo and mergeInto write tables that the catalog describes", async () => {
  const source = `
df.writeTo("written").partitionedBy("v").create()
df.limit(1).writeTo("written").append()
df.alias("s").mergeInto("written", F.expr("written.id = s.id AND s.id = 2")).whenMatched().delete().merge()
rows(spark.table("written"))
print(spark.catalog.getTable("written").tableType, [(c.name, c.isPartition) for c in spark.catalog.listColumns("written")])`;
  expect(await printed(source)).toBe("[(1, 'a'), (1, 'a')]\nMANAGED [('id', False), ('v', True)]");
});

test("a DataFrame keeps its table when the current schema changes", async () => {
  const source = `
df.write.saveAsTable("kept")
kept = spark.sql("SELECT kept.id FROM kept")
spark.sql("USE CATALOG main")
print(kept.count())
spark.sql("USE CATALOG workspace");`;
  expect(await printed(source)).toBe("2");
});

test("serverless compute reports a wrong name when the DataFrame is used", async () => {
  await lab.kernel.request("setCompute", { compute: "serverless" });
  const { text, error } = await lab.run('wrong = df.select("nope")\nprint("built")\nwrong.count()');
  await lab.kernel.request("setCompute", { compute: "classic" });
  expect([text, error?.condition, error?.line]).toEqual(["built\n", "UNRESOLVED_COLUMN.WITH_SUGGESTION", 3]);
});

test("large local rows are sent again to an engine that lost them, and dropped once unused", async () => {
  const table = await printed(
    'big = spark.createDataFrame([(i,) for i in range(1000)], "n int").filter("n > 0")\nprint(big._plan["input"]["table"])',
  );
  const missing = () => lab.kernel.request("settleRows", { used: [table], unused: [] });
  await lab.kernel.request("settleRows", { used: [], unused: [table] });
  expect(await printed("print(big.count())")).toBe("999");
  expect(await missing()).toEqual([]);
  await printed("del big\ndf.count();");
  expect(await missing()).toEqual([table]);
});

test.each([
  ["df.toPandas()", "DataFrame.toPandas"],
  ["df.rdd", "RDDs"],
  ["df.withWatermark('id', '1 day')", "watermarks"],
  ["spark.sparkContext.parallelize([1])", "SparkContext.parallelize"],
  ["F.xpath('v', F.lit('/a'))", "the function `xpath`"],
  ["import dlt\ndlt.table", "Python pipeline definitions"],
  ["import pyspark.pandas", "the module pyspark.pandas"],
])("%s is refused by name", async (source, name) => {
  expect((await lab.run(source)).error?.message).toContain(
    `[NOT_SUPPORTED_IN_LAB] Bronze Lab does not support ${name}`,
  );
});

test.each([
  "df.write.saveAsTable(None)",
  "df.dropna(subset=[1])",
  "F.expr(5)",
  "df.describe(5)",
  "spark.catalog.tableExists(None)",
])("%s is an error about the argument's type", async (source) => {
  expect((await lab.run(source)).error).toMatchObject({
    name: expect.stringMatching(/^Py4J/),
    message: expect.stringContaining("should be a str"),
  });
});

test("a misspelt method gets a suggestion", async () => {
  expect((await lab.run("df.withColum")).error?.message).toContain("Did you mean `withColumn`?");
});
