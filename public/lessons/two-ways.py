# Databricks notebook source
# MAGIC %md
# MAGIC # Two ways to skip what is loaded
# MAGIC
# MAGIC A bookshop gets one file of orders each day. Its nightly job rereads the whole folder. Each day's file is the same size, yet the job takes longer every night.
# MAGIC
# MAGIC You will measure that, and then fix it twice: with [COPY INTO](/glossary/#copy-into) and with [Auto Loader](/glossary/#auto-loader).
# MAGIC
# MAGIC <!--
# MAGIC @lesson 1
# MAGIC @id two-ways
# MAGIC @compute serverless
# MAGIC @table costs workspace.default.reload_costs
# MAGIC @table copied workspace.default.orders_bronze
# MAGIC @table streamed workspace.default.orders_bronze_stream
# MAGIC @table twice workspace.default.orders_twice
# MAGIC @table returns_copied workspace.default.returns_copied
# MAGIC @table returns_streamed workspace.default.returns_streamed
# MAGIC -->

# COMMAND ----------

# MAGIC %md
# MAGIC ## Set up
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

import contextlib
import io
import os
import time

spark.sql("CREATE VOLUME IF NOT EXISTS workspace.default.book_data")
spark.sql("USE workspace.default")
root = "/Volumes/workspace/default/book_data"

HEADER = "order_id,region,amount,order_date"


def land(path, lines):
    """Writes a file in the volume, unless it is already there."""
    if not os.path.exists(f"{root}/{path}"):
        os.makedirs(os.path.dirname(f"{root}/{path}"), exist_ok=True)
        with open(f"{root}/{path}", "w") as file:
            file.write("\n".join(lines) + "\n")


def start_over(table):
    dbutils.fs.rm(f"{root}/state/{table}", recurse=True)
    spark.sql(f"DROP TABLE IF EXISTS {table}")


def count(table):
    return spark.table(table).count()

# COMMAND ----------

# MAGIC %md
# MAGIC ## Measure a full reload
# MAGIC
# MAGIC Here are two nightly jobs. One reads every file and replaces its table. The other reads only the files that are new.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

COLUMNS = "order_id STRING, region STRING, amount DOUBLE, order_date DATE"


def land_day(day):
    rows = [f"D{day}-{n},north,{n}.50,2026-01-01" for n in range(200)]
    with contextlib.redirect_stdout(io.StringIO()):  # put prints a line per file.
        dbutils.fs.put(f"{root}/daily/{day:03}.csv", "\n".join([HEADER, *rows]))


def full_reload():
    orders = spark.read.csv(f"{root}/daily", schema=COLUMNS, header=True)
    orders.write.mode("overwrite").saveAsTable("daily_full")


def incremental_load():
    (
        spark.readStream.format("cloudFiles")
        .option("cloudFiles.format", "csv")
        .option("header", "true")
        .schema(COLUMNS)
        .load(f"{root}/daily")
        .writeStream
        .option("checkpointLocation", f"{root}/state/daily_incremental")
        .trigger(availableNow=True)
        .toTable("daily_incremental")
        .awaitTermination()
    )


def seconds_for(job):
    start = time.perf_counter()
    job()
    return round(time.perf_counter() - start, 3)

# COMMAND ----------

# MAGIC %md
# MAGIC The next cell lands 700 days of files, with 200 orders in each. On every hundredth day it times both jobs. It can take up to a minute. The **Pipeline** panel shows how far it has got.
# MAGIC
# MAGIC <!--
# MAGIC @predict How many rows does the full reload read on day 700?
# MAGIC   SELECT full_rows FROM {{costs}} WHERE day = 700
# MAGIC @predict And how many does the incremental load read on that day?
# MAGIC   SELECT incremental_rows FROM {{costs}} WHERE day = 700
# MAGIC @why Both jobs end with the same table. One of them read 700 times as much to get there.
# MAGIC @check Days measured = 7
# MAGIC   SELECT count(*) FROM {{costs}}
# MAGIC @teacher Timings differ from one computer to the next. The rows read do not.
# MAGIC -->

# COMMAND ----------

