import { beforeAll, describe, expect, test } from "vitest";
import { testEngine } from "@/lib/testing/engine";
import { testLab } from "@/lib/testing/lab";
import { highlightLines } from "../highlight";
import type { EditorLanguage } from "../live-editor";
import { engineKnowledge } from "./engine-knowledge";
import type { Knowledge } from "./knowledge";
import { nameOfMember, PYTHON_API, type ApiType } from "./python-api";
import { explain, suggest } from "./suggest";

const EARLIER = `from pyspark.sql import functions as fn
from pyspark.sql.functions import upper
def read_orders():
    return (spark.readStream  # a comment with a ( in it
        .format("cloudFiles").load("/a(b"))
orders = read_orders().select("*")
`;

let knowledge: Knowledge;

beforeAll(async () => {
  const engine = await testEngine();
  await engine.sql("CREATE TABLE orders (order_id INT, store STRING)");
  await engine.sql("CREATE TABLE main.default.people (name STRING)");
  await engine.sql("CREATE VOLUME raw");
  await engine.put("/Volumes/workspace/default/raw/orders/a.csv", "x");
  const [functions, tables] = [
    await engine.request("describeFunctions", {}),
    await engine.request("outlineTables", {}),
  ];
  knowledge = { ...engineKnowledge(engine.request), functions: async () => functions, tables: async () => tables };
});

/** `|` marks the cursor. */
function place(marked: string) {
  const language: EditorLanguage = marked.startsWith("%sql") ? "sql" : marked.startsWith("%") ? "plain" : "python";
  return { language, earlierCode: EARLIER, text: marked.replace("|", ""), offset: marked.indexOf("|") };
}

const labels = async (marked: string) => (await suggest(place(marked), knowledge)).items.map(({ label }) => label);

describe("completion", () => {
  test.each([
    ["spark.|", "readStream", "select"],
    ["orders.wr|", "writeStream", "load"],
    ["(orders.writeStream\n  .trigger(availableNow=True)\n  .|", "toTable", "saveAsTable"],
    ["orders = orders.|", "filter", "load"],
    ["fn.|", "to_date", "select"],
    ["orders.store.|", "isNull", "select"],
    ["up|", "upper", "lower"],
    ["dbutils.fs.|", "put", "text"],
    ['spark.readStream.option("cloudFiles.sch|")', "cloudFiles.schemaLocation", "checkpointLocation"],
    ['spark.read.option("|")', "header", "cloudFiles.format"],
    ['orders.writeStream.option("|")', "checkpointLocation", "cloudFiles.format"],
    ['spark.readStream.option("cloudFiles.schemaEvolutionMode", "|")', "rescue", "header"],
    ['spark.table("|")', "main.default.people", "store"],
    ['orders.select("order_id", "|")', "store", "name"],
    ['spark.sql(f"""SELECT *\nFROM |""")', "orders", "store"],
    ['dbutils.fs.ls("/Volumes/workspace/default/|")', "raw/", "orders/"],
    ["%fs ls /Volumes/workspace/default/raw/orders/|", "a.csv", "raw/"],
    ["%sql SELECT o.| FROM orders o", "order_id", "name"],
    ["%sql SELECT 'it''s', cou|", "count", "readStream"],
    ["%sql SELECT * FROM read_files('/x', format => '|')", "csv", "header"],
    ["%sql COPY INTO orders FROM '/x' FILEFORMAT = CSV FORMAT_OPTIONS ('|", "header", "csv"],
  ])("at %j offers %s and not %s", async (marked, offered, withheld) => {
    expect(await labels(marked)).toContain(offered);
    expect(await labels(marked)).not.toContain(withheld);
  });

  test.each(["# spark.|", 'print("hello |")', "os.|", "%sql -- SELECT |", "%sq|"])(
    "at %j offers nothing",
    async (marked) => {
      expect(await labels(marked)).toEqual([]);
    },
  );

  test("replaces the whole of a dotted key, but only the last part of a path", async () => {
    expect((await suggest(place('spark.readStream.option("cloudFiles.sch|'), knowledge)).typed).toBe(14);
    expect((await suggest(place('x = "/Volumes/wor|'), knowledge)).typed).toBe(3);
  });
});

test.each([
  ["orders.writeStream.toT|able('t')", "toTable"],
  ['spark.readStream.option("cloud|Files.format", "csv")', "cloudFiles.format"],
  ["%sql SELECT UP|PER(store) FROM orders", "upper"],
  ["%sql SELECT * FROM ord|ers", "orders"],
  ["%sql SELECT 1 AS cou|nt", undefined],
])("hovering over %j explains %s", async (marked, label) => {
  expect((await explain(place(marked), knowledge))?.label).toBe(label);
});

test("everything that the help describes exists in Python", async () => {
  const examples: Record<ApiType, string> = {
    global: "types.SimpleNamespace(**vars(builtins) | globals())",
    session: "spark",
    conf: "spark.conf",
    catalog: "spark.catalog",
    streams: "spark.streams",
    reader: "spark.read",
    streamReader: "spark.readStream",
    writer: "spark.range(1).write",
    streamWriter: "streaming.DataStreamWriter",
    query: "query",
    dataFrame: "spark.range(1)",
    grouped: "spark.range(1).groupBy()",
    column: "F.col('a')",
    functions: "F",
    dbutils: "dbutils",
    fs: "dbutils.fs",
    widgets: "dbutils.widgets",
    notebook: "dbutils.notebook",
  };
  const checks = Object.entries(examples).map(([type, example]) => {
    const names = JSON.stringify(PYTHON_API[type as ApiType].map(nameOfMember));
    return `missing += sorted(set(${names}) - set(dir(${example})))`;
  });
  const lab = await testLab();
  const { text, error } = await lab.run(`import builtins, types
from pyspark.sql import functions as F, streaming
spark.range(1).write.saveAsTable("t")
query = spark.readStream.table("t").writeStream.trigger(availableNow=True).option("checkpointLocation", "/tmp/c").toTable("u")
missing = []
${checks.join("\n")}
print(missing)`);
  lab.close();
  expect(error ?? text).toBe("[]\n");
});

test("highlighted lines are escaped, and each is whole HTML", () => {
  expect(highlightLines('"""<a\nb"""', "python")).toEqual([
    '<span class="hljs-string">&quot;&quot;&quot;&lt;a</span>',
    '<span class="hljs-string">b&quot;&quot;&quot;</span>',
  ]);
});
