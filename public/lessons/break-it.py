# Databricks notebook source
# MAGIC %md
# MAGIC # Break it: exactly once under failure
# MAGIC
# MAGIC Auto Loader promises that each file's rows reach the table [exactly once](/glossary/#exactly-once), even if the machine dies halfway. You will test that by crashing a load at each of its steps. Then you will make the four mistakes that the promise does not cover.
# MAGIC
# MAGIC The crash switch is Bronze Lab's own. On Databricks these cells run, but nothing crashes.
# MAGIC
# MAGIC <!--
# MAGIC @lesson 1
# MAGIC @id break-it
# MAGIC @compute classic
# MAGIC @table payments workspace.default.payments
# MAGIC @table forgetful workspace.default.forgetful
# MAGIC @table dropped workspace.default.dropped
# MAGIC @table corrected workspace.default.corrected
# MAGIC @table resent workspace.default.resent
# MAGIC @table resent_once workspace.default.resent_once
# MAGIC @table ledger workspace.default.ledger
# MAGIC @teacher Before each restart, have the class say what the checkpoint knows and what the table knows.
# MAGIC -->

# COMMAND ----------

# MAGIC %md
# MAGIC ## Set up
# MAGIC
# MAGIC Each experiment has a name, which it uses for its landing folder, its checkpoint and its table. `look` prints what the checkpoint and the table each believe.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

import os

from pyspark.sql import functions as F

spark.sql("CREATE VOLUME IF NOT EXISTS workspace.default.crash_lab")
spark.sql("USE workspace.default")
root = "/Volumes/workspace/default/crash_lab"


def land(name, file, rows, overwrite=False):
    path = f"{root}/landing/{name}/{file}"
    if overwrite or not os.path.exists(path):
        dbutils.fs.put(path, "\n".join(["id,amount", *rows]) + "\n", overwrite)


def checkpoint(name):
    return f"{root}/checkpoints/{name}"


def load(name):
    (
        spark.readStream.format("cloudFiles")
        .option("cloudFiles.format", "csv")
        .option("header", "true")
        .option("rescuedDataColumn", "_rescued_data")
        .schema("id INT, amount INT")
        .load(f"{root}/landing/{name}")
        .withColumn("source_file", F.col("_metadata.file_name"))
        .writeStream
        .option("checkpointLocation", checkpoint(name))
        .trigger(availableNow=True)
        .toTable(name)
        .awaitTermination()
    )


def look(name):
    def batches_in(folder):
        files = dbutils.fs.ls(f"{checkpoint(name)}/{folder}")
        return [int(file.name) for file in files]

    history = spark.sql(f"DESCRIBE HISTORY {name}")
    updates = history.filter("operation = 'STREAMING UPDATE'").collect()
    logged = sorted(int(row.operationParameters["epochId"]) for row in updates)

    print("Batches planned (offsets): ", batches_in("offsets"))
    print("Batches in the Delta log:  ", logged)
    print("Batches finished (commits):", batches_in("commits"))
    print("Rows in the table:", spark.table(name).count())


def start_over(name):
    dbutils.fs.rm(f"{root}/landing/{name}", recurse=True)
    dbutils.fs.rm(checkpoint(name), recurse=True)
    spark.sql(f"DROP TABLE IF EXISTS {name}")

# COMMAND ----------

# MAGIC %md
# MAGIC ## Watch a load that works
# MAGIC
# MAGIC A [micro-batch](/glossary/#micro-batch) makes four writes, always in this order:
# MAGIC
# MAGIC 1. **Plan.** It records which files belong to batch N, and writes `offsets/N` in the [checkpoint](/glossary/#checkpoint).
# MAGIC 2. **Write.** It puts their rows in a Parquet file. No query can see them yet.
# MAGIC 3. **Commit to the table.** One entry in the [Delta log](/glossary/#delta-log) adds that file, and says "this is batch N of this stream".
# MAGIC 4. **Commit to the checkpoint.** It writes `commits/N`.
# MAGIC
# MAGIC Every file in this part has two rows.
# MAGIC
# MAGIC <!--
# MAGIC @check Rows in payments = 2
# MAGIC   SELECT count(*) FROM {{payments}}
# MAGIC -->

# COMMAND ----------

start_over("payments")
land("payments", "0.csv", ["1,10", "2,20"])
load("payments")
look("payments")

# COMMAND ----------

# MAGIC %md
# MAGIC ## Crash after the plan
# MAGIC
# MAGIC The setting `bronzeLab.crashAt` ends the next micro-batch at the step that you name. The crash switch in the **Pipeline** panel does the same.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