dbutils.fs.rm(f"{root}/daily", recurse=True)
start_over("daily_incremental")

costs = []
for day in range(100, 701, 100):
    for earlier_day in range(day - 99, day):
        land_day(earlier_day)
    incremental_load()  # Catches up, as the nightly runs would have.
    rows_before = count("daily_incremental")
    if day == 100:
        full_reload()  # A first run is always slow, so it is not timed.

    land_day(day)
    timings = (seconds_for(full_reload), seconds_for(incremental_load))
    new_rows = count("daily_incremental") - rows_before
    costs.append((day, *timings, count("daily_full"), new_rows))

columns = """day INT, full_seconds DOUBLE, incremental_seconds DOUBLE,
             full_rows INT, incremental_rows INT"""
measured = spark.createDataFrame(costs, columns)
measured.write.mode("overwrite").saveAsTable("reload_costs")
display(spark.table("reload_costs").orderBy("day"))

# COMMAND ----------

# MAGIC %md
# MAGIC Run this query, then choose **Line chart** under its result. One job's cost follows the size of the folder. The other's follows the size of the day. On a busy computer the timings jump about, so compare the rows read as well.

# COMMAND ----------

# MAGIC %sql
# MAGIC SELECT day, full_seconds, incremental_seconds FROM reload_costs ORDER BY day

# COMMAND ----------

# MAGIC %md
# MAGIC ## Three ways to know what is new
# MAGIC
# MAGIC | Way | How it goes wrong |
# MAGIC |---|---|
# MAGIC | **Guess from the path.** Load the file with today's date. | Monday's file comes on Tuesday, or the job misses a night. That file is never loaded, and nothing tells you. |
# MAGIC | **Compare with the table.** Load the rows that it lacks. | You still read every file, and now the table too. Rows that you deleted on purpose come back. |
# MAGIC | **Keep a record** of the files that were loaded. | It works, if the record and the rows are saved together, even in a crash. |
# MAGIC
# MAGIC That last condition is hard to meet on your own. COPY INTO and Auto Loader both keep the record for you.

# COMMAND ----------

# MAGIC %md
# MAGIC ## Load with COPY INTO
# MAGIC
# MAGIC COPY INTO keeps its record inside the table that it loads. It does not convert types, so `inferSchema` has to find the same types that the table has.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

def copy_orders():
    result = spark.sql(f"""
        COPY INTO orders_bronze
        FROM '{root}/orders'
        FILEFORMAT = CSV
        FORMAT_OPTIONS (
            'header' = 'true', 'inferSchema' = 'true', 'mergeSchema' = 'true'
        )
        COPY_OPTIONS ('mergeSchema' = 'true')
    """)
    return result.first()["num_inserted_rows"]

# COMMAND ----------

# MAGIC %md
# MAGIC Two files land, with five orders between them, and the statement runs twice.
# MAGIC
# MAGIC <!--
# MAGIC @predict How many rows will the table hold after both runs?
# MAGIC   SELECT count(*) FROM {{copied}}
# MAGIC @why The second run finds both files in the table's record, and inserts nothing.
# MAGIC @check Rows in orders_bronze = 5
# MAGIC   SELECT count(*) FROM {{copied}}
# MAGIC -->

# COMMAND ----------

land(
    "orders/2026-03-01.csv",
    [
        HEADER,
        "B1,north,12.50,2026-03-01",
        "B2,south,30.25,2026-03-01",
        "B3,west,8.75,2026-03-01",
    ],
)
land(
    "orders/2026-03-02.csv",
    [HEADER, "B4,east,19.50,2026-03-02", "B5,north,42.25,2026-03-02"],
)
spark.sql(f"CREATE TABLE IF NOT EXISTS orders_bronze ({COLUMNS})")

print("First run inserted", copy_orders())
print("Second run inserted", copy_orders())

# COMMAND ----------

# MAGIC %md
# MAGIC ## Copy a late file
# MAGIC
# MAGIC February's last file turns up late. A job that guessed from the date would never look for it.
# MAGIC
# MAGIC <!--
# MAGIC @check Rows in orders_bronze = 7
# MAGIC   SELECT count(*) FROM {{copied}}
# MAGIC -->

