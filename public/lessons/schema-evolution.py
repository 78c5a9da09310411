# Databricks notebook source
# MAGIC %md
# MAGIC # Schema evolution and streams that stay on
# MAGIC
# MAGIC A website writes its clicks as JSON files. Its developers add fields and change types without telling you. You will see what each of Auto Loader's five [evolution modes](/glossary/#schema-evolution) does about that, and then keep a stream running while files land.
# MAGIC
# MAGIC <!--
# MAGIC @lesson 1
# MAGIC @id schema-evolution
# MAGIC @compute classic
# MAGIC @table added workspace.default.clicks_addnewcolumns
# MAGIC @table widened workspace.default.clicks_addnewcolumnswithtypewidening
# MAGIC @table rescued workspace.default.clicks_rescue
# MAGIC @table failed workspace.default.clicks_failonnewcolumns
# MAGIC @table ignored workspace.default.clicks_none
# MAGIC @table odd workspace.default.odd_clicks
# MAGIC @table recovered workspace.default.recovered_clicks
# MAGIC @table by_files workspace.default.by_files
# MAGIC @table by_bytes workspace.default.by_bytes
# MAGIC @table live workspace.default.live_clicks
# MAGIC @table discovery workspace.default.discovery_costs
# MAGIC @table declared workspace.default.declared_clicks
# MAGIC @table searches workspace.default.searches
# MAGIC -->

# COMMAND ----------

# MAGIC %md
# MAGIC ## Set up
# MAGIC
# MAGIC `reader` and `writer` hold the options that every load here shares. Each table gets its own schema location and checkpoint.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

import json
import os
import time

spark.sql("CREATE VOLUME IF NOT EXISTS workspace.default.clickstream")
spark.sql("USE workspace.default")
root = "/Volumes/workspace/default/clickstream"


def land(path, *records):
    """Writes one record on each line, unless the file is already there."""
    if not os.path.exists(f"{root}/{path}"):
        os.makedirs(os.path.dirname(f"{root}/{path}"), exist_ok=True)
        with open(f"{root}/{path}", "w") as file:
            file.write("".join(json.dumps(record) + "\n" for record in records))


def reader(table):
    return (
        spark.readStream.format("cloudFiles")
        .option("cloudFiles.format", "json")
        .option("cloudFiles.schemaLocation", f"{root}/state/{table}/schema")
        .option("cloudFiles.inferColumnTypes", "true")
    )


def writer(stream, table):
    return (
        stream.writeStream
        .option("checkpointLocation", f"{root}/state/{table}/checkpoint")
        .option("mergeSchema", "true")
    )


def load(stream, table):
    query = writer(stream, table).trigger(availableNow=True).toTable(table)
    query.awaitTermination()
    return query


def start_over(table):
    dbutils.fs.rm(f"{root}/state/{table}", recurse=True)
    spark.sql(f"DROP TABLE IF EXISTS {table}")

# COMMAND ----------

# MAGIC %md
# MAGIC ## Start five loads
# MAGIC
# MAGIC Five loads read the same folder, each in its own mode and into its own table. On Monday they all agree: two rows, and `duration` is a whole number.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

MODES = [
    "addNewColumns",
    "addNewColumnsWithTypeWidening",
    "rescue",
    "failOnNewColumns",
    "none",
]


def table_for(mode):
    return f"clicks_{mode.lower()}"


def load_clicks(mode):
    clicks = (
        reader(table_for(mode))
        .option("cloudFiles.schemaEvolutionMode", mode)
        .load(f"{root}/clicks")
    )
    load(clicks, table_for(mode))

# COMMAND ----------

# MAGIC %md
# MAGIC A table only lets a column's type grow if you allow it, so `ALTER TABLE` does that for the widening mode.
# MAGIC
# MAGIC <!--
# MAGIC @check Rows in the last of the five tables = 2
# MAGIC   SELECT count(*) FROM {{ignored}}
# MAGIC -->

