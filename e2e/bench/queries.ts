/** Queries of tables. Spark's side of MERGE is a join that rewrites the table. */
import { drop, roundsFor, type Workload } from "./workload";

/** Tables of orders and of changes to them: Delta in the lab, Parquet in Spark. */
function tables(rows: number): string {
  const select = (from: number, step: number): string =>
    `SELECT CAST(id AS INT) AS order_id, CAST(id % 5003 AS INT) AS customer, concat('S', id % 7) AS store, CAST(id * 7919 % 9000 / 100 AS DECIMAL(10,2)) AS amount FROM range(${from}, ${from + rows}, ${step})`;
  return `
if not spark.catalog.tableExists("orders_${rows}"):
    spark.sql("${select(0, 1)}").write.saveAsTable("orders_${rows}")
    spark.sql("${select(rows / 2, 10)}").withColumn("store", F.lit("NEW")).write.saveAsTable("changes_${rows}")`;
}

const onTables = (name: string, goal: number, rows: number): Omit<Workload, "round"> => ({
  name,
  goal,
  rounds: roundsFor(rows),
  setUp: () => tables(rows),
});

function query(name: string, goal: number, rows: number, sql: string): Workload {
  const text = sql.replaceAll("$orders", `orders_${rows}`).replaceAll("$changes", `changes_${rows}`);
  return {
    ...onTables(name, goal, rows),
    round: (side) =>
      side === "lab"
        ? { timed: `%sql\n${text}`, after: "print(_sqldf.collect())" }
        : { timed: `print(spark.sql("${text}").collect())` },
  };
}

function merge(name: string, goal: number, rows: number): Workload {
  const [base, changes] = [`orders_${rows}`, `changes_${rows}`];
  return {
    ...onTables(name, goal, rows),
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
    ...onTables(name, goal, rows),
    round: () => ({ before, timed: timed.replaceAll("$orders", `orders_${rows}`) }),
  };
}

export function queries(size: string, goal: number, rows: number): Workload[] {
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
    query(
      `Cleaning text, ${size} (SQL)`,
      goal,
      rows,
      "SELECT max(regexp_replace(upper(trim(concat(' ', store, '-', order_id))), '[0-9]+', '#')) AS text FROM $orders",
    ),
    query(`xxhash64, ${size} (SQL)`, goal, rows, "SELECT max(xxhash64(order_id, store)) AS hash FROM $orders"),
    python(
      `from_json, ${size}`,
      goal,
      rows,
      `print(spark.table("$orders_json").agg(F.max(F.from_json("text", "order_id INT, store STRING, amount DOUBLE").amount)).first()[0])`,
      `if not spark.catalog.tableExists("orders_${rows}_json"): spark.table("orders_${rows}").select(F.to_json(F.struct("*")).alias("text")).write.saveAsTable("orders_${rows}_json")`,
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
