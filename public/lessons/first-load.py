# Databricks notebook source
# MAGIC %md
# MAGIC # Your first incremental load
# MAGIC
# MAGIC Four stores send their orders as CSV files, a few at a time. You need every order in one table.
# MAGIC
# MAGIC You could read the whole folder each time. But each run would then take longer than the last, and appending what you read would add the old orders again. An [incremental load](/glossary/#incremental-load) reads only the files that it has not seen. You will build one with [Auto Loader](/glossary/#auto-loader).
# MAGIC
# MAGIC To run a cell, press the play button at its top left, or select it and press **Shift+Enter**.
# MAGIC
# MAGIC *The scenario and its data come from Henry Palma's Auto Loader tutorial (Build and Teach).*
# MAGIC
# MAGIC <!--
# MAGIC @lesson 1
# MAGIC @id first-load
# MAGIC @compute serverless
# MAGIC @table orders *.bronze_lab_*.bronze_orders
# MAGIC @table report *.bronze_lab_*.file_report
# MAGIC @table copied *.bronze_lab_*.copied_orders
# MAGIC @volume raw *.bronze_lab_*.raw_files
# MAGIC @teacher Keep the pipeline picture in view. The idea to leave with: the checkpoint remembers files, not rows.
# MAGIC -->

# COMMAND ----------

# MAGIC %md
# MAGIC ## Make a place to work
# MAGIC
# MAGIC A [catalog](/glossary/#catalog) holds [schemas](/glossary/#schema), and a schema holds tables and [volumes](/glossary/#volume). A volume is a folder for files.
# MAGIC
# MAGIC This cell makes a schema with a random suffix, so that it cannot clash with anyone else's, and two volumes in it. If you run it again, it finds the same schema.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

import uuid

catalog = spark.sql("SELECT current_catalog()").first()[0]

earlier = spark.sql(f"SHOW SCHEMAS IN `{catalog}` LIKE 'bronze_lab_*'").first()
schema = earlier[0] if earlier else f"bronze_lab_{uuid.uuid4().hex[:8]}"
namespace = f"`{catalog}`.`{schema}`"

spark.sql(f"CREATE SCHEMA IF NOT EXISTS {namespace}")
spark.sql(f"USE {namespace}")
spark.sql("CREATE VOLUME IF NOT EXISTS raw_files COMMENT 'Files from the stores'")
spark.sql("CREATE VOLUME IF NOT EXISTS pipeline_state COMMENT 'Checkpoints'")

display(spark.sql(f"SHOW VOLUMES IN {namespace}"))

# COMMAND ----------

# MAGIC %md
# MAGIC The load needs three places: a folder where files land, a table for their rows, and a [checkpoint](/glossary/#checkpoint), where it records which files it has done.
# MAGIC
# MAGIC The checkpoint stays out of the landing folder. That folder belongs to the senders. If someone tidies it and the checkpoint goes too, the load forgets everything that it has done.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

volumes = f"/Volumes/{catalog}/{schema}"
source_path = f"{volumes}/raw_files/orders"
checkpoint_path = f"{volumes}/pipeline_state/bronze_orders/_checkpoint"
table_name = f"{namespace}.bronze_orders"

print("Files land in ", source_path)
print("Checkpoint    ", checkpoint_path)
print("Table         ", table_name)

# COMMAND ----------

# MAGIC %md
# MAGIC ## Land two files
# MAGIC
# MAGIC `dbutils.fs.put` writes a file. With `overwrite=False` it refuses to replace one, which is a good rule for raw data. `land` skips a file that is already there, so its cells are safe to run twice.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

def land(name, rows):
    dbutils.fs.mkdirs(source_path)
    if name in [file.name for file in dbutils.fs.ls(source_path)]:
        print(f"{name} has already landed.")
        return
    text = "\n".join(["order_id,store,quantity,unit_price", *rows]) + "\n"
    dbutils.fs.put(f"{source_path}/{name}", text, overwrite=False)

