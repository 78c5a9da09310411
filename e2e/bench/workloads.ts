/**
 * The work that is timed. Spark has no `cloudFiles` or Delta here, so its side of a load is a file
 * stream into Parquet with a checkpoint, and its side of MERGE is a join that rewrites the table.
 */
import { readFileSync } from "node:fs";

export type Side = "lab" | "spark";

export interface Round {
  /** Not timed. */
  before?: string;
  timed: string;
  /** Not timed. Both sides must print the same, from `timed` and this together. */
  after?: string;
}

export interface Workload {
  name: string;
  /** How many times faster than Spark we want to be. */
  goal: number;
  rounds: number;
  setUp?(side: Side): string;
  round(side: Side, round: number): Round;
}

const ORDERS = "order_id INT, store STRING, quantity INT, unit_price DECIMAL(10,2)";
const WIDE = ["id INT", ...Array.from({ length: 30 }, (_, i) => `n${i} INT, s${i} STRING`)].join(", ");
const EVENTS =
  "id BIGINT, user STRUCT<name: STRING, geo: STRUCT<lat: DOUBLE>>, items ARRAY<STRUCT<sku: STRING, count: INT>>";
const headerOf = (schema: string): string =>
  schema
    .split(", ")
    .map((column) => column.split(" ")[0])
    .join(",");

const LOAD: Record<Side, string> = {
  lab: `
def load(name, folder, format, schema):
    (spark.readStream.format("cloudFiles").option("cloudFiles.format", format).option("rescuedDataColumn", "_rescued_data")
        .options(**({"header": True} if format == "csv" else {})).schema(schema).load(f"{ROOT}/{folder}").select(*lineage())
        .writeStream.option("checkpointLocation", f"{ROOT}/checkpoints/{name}").trigger(availableNow=True)
        .toTable(name).awaitTermination())
    print(spark.table(name).count())`,
  spark: `
def load(name, folder, format, schema):
    keeps_bad_rows = ", _corrupt_record STRING" if format in ("csv", "json") else ""
    (spark.readStream.format(format).option("header", True).schema(schema + keeps_bad_rows)
        .load(f"{ROOT}/{folder}").select(*lineage())
        .writeStream.option("checkpointLocation", f"{ROOT}/checkpoints/{name}").trigger(availableNow=True)
        .start(f"{ROOT}/tables/{name}").awaitTermination())
    print(spark.read.parquet(f"{ROOT}/tables/{name}").count())`,
};

export function prelude(side: Side, sparkFolder: string): string {
  return `${readFileSync(new URL("data.py", import.meta.url), "utf8")}
from pyspark.sql import functions as F
ROOT = ${JSON.stringify(side === "lab" ? "/Volumes/workspace/default/bench" : sparkFolder)}
${side === "lab" ? 'spark.sql("CREATE VOLUME IF NOT EXISTS bench")' : ""}
def lineage():
    return ["*", F.col("_metadata.file_path").alias("source_file_path"), F.col("_metadata.file_name").alias("source_file"),
            F.current_timestamp().alias("ingested_at"), F.lit("bench").alias("load_run")]
${LOAD[side]}`;
}

interface Files {
  folder: string;
  line: string;
  schema: string;
  format: "csv" | "json";
  files: number;
  rows: number;
}

function land({ folder, line, schema, format, files, rows }: Files, first = 0): string {
  return `land(f"{ROOT}/${folder}", ${line}, "${format === "csv" ? headerOf(schema) : ""}", ${files}, ${rows}, ${first})`;
}

const landOnce = (files: Files): string => `if not os.path.exists(f"{ROOT}/${files.folder}"): ${land(files)}`;
const load = (name: string, { folder, format, schema }: Files): string =>
  `load("${name}", "${folder}", "${format}", "${schema}")`;
const drop = (side: Side, name: string): string =>
  side === "lab" ? `spark.sql("DROP TABLE IF EXISTS ${name}");` : "pass";
const orders = (folder: string, files: number, rows: number): Files => ({
  folder,
  line: "order",
  schema: ORDERS,
  format: "csv",
  files,
  rows,
});

const MILLION = orders("million", 10, 100_000);
const MILLION_JSON: Files = { ...MILLION, folder: "million_json", line: "json_order", format: "json" };
const MANY = orders("many", 2000, 5);

const roundsFor = (rows: number): number => (rows > 1000 ? 5 : 9);

function wholeLoad(name: string, goal: number, files: Files): Workload {
  return {
    name,
    goal,
    rounds: roundsFor(files.files * files.rows),
    setUp: () => landOnce(files),
    round: (side, n) => ({ timed: load(`${files.folder}_${n}`, files), after: drop(side, `${files.folder}_${n}`) }),
  };
}

const OTHER_SCHEMAS = {
  parquet: ORDERS,
  text: "value STRING",
  binaryFile: "path STRING, modificationTime TIMESTAMP, length BIGINT, content BINARY",
};