# COMMAND ----------

dbutils.fs.rm(f"{root}/clicks", recurse=True)
land(
    "clicks/monday.json",
    {"id": 1, "page": "home", "duration": 12},
    {"id": 2, "page": "cart", "duration": 40},
)

for mode in MODES:
    start_over(table_for(mode))
    load_clicks(mode)

spark.sql("""
    ALTER TABLE clicks_addnewcolumnswithtypewidening
    SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true')
""")

display(spark.table("clicks_addnewcolumns"))

# COMMAND ----------

# MAGIC %md
# MAGIC ## Let the files drift
# MAGIC
# MAGIC Tuesday's file has two surprises: a new field, `device`, and a `duration` with a fraction.
# MAGIC
# MAGIC Two of the modes store the new schema and then stop on purpose. A job's retries get them going again, and this loop stands in for those. It must build the reader again on each try, because a reader keeps the schema that it started with. It must also give up in the end.
# MAGIC
# MAGIC <!-- @definition -->

# COMMAND ----------

def load_with_retries(mode, tries=3):
    for attempt in range(1, tries + 1):
        try:
            load_clicks(mode)
            return f"loaded on try {attempt}"
        except Exception as error:
            if "UNKNOWN_FIELD_EXCEPTION" not in str(error):
                raise  # Any other failure needs a person.
    return f"still failing after {tries} tries"

# COMMAND ----------

# MAGIC %md
# MAGIC On Databricks a failed stream fails its cell even when the error is caught, so there you would leave the retries to the job.
# MAGIC
# MAGIC <!--
# MAGIC @predict Which mode loads Tuesday's rows but keeps no trace of `device`?
# MAGIC   SELECT mode FROM (
# MAGIC     SELECT 'addNewColumns' AS mode, to_json(struct(*)) AS row FROM {{added}} WHERE id = 3
# MAGIC     UNION ALL SELECT 'rescue', to_json(struct(*)) FROM {{rescued}} WHERE id = 3
# MAGIC     UNION ALL SELECT 'failOnNewColumns', to_json(struct(*)) FROM {{failed}} WHERE id = 3
# MAGIC     UNION ALL SELECT 'none', to_json(struct(*)) FROM {{ignored}} WHERE id = 3
# MAGIC   ) WHERE row NOT LIKE '%phone%'
# MAGIC @choices addNewColumns | rescue | failOnNewColumns | none
# MAGIC @why It is the only mode that loses data, and it is the default when you give a schema of your own.
# MAGIC @check Device of click 3 under addNewColumns = phone
# MAGIC   SELECT device FROM {{added}} WHERE id = 3
# MAGIC @check Duration of click 4 under type widening = 7.5
# MAGIC   SELECT duration FROM {{widened}} WHERE id = 4
# MAGIC @check Rescued rows under rescue = 2
# MAGIC   SELECT count(_rescued_data) FROM {{rescued}}
# MAGIC @check Rows under failOnNewColumns = 2
# MAGIC   SELECT count(*) FROM {{failed}}
# MAGIC -->

# COMMAND ----------

land(
    "clicks/tuesday.json",
    {"id": 3, "page": "home", "duration": 25, "device": "phone"},
    {"id": 4, "page": "help", "duration": 7.5},
)

for mode in MODES:
    print(f"{mode}: {load_with_retries(mode)}")

# COMMAND ----------

# MAGIC %md
# MAGIC Here is what each table made of Tuesday's two clicks.

# COMMAND ----------

for mode in MODES:
    table = spark.table(table_for(mode))
    print(f"{mode}: duration is {dict(table.dtypes)['duration']}")
    table.filter("id > 2").drop("page").orderBy("id").show(truncate=30)

# COMMAND ----------