# COMMAND ----------

# MAGIC %md
# MAGIC <!--
# MAGIC @check Files in the landing folder >= 2
# MAGIC   FILES {{raw}}/orders
# MAGIC -->

# COMMAND ----------

land(
    "orders_2026_11_09_a.csv",
    ["101,NORTH,2,10.00", "102,SOUTH,1,5.50", "103,WEST,3,2.00"],
)
land("orders_2026_11_09_b.csv", ["104,NORTH,1,8.00", "105,EAST,4,1.25"])

display(dbutils.fs.ls(source_path))

# COMMAND ----------

# MAGIC %md
# MAGIC ## Describe the stream
# MAGIC
# MAGIC The format `cloudFiles` is Auto Loader. This cell only describes what to read. Nothing loads yet.
# MAGIC
# MAGIC - The schema gives each column a type.
# MAGIC - `rescuedDataColumn` names a column for any value that does not fit its type.
# MAGIC - The last four columns are [lineage](/glossary/#lineage): they say which file each row came from, when, and in which run. `_metadata` is a hidden column that every file source has.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

from pyspark.sql import functions as F
from pyspark.sql import types as T

order_schema = T.StructType([
    T.StructField("order_id", T.IntegerType()),
    T.StructField("store", T.StringType()),
    T.StructField("quantity", T.IntegerType()),
    T.StructField("unit_price", T.DecimalType(10, 2)),
])


def read_orders(run_label):
    return (
        spark.readStream.format("cloudFiles")
        .option("cloudFiles.format", "csv")
        .option("header", "true")
        .option("rescuedDataColumn", "_rescued_data")
        .schema(order_schema)
        .load(source_path)
        .select(
            "*",
            F.col("_metadata.file_path").alias("source_file_path"),
            F.col("_metadata.file_name").alias("source_file"),
            F.current_timestamp().alias("ingested_at_utc"),
            F.lit(run_label).alias("load_run"),
        )
    )


read_orders("preview").printSchema()

# COMMAND ----------

# MAGIC %md
# MAGIC The lineage columns say `nullable = false`. Whatever is wrong with a row, you will know where it came from.

# COMMAND ----------

# MAGIC %md
# MAGIC ## Run the first load
# MAGIC
# MAGIC The writer starts the work. The [trigger](/glossary/#trigger) `availableNow` means "load what is there now, then stop", and `awaitTermination` waits for that.
# MAGIC
# MAGIC As it runs, watch the **Pipeline** panel. It shows the files, the checkpoint and the table.
# MAGIC
# MAGIC The table is a [bronze](/glossary/#bronze) table: the data as it arrived, plus lineage. Cleaned rows go on to [silver](/glossary/#silver) tables, and totals for reports to [gold](/glossary/#gold) ones.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

def load_new_files(run_label):
    query = (
        read_orders(run_label)
        .writeStream
        .option("checkpointLocation", checkpoint_path)
        .outputMode("append")
        .trigger(availableNow=True)
        .toTable(table_name)
    )
    query.awaitTermination()

    reported = sum(progress["numInputRows"] for progress in query.recentProgress)
    print("Rows that the stream reports:", reported)

    bronze = spark.table(table_name)
    this_run = bronze.filter(F.col("load_run") == run_label)
    print(f"Rows labelled {run_label}:", this_run.count())
    print("Rows in the table:", bronze.count())

# COMMAND ----------

# MAGIC %md
# MAGIC <!--
# MAGIC @predict How many rows will the table hold after this run?
# MAGIC   SELECT count(*) FROM {{orders}}
# MAGIC @why Three rows from file a and two from file b. The header lines are not rows.
# MAGIC @check Rows in the table = 5
# MAGIC   SELECT count(*) FROM {{orders}}
# MAGIC @if 8: File c landed before this load ran. Go to "Land two files" and choose Restart this step.
# MAGIC @check Files loaded = 2
# MAGIC   SELECT count(DISTINCT source_file) FROM {{orders}}
# MAGIC @check Rescued rows = 0
# MAGIC   SELECT count(_rescued_data) FROM {{orders}}
# MAGIC -->

