# Databricks notebook source
# MAGIC %md
# MAGIC # JSON, with an inferred schema
# MAGIC
# MAGIC Loading only new files sounds easy. Three things make it hard:
# MAGIC
# MAGIC 1. **Knowing what was done.** The record must outlive the job that wrote it.
# MAGIC 2. **Very many files.** Comparing a million names on every run is slow.
# MAGIC 3. **Failing halfway.** After a crash, each file must still load [exactly once](/glossary/#exactly-once).
# MAGIC
# MAGIC [Auto Loader](/glossary/#auto-loader) takes care of all three. In this lesson it also works out the columns for you.
# MAGIC
# MAGIC <!--
# MAGIC @lesson 1
# MAGIC @id json-inference
# MAGIC @compute classic
# MAGIC @table people *.default.people
# MAGIC @table signups *.default.signups
# MAGIC @table events *.default.events
# MAGIC @table baskets *.default.baskets
# MAGIC @table readings *.default.readings
# MAGIC @teacher This lesson uses DBFS paths, as many older tutorials do. Switch the compute to Serverless to show the error that Free Edition gives.
# MAGIC -->

# COMMAND ----------

# MAGIC %md
# MAGIC ## Set up
# MAGIC
# MAGIC This lesson uses classic [compute](/glossary/#compute) and [DBFS](/glossary/#dbfs) paths such as `/FileStore` and `/tmp`, which you will meet in many older notebooks. The recap says what to change for Free Edition.
# MAGIC
# MAGIC Each load here has two folders of state:
# MAGIC
# MAGIC - The [schema location](/glossary/#schema-location) remembers **which columns** the files have. The reader owns it.
# MAGIC - The [checkpoint](/glossary/#checkpoint) remembers **which files** are done. The writer owns it.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

import json

from pyspark.sql import functions as F

input_path = "/FileStore/autoloader_input"


def schema_path(table):
    return f"/tmp/{table}/_checkpoints/schema"


def checkpoint_path(table):
    return f"/tmp/{table}/_checkpoints/data"


def land(folder, name, text):
    dbutils.fs.mkdirs(folder)
    if name not in [file.name for file in dbutils.fs.ls(folder)]:
        dbutils.fs.put(f"{folder}/{name}", text + "\n")


def start_over(table):
    """Forgets a load. The table and its state must always go together."""
    dbutils.fs.rm(f"/tmp/{table}", recurse=True)
    spark.sql(f"DROP TABLE IF EXISTS {table}")

# COMMAND ----------

# MAGIC %md
# MAGIC Cleaning up has a cell of its own. If it shared a cell with the load, every run would forget the past and load everything again.

# COMMAND ----------

dbutils.fs.rm(input_path, recurse=True)
start_over("people")

# COMMAND ----------

# MAGIC %md
# MAGIC ## Land two JSON files
# MAGIC
# MAGIC Spark reads JSON as one record on each line. These files have one record each.
# MAGIC
# MAGIC <!--
# MAGIC @check Files in the input folder >= 2
# MAGIC   FILES /FileStore/autoloader_input
# MAGIC -->

# COMMAND ----------

land(
    input_path,
    "person_1.json",
    json.dumps({"id": 1, "name": "Alice", "city": "New York"}),
)
land(
    input_path,
    "person_2.json",
    json.dumps({"id": 2, "name": "Bob", "city": "London"}),
)

print(dbutils.fs.head(f"{input_path}/person_1.json"))

# COMMAND ----------

# MAGIC %md
# MAGIC ## Load without a schema
# MAGIC
# MAGIC There is no `.schema(…)` here. Given a `cloudFiles.schemaLocation`, Auto Loader looks at the files, [infers](/glossary/#schema-inference) their columns and stores the result. `mergeSchema` lets the table gain a column if the files ever do.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

def load_people():
    people = (
        spark.readStream.format("cloudFiles")
        .option("cloudFiles.format", "json")
        .option("cloudFiles.schemaLocation", schema_path("people"))
        .load(input_path)
        .withColumn("source_file", F.col("_metadata.file_path"))
        .withColumn("processing_time", F.current_timestamp())
    )
    (
        people.writeStream
        .option("checkpointLocation", checkpoint_path("people"))
        .option("mergeSchema", "true")
        .trigger(availableNow=True)
        .toTable("people")
    )