def load_and_crash(name, step):
    spark.conf.set("bronzeLab.crashAt", step)
    try:
        load(name)
        print("No new batch, so no crash. Restart this step to see it again.")
    except Exception as error:
        if "LAB_SIMULATED_CRASH" not in str(error):
            raise
        print(f"Crashed at {step}.")
    finally:
        spark.conf.unset("bronzeLab.crashAt")
    look(name)

# COMMAND ----------

land("payments", "1.csv", ["3,30", "4,40"])
load_and_crash("payments", "afterPlan")

# COMMAND ----------

# MAGIC %md
# MAGIC Batch 1 is planned but not finished. The checkpoint already lists `1.csv`.
# MAGIC
# MAGIC <!--
# MAGIC @predict The table has 2 rows. How many will it have after a restart?
# MAGIC   SELECT count(*) FROM {{payments}}
# MAGIC @why A restart first looks for a plan with no commit, and runs that batch again with the same files.
# MAGIC @check Rows in payments = 4
# MAGIC   SELECT count(*) FROM {{payments}}
# MAGIC -->

# COMMAND ----------

load("payments")
look("payments")

# COMMAND ----------

# MAGIC %md
# MAGIC ## Crash after the write
# MAGIC
# MAGIC This time the new rows reach storage before the crash.
# MAGIC
# MAGIC <!--
# MAGIC @predict The table has 4 rows. How many will a query see just after the crash?
# MAGIC   SELECT count(*) FROM {{payments}}
# MAGIC @why A table is the files that its log lists. This Parquet file is not listed, so it is not part of the table.
# MAGIC -->

# COMMAND ----------

land("payments", "2.csv", ["5,50", "6,60"])
load_and_crash("payments", "afterWrite")

# COMMAND ----------

# MAGIC %md
# MAGIC The restart writes the rows again, to a new file, and commits that one. The stray file is never read.
# MAGIC
# MAGIC <!--
# MAGIC @check Rows in payments = 6
# MAGIC   SELECT count(*) FROM {{payments}}
# MAGIC -->

# COMMAND ----------

load("payments")
look("payments")

# COMMAND ----------

# MAGIC %md
# MAGIC ## Crash after the table commit
# MAGIC
# MAGIC This is the dangerous moment. The table has the rows, and the checkpoint does not know.

# COMMAND ----------

land("payments", "3.csv", ["7,70", "8,80"])
load_and_crash("payments", "afterTableCommit")

# COMMAND ----------

# MAGIC %md
# MAGIC To the checkpoint this looks just like the first crash: a plan with no commit. So a restart will run batch 3 again.
# MAGIC
# MAGIC <!--
# MAGIC @predict The table has 8 rows. How many will it have after a restart?
# MAGIC   SELECT count(*) FROM {{payments}}
# MAGIC @why The table's log already has batch 3 of this stream, so the table ignores the repeat. Only `commits/3` is written.
# MAGIC @check Rows in payments = 8
# MAGIC   SELECT count(*) FROM {{payments}}
# MAGIC @check Batches finished = 4
# MAGIC   FILES /Volumes/workspace/default/crash_lab/checkpoints/payments/commits
# MAGIC @teacher Most people predict 10. Let them argue before they run it.
# MAGIC -->

# COMMAND ----------

load("payments")
look("payments")

# COMMAND ----------

# MAGIC %md
# MAGIC Here is the mark that saved you. Each commit carries the stream's id and the batch's number, in the same log entry as the rows. The stream's id comes from the checkpoint.

# COMMAND ----------

print(dbutils.fs.head(checkpoint("payments") + "/metadata"))

display(
    spark.sql("DESCRIBE HISTORY payments").select(
        "version",
        "operation",
        "operationParameters.queryId",
        "operationParameters.epochId",
    )
)

# COMMAND ----------