# MAGIC %md
# MAGIC | Mode | The new field | The fraction | Choose it when |
# MAGIC |---|---|---|---|
# MAGIC | `addNewColumns` | Stops, then becomes a column | Rescued | You want new fields without work. The default with inference. |
# MAGIC | `addNewColumnsWithTypeWidening` | The same | Stops, then the type widens | Numbers outgrow their types. |
# MAGIC | `rescue` | Rescued | Rescued | The stream must never stop. |
# MAGIC | `failOnNewColumns` | Stops every time | Never gets that far | A person must approve each change. |
# MAGIC | `none` | Dropped | Null | You can afford to lose both. |

# COMMAND ----------

# MAGIC %md
# MAGIC ## See what is rescued
# MAGIC
# MAGIC Four odd records follow a good one. `rescuedDataColumn` also gives the [rescued data](/glossary/#rescued-data) column another name.
# MAGIC
# MAGIC <!--
# MAGIC @predict How many of the four odd records will have rescued data?
# MAGIC   SELECT count(_extra) FROM {{odd}}
# MAGIC @why A wrong type, a name in another case and an unknown field are rescued. A missing field is just null.
# MAGIC @check Clicks with rescued data = 2; 3; 4
# MAGIC   SELECT id FROM {{odd}} WHERE _extra IS NOT NULL ORDER BY id
# MAGIC -->

# COMMAND ----------

land(
    "odd/records.json",
    {"id": 1, "page": "home", "duration": 12},
    {"id": 2, "page": "home", "duration": "slow"},  # The wrong type
    {"id": 3, "Page": "cart", "duration": 30},  # Another case
    {"id": 4, "page": "help", "device": "tablet"},  # An unknown field
    {"id": 5, "page": "home"},  # A missing field
)

start_over("odd_clicks")
odd = (
    spark.readStream.format("cloudFiles")
    .option("cloudFiles.format", "json")
    .option("rescuedDataColumn", "_extra")
    .schema("id INT, page STRING, duration INT")
    .load(f"{root}/odd")
)
load(odd, "odd_clicks")

display(spark.table("odd_clicks").orderBy("id"))

# COMMAND ----------

# MAGIC %md
# MAGIC A line that is not valid JSON is not rescued. It becomes a row of nulls, unless the schema has a `_corrupt_record` column to hold its text.

# COMMAND ----------

# MAGIC %md
# MAGIC ## Read rescued values
# MAGIC
# MAGIC **Your turn.** In SQL, a colon reads a field from a string of JSON: `_extra:duration`.
# MAGIC
# MAGIC Make a table `recovered_clicks` with the columns `id`, `page` and `device`. Click 3 must get its page back, and click 4 its device.
# MAGIC
# MAGIC <!--
# MAGIC @check Pages = home; home; cart; help; home
# MAGIC   SELECT page FROM {{recovered}} ORDER BY id
# MAGIC @if null; null; cart; null; null: Only click 3 has its page in `_extra`. Keep the column's value for the others.
# MAGIC @check Device of click 4 = tablet
# MAGIC   SELECT device FROM {{recovered}} WHERE id = 4
# MAGIC @hint `coalesce(a, b)` gives `a`, or `b` when `a` is null.
# MAGIC @hint The page is `coalesce(page, _extra:Page)`. Put `CREATE OR REPLACE TABLE recovered_clicks AS` before the query.
# MAGIC @solution
# MAGIC   %sql
# MAGIC   CREATE OR REPLACE TABLE recovered_clicks AS
# MAGIC   SELECT id, coalesce(page, _extra:Page) AS page, _extra:device AS device
# MAGIC   FROM odd_clicks;
# MAGIC
# MAGIC   SELECT * FROM recovered_clicks ORDER BY id
# MAGIC @wrong Takes every page from the rescued column
# MAGIC   %sql
# MAGIC   CREATE OR REPLACE TABLE recovered_clicks AS
# MAGIC   SELECT id, _extra:Page AS page, _extra:device AS device FROM odd_clicks
# MAGIC -->