# COMMAND ----------

# MAGIC %md
# MAGIC <!--
# MAGIC @predict The files say `"id": 1`, with no quotes. Which type will the `id` column have?
# MAGIC   SELECT typeof(max(id)) FROM {{people}}
# MAGIC @choices int | bigint | string
# MAGIC @why Unless you ask for more, every JSON and CSV column is a string. Any value fits a string, so nothing is lost.
# MAGIC @check Rows in people = 2
# MAGIC   SELECT count(*) FROM {{people}}
# MAGIC -->

# COMMAND ----------

load_people()

# COMMAND ----------

# MAGIC %md
# MAGIC `toTable` starts the stream and returns at once. Bronze Lab keeps the cell running until the load ends. On Databricks a quick query can still find the table empty, so call `awaitTermination()` whenever later code needs the rows.

# COMMAND ----------

# MAGIC %sql
# MAGIC SELECT * FROM people ORDER BY id

# COMMAND ----------

# MAGIC %md
# MAGIC The files' columns are in alphabetical order, and `_rescued_data` came without being asked for. Both are usual when Auto Loader infers a JSON schema.

# COMMAND ----------

# MAGIC %md
# MAGIC ## Look at the two kinds of state
# MAGIC
# MAGIC The schema location has one numbered file for each version of the schema. The checkpoint has a file in `offsets` for each [micro-batch](/glossary/#micro-batch) that was planned, and one in `commits` for each that finished.

# COMMAND ----------

for folder in [schema_path("people") + "/_schemas", checkpoint_path("people")]:
    print(folder, [file.name for file in dbutils.fs.ls(folder)])

print(dbutils.fs.head(schema_path("people") + "/_schemas/0"))

# COMMAND ----------

# MAGIC %md
# MAGIC ## Add a third file
# MAGIC
# MAGIC **Your turn.** Charlie, with id 3, lives in Paris. Land his record as `person_3.json` and run the load again.
# MAGIC
# MAGIC <!--
# MAGIC @predict How many versions of the schema will be stored afterwards?
# MAGIC   FILES /tmp/people/_checkpoints/schema/_schemas
# MAGIC @why The new file has the same columns. Only the checkpoint had something new to record.
# MAGIC @check Names in people = Alice; Bob; Charlie
# MAGIC   SELECT name FROM {{people}} ORDER BY id
# MAGIC @if Alice; Bob: Charlie is not in the table. His file needs a new name, and the load must run after it lands.
# MAGIC @check Charlie's city = Paris
# MAGIC   SELECT city FROM {{people}} WHERE name = 'Charlie'
# MAGIC @hint Copy one `land` call from "Land two JSON files", and change the file's name and the values.
# MAGIC @hint Then call `load_people()`.
# MAGIC @solution
# MAGIC   land(
# MAGIC       input_path,
# MAGIC       "person_3.json",
# MAGIC       json.dumps({"id": 3, "name": "Charlie", "city": "Paris"}),
# MAGIC   )
# MAGIC   load_people()
# MAGIC @wrong Replaces a file that has already been loaded
# MAGIC   dbutils.fs.put(f"{input_path}/person_2.json", json.dumps({"id": 3, "name": "Charlie", "city": "Paris"}), True)
# MAGIC   load_people()
# MAGIC -->

# COMMAND ----------

# Land person_3.json, then load it.

# COMMAND ----------

# MAGIC %sql
# MAGIC SELECT id, name, city, source_file, processing_time FROM people ORDER BY id

# COMMAND ----------

# MAGIC %md
# MAGIC ## Pick files by name
# MAGIC
# MAGIC Real folders collect other things. `cloudFiles.format` says how to read a file, not which files to read: Auto Loader would try to parse the CSV file and the notes below as JSON.
# MAGIC
# MAGIC `pathGlobFilter` keeps the files whose names match a [glob](/glossary/#glob). It is a general file option, so it has no `cloudFiles.` prefix.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

def read_json(table):
    return (
        spark.readStream.format("cloudFiles")
        .option("cloudFiles.format", "json")
        .option("cloudFiles.schemaLocation", schema_path(table))
    )


