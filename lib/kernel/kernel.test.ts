import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { testLab, type TestLab } from "@/lib/testing/lab";

let lab: TestLab;
const VOLUME = "/Volumes/workspace/default/v";

beforeAll(async () => {
  lab = await testLab({
    notebooks: {
      "/shared/setup": ["%md # Setup", "region = dbutils.widgets.get('region')", "%run ./helpers"],
      "/shared/helpers": ["def double(n):\n    return n * 2"],
      "/child": [
        "%sql USE CATALOG main",
        "print('hidden')\ndbutils.notebook.exit(dbutils.widgets.get('n') + '!')",
        "1 / 0",
      ],
      "/broken": ["1 / 0"],
      "/loop": ["%run ./loop"],
    },
  });
  await lab.run("%sql CREATE VOLUME v");
});
afterAll(() => lab.close());

describe("Python cells", () => {
  test("print, echo and keep their variables", async () => {
    expect(await lab.run("x = 20\nprint('a', end='')\nprint('b')\nx + 1")).toMatchObject({ text: "ab\n", echo: "21" });
    expect((await lab.run("%python x")).echo).toBe("20");
    expect((await lab.run("x;")).outputs).toEqual([]);
    expect((await lab.run("['a' * 50, 'b' * 50]")).echo).toBe(`['${"a".repeat(50)}',\n '${"b".repeat(50)}']`);
  });

  test("a traceback has the learner's lines and none of ours", async () => {
    await lab.run("def load():\n    return spark.table('missing').count()");
    const { error } = await lab.run("x = 1\nload()");
    expect(error).toMatchObject({ name: "AnalysisException", condition: "TABLE_OR_VIEW_NOT_FOUND", line: 2 });
    expect(error!.traceback.join("\n")).toMatch(/load\(\)[\s\S]*spark\.table\('missing'\)/);
    expect(error!.traceback.join("\n")).not.toMatch(/_lab|pyspark/);
  });

  test("syntax errors name their line, and near misses are suggested", async () => {
    expect((await lab.run("x = 1\nif x\n    pass")).error).toMatchObject({ name: "SyntaxError", line: 2 });
    expect((await lab.run("sprak")).error!.message).toContain("Did you mean: 'spark'");
  });

  test("endless printing is cut off", async () => {
    const { text, outputs } = await lab.run("for i in range(300_000): print(i)");
    expect(text).toMatch(/Output is cut off here[^\n]*\n$/);
    expect(outputs.length).toBeLessThan(2000);
  });

  test("a reply larger than the mailbox arrives whole", async () => {
    expect((await lab.run("len(spark.sql(\"SELECT repeat('é', 5000000)\").first()[0])")).echo).toBe("5000000");
  });

  test("a UDF gets several batches, each larger than the mailbox, and its answers stay beside their rows", async () => {
    const { echo } = await lab.run(`from pyspark.sql import functions as F
padded = spark.range(110000).selectExpr("id", "IF(id % 7 = 0, NULL, lpad(id, 60, 'é')) AS text")
parse = F.udf(lambda text: text and int(text.lstrip("é")), "long")
tuple(padded.select(F.count(parse("text")), F.count_if(parse("text") != F.col("id"))).first())`);
    expect(echo).toBe("(94285, 0)");
  });

  test.each(["while True: pass", "import time\ntime.sleep(600)"])(
    "Stop ends `%s` and keeps the variables",
    async (source) => {
      const stopOnOutput = lab.kernel.subscribe((event) => event.kind === "output" && lab.kernel.stop());
      expect((await lab.run(`kept = 7\nprint('started')\n${source}`)).outcome).toBe("stopped");
      stopOnOutput();
      expect((await lab.run("kept")).echo).toBe("7");
    },
  );

  test.each([
    "%pip install faker",
    "%sh ls",
    "!pip install x",
    "import pandas",
    "input()",
    "dbutils.secrets.get('a', 'b')",
  ])("`%s` is refused by name", async (source) =>
    expect((await lab.run(source)).error!.condition).toBe("NOT_SUPPORTED_IN_LAB"),
  );
});

describe("SQL cells", () => {
  test("show the last result and leave it in _sqldf", async () => {
    expect((await lab.run("%sql\nSELECT 1 AS a; SELECT 2 AS b")).table!.rows).toEqual([[2]]);
    expect((await lab.run("_sqldf.first()")).echo).toBe("Row(b=2)");
  });

  test("errors name the cell's own line", async () => {
    expect((await lab.run("%sql\nSELECT 1,\n  nope")).error).toMatchObject({ line: 3, traceback: ["  nope", "  ^"] });
  });
});