# COMMAND ----------

# MAGIC %sql
# MAGIC SELECT id, page, _extra:duration AS rescued_duration
# MAGIC FROM odd_clicks

# COMMAND ----------

# MAGIC %md
# MAGIC ## Limit each batch
# MAGIC
# MAGIC A stream works in [micro-batches](/glossary/#micro-batch). After an outage, a limit stops one batch from taking the whole backlog.
# MAGIC
# MAGIC - `cloudFiles.maxFilesPerTrigger` is a hard limit on files. The default is 1,000.
# MAGIC - `cloudFiles.maxBytesPerTrigger` is a soft limit on size: a batch takes whole files until it reaches the limit.
# MAGIC
# MAGIC Ten files of about 400 bytes are waiting.
# MAGIC
# MAGIC <!--
# MAGIC @predict With at most 4 files in a batch, how many batches will `availableNow` run?
# MAGIC   SELECT count(*) FROM (DESCRIBE HISTORY {{by_files}}) WHERE operation = 'STREAMING UPDATE'
# MAGIC @why Four files, four files and two. The limit splits the work, and all of it still gets done.
# MAGIC @check Rows loaded with the limit on files = 100
# MAGIC   SELECT count(*) FROM {{by_files}}
# MAGIC @check Rows loaded with the limit on bytes = 100
# MAGIC   SELECT count(*) FROM {{by_bytes}}
# MAGIC -->

# COMMAND ----------

for hour in range(10):
    ids = range(100 + hour * 10, 110 + hour * 10)
    clicks = [{"id": n, "page": "home", "duration": 5} for n in ids]
    land(f"backlog/hour_{hour}.json", *clicks)

for table, option, limit in [
    ("by_files", "cloudFiles.maxFilesPerTrigger", "4"),
    ("by_bytes", "cloudFiles.maxBytesPerTrigger", "2k"),
]:
    start_over(table)
    backlog = reader(table).option(option, limit).load(f"{root}/backlog")
    batches = load(backlog, table).recentProgress
    print(option, "rows in each batch:", [b["numInputRows"] for b in batches])

# COMMAND ----------

# MAGIC %md
# MAGIC ## Keep a stream on
# MAGIC
# MAGIC With no [trigger](/glossary/#trigger), a stream never ends: it looks for files again as soon as a batch is done. Rows arrive within seconds, and you pay for compute all day. Serverless compute refuses such a stream.
# MAGIC
# MAGIC This cell finishes, and its stream carries on.

# COMMAND ----------

for query in spark.streams.active:
    query.stop()

land("live/start.json", {"id": 0, "page": "home", "duration": 1})
clicks = reader("live_clicks").load(f"{root}/live")
live = writer(clicks, "live_clicks").queryName("live").toTable("live_clicks")

# COMMAND ----------

# MAGIC %md
# MAGIC Now only land files. Nothing in this cell loads them. Watch the **Pipeline** panel.

# COMMAND ----------

for _ in range(3):
    number = len(dbutils.fs.ls(f"{root}/live"))
    land(
        f"live/click_{number}.json",
        {"id": number, "page": "cart", "duration": 3},
    )
    time.sleep(1)
    print("Rows so far:", spark.table("live_clicks").count())

# COMMAND ----------

# MAGIC %md
# MAGIC Always stop a stream that you have finished with. `processAllAvailable` first waits until it has caught up.
# MAGIC
# MAGIC <!--
# MAGIC @check Rows in live_clicks >= 4
# MAGIC   SELECT count(*) FROM {{live}}
# MAGIC @if 1: The stream was not running when the files landed. Run the three cells of this step in order.
# MAGIC -->

# COMMAND ----------

for query in spark.streams.active:
    query.processAllAvailable()
    query.stop()

print("Rows in the end:", spark.table("live_clicks").count())

# COMMAND ----------