def write_to(stream, table):
    (
        stream.writeStream
        .option("checkpointLocation", checkpoint_path(table))
        .trigger(availableNow=True)
        .toTable(table)
        .awaitTermination()
    )
    spark.table(table).printSchema()
    display(spark.table(table))

# COMMAND ----------

# MAGIC %md
# MAGIC <!--
# MAGIC @check Rows in signups = 2
# MAGIC   SELECT count(*) FROM {{signups}}
# MAGIC -->

# COMMAND ----------

mixed_path = "/FileStore/autoloader_mixed"
land(mixed_path, "monday.json", '{"user": "dara", "plan": "free"}')
land(mixed_path, "tuesday.json", '{"user": "eli", "plan": "team"}')
land(mixed_path, "export.csv", "user,plan\nfay,free")
land(mixed_path, "notes.txt", "Ask about the missing Wednesday file.")

start_over("signups")
reader = read_json("signups").option("pathGlobFilter", "*.json")
write_to(reader.load(mixed_path), "signups")

# COMMAND ----------

# MAGIC %md
# MAGIC ## Hint at a type
# MAGIC
# MAGIC Two events land, each with a time.

# COMMAND ----------

for action, time in [("login", "08:30"), ("logout", "17:05")]:
    event = {"action": action, "event_time": f"2026-11-09T{time}:00"}
    land("/FileStore/events", f"{action}.json", json.dumps(event))

# COMMAND ----------

# MAGIC %md
# MAGIC **Your turn.** This load leaves `event_time` as a string. A [schema hint](/glossary/#schema-hint) sets the type of the columns that you name and leaves the rest to inference. It looks like a column in `CREATE TABLE`: `"amount DOUBLE, day DATE"`.
# MAGIC
# MAGIC Add the option `cloudFiles.schemaHints` so that `event_time` becomes a `TIMESTAMP`.
# MAGIC
# MAGIC <!--
# MAGIC @check Type of event_time = timestamp
# MAGIC   SELECT typeof(max(event_time)) FROM {{events}}
# MAGIC @if string: The hint belongs on the reader, before `load`.
# MAGIC @if date: A date drops the time of day. Use `TIMESTAMP`.
# MAGIC @check Rows with an event_time = 2
# MAGIC   SELECT count(event_time) FROM {{events}}
# MAGIC @hint Options go between `read_json("events")` and `.load(…)`.
# MAGIC @hint The value of the option is `"event_time TIMESTAMP"`.
# MAGIC @solution
# MAGIC   start_over("events")
# MAGIC   events = (
# MAGIC       read_json("events")
# MAGIC       .option("cloudFiles.schemaHints", "event_time TIMESTAMP")
# MAGIC       .load("/FileStore/events")
# MAGIC   )
# MAGIC   write_to(events, "events")
# MAGIC @wrong Asks for inferred types, which leave JSON timestamps as strings
# MAGIC   start_over("events")
# MAGIC   write_to(read_json("events").option("cloudFiles.inferColumnTypes", "true").load("/FileStore/events"), "events")
# MAGIC -->

# COMMAND ----------

start_over("events")
events = read_json("events").load("/FileStore/events")
write_to(events, "events")

# COMMAND ----------

# MAGIC %md
# MAGIC ## Infer real types
# MAGIC
# MAGIC By default a nested object is kept as a string of JSON. With `cloudFiles.inferColumnTypes`, numbers become numbers, objects become structs and lists become arrays.
# MAGIC
# MAGIC The types come from the files that are there at the first start. If a later value does not fit, it is rescued.
# MAGIC
# MAGIC <!--
# MAGIC @predict Which type will `basket_id` have now?
# MAGIC   SELECT typeof(max(basket_id)) FROM {{baskets}}
# MAGIC @choices int | bigint | string
# MAGIC @why Whole numbers in JSON are inferred as bigint, however small they are.
# MAGIC @check City of the first basket's customer = Lyon
# MAGIC   SELECT customer.city FROM {{baskets}} WHERE basket_id = 1
# MAGIC -->

# COMMAND ----------

baskets_path = "/FileStore/autoloader_baskets"
basket = {
    "basket_id": 1,
    "customer": {"name": "Gus", "city": "Lyon"},
    "items": [{"product": "tea", "price": 3.5}, {"product": "mug", "price": 8.0}],
}
land(baskets_path, "1.json", json.dumps(basket))