# COMMAND ----------

load_new_files("first_run")

display(spark.table(table_name).orderBy("order_id"))

# COMMAND ----------

# MAGIC %md
# MAGIC ## Load only what is new
# MAGIC
# MAGIC A third file arrives, with three orders. The folder now holds eight orders, and the code that loads it has not changed.
# MAGIC
# MAGIC <!--
# MAGIC @predict How many rows will the second run add?
# MAGIC   SELECT count(*) FROM {{orders}} WHERE load_run = 'second_run'
# MAGIC @why The checkpoint lists files a and b as done, so only file c is read.
# MAGIC @check Rows in the table = 8
# MAGIC   SELECT count(*) FROM {{orders}}
# MAGIC @check Repeated order ids = 0
# MAGIC   SELECT count(*) - count(DISTINCT order_id) FROM {{orders}}
# MAGIC @teacher Ask who expects 8 new rows before anyone runs the cell.
# MAGIC -->

# COMMAND ----------

land(
    "orders_2026_11_09_c.csv",
    ["106,SOUTH,2,3.50", "107,EAST,two,4.00", "108,WEST,1,12.00"],
)
load_new_files("second_run")

display(
    spark.table(table_name)
    .select("order_id", "source_file", "load_run")
    .orderBy("order_id")
)

# COMMAND ----------

# MAGIC %md
# MAGIC ## Find the bad value
# MAGIC
# MAGIC Look again at file c. Order 107 has the quantity `two`, and the column holds integers.
# MAGIC
# MAGIC <!--
# MAGIC @predict What became of order 107?
# MAGIC   SELECT CASE WHEN count(*) = 0 THEN 'It was dropped'
# MAGIC               WHEN count(quantity) = 0 THEN 'It was kept, with a null quantity'
# MAGIC               ELSE 'It was kept, with quantity 2' END
# MAGIC   FROM {{orders}} WHERE order_id = 107
# MAGIC @choices It was dropped | It was kept, with a null quantity | It was kept, with quantity 2
# MAGIC @why Auto Loader does not guess, and it does not throw the row away.
# MAGIC @check Rescued quantity of order 107 = two
# MAGIC   SELECT _rescued_data:quantity FROM {{orders}} WHERE order_id = 107
# MAGIC -->

# COMMAND ----------

rescued = spark.table(table_name).filter("_rescued_data IS NOT NULL")

columns = ["order_id", "quantity", "unit_price", "_rescued_data"]
rescued.select(columns).show(truncate=False, vertical=True)

# COMMAND ----------

# MAGIC %md
# MAGIC The values that fit are in their columns. The one that did not is in the [rescued data](/glossary/#rescued-data) column, as JSON, beside the path of its file. Without that column, `two` would have become null and left no trace.

# COMMAND ----------

# MAGIC %md
# MAGIC ## Run with nothing new
# MAGIC
# MAGIC Schedulers retry jobs, and people press Run twice. A load is [idempotent](/glossary/#idempotent) when running it again changes nothing.
# MAGIC
# MAGIC <!--
# MAGIC @predict No file has landed since the last run. How many rows will the table hold after one more?
# MAGIC   SELECT count(*) FROM {{orders}}
# MAGIC @why Every file in the folder is already in the checkpoint, so there is nothing to read.
# MAGIC @check Rows in the table = 8
# MAGIC   SELECT count(*) FROM {{orders}}
# MAGIC @check Rows labelled third_run = 0
# MAGIC   SELECT count(*) FROM {{orders}} WHERE load_run = 'third_run'
# MAGIC -->

# COMMAND ----------

load_new_files("third_run")

# COMMAND ----------