/** Text and binaryFile read the CSV files as they are. Parquet files are made from them, one for one. */
function otherFormat(name: string, goal: number, format: keyof typeof OTHER_SCHEMAS, files: Files): Workload {
  const folder = format === "parquet" ? `${files.folder}_parquet` : files.folder;
  const convert = `spark.read.csv(f"{ROOT}/${files.folder}", header=True, schema="${ORDERS}").withColumn("file", F.expr("order_id DIV ${files.rows}")).write.partitionBy("file").parquet(f"{ROOT}/${folder}")`;
  return {
    name,
    goal,
    rounds: 3,
    setUp: () => [landOnce(files), format === "parquet" ? convert : ""].join("\n"),
    round(side, n) {
      const table = `${format}_${files.folder}_${n}`;
      return {
        timed: `load("${table}", "${folder}", "${format}", "${OTHER_SCHEMAS[format]}")`,
        after: drop(side, table),
      };
    },
  };
}

function oneMoreFile(name: string, goal: number, rounds: number, files: Files): Workload {
  const table = `${files.folder}_growing`;
  return {
    name,
    goal,
    rounds,
    setUp: () => `${landOnce(files)}\n${load(table, files)}`,
    round: (_, n) => ({ before: land({ ...files, files: 1 }, files.files + n), timed: load(table, files) }),
  };
}

function copyInto(name: string, goal: number, files: Files): Workload {
  const columns = "order_id::int, store, try_cast(quantity AS int) AS quantity, unit_price::decimal(10,2)";
  const source = `/Volumes/workspace/default/bench/${files.folder}`;
  const options = files.format === "csv" ? " FORMAT_OPTIONS ('header' = 'true')" : "";
  return {
    name,
    goal,
    rounds: roundsFor(files.files * files.rows),
    setUp: () => landOnce(files),
    round: (side) =>
      side === "lab"
        ? {
            before: `spark.sql("CREATE TABLE copied (${ORDERS})");`,
            timed: `%sql\nCOPY INTO copied FROM (SELECT ${columns} FROM '${source}') FILEFORMAT = ${files.format}${options};\nSELECT count(*) FROM copied`,
            after: `print(_sqldf.first()[0])\n${drop(side, "copied")}`,
          }
        : {
            timed: `spark.read.format("${files.format}").option("header", True).schema("${ORDERS}").load(f"{ROOT}/${files.folder}").write.mode("overwrite").parquet(f"{ROOT}/copied")
print(spark.read.parquet(f"{ROOT}/copied").count())`,
          },
  };
}

function streamingTable(name: string, goal: number, files: Files): Workload {
  const header = files.format === "csv" ? ", header => true" : "";
  const source = `read_files('/Volumes/workspace/default/bench/${files.folder}', format => '${files.format}'${header}, schema => '${ORDERS}', rescuedDataColumn => '_rescued_data')`;
  return {
    ...wholeLoad(name, goal, files),
    round: (side, n) =>
      side === "lab"
        ? {
            timed: `%sql\nCREATE OR REFRESH STREAMING TABLE streamed AS SELECT *, _metadata.file_path FROM STREAM ${source};\nSELECT count(*) FROM streamed`,
            after: `print(_sqldf.first()[0])\n${drop(side, "streamed")}`,
          }
        : { timed: load(`streamed_${files.folder}_${n}`, files) },
  };
}

/** Tables of orders and of changes to them: Delta in the lab, Parquet in Spark. */
function tables(rows: number): string {
  const select = (from: number, step: number): string =>
    `SELECT CAST(id AS INT) AS order_id, CAST(id % 5003 AS INT) AS customer, concat('S', id % 7) AS store, CAST(id * 7919 % 9000 / 100 AS DECIMAL(10,2)) AS amount FROM range(${from}, ${from + rows}, ${step})`;
  return `
if not spark.catalog.tableExists("orders_${rows}"):
    spark.sql("${select(0, 1)}").write.saveAsTable("orders_${rows}")
    spark.sql("${select(rows / 2, 10)}").withColumn("store", F.lit("NEW")).write.saveAsTable("changes_${rows}")`;
}

function query(name: string, goal: number, rows: number, sql: string): Workload {
  const text = sql.replaceAll("$orders", `orders_${rows}`).replaceAll("$changes", `changes_${rows}`);
  return {
    name,
    goal,
    rounds: roundsFor(rows),
    setUp: () => tables(rows),
    round: (side) =>
      side === "lab"
        ? { timed: `%sql\n${text}`, after: "print(_sqldf.collect())" }
        : { timed: `print(spark.sql("${text}").collect())` },
  };
}