# MAGIC %md
# MAGIC ## Count the cost of finding files
# MAGIC
# MAGIC Auto Loader has three ways to [discover](/glossary/#file-discovery) new files.
# MAGIC
# MAGIC | Way | Set-up | Cost | Use it for |
# MAGIC |---|---|---|---|
# MAGIC | Directory listing | None | Lists the whole folder on every run | Small folders, and first tries |
# MAGIC | File notification | Cloud rights to make a queue for each stream | One event for each new file | Large folders, where file events are not on offer |
# MAGIC | File events | Turned on once for an external location | One event for each new file, from a shared queue | Most production loads |
# MAGIC
# MAGIC Each way loads 50 files. Then one more lands, and the cell counts the work of finding it. The three counters are Bronze Lab's own, and on Databricks the last two ways need the set-up above.
# MAGIC
# MAGIC <!--
# MAGIC @predict To find that one new file, how many files will directory listing look at?
# MAGIC   SELECT files_listed FROM {{discovery}} WHERE way = 'listing'
# MAGIC @why All of them, on every run. The other two ways are told about the new file.
# MAGIC @check Events read with file events = 1
# MAGIC   SELECT events FROM {{discovery}} WHERE way = 'file_events'
# MAGIC -->

# COMMAND ----------

WAYS = {
    "listing": {},
    "notification": {"cloudFiles.useNotifications": "true"},
    "file_events": {"cloudFiles.useManagedFileEvents": "true"},
}


def discover(way):
    stream = reader(f"by_{way}").options(**WAYS[way]).load(f"{root}/busy")
    return load(stream, f"by_{way}")


dbutils.fs.rm(f"{root}/busy", recurse=True)
for number in range(50):
    land(f"busy/{number}.json", {"id": number})
for way in WAYS:
    start_over(f"by_{way}")
    discover(way)

land("busy/50.json", {"id": 50})
costs = []
for way in WAYS:
    metrics = discover(way).lastProgress["sources"][0]["metrics"]
    counters = ["numListingCalls", "numFilesListed", "numFileEvents"]
    costs.append((way, *[int(metrics.get(name, 0)) for name in counters]))

columns = "way STRING, listing_calls INT, files_listed INT, events INT"
measured = spark.createDataFrame(costs, columns)
measured.write.mode("overwrite").saveAsTable("discovery_costs")
display(spark.table("discovery_costs"))

# COMMAND ----------

# MAGIC %md
# MAGIC ## Say it in SQL
# MAGIC
# MAGIC A [streaming table](/glossary/#streaming-table) is the same load as one statement. `STREAM read_files` is Auto Loader. The table looks after its own checkpoint and schema location, and restarts by itself for a new column. Each run of the statement loads what is new.
# MAGIC
# MAGIC Unlike the Python reader, it infers real types without being asked. On Databricks, run it on a SQL warehouse or in a pipeline.
# MAGIC
# MAGIC <!--
# MAGIC @check Rows in declared_clicks = 4
# MAGIC   SELECT count(*) FROM {{declared}}
# MAGIC -->

# COMMAND ----------

# MAGIC %sql
# MAGIC CREATE OR REFRESH STREAMING TABLE declared_clicks AS
# MAGIC SELECT *, _metadata.file_name AS source_file
# MAGIC FROM STREAM read_files(
# MAGIC   '/Volumes/workspace/default/clickstream/clicks',
# MAGIC   format => 'json'
# MAGIC );
# MAGIC
# MAGIC SELECT * FROM declared_clicks ORDER BY id

# COMMAND ----------