# COMMAND ----------

land(
    "orders/2026-02-28.csv",
    [HEADER, "B6,south,5.50,2026-02-28", "B7,west,27.75,2026-02-28"],
)

print("Inserted", copy_orders())
print("Rows in the table:", count("orders_bronze"))

# COMMAND ----------

# MAGIC %md
# MAGIC ## Load with Auto Loader
# MAGIC
# MAGIC Auto Loader keeps its record in a [checkpoint](/glossary/#checkpoint), apart from the table. It reads CSV columns as strings unless told otherwise, so two [hints](/glossary/#schema-hint) give the types that matter.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

def stream_orders(table):
    (
        spark.readStream.format("cloudFiles")
        .option("cloudFiles.format", "csv")
        .option("cloudFiles.schemaLocation", f"{root}/state/{table}/schema")
        .option("cloudFiles.schemaHints", "amount DOUBLE, order_date DATE")
        .option("cloudFiles.schemaEvolutionMode", "addNewColumns")
        .load(f"{root}/orders")
        .writeStream
        .option("checkpointLocation", f"{root}/state/{table}/checkpoint")
        .option("mergeSchema", "true")
        .trigger(availableNow=True)
        .toTable(table)
        .awaitTermination()
    )
    return count(table)

# COMMAND ----------

# MAGIC %md
# MAGIC <!--
# MAGIC @check Rows in orders_bronze_stream = 7
# MAGIC   SELECT count(*) FROM {{streamed}}
# MAGIC -->

# COMMAND ----------

start_over("orders_bronze_stream")

print("Rows after one run: ", stream_orders("orders_bronze_stream"))
print("Rows after two runs:", stream_orders("orders_bronze_stream"))

# COMMAND ----------

# MAGIC %md
# MAGIC ## Delete the checkpoint
# MAGIC
# MAGIC A record that lives apart from the table can be lost apart from the table. Try it on a spare one: load the seven orders, delete the checkpoint, and load again.
# MAGIC
# MAGIC <!--
# MAGIC @predict How many rows will the spare table hold?
# MAGIC   SELECT count(*) FROM {{twice}}
# MAGIC @why With no checkpoint, every file looks new. There is no error: Auto Loader never looks at the rows in the table.
# MAGIC @check Copies of order B1 = 2
# MAGIC   SELECT count(*) FROM {{twice}} WHERE order_id = 'B1'
# MAGIC -->

# COMMAND ----------

start_over("orders_twice")
print("Rows before:", stream_orders("orders_twice"))

dbutils.fs.rm(f"{root}/state/orders_twice/checkpoint", recurse=True)
print("Rows after: ", stream_orders("orders_twice"))

# COMMAND ----------

# MAGIC %md
# MAGIC ## A new column appears
# MAGIC
# MAGIC The shop starts to record a `channel`. In the mode `addNewColumns`, Auto Loader stores the wider schema and then **stops on purpose**. The next start uses the new schema, and `mergeSchema` on the writer lets the table grow to match.
# MAGIC
# MAGIC On Databricks a failed stream fails its cell even when the error is caught. There, a job's retry does the restart.

# COMMAND ----------

land(
    "orders/2026-03-03.csv",
    [
        HEADER + ",channel",
        "B8,east,14.25,2026-03-03,web",
        "B9,north,9.50,2026-03-03,shop",
    ],
)

try:
    stream_orders("orders_bronze_stream")
    print("No failure: the stored schema already has this column.")
except Exception as error:
    print("The stream stopped:", error)

# COMMAND ----------

# MAGIC %md
# MAGIC <!--
# MAGIC @predict After the restart, how many rows will have a null `channel`?
# MAGIC   SELECT count(*) - count(channel) FROM {{streamed}}
# MAGIC @why The seven older rows. The failed run wrote nothing, so the two new rows are there once.
# MAGIC @check Rows in orders_bronze_stream = 9
# MAGIC   SELECT count(*) FROM {{streamed}}
# MAGIC @check Channels = shop; web
# MAGIC   SELECT channel FROM {{streamed}} WHERE channel IS NOT NULL ORDER BY channel
# MAGIC -->

