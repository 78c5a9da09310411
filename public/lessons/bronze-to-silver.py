# Databricks notebook source
# MAGIC %md
# MAGIC # From bronze to silver
# MAGIC
# MAGIC A [bronze](/glossary/#bronze) table keeps everything that arrived, faults included. Reports need a [silver](/glossary/#silver) table, with one valid row for each order, and [gold](/glossary/#gold) totals built on it.
# MAGIC
# MAGIC You will build both from the orders of lesson 1, and account for every row on the way.
# MAGIC
# MAGIC <!--
# MAGIC @lesson 1
# MAGIC @id bronze-to-silver
# MAGIC @compute serverless
# MAGIC @table bronze workspace.default.bronze_orders
# MAGIC @table quarantine workspace.default.quarantined_orders
# MAGIC @table silver workspace.default.silver_orders
# MAGIC @table gold workspace.default.gold_store_revenue
# MAGIC -->

# COMMAND ----------

# MAGIC %md
# MAGIC ## Load bronze
# MAGIC
# MAGIC This is the load from lesson 1.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

import os

from pyspark.sql import Window
from pyspark.sql import functions as F

spark.sql("CREATE VOLUME IF NOT EXISTS workspace.default.shop")
spark.sql("USE workspace.default")
root = "/Volumes/workspace/default/shop"
COLUMNS = "order_id INT, store STRING, quantity INT, unit_price DECIMAL(10,2)"


def land(name, rows):
    if not os.path.exists(f"{root}/orders/{name}"):
        dbutils.fs.put(
            f"{root}/orders/{name}",
            "\n".join(["order_id,store,quantity,unit_price", *rows]) + "\n",
        )


def load_bronze():
    (
        spark.readStream.format("cloudFiles")
        .option("cloudFiles.format", "csv")
        .option("header", "true")
        .option("rescuedDataColumn", "_rescued_data")
        .schema(COLUMNS)
        .load(f"{root}/orders")
        .withColumn("source_file", F.col("_metadata.file_name"))
        .withColumn("ingested_at", F.current_timestamp())
        .writeStream
        .option("checkpointLocation", f"{root}/checkpoints/bronze")
        .trigger(availableNow=True)
        .toTable("bronze_orders")
        .awaitTermination()
    )

# COMMAND ----------

# MAGIC %md
# MAGIC There are three faults to find: two values that do not fit, and a file that was sent twice.
# MAGIC
# MAGIC <!--
# MAGIC @check Rows in bronze_orders = 12
# MAGIC   SELECT count(*) FROM {{bronze}}
# MAGIC -->

# COMMAND ----------

land("a.csv", ["101,NORTH,2,10.00", "102,SOUTH,1,5.50", "103,WEST,3,2.00"])
land("b.csv", ["104,NORTH,1,8.00", "105,EAST,4,1.25"])
land("b_resent.csv", ["104,NORTH,1,8.00", "105,EAST,4,1.25"])
land("c.csv", ["106,SOUTH,2,3.50", "107,EAST,two,4.00", "108,WEST,1,12.00"])
land("d.csv", ["109,NORTH,3,2.50", "110,SOUTH,1,free"])
load_bronze()

display(spark.table("bronze_orders").orderBy("order_id"))

# COMMAND ----------

# MAGIC %md
# MAGIC ## Repair what you can
# MAGIC
# MAGIC The quantity of order 107 is null, but the word `two` is safe in its [rescued data](/glossary/#rescued-data). It can only mean 2, so a rule can repair it. The price `free` might mean 0.00, a voucher or a slip. Do not guess at that one.
# MAGIC
# MAGIC The repair is a function from one DataFrame to another. Bronze itself never changes.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}


def repair(orders):
    word = F.lower(F.get_json_object("_rescued_data", "$.quantity"))
    numbers = [
        F.when(word == name, number) for name, number in NUMBER_WORDS.items()
    ]
    return orders.withColumn("quantity", F.coalesce("quantity", *numbers))


display(
    repair(spark.table("bronze_orders"))
    .filter("_rescued_data IS NOT NULL")
    .drop("ingested_at")
)

# COMMAND ----------