start_over("baskets")
reader = read_json("baskets").option("cloudFiles.inferColumnTypes", "true")
write_to(reader.load(baskets_path), "baskets")

# COMMAND ----------

# MAGIC %md
# MAGIC A dot reaches into a struct, and `explode` makes a row for each element of an array.

# COMMAND ----------

# MAGIC %sql
# MAGIC SELECT customer.name, item.product, item.price
# MAGIC FROM baskets
# MAGIC LATERAL VIEW explode(items) AS item

# COMMAND ----------

# MAGIC %md
# MAGIC ## Challenge: sensor readings
# MAGIC
# MAGIC This cell lands some readings, and a log file that is not data.

# COMMAND ----------

for sensor, time, celsius in [("north", "06:00", 4.5), ("south", "06:10", 9.5)]:
    reading = {
        "sensor": sensor,
        "taken_at": f"2026-11-09T{time}:00",
        "air": {"celsius": celsius},
    }
    land("/FileStore/sensors", f"{sensor}.json", json.dumps(reading))

land("/FileStore/sensors", "upload.log", '{"status": "2 files sent"}')

# COMMAND ----------

# MAGIC %md
# MAGIC Load `/FileStore/sensors` into a table `readings`, so that:
# MAGIC
# MAGIC - only the `.json` files are read,
# MAGIC - `taken_at` is a timestamp,
# MAGIC - `air` is a struct, so that `avg(air.celsius)` works.
# MAGIC
# MAGIC <!--
# MAGIC @check Rows in readings = 2
# MAGIC   SELECT count(*) FROM {{readings}}
# MAGIC @if 3: The log file was loaded too.
# MAGIC @check Type of taken_at = timestamp
# MAGIC   SELECT typeof(max(taken_at)) FROM {{readings}}
# MAGIC @check Type of air = struct<celsius:double>
# MAGIC   SELECT typeof(first(air)) FROM {{readings}}
# MAGIC @if string: The nested object is still JSON text.
# MAGIC @hint You need three options, one from each of the last three steps.
# MAGIC @hint They are `pathGlobFilter`, `cloudFiles.schemaHints` and `cloudFiles.inferColumnTypes`.
# MAGIC @hint Keep `start_over` first. Otherwise the stored schema and the checkpoint of your last try are used again.
# MAGIC @solution
# MAGIC   start_over("readings")
# MAGIC
# MAGIC   readings = (
# MAGIC       read_json("readings")
# MAGIC       .option("pathGlobFilter", "*.json")
# MAGIC       .option("cloudFiles.schemaHints", "taken_at TIMESTAMP")
# MAGIC       .option("cloudFiles.inferColumnTypes", "true")
# MAGIC       .load("/FileStore/sensors")
# MAGIC   )
# MAGIC   write_to(readings, "readings")
# MAGIC @wrong Loads the log file too
# MAGIC   start_over("readings")
# MAGIC   reader = read_json("readings").option("cloudFiles.schemaHints", "taken_at TIMESTAMP")
# MAGIC   write_to(reader.option("cloudFiles.inferColumnTypes", "true").load("/FileStore/sensors"), "readings")
# MAGIC @wrong Leaves the nested object as text
# MAGIC   start_over("readings")
# MAGIC   reader = read_json("readings").option("cloudFiles.schemaHints", "taken_at TIMESTAMP")
# MAGIC   write_to(reader.option("pathGlobFilter", "*.json").load("/FileStore/sensors"), "readings")
# MAGIC -->

# COMMAND ----------

start_over("readings")

# Read /FileStore/sensors and write it to the table readings.

# COMMAND ----------

# MAGIC %md
# MAGIC ## Recap
# MAGIC
# MAGIC - The **schema location** remembers columns. The **checkpoint** remembers files.
# MAGIC - Inferred JSON and CSV columns are strings, until you add `schemaHints` or `inferColumnTypes`.
# MAGIC - `pathGlobFilter` picks files by name.
# MAGIC - To start over, remove the table and its state together.
# MAGIC
# MAGIC **On Free Edition** DBFS is turned off. Run `CREATE VOLUME IF NOT EXISTS workspace.default.lab`, and put `/Volumes/workspace/default/lab` in place of `/FileStore` and `/tmp`. The rest is the same.