# MAGIC %md
# MAGIC ## Crash after the checkpoint commit
# MAGIC
# MAGIC **Your turn.** One step is left: `afterCheckpointCommit`. Land `4.csv` with the payments 9 and 10, crash there, and restart.
# MAGIC
# MAGIC Or use the switch: in the **Pipeline** panel, set **Crash the next batch**, and then call `load`. Nothing catches that crash, so the cell fails as a real job would. Run it again to restart.
# MAGIC
# MAGIC <!--
# MAGIC @predict How many rows will the table hold in the end?
# MAGIC   SELECT count(*) FROM {{payments}}
# MAGIC @why The batch was complete before the crash, so the restart had nothing to do.
# MAGIC @check Payments after number 8 = 9; 10
# MAGIC   SELECT id FROM {{payments}} WHERE id > 8 ORDER BY id
# MAGIC @check Repeated ids = 0
# MAGIC   SELECT count(*) - count(DISTINCT id) FROM {{payments}}
# MAGIC @hint The last three steps each used `land`, `load_and_crash` and `load`, in that order.
# MAGIC @solution
# MAGIC   land("payments", "4.csv", ["9,90", "10,100"])
# MAGIC   load_and_crash("payments", "afterCheckpointCommit")
# MAGIC
# MAGIC   load("payments")
# MAGIC   look("payments")
# MAGIC @wrong Clears the checkpoint to recover
# MAGIC   land("payments", "4.csv", ["9,90", "10,100"])
# MAGIC   load_and_crash("payments", "afterCheckpointCommit")
# MAGIC   dbutils.fs.rm(checkpoint("payments"), recurse=True)
# MAGIC   load("payments")
# MAGIC -->

# COMMAND ----------

# Land 4.csv, crash at afterCheckpointCommit, then load again.

# COMMAND ----------

# MAGIC %md
# MAGIC ## Mistake 1: delete the checkpoint
# MAGIC
# MAGIC No crash lost or repeated a row. The next four mistakes do, and none of them raises an error on Databricks.
# MAGIC
# MAGIC <!--
# MAGIC @predict One file with 2 rows is loaded. The checkpoint is deleted, and the load runs again. How many rows?
# MAGIC   SELECT count(*) FROM {{forgetful}}
# MAGIC @why A new checkpoint is a new stream, with a new id. The file looks new to it, and its batch looks new to the table.
# MAGIC @check Copies of payment 1 = 2
# MAGIC   SELECT count(*) FROM {{forgetful}} WHERE id = 1
# MAGIC -->

# COMMAND ----------

start_over("forgetful")
land("forgetful", "monday.csv", ["1,10", "2,20"])
load("forgetful")

dbutils.fs.rm(checkpoint("forgetful"), recurse=True)
load("forgetful")
display(spark.table("forgetful"))

# COMMAND ----------

# MAGIC %md
# MAGIC ## Mistake 2: drop the table
# MAGIC
# MAGIC <!--
# MAGIC @predict This time the table is dropped and the checkpoint is kept. How many rows after the next load?
# MAGIC   SELECT count(*) FROM {{dropped}}
# MAGIC @why The checkpoint still says that the file is done. The table and its checkpoint are a pair: reset both or neither.
# MAGIC @check Rows in dropped = 0
# MAGIC   SELECT count(*) FROM {{dropped}}
# MAGIC -->

# COMMAND ----------

start_over("dropped")
land("dropped", "monday.csv", ["1,10", "2,20"])
load("dropped")

spark.sql("DROP TABLE dropped")
load("dropped")
print("Rows:", spark.table("dropped").count())

# COMMAND ----------

# MAGIC %md
# MAGIC ## Mistake 3: overwrite a file
# MAGIC
# MAGIC The sender corrects payment 2 from 20 to 25, and saves the file under the same name.
# MAGIC
# MAGIC <!--
# MAGIC @predict Which amount will the table show for payment 2?
# MAGIC   SELECT CASE WHEN count(*) > 1 THEN 'Both' ELSE string(max(amount)) END FROM {{corrected}} WHERE id = 2
# MAGIC @choices 20 | 25 | Both
# MAGIC @why A file is known by its path, and this path is done. With `cloudFiles.allowOverwrites` the whole file would load again, and you would have both.
# MAGIC @check Amount of payment 2 = 20
# MAGIC   SELECT amount FROM {{corrected}} WHERE id = 2
# MAGIC -->

# COMMAND ----------

start_over("corrected")
land("corrected", "monday.csv", ["1,10", "2,20"])
load("corrected")

land("corrected", "monday.csv", ["1,10", "2,25"], overwrite=True)
load("corrected")
display(spark.table("corrected"))

# COMMAND ----------

# MAGIC %md
# MAGIC ## Mistake 4: send the same rows again
# MAGIC
# MAGIC The sender is not sure that Monday's file arrived, and sends it again under another name.
# MAGIC
# MAGIC <!--
# MAGIC @predict The real total is 30. What will the table's total be?
# MAGIC   SELECT sum(amount) FROM {{resent}}
# MAGIC @why Each file was loaded exactly once. The promise is about files, not rows.
# MAGIC -->

# COMMAND ----------

start_over("resent")
land("resent", "monday.csv", ["1,10", "2,20"])
load("resent")