# MAGIC %md
# MAGIC ## Challenge: never stop, never lose
# MAGIC
# MAGIC A dashboard reads the table `searches`. Its owners have three rules:
# MAGIC
# MAGIC - The load must not stop, and the table must not gain columns, whatever the files hold.
# MAGIC - No value may be lost.
# MAGIC - A batch may take only one file.
# MAGIC
# MAGIC Finish `load_searches`. The lines below it then test your load with files that drift.
# MAGIC
# MAGIC <!--
# MAGIC @check Rows in searches = 3
# MAGIC   SELECT count(*) FROM {{searches}}
# MAGIC @check Rescued language of search 2 = fr
# MAGIC   SELECT _rescued_data:language FROM {{searches}} WHERE id = 2
# MAGIC @check Rescued hits of search 3 = many
# MAGIC   SELECT _rescued_data:hits FROM {{searches}} WHERE id = 3
# MAGIC @check Batches = 3
# MAGIC   SELECT count(*) FROM (DESCRIBE HISTORY {{searches}}) WHERE operation = 'STREAMING UPDATE'
# MAGIC @if 2: The two later files went into one batch.
# MAGIC @hint Look at the table of modes. Only one neither stops nor loses anything.
# MAGIC @hint Add `cloudFiles.schemaEvolutionMode` and `cloudFiles.maxFilesPerTrigger` to `reader("searches")`.
# MAGIC @hint Finish with `load(stream, "searches")`.
# MAGIC @solution
# MAGIC   def load_searches():
# MAGIC       stream = (
# MAGIC           reader("searches")
# MAGIC           .option("cloudFiles.schemaEvolutionMode", "rescue")
# MAGIC           .option("cloudFiles.maxFilesPerTrigger", "1")
# MAGIC           .load(f"{root}/searches")
# MAGIC       )
# MAGIC       load(stream, "searches")
# MAGIC
# MAGIC
# MAGIC   dbutils.fs.rm(f"{root}/searches", recurse=True)
# MAGIC   start_over("searches")
# MAGIC   land("searches/1.json", {"id": 1, "term": "lamp", "hits": 14})
# MAGIC   load_searches()
# MAGIC   land("searches/2.json", {"id": 2, "term": "lit", "hits": 3, "language": "fr"})
# MAGIC   land("searches/3.json", {"id": 3, "term": "desk", "hits": "many"})
# MAGIC   load_searches()
# MAGIC @wrong Uses the mode none, which does not stop but loses values
# MAGIC   def load_searches():
# MAGIC       stream = reader("searches").option("cloudFiles.schemaEvolutionMode", "none")
# MAGIC       load(stream.option("cloudFiles.maxFilesPerTrigger", "1").load(f"{root}/searches"), "searches")
# MAGIC
# MAGIC
# MAGIC   land("searches/1.json", {"id": 1, "term": "lamp", "hits": 14})
# MAGIC   load_searches()
# MAGIC   land("searches/2.json", {"id": 2, "term": "chaise", "hits": 3, "language": "fr"})
# MAGIC   land("searches/3.json", {"id": 3, "term": "desk", "hits": "many"})
# MAGIC   load_searches()
# MAGIC -->

# COMMAND ----------

def load_searches():
    # Load the folder f"{root}/searches" into the table searches.
    pass


dbutils.fs.rm(f"{root}/searches", recurse=True)
start_over("searches")
land("searches/1.json", {"id": 1, "term": "lamp", "hits": 14})
load_searches()
land("searches/2.json", {"id": 2, "term": "lit", "hits": 3, "language": "fr"})
land("searches/3.json", {"id": 3, "term": "desk", "hits": "many"})
load_searches()

# COMMAND ----------

# MAGIC %md
# MAGIC ## Recap
# MAGIC
# MAGIC - The **evolution mode** decides whether a new field is added, rescued, refused or dropped.
# MAGIC - A stop for a new column is by design. Retry, and build the reader again.
# MAGIC - Wrong types, wrong case and unknown fields are **rescued**. Read them with `:`.
# MAGIC - `maxFilesPerTrigger` and `maxBytesPerTrigger` keep batches small.
# MAGIC - Listing costs more as a folder grows. **File events** do not.
# MAGIC - A **streaming table** is the same load, with its state looked after for you.