# MAGIC %md
# MAGIC ## Quarantine the rest
# MAGIC
# MAGIC An order is valid when its quantity and its price are both above zero. The others go to a [quarantine](/glossary/#quarantine) table, where someone can look at them.
# MAGIC
# MAGIC **Your turn.** This cell should catch order 110, and it catches nothing. Run it, work out why, and mend the filter.
# MAGIC
# MAGIC <!--
# MAGIC @check Orders in quarantine = 110
# MAGIC   SELECT order_id FROM {{quarantine}} ORDER BY order_id
# MAGIC @if no rows: A comparison with null is neither true nor false, and so is its opposite. A filter keeps only what is true.
# MAGIC @if 107; 110: Order 107 has rescued data, but it has been repaired. Test the values themselves.
# MAGIC @hint The price of order 110 is null. What is `null > 0`? And what is `NOT null`?
# MAGIC @hint Test for null as well: `is_valid.isNull()`. Join two conditions with `|`.
# MAGIC @solution
# MAGIC   is_valid = (F.col("quantity") > 0) & (F.col("unit_price") > 0)
# MAGIC
# MAGIC   orders = repair(spark.table("bronze_orders"))
# MAGIC   rejected = orders.filter(is_valid.isNull() | ~is_valid)
# MAGIC   rejected.write.mode("overwrite").saveAsTable("quarantined_orders")
# MAGIC
# MAGIC   display(spark.table("quarantined_orders"))
# MAGIC @wrong Quarantines every row with rescued data
# MAGIC   rejected = repair(spark.table("bronze_orders")).filter("_rescued_data IS NOT NULL")
# MAGIC   rejected.write.mode("overwrite").saveAsTable("quarantined_orders")
# MAGIC @teacher This bug is common in real pipelines: the row is in neither table, and nothing fails.
# MAGIC -->

# COMMAND ----------

is_valid = (F.col("quantity") > 0) & (F.col("unit_price") > 0)

orders = repair(spark.table("bronze_orders"))
rejected = orders.filter(~is_valid)
rejected.write.mode("overwrite").saveAsTable("quarantined_orders")

display(spark.table("quarantined_orders"))

# COMMAND ----------

# MAGIC %md
# MAGIC ## Keep one row for each order
# MAGIC
# MAGIC Orders 104 and 105 arrived twice. Number each order's rows from newest to oldest, and keep the first. Unlike `dropDuplicates`, this says which copy wins, and that matters when the second one is a correction.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

def clean(orders):
    newest_first = Window.partitionBy("order_id").orderBy(
        F.desc("ingested_at"), F.desc("source_file")
    )
    return (
        repair(orders)
        .dropna(subset=["quantity", "unit_price"])
        .filter("quantity > 0 AND unit_price > 0")
        .withColumn("copy", F.row_number().over(newest_first))
        .filter("copy = 1")
        .select("order_id", "store", "quantity", "unit_price", "source_file")
    )


display(clean(spark.table("bronze_orders")).orderBy("order_id"))

# COMMAND ----------

# MAGIC %md
# MAGIC ## Merge into silver
# MAGIC
# MAGIC A Delta table can be the source of a stream, so silver can be incremental too. But an order may already be in silver from an earlier run, and appending would repeat it.
# MAGIC
# MAGIC [MERGE](/glossary/#merge) updates the orders that silver has and inserts the others. [foreachBatch](/glossary/#foreachbatch) hands each micro-batch to your function as an ordinary DataFrame, so that you can merge it. After a crash your function may get the same batch again. Merging it twice does no harm.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

def merge_batch(batch, batch_id):
    clean(batch).createOrReplaceTempView("arrivals")
    batch.sparkSession.sql("""
        MERGE INTO workspace.default.silver_orders AS silver
        USING arrivals ON silver.order_id = arrivals.order_id
        WHEN MATCHED THEN UPDATE SET *
        WHEN NOT MATCHED THEN INSERT *
    """)


def load_silver():
    (
        spark.readStream.table("bronze_orders")
        .writeStream
        .foreachBatch(merge_batch)
        .option("checkpointLocation", f"{root}/checkpoints/silver")
        .trigger(availableNow=True)
        .start()
        .awaitTermination()
    )

# COMMAND ----------

# MAGIC %md
# MAGIC <!--
# MAGIC @predict Bronze has 12 rows. How many will silver have?
# MAGIC   SELECT count(*) FROM {{silver}}
# MAGIC @why Twelve, less two repeats, less order 110.
# MAGIC @check Rows in silver_orders = 9
# MAGIC   SELECT count(*) FROM {{silver}}
# MAGIC @check Quantity of order 107 = 2
# MAGIC   SELECT quantity FROM {{silver}} WHERE order_id = 107
# MAGIC -->

# COMMAND ----------

spark.sql("""
    CREATE TABLE IF NOT EXISTS silver_orders
    (order_id INT, store STRING, quantity INT, unit_price DECIMAL(10,2),
     source_file STRING)
""")
load_silver()