land("resent", "monday_again.csv", ["1,10", "2,20"])
load("resent")
display(spark.table("resent"))

# COMMAND ----------

# MAGIC %md
# MAGIC ## Remove the repeats
# MAGIC
# MAGIC **Your turn.** Leave `resent` as it is: a [bronze](/glossary/#bronze) table records what arrived. Write a table `resent_once` that has each payment once.
# MAGIC
# MAGIC <!--
# MAGIC @check Payments in resent_once = 1; 2
# MAGIC   SELECT id FROM {{resent_once}} ORDER BY id
# MAGIC @if 1; 1; 2; 2: The copies differ in `source_file`, so they are not the same row. Compare the `id` alone.
# MAGIC @check Rows left in resent = 4
# MAGIC   SELECT count(*) FROM {{resent}}
# MAGIC @hint `dropDuplicates` takes a list of the columns that identify a row.
# MAGIC @solution
# MAGIC   once = spark.table("resent").dropDuplicates(["id"])
# MAGIC   once.write.mode("overwrite").saveAsTable("resent_once")
# MAGIC
# MAGIC   display(spark.table("resent_once"))
# MAGIC @wrong Compares whole rows, lineage included
# MAGIC   spark.table("resent").distinct().write.mode("overwrite").saveAsTable("resent_once")
# MAGIC -->

# COMMAND ----------

once = spark.table("resent")
once.write.mode("overwrite").saveAsTable("resent_once")

display(spark.table("resent_once"))

# COMMAND ----------

# MAGIC %md
# MAGIC ## Challenge: mend the ledger
# MAGIC
# MAGIC Someone else looked after this load last week. Run the cell to see what they left you.

# COMMAND ----------

start_over("ledger")
land("ledger", "monday.csv", ["1,10", "2,20"])
load("ledger")
dbutils.fs.rm(checkpoint("ledger"), recurse=True)
land("ledger", "tuesday.csv", ["3,30", "4,40"])
load("ledger")
land("ledger", "tuesday.csv", ["3,30", "4,45"], overwrite=True)
load("ledger")

display(spark.table("ledger").orderBy("id"))

# COMMAND ----------

# MAGIC %md
# MAGIC The files in the landing folder are right. The table is not. Make `ledger` match the files, without changing them, and leave the load in a state where the next run is safe.
# MAGIC
# MAGIC <!--
# MAGIC @check Payments in ledger = 1; 2; 3; 4; 5
# MAGIC   SELECT id FROM {{ledger}} ORDER BY id
# MAGIC @if 5: The old checkpoint says that Monday and Tuesday are done, so only Wednesday was loaded.
# MAGIC @check Amount of payment 4 = 45
# MAGIC   SELECT amount FROM {{ledger}} WHERE id = 4
# MAGIC @if 40: The corrected file has not been read.
# MAGIC @hint There are two faults: Monday is there twice, and Tuesday's correction was missed. One remedy mends both.
# MAGIC @hint The files are still there, so you can load everything afresh. `start_over` would delete them, so do not use it.
# MAGIC @hint Drop the table and remove the checkpoint, then load.
# MAGIC @solution
# MAGIC   spark.sql("DROP TABLE IF EXISTS ledger")
# MAGIC   dbutils.fs.rm(checkpoint("ledger"), recurse=True)
# MAGIC   load("ledger")
# MAGIC @wrong Drops only the table
# MAGIC   spark.sql("DROP TABLE ledger")
# MAGIC   load("ledger")
# MAGIC @wrong Removes only the checkpoint
# MAGIC   dbutils.fs.rm(checkpoint("ledger"), recurse=True)
# MAGIC   load("ledger")
# MAGIC -->

# COMMAND ----------

# Make the table ledger match its files.

# COMMAND ----------

# MAGIC %md
# MAGIC Wednesday's file tests your repair.

# COMMAND ----------

land("ledger", "wednesday.csv", ["5,50"])
load("ledger")

display(spark.table("ledger").orderBy("id"))

# COMMAND ----------

# MAGIC %md
# MAGIC ## Recap
# MAGIC
# MAGIC - A batch is **planned** first, so a restart knows exactly what to repeat.
# MAGIC - The table's log records the **batch's number with its rows**, so a repeat adds nothing.
# MAGIC - After a crash, just restart. Never delete the checkpoint to recover.
# MAGIC - A table and its checkpoint are a pair. Reset both or neither.
# MAGIC - Exactly once is a promise about **file paths**. Corrections and repeated rows are yours to handle, in silver.