# MAGIC %md
# MAGIC Here the stream reports 0 rows. On Databricks, that sum over `recentProgress` has been seen to be above zero for a run that added nothing. Treat progress reports as a guide. The table's own count is the proof.

# COMMAND ----------

# MAGIC %md
# MAGIC ## Check the table in SQL
# MAGIC
# MAGIC A cell that starts with `%sql` holds SQL. The first cell chose your schema with `USE`, so the table's short name is enough.
# MAGIC
# MAGIC Order 107 adds nothing to the revenue: null times a price is null, and `sum` skips nulls.
# MAGIC
# MAGIC <!--
# MAGIC @check Valid revenue = 63.50
# MAGIC   SELECT sum(quantity * unit_price) FROM {{orders}}
# MAGIC -->

# COMMAND ----------

# MAGIC %sql
# MAGIC SELECT
# MAGIC   count(*) AS total_rows,
# MAGIC   count(DISTINCT source_file) AS files,
# MAGIC   count(_rescued_data) AS rescued_rows,
# MAGIC   count(DISTINCT order_id) AS distinct_orders,
# MAGIC   sum(quantity * unit_price) AS valid_revenue
# MAGIC FROM bronze_orders

# COMMAND ----------

# MAGIC %md
# MAGIC ## Read the table's history
# MAGIC
# MAGIC A [Delta table](/glossary/#delta-table) keeps a log. Each change is a numbered [version](/glossary/#version), and creating the table is version 0. Scroll the result sideways to find the `operation` column.
# MAGIC
# MAGIC <!--
# MAGIC @predict You ran the load three times. How many STREAMING UPDATE versions are there?
# MAGIC   SELECT count(*) FROM (DESCRIBE HISTORY {{orders}}) WHERE operation = 'STREAMING UPDATE'
# MAGIC @why The third run found no new file, so it wrote no version.
# MAGIC @check Newest version = 2
# MAGIC   SELECT max(version) FROM (DESCRIBE HISTORY {{orders}})
# MAGIC -->

# COMMAND ----------

# MAGIC %sql
# MAGIC DESCRIBE HISTORY bronze_orders

# COMMAND ----------

# MAGIC %md
# MAGIC ## Meet COPY INTO
# MAGIC
# MAGIC [COPY INTO](/glossary/#copy-into) is the other way to load only new files. It is one SQL statement, and it keeps its record of files in the table itself, with no checkpoint.
# MAGIC
# MAGIC It suits a folder of up to some thousands of files whose columns seldom change. Auto Loader copes with millions of files, rescues bad values and follows new columns. Lesson 3 compares them.
# MAGIC
# MAGIC Run this cell twice, and watch `num_inserted_rows`.
# MAGIC
# MAGIC <!--
# MAGIC @check Rows in copied_orders >= 8
# MAGIC   SELECT count(*) FROM {{copied}}
# MAGIC -->

# COMMAND ----------

spark.sql("CREATE TABLE IF NOT EXISTS copied_orders")

result = spark.sql(f"""
    COPY INTO copied_orders
    FROM '{source_path}'
    FILEFORMAT = CSV
    FORMAT_OPTIONS ('header' = 'true')
    COPY_OPTIONS ('mergeSchema' = 'true')
""")
display(result)

# COMMAND ----------

