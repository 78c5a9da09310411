import { expect, test } from "./support/fixture";

const RUNAWAY = "SELECT count(*) FROM range(3000000) a, range(3000000) b WHERE (a.id * 31 + b.id) % 1000003 = 7";

test("Stop ends whatever is running, and the notebook carries on where it was", async ({ lab, page }) => {
  const endless = [
    "while True: pass",
    "import time\ntime.sleep(3600)",
    'spark.readStream.format("cloudFiles").option("cloudFiles.format", "csv").schema("id INT").load("/tmp/in")' +
      '.writeStream.option("checkpointLocation", "/tmp/cp").toTable("live").awaitTermination()',
    `spark.sql("${RUNAWAY}").show()`,
    `# MAGIC %sql\n# MAGIC ${RUNAWAY}`,
  ];
  await lab.open([
    `kept = 7
dbutils.fs.put("/tmp/in/a.csv", "1")
spark.sql("USE CATALOG main")
spark.conf.set("spark.sql.ansi.enabled", "false")
spark.createDataFrame([(5,)], "n INT").createOrReplaceTempView("five")`,
    'print("state", kept, *spark.sql("SELECT current_catalog(), n, n / 0 FROM five").first())',
    ...endless,
    "while True:\n    try: time.sleep(1)\n    except KeyboardInterrupt: pass",
    'print("table", spark.table("live").count(), "kept" in globals())',
  ]);
  await lab.run(lab.cell(1));

  const startAndStop = async (number: number) => {
    await lab.button(`Run cell ${number}`).click();
    await expect(lab.kernel).toHaveText(/^Running/);
    // Long enough for the cell to be well into its endless part.
    await page.waitForTimeout(2000);
    await lab.button(`Stop cell ${number}`).click();
    await lab.ready();
  };

  for (const index of endless.keys()) {
    await startAndStop(index + 3);
    await lab.run(lab.cell(2));
    await expect(lab.output(lab.cell(2))).toHaveText("state 7 main 5 None");
  }

  await startAndStop(8);
  await expect(lab.output(lab.cell(8))).toContainText("its variables are gone");
  await lab.run(lab.cell(9));
  await expect(lab.output(lab.cell(9))).toHaveText("table 1 False");
});

test("a worker that dies is restarted with all saved work", async ({ lab, page }) => {
  await lab.open([
    'spark.range(3).write.saveAsTable("saved")',
    "import os\nos.abort()",
    'print("rows", spark.table("saved").count())',
    "hoard = []\nwhile True: hoard.append(bytearray(200_000_000))",
  ]);
  await lab.run(lab.cell(1));

  const engine = page.workers().find((worker) => worker.url().includes("engine-worker"))!;
  const replaced = page.waitForEvent("worker");
  await engine.evaluate("setTimeout(() => { throw new WebAssembly.RuntimeError('out of memory'); })");
  await replaced;
  await lab.run(lab.cell(3));
  await expect(lab.output(lab.cell(3))).toHaveText("rows 3");

  await lab.run(lab.cell(4));
  await expect(lab.output(lab.cell(4))).toContainText("MemoryError");

  // Pyodide logs its own end.
  page.context().removeAllListeners("console");
  await lab.run(lab.cell(2));
  await expect(lab.output(lab.cell(2))).toContainText("LAB_PYTHON_RESTARTED");
  await lab.run(lab.cell(3));
  await expect(lab.output(lab.cell(3))).toHaveText("rows 3");
});