display(spark.table("silver_orders").orderBy("order_id"))

# COMMAND ----------

# MAGIC %md
# MAGIC ## Build gold
# MAGIC
# MAGIC **Your turn.** Make a table `gold_store_revenue` with one row for each `store` and its `revenue`. It is small, so rebuild it whole each time.
# MAGIC
# MAGIC <!--
# MAGIC @check Revenue by store = EAST, 13.00; NORTH, 35.50; SOUTH, 12.50; WEST, 18.00
# MAGIC   SELECT store, CAST(revenue AS DECIMAL(10,2)) FROM {{gold}} ORDER BY store
# MAGIC @if EAST, 10.00; NORTH, 43.50; SOUTH, 12.50; WEST, 18.00: Those are bronze's totals, with the repeats and without the repair. Read silver.
# MAGIC @hint Revenue is `sum(quantity * unit_price)`, grouped by store.
# MAGIC @hint Start with `CREATE OR REPLACE TABLE gold_store_revenue AS`.
# MAGIC @solution
# MAGIC   %sql
# MAGIC   CREATE OR REPLACE TABLE gold_store_revenue AS
# MAGIC   SELECT store, sum(quantity * unit_price) AS revenue
# MAGIC   FROM silver_orders
# MAGIC   GROUP BY store;
# MAGIC
# MAGIC   SELECT * FROM gold_store_revenue ORDER BY store
# MAGIC @wrong Reads bronze
# MAGIC   %sql
# MAGIC   CREATE OR REPLACE TABLE gold_store_revenue AS
# MAGIC   SELECT store, sum(quantity * unit_price) AS revenue FROM bronze_orders GROUP BY store
# MAGIC -->

# COMMAND ----------

# MAGIC %sql
# MAGIC SELECT store, quantity, unit_price
# MAGIC FROM silver_orders

# COMMAND ----------

# MAGIC %md
# MAGIC ## Reconcile the counts
# MAGIC
# MAGIC Every bronze row must be in silver, in quarantine, or a repeat. To [reconcile](/glossary/#reconcile) is to check that sum. It catches the rows that a filter dropped in silence.
# MAGIC
# MAGIC <!--
# MAGIC @check Rows not accounted for = 0
# MAGIC   SELECT count(DISTINCT order_id) - (SELECT count(*) FROM {{silver}}) - (SELECT count(*) FROM {{quarantine}})
# MAGIC   FROM {{bronze}}
# MAGIC @if 1: Order 110 is in neither table. Finish "Quarantine the rest", then run this cell again.
# MAGIC -->

# COMMAND ----------

# MAGIC %sql
# MAGIC SELECT *, bronze - silver - quarantined - repeats AS not_accounted_for
# MAGIC FROM (
# MAGIC   SELECT
# MAGIC     (SELECT count(*) FROM bronze_orders) AS bronze,
# MAGIC     (SELECT count(*) FROM silver_orders) AS silver,
# MAGIC     (SELECT count(*) FROM quarantined_orders) AS quarantined,
# MAGIC     (SELECT count(*) - count(DISTINCT order_id) FROM bronze_orders) AS repeats
# MAGIC )

# COMMAND ----------

# MAGIC %md
# MAGIC ## Undo a mistake
# MAGIC
# MAGIC Someone means to change one price, and forgets the `WHERE`.

# COMMAND ----------

# MAGIC %sql
# MAGIC UPDATE silver_orders SET unit_price = 1.00

# COMMAND ----------

# MAGIC %md
# MAGIC The old Parquet files are still there, so [time travel](/glossary/#time-travel) can read any earlier version.

# COMMAND ----------

# MAGIC %sql
# MAGIC SELECT 'now' AS state, sum(quantity * unit_price) AS revenue FROM silver_orders
# MAGIC UNION ALL
# MAGIC SELECT 'version 1', sum(quantity * unit_price) FROM silver_orders VERSION AS OF 1

# COMMAND ----------

# MAGIC %md
# MAGIC `RESTORE` makes an earlier version the current one. This cell goes back to the last `MERGE`.
# MAGIC
# MAGIC <!--
# MAGIC @predict What will the history show for the mistaken UPDATE after the restore?
# MAGIC   SELECT CASE WHEN count(*) > 0 THEN 'It is still listed' ELSE 'It is gone' END
# MAGIC   FROM (DESCRIBE HISTORY {{silver}}) WHERE operation = 'UPDATE'
# MAGIC @choices It is still listed | It is gone
# MAGIC @why A restore is one more version. Nothing is erased.
# MAGIC @check Revenue in silver_orders = 79.00
# MAGIC   SELECT sum(quantity * unit_price) FROM {{silver}}
# MAGIC -->