describe("files", () => {
  test("dbutils.fs and %fs", async () => {
    expect(await lab.run(`dbutils.fs.put("${VOLUME}/a/é.csv", "é")`)).toMatchObject({
      text: "Wrote 2 bytes.\n",
      echo: "True",
    });
    expect((await lab.run(`%fs ls ${VOLUME}/a`)).table!.rows[0].slice(0, 3)).toEqual([
      `dbfs:${VOLUME}/a/é.csv`,
      "é.csv",
      2,
    ]);
    expect((await lab.run(`%fs head ${VOLUME}/a/é.csv`)).text).toBe("é\n");
    expect((await lab.run(`dbutils.fs.put("${VOLUME}/a/é.csv", "x")`)).error!.name).toBe("ExecutionError");
    expect((await lab.run(`%fs rm -r ${VOLUME}/a`)).echo).toBe("True");
  });

  test("only a true flag removes a folder or overwrites a file", async () => {
    const file = `${VOLUME}/flags/a.txt`;
    await lab.run(`%fs put ${file} -1234`);
    for (const cell of [
      `%fs rm ${VOLUME}/flags false`,
      `%fs rm -f ${VOLUME}/flags`,
      `%fs put ${file} other false`,
      `dbutils.fs.rm("${VOLUME}/flags", "false")`,
    ]) {
      expect((await lab.run(cell)).error, cell).toBeDefined();
    }
    expect((await lab.run(`%fs head --maxBytes=2 ${file}`)).text).toBe("[Truncated to first 2 bytes]\n-1\n");
    expect((await lab.run(`%fs rm ${VOLUME}/flags true`)).echo).toBe("True");
  });

  test("cp and mv bring in what Python wrote to its own /tmp", async () => {
    const { text, error } = await lab.run(`
import os, pathlib
os.makedirs("/tmp/made/deep")
pathlib.Path("/tmp/made/deep/a.csv").write_text("id")
before = dbutils.fs.ls("/Workspace") if os.listdir("/Workspace") else []
dbutils.fs.cp("file:/tmp/made/deep/a.csv", "${VOLUME}/up/")
dbutils.fs.mv("file:///tmp/made", "${VOLUME}/up", True)
print(dbutils.fs.head("${VOLUME}/up/a.csv"), dbutils.fs.head("${VOLUME}/up/deep/a.csv"))
print(os.path.exists("/tmp/made"), dbutils.fs.ls("/Workspace") == before)
dbutils.fs.rm("${VOLUME}/up", True)`);
    expect([error, text]).toEqual([undefined, "id id\nFalse True\n"]);
  });

  test("open, os, pathlib and shutil see the same files as dbutils", async () => {
    const { text, error } = await lab.run(`
import os, pathlib, shutil
root = pathlib.Path("${VOLUME}/py")
os.makedirs(root / "in", exist_ok=True)
(root / "in/a.txt").write_text("one")
with open(root / "in/a.txt", "a") as file:
    file.write(" two")
shutil.copy(root / "in/a.txt", root / "b.txt")
os.rename(root / "b.txt", root / "c.txt")
print(dbutils.fs.head(f"{root}/c.txt"), sorted(os.listdir(root)), os.path.getsize(root / "c.txt"))
dbutils.fs.rm(f"{root}/c.txt")
print(os.path.exists(root / "c.txt"), [path.name for path in root.rglob("*.txt")])
with open(root / "c.txt", "x") as file:
    file.write("new")
dbutils.fs.put("/tmp/d.txt", "dbfs", True)
print(open(root / "c.txt").read(), open("/dbfs/tmp/d.txt").read())
shutil.copytree(root, f"{root}2")
shutil.rmtree(root)
print(os.listdir("${VOLUME}"), sorted(os.listdir(f"{root}2")))
try:
    open("/Volumes/workspace/default/none/a.txt", "w")
except FileNotFoundError:
    print("no volume")
open("beside.txt", "w").write("relative")
print(dbutils.fs.head("/Workspace/beside.txt"))`);
    expect(error).toBeUndefined();
    expect(text.split("\n")).toEqual([
      "one two ['c.txt', 'in'] 7",
      "False ['a.txt']",
      "Wrote 4 bytes.",
      "new dbfs",
      "['py2'] ['c.txt', 'in']",
      "no volume",
      "relative",
      "",
    ]);
  });
});

describe("other notebooks", () => {
  test("%run shares the namespace and sets widgets", async () => {
    expect((await lab.run('%run ./shared/setup $region="north east"')).outcome).toBe("ok");
    expect((await lab.run("region, double(2)")).echo).toBe("('north east', 4)");
    expect((await lab.run("%run ./none")).error!.condition).toBe("NOTEBOOK_NOT_FOUND");
    expect((await lab.run("%run ./loop")).error!.condition).toBe("NOTEBOOK_CYCLE");
  });

  test("dbutils.notebook.run shares nothing and gives the exit value", async () => {
    const result = await lab.run("dbutils.notebook.run('./child', 60, {'n': 3}), spark.catalog.currentCatalog()");
    expect(result).toMatchObject({ text: "", echo: "('3!', 'workspace')" });
    expect((await lab.run("dbutils.notebook.run('broken', 0)")).error!.message).toContain("ZeroDivisionError");
    expect(await lab.run("dbutils.notebook.exit('done')")).toMatchObject({
      outcome: "exited",
      echo: "Notebook exited: done",
    });
  });
});

test("a restart forgets variables and temporary views, and keeps files", async () => {
  await lab.run("spark.range(1).createOrReplaceTempView('gone')\nlost = 1\ndbutils.fs.put('/tmp/kept', 'yes', True)");
  await lab.kernel.restart();
  expect((await lab.run("lost")).error!.name).toBe("NameError");
  expect((await lab.run("%sql SELECT * FROM gone")).error!.condition).toBe("TABLE_OR_VIEW_NOT_FOUND");
  expect((await lab.run("dbutils.fs.head('/tmp/kept')")).echo).toBe("'yes'");
});