# MAGIC %md
# MAGIC ## Report on each file
# MAGIC
# MAGIC **Your turn.** Lineage lets you tell a sender which file had a problem. Change this query so that it creates a table `file_report`, with one row for each file and these columns:
# MAGIC
# MAGIC - `source_file`
# MAGIC - `row_count`: the rows that came from the file
# MAGIC - `rescued_count`: those of them with rescued data
# MAGIC
# MAGIC <!--
# MAGIC @check Rows for files a, b and c = 3; 2; 3
# MAGIC   SELECT row_count FROM {{report}} WHERE source_file RLIKE '_[abc].csv' ORDER BY source_file
# MAGIC @check Rescued rows for files a, b and c = 0; 0; 1
# MAGIC   SELECT rescued_count FROM {{report}} WHERE source_file RLIKE '_[abc].csv' ORDER BY source_file
# MAGIC @if 3; 2; 3: That counts every row. `count(column)` counts only the rows where the column is not null.
# MAGIC @hint `GROUP BY source_file` gives one row for each file.
# MAGIC @hint `count(*)` counts rows. `count(_rescued_data)` counts the rows where that column is not null.
# MAGIC @hint Put `CREATE OR REPLACE TABLE file_report AS` before the `SELECT`.
# MAGIC @solution
# MAGIC   %sql
# MAGIC   CREATE OR REPLACE TABLE file_report AS
# MAGIC   SELECT source_file, count(*) AS row_count, count(_rescued_data) AS rescued_count
# MAGIC   FROM bronze_orders
# MAGIC   GROUP BY source_file;
# MAGIC
# MAGIC   SELECT * FROM file_report ORDER BY source_file
# MAGIC @wrong Counts every row as rescued
# MAGIC   %sql
# MAGIC   CREATE OR REPLACE TABLE file_report AS
# MAGIC   SELECT source_file, count(*) AS row_count, count(_rescued_data IS NOT NULL) AS rescued_count
# MAGIC   FROM bronze_orders
# MAGIC   GROUP BY source_file
# MAGIC -->

# COMMAND ----------

# MAGIC %sql
# MAGIC SELECT source_file, order_id, _rescued_data
# MAGIC FROM bronze_orders

# COMMAND ----------

# MAGIC %md
# MAGIC ## Challenge: a fourth file
# MAGIC
# MAGIC A file named `orders_2026_11_09_d.csv` is on its way:
# MAGIC
# MAGIC ```
# MAGIC order_id,store,quantity,unit_price
# MAGIC 109,NORTH,3,2.50
# MAGIC 110,SOUTH,1,free
# MAGIC ```
# MAGIC
# MAGIC Make your predictions first. Then land the file and load it under a new label, such as `"practice"`.
# MAGIC
# MAGIC <!--
# MAGIC @predict How many rows will the table hold?
# MAGIC   SELECT count(*) FROM {{orders}}
# MAGIC @predict How many of them will come from the new run?
# MAGIC   SELECT count(*) FROM {{orders}} WHERE load_run IN (SELECT load_run FROM {{orders}} WHERE order_id = 109)
# MAGIC @predict How many rows in the table will have rescued data?
# MAGIC   SELECT count(_rescued_data) FROM {{orders}}
# MAGIC @why Orders 107 and 110. `free` is not a decimal, so the price of order 110 is null.
# MAGIC @predict What will the valid revenue be? It is 63.50 now.
# MAGIC   SELECT sum(quantity * unit_price) FROM {{orders}}
# MAGIC @why Order 109 adds 3 × 2.50. Order 110 adds nothing.
# MAGIC @predict How many rows will one more run add after that?
# MAGIC   SELECT count(*) FROM {{orders}} WHERE load_run = 'practice_rerun'
# MAGIC @check Files named orders_2026_11_09_d.csv = 1
# MAGIC   FILES {{raw}}/orders/orders_2026_11_09_d.csv
# MAGIC @check Orders loaded from file d = 109; 110
# MAGIC   SELECT order_id FROM {{orders}} WHERE source_file = 'orders_2026_11_09_d.csv' ORDER BY order_id
# MAGIC @check Rescued price of order 110 = free
# MAGIC   SELECT _rescued_data:unit_price FROM {{orders}} WHERE order_id = 110
# MAGIC @check Rows from file d with a label that was not new = 0
# MAGIC   SELECT count(*) FROM {{orders}}
# MAGIC   WHERE source_file = 'orders_2026_11_09_d.csv'
# MAGIC     AND load_run IN ('first_run', 'second_run', 'third_run', 'practice_rerun')
# MAGIC @if 2: A loaded file keeps its label. Choose Restart this step, then land and load it in your own cell, under a new label.
# MAGIC @hint The step "Load only what is new" does the same for file c.
# MAGIC @hint `land` takes the file's name and a list of rows. It adds the header itself.
# MAGIC @hint Then call `load_new_files("practice")`.
# MAGIC @solution
# MAGIC   land("orders_2026_11_09_d.csv", ["109,NORTH,3,2.50", "110,SOUTH,1,free"])
# MAGIC   load_new_files("practice")
# MAGIC @wrong Lands the file but leaves it for the rerun to load
# MAGIC   land("orders_2026_11_09_d.csv", ["109,NORTH,3,2.50", "110,SOUTH,1,free"])
# MAGIC @wrong Mends the price by hand, so bronze no longer holds what arrived
# MAGIC   land("orders_2026_11_09_d.csv", ["109,NORTH,3,2.50", "110,SOUTH,1,0.00"])
# MAGIC   load_new_files("practice")
# MAGIC @wrong Uses an old label
# MAGIC   land("orders_2026_11_09_d.csv", ["109,NORTH,3,2.50", "110,SOUTH,1,free"])
# MAGIC   load_new_files("second_run")
# MAGIC -->