# COMMAND ----------

history = spark.sql("DESCRIBE HISTORY silver_orders")
good = history.filter("operation = 'MERGE'").agg(F.max("version")).first()[0]

spark.sql(f"RESTORE TABLE silver_orders TO VERSION AS OF {good}")

display(spark.sql("DESCRIBE HISTORY silver_orders").select("version", "operation"))

# COMMAND ----------

# MAGIC %md
# MAGIC ## Challenge: all the way through
# MAGIC
# MAGIC One more file arrives. It has a new order, and a correction to order 103.
# MAGIC
# MAGIC ```
# MAGIC order_id,store,quantity,unit_price
# MAGIC 111,WEST,six,2.00
# MAGIC 103,WEST,5,2.00
# MAGIC ```
# MAGIC
# MAGIC Land it as `e.csv` and take it through bronze, silver and gold. Both rows must count. Read them closely before you run anything: silver sees each bronze row only once.
# MAGIC
# MAGIC <!--
# MAGIC @predict How many rows will silver have?
# MAGIC   SELECT count(*) FROM {{silver}}
# MAGIC @why Order 111 is inserted. Order 103 is updated in place.
# MAGIC @predict WEST's revenue is 18.00 now. What will it be?
# MAGIC   SELECT CAST(revenue AS DECIMAL(10,2)) FROM {{gold}} WHERE store = 'WEST'
# MAGIC @why Order 103 grows from 6.00 to 10.00, and order 111 adds 12.00.
# MAGIC @check Rescued quantity of order 111 in bronze = six
# MAGIC   SELECT _rescued_data:quantity FROM {{bronze}} WHERE order_id = 111
# MAGIC @check Quantity of order 103 in silver = 5
# MAGIC   SELECT quantity FROM {{silver}} WHERE order_id = 103
# MAGIC @check Quantity of order 111 in silver = 6
# MAGIC   SELECT quantity FROM {{silver}} WHERE order_id = 111
# MAGIC @if no rows: If silver ran before `repair` knew the word `six`, the row was filtered out. Choose Restart this step, and teach it the word first.
# MAGIC @check Revenue of WEST in gold = 34.00
# MAGIC   SELECT CAST(revenue AS DECIMAL(10,2)) FROM {{gold}} WHERE store = 'WEST'
# MAGIC @if 18.00: Gold does not follow silver by itself. Rebuild it.
# MAGIC @hint Would `repair` know what to do with `six`?
# MAGIC @hint Set `NUMBER_WORDS["six"] = 6` first. Then call `land`, `load_bronze` and `load_silver`.
# MAGIC @hint Last, run your gold statement again, with `spark.sql`.
# MAGIC @solution
# MAGIC   NUMBER_WORDS["six"] = 6
# MAGIC
# MAGIC   land("e.csv", ["111,WEST,six,2.00", "103,WEST,5,2.00"])
# MAGIC   load_bronze()
# MAGIC   load_silver()
# MAGIC   spark.sql("""
# MAGIC       CREATE OR REPLACE TABLE gold_store_revenue AS
# MAGIC       SELECT store, sum(quantity * unit_price) AS revenue FROM silver_orders GROUP BY store
# MAGIC   """)
# MAGIC
# MAGIC   display(spark.table("gold_store_revenue").orderBy("store"))
# MAGIC @wrong Does not teach the repair the new word
# MAGIC   land("e.csv", ["111,WEST,six,2.00", "103,WEST,5,2.00"])
# MAGIC   load_bronze()
# MAGIC   load_silver()
# MAGIC @wrong Forgets to rebuild gold
# MAGIC   NUMBER_WORDS["six"] = 6
# MAGIC   land("e.csv", ["111,WEST,six,2.00", "103,WEST,5,2.00"])
# MAGIC   load_bronze()
# MAGIC   load_silver()
# MAGIC -->

# COMMAND ----------

# Take e.csv through bronze, silver and gold.

# COMMAND ----------

# MAGIC %md
# MAGIC ## Recap
# MAGIC
# MAGIC - Never edit bronze. **Repair** on the way to silver, and **quarantine** what you cannot repair.
# MAGIC - A null passes neither a filter nor its opposite. Catch it with `isNull`.
# MAGIC - Keep the newest row for each key, then **MERGE**, so that repeats and corrections are safe.
# MAGIC - **Reconcile**: bronze = silver + quarantine + repeats.
# MAGIC - **Time travel** shows an earlier version, and `RESTORE` brings it back.