function merge(name: string, goal: number, rows: number): Workload {
  const [base, changes] = [`orders_${rows}`, `changes_${rows}`];
  return {
    name,
    goal,
    rounds: roundsFor(rows),
    setUp: () => tables(rows),
    round: (side) =>
      side === "lab"
        ? {
            before: `spark.table("${base}").write.saveAsTable("merged")`,
            timed: `%sql\nMERGE INTO merged t USING ${changes} s ON t.order_id = s.order_id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;\nSELECT count(*) FROM merged`,
            after: `print(_sqldf.first()[0])\n${drop(side, "merged")}`,
          }
        : {
            timed: `changes = spark.table("${changes}")
spark.table("${base}").join(changes, "order_id", "anti").union(changes).write.mode("overwrite").parquet(f"{ROOT}/merged")
print(spark.read.parquet(f"{ROOT}/merged").count())`,
          },
  };
}

function python(name: string, goal: number, rows: number, timed: string, before?: string): Workload {
  return {
    name,
    goal,
    rounds: roundsFor(rows),
    setUp: () => tables(rows),
    round: () => ({ before, timed: timed.replaceAll("$orders", `orders_${rows}`) }),
  };
}

function queries(size: string, goal: number, rows: number): Workload[] {
  return [
    merge(`MERGE, ${size} (SQL)`, goal, rows),
    query(
      `Group, ${size} (SQL)`,
      goal,
      rows,
      "SELECT store, count(*) AS n, sum(amount) AS total FROM $orders GROUP BY store ORDER BY store",
    ),
    query(
      `Join, ${size} (SQL)`,
      goal,
      rows,
      "SELECT o.store, sum(c.amount) AS total FROM $orders o JOIN $changes c USING (order_id) GROUP BY 1 ORDER BY 1",
    ),
    query(
      `Window, ${size} (SQL)`,
      goal,
      rows,
      "SELECT sum(amount) AS total FROM (SELECT amount, row_number() OVER (PARTITION BY customer ORDER BY amount DESC, order_id) AS place FROM $orders) WHERE place <= 3",
    ),
    python(
      `Python UDF, ${size}`,
      goal,
      rows,
      'print(spark.table("$orders").agg(F.max(F.udf(lambda store, n: f"{store}-{n}")("store", "customer"))).first()[0])',
    ),
    python(`collect, ${size}`, goal, rows, 'print(len(spark.table("$orders").collect()))'),
    python(
      `createDataFrame, ${size}`,
      goal,
      rows,
      'print(spark.createDataFrame(local, "id INT, store STRING, amount DOUBLE").agg(F.sum("id")).first()[0])',
      `local = [(n, STORES[n % 7], n / 4) for n in range(${rows})]`,
    ),
  ];
}

export const WORKLOADS: Workload[] = [
  oneMoreFile("One small new file", 10, 9, orders("small", 2, 3)),
  wholeLoad("1M CSV rows, with rescue and lineage", 2, MILLION),
  wholeLoad("2,000 small files", 10, MANY),
  oneMoreFile("One more file after 2,000", 20, 5, { ...MANY, folder: "many_more" }),
  wholeLoad("1M JSON rows", 2, MILLION_JSON),
  wholeLoad("1M CSV rows, half with a bad value", 2, { ...MILLION, folder: "half_bad", line: "half_bad_order" }),
  wholeLoad("100,000 CSV rows of 61 columns", 2, { ...orders("wide", 4, 25_000), line: "wide_row", schema: WIDE }),
  wholeLoad("500,000 CSV rows of quoted text", 2, {
    ...orders("quoted", 5, 100_000),
    line: "quoted_row",
    schema: "id INT, remark STRING, at TIMESTAMP",
  }),
  wholeLoad("300,000 nested JSON rows", 2, {
    ...orders("nested", 3, 100_000),
    line: "nested_event",
    schema: EVENTS,
    format: "json",
  }),
  wholeLoad("6 JSON rows", 10, { ...MILLION_JSON, folder: "few_json", files: 2, rows: 3 }),
  wholeLoad("2,000 JSON files", 10, { ...MILLION_JSON, folder: "many_json", files: 2000, rows: 5 }),
  ...(["parquet", "text", "binaryFile"] as const).flatMap((format) => [
    otherFormat(`${format} format, 6 rows`, 10, format, orders("few", 2, 3)),
    otherFormat(`${format} format, 1M rows`, 2, format, MILLION),
    otherFormat(`${format} format, 2,000 files`, 10, format, MANY),
  ]),
  copyInto("COPY INTO, 6 rows (SQL)", 10, orders("few", 2, 3)),
  copyInto("COPY INTO, 1M CSV rows (SQL)", 2, MILLION),
  copyInto("COPY INTO, 2,000 files (SQL)", 2, MANY),
  streamingTable("Streaming table, 6 rows (SQL)", 10, orders("few", 2, 3)),
  streamingTable("Streaming table, 1M CSV rows (SQL)", 2, MILLION),
  streamingTable("Streaming table, 2,000 files (SQL)", 10, MANY),
  ...queries("100 rows", 2, 100),
  ...queries("1M rows", 2, 1_000_000),
];