# COMMAND ----------

# Land orders_2026_11_09_d.csv, then load it under a new label.

# COMMAND ----------

# MAGIC %md
# MAGIC Now run the load once more. Your predictions then appear beside the table's real values.

# COMMAND ----------

load_new_files("practice_rerun")

display(
    spark.table(table_name)
    .drop("source_file_path", "ingested_at_utc")
    .orderBy("order_id")
)

# COMMAND ----------

# MAGIC %md
# MAGIC ## Try another one
# MAGIC
# MAGIC Each file that Bronze Lab makes here has other orders and other faults. Read it, predict, land it with the button, and load it. Do as many as you like.
# MAGIC
# MAGIC <!--
# MAGIC @practice {{raw}}/orders
# MAGIC @predict How many rows will this file add?
# MAGIC   SELECT count(*) FROM {{orders}} WHERE source_file = '{{practice.file}}'
# MAGIC @predict How many of them will have rescued data?
# MAGIC   SELECT count(_rescued_data) FROM {{orders}} WHERE source_file = '{{practice.file}}'
# MAGIC @why Text that does not fit its type is rescued. An empty value is simply null.
# MAGIC @predict How much valid revenue will it add?
# MAGIC   SELECT sum(quantity * unit_price) FROM {{orders}} WHERE source_file = '{{practice.file}}'
# MAGIC @check Rows from this file = {{practice.rows}}
# MAGIC   SELECT count(*) FROM {{orders}} WHERE source_file = '{{practice.file}}'
# MAGIC @if 0: Choose Land this file, then run your load.
# MAGIC @check Rescued rows from this file = {{practice.rescued}}
# MAGIC   SELECT count(_rescued_data) FROM {{orders}} WHERE source_file = '{{practice.file}}'
# MAGIC @check Valid revenue from this file = {{practice.revenue}}
# MAGIC   SELECT sum(quantity * unit_price) FROM {{orders}} WHERE source_file = '{{practice.file}}'
# MAGIC @hint Once the file has landed, one call of `load_new_files` is enough.
# MAGIC @solution
# MAGIC   load_new_files("another_one")
# MAGIC -->

# COMMAND ----------

# Load the new file.

# COMMAND ----------

# MAGIC %md
# MAGIC ## Recap
# MAGIC
# MAGIC - Auto Loader reads each file once. The **checkpoint** is how it knows.
# MAGIC - A run with nothing new changes nothing, so the load is safe to retry.
# MAGIC - A value that does not fit goes to **`_rescued_data`**, and its row is kept.
# MAGIC - **Lineage** columns lead from any row back to its file.
# MAGIC - **Bronze** keeps what arrived. Repairs come later, in silver.