# COMMAND ----------

stream_orders("orders_bronze_stream")

display(spark.table("orders_bronze_stream").orderBy("order_id"))

# COMMAND ----------

# MAGIC %md
# MAGIC ## Do the rerun test
# MAGIC
# MAGIC **Your turn.** Any load that claims to be incremental should pass this test: count, rerun, count, add a file, run, count. The first two counts must match, and the third must grow by just that file's rows.
# MAGIC
# MAGIC Finish the test for `orders_bronze`. Land a file in `orders/` with one order, `B10`, and copy it in.
# MAGIC
# MAGIC <!--
# MAGIC @check Copies of order B10 = 1
# MAGIC   SELECT count(*) FROM {{copied}} WHERE order_id = 'B10'
# MAGIC @if 0: The order is not in the table. Its file needs a name that has not been loaded, and the copy must run after it lands.
# MAGIC @check Repeated order ids = 0
# MAGIC   SELECT count(*) - count(DISTINCT order_id) FROM {{copied}}
# MAGIC @hint `land("orders/2026-03-04.csv", [HEADER, "…"])` writes the file. Give the amount a fraction, so that it is inferred as a double.
# MAGIC @hint Then call `copy_orders()` and count once more.
# MAGIC @solution
# MAGIC   copy_orders()
# MAGIC   print("Count:", count("orders_bronze"))
# MAGIC   copy_orders()
# MAGIC   print("After a rerun:", count("orders_bronze"))
# MAGIC
# MAGIC   land("orders/2026-03-04.csv", [HEADER, "B10,west,21.50,2026-03-04"])
# MAGIC   copy_orders()
# MAGIC   print("After a new file:", count("orders_bronze"))
# MAGIC @wrong Writes over a file that has been loaded
# MAGIC   dbutils.fs.put(f"{root}/orders/2026-03-02.csv", HEADER + "\nB10,west,21.50,2026-03-04\n", True)
# MAGIC   copy_orders()
# MAGIC -->

# COMMAND ----------

copy_orders()
print("Count:", count("orders_bronze"))
copy_orders()
print("After a rerun:", count("orders_bronze"))

# Land a file with order B10, copy it in, and count again.

# COMMAND ----------

# MAGIC %md
# MAGIC The history tells the same story. A run that found nothing left no [version](/glossary/#version).

# COMMAND ----------

# MAGIC %sql
# MAGIC SELECT version, operation, operationMetrics.numOutputRows
# MAGIC FROM (DESCRIBE HISTORY orders_bronze)
# MAGIC ORDER BY version

# COMMAND ----------

# MAGIC %md
# MAGIC ## Choose between them
# MAGIC
# MAGIC | Ask | COPY INTO | Auto Loader |
# MAGIC |---|---|---|
# MAGIC | How many files? | Thousands | Millions |
# MAGIC | How soon must rows arrive? | On a schedule | On a schedule, or within seconds |
# MAGIC | Do the columns drift? | Seldom | Often: it evolves and rescues |
# MAGIC | Who looks after it? | People who work in SQL | People at home with streams and checkpoints |
# MAGIC | Inside a declarative pipeline? | No | Yes, as a [streaming table](/glossary/#streaming-table) |
# MAGIC
# MAGIC Sometimes the answer is neither. If the source is small, or each file is a full copy that replaces the last, overwrite the table. There is then no record to lose.

# COMMAND ----------

# MAGIC %md
# MAGIC ## Challenge: load the returns both ways
# MAGIC
# MAGIC Returned books arrive in a folder of their own.

# COMMAND ----------

land("returns/week_1.csv", ["order_id,refund", "B2,30.25", "B5,10.50"])
land("returns/week_2.csv", ["order_id,refund", "B7,27.75"])

# COMMAND ----------

# MAGIC %md
# MAGIC Load `returns/` into `returns_copied` with COPY INTO, and into `returns_streamed` with Auto Loader. In both tables, `refund` must be a `DOUBLE`.
# MAGIC
# MAGIC <!--
# MAGIC @check Rows in returns_copied = 3
# MAGIC   SELECT count(*) FROM {{returns_copied}}
# MAGIC @if 5: The header lines were loaded as rows.
# MAGIC @check Type of refund in returns_copied = double
# MAGIC   SELECT typeof(max(refund)) FROM {{returns_copied}}
# MAGIC @check Versions of returns_copied written by COPY INTO >= 1
# MAGIC   SELECT count(*) FROM (DESCRIBE HISTORY {{returns_copied}}) WHERE operation = 'COPY INTO'
# MAGIC @check Rows in returns_streamed = 3
# MAGIC   SELECT count(*) FROM {{returns_streamed}}
# MAGIC @if 0: If your checkpoint is not under `state/returns_streamed`, `start_over` does not remove it.
# MAGIC @check Type of refund in returns_streamed = double
# MAGIC   SELECT typeof(max(refund)) FROM {{returns_streamed}}
# MAGIC @check Versions of returns_streamed written by a stream >= 1
# MAGIC   SELECT count(*) FROM (DESCRIBE HISTORY {{returns_streamed}}) WHERE operation = 'STREAMING UPDATE'
# MAGIC @hint COPY INTO needs its table to exist first: `CREATE TABLE returns_copied (order_id STRING, refund DOUBLE)`.
# MAGIC @hint Start from the bodies of `copy_orders` and `stream_orders`. Change the folder, the table and the hint.
# MAGIC @hint Give the new stream its own schema location and checkpoint, under `state/returns_streamed`.
# MAGIC @solution
# MAGIC   start_over("returns_copied")
# MAGIC   start_over("returns_streamed")
# MAGIC
# MAGIC   spark.sql("CREATE TABLE returns_copied (order_id STRING, refund DOUBLE)")
# MAGIC   spark.sql(f"""
# MAGIC       COPY INTO returns_copied
# MAGIC       FROM '{root}/returns'
# MAGIC       FILEFORMAT = CSV
# MAGIC       FORMAT_OPTIONS ('header' = 'true', 'inferSchema' = 'true')
# MAGIC   """)
# MAGIC
# MAGIC   (
# MAGIC       spark.readStream.format("cloudFiles")
# MAGIC       .option("cloudFiles.format", "csv")
# MAGIC       .option(
# MAGIC           "cloudFiles.schemaLocation", f"{root}/state/returns_streamed/schema"
# MAGIC       )
# MAGIC       .option("cloudFiles.schemaHints", "refund DOUBLE")
# MAGIC       .load(f"{root}/returns")
# MAGIC       .writeStream
# MAGIC       .option("checkpointLocation", f"{root}/state/returns_streamed/checkpoint")
# MAGIC       .trigger(availableNow=True)
# MAGIC       .toTable("returns_streamed")
# MAGIC       .awaitTermination()
# MAGIC   )
# MAGIC
# MAGIC   print(count("returns_copied"), count("returns_streamed"))
# MAGIC @wrong Uses plain batch writes, which keep no record
# MAGIC   returns = spark.read.option("header", "true").option("inferSchema", "true").csv(f"{root}/returns")
# MAGIC   returns.write.mode("overwrite").saveAsTable("returns_copied")
# MAGIC   returns.write.mode("overwrite").saveAsTable("returns_streamed")
# MAGIC -->

# COMMAND ----------

start_over("returns_copied")
start_over("returns_streamed")

# Load returns/ with COPY INTO.

# Load returns/ with Auto Loader.

# COMMAND ----------

# MAGIC %md
# MAGIC ## Recap
# MAGIC
# MAGIC - A full reload costs more every day. An incremental load costs about the same.
# MAGIC - Keep a **record** of loaded files. Do not guess from dates or compare rows.
# MAGIC - **COPY INTO** keeps the record in the table. **Auto Loader** keeps it in a checkpoint, which you must not lose.
# MAGIC - A new column stops Auto Loader once. Restart it, with `mergeSchema` on the writer.
# MAGIC - Trust a load after it passes the **rerun test**.
