/** What the one-page cheat sheet says. Its code is run by a test, in this order. */

export type Topic = { title: string } & (
  | { language: "python" | "sql"; code: string }
  /** In both columns, `backquotes` mark code. */
  | { rows: [string, string][] }
);

export const CHEAT_SHEET: Topic[] = [
  {
    title: "Load new files with Auto Loader",
    language: "python",
    code: `root = "/Volumes/workspace/default/lab"

(spark.readStream.format("cloudFiles")
  .option("cloudFiles.format", "csv")
  .option("cloudFiles.schemaLocation", f"{root}/schema")
  .option("cloudFiles.schemaHints", "quantity INT")
  .load(f"{root}/orders")
  .select("*", "_metadata.file_name")
  .writeStream
  .option("checkpointLocation", f"{root}/checkpoint")
  .option("mergeSchema", "true")
  .trigger(availableNow=True)
  .toTable("bronze")
  .awaitTermination())`,
  },
  {
    title: "Or in SQL",
    language: "sql",
    code: `CREATE TABLE IF NOT EXISTS copied;
COPY INTO copied
FROM '/Volumes/workspace/default/lab/orders'
FILEFORMAT = CSV
FORMAT_OPTIONS ('header' = 'true')
COPY_OPTIONS ('mergeSchema' = 'true');

CREATE OR REFRESH STREAMING TABLE streamed AS
SELECT * FROM STREAM read_files(
  '/Volumes/workspace/default/lab/orders',
  format => 'csv');`,
  },
  {
    title: "See what happened",
    language: "sql",
    code: `DESCRIBE HISTORY bronze;
SELECT * FROM bronze VERSION AS OF 1;
SELECT _rescued_data:quantity FROM bronze;
SELECT * FROM cloud_files_state(
  '/Volumes/workspace/default/lab/checkpoint');`,
  },
  {
    title: "One micro-batch",
    rows: [
      ["1. Plan", "Choose the files. Write `offsets/N`."],
      ["2. Write", "Put their rows in Parquet files."],
      ["3. Commit", "Add those, and N, to the Delta log."],
      ["4. Finish", "Write `commits/N`."],
    ],
  },
  {
    title: "Reader options that start with cloudFiles",
    rows: [
      ["`schemaLocation`", "Needed when there is no schema"],
      ["`inferColumnTypes`", "Real types, not all strings"],
      ["`schemaHints`", "Types for some columns"],
      ["`maxFilesPerTrigger`", "Most files in a batch (default 1,000)"],
      ["`includeExistingFiles`", "`false` skips older files"],
      ["`allowOverwrites`", "Reload a changed file, whole"],
    ],
  },
  {
    title: "Reader options with no prefix",
    rows: [
      ["`rescuedDataColumn`", "Keep values that do not fit"],
      ["`pathGlobFilter`", "Only these names: `*.json`"],
      ["`header`, `sep`", "The shape of a CSV file"],
      ["`multiLine`", "A record spans several lines"],
    ],
  },
  {
    title: "A new column, by schemaEvolutionMode",
    rows: [
      ["`addNewColumns`", "Stops once, then adds it. The default when inferring."],
      ["`…WithTypeWidening`", "The same, and widens types"],
      ["`rescue`", "Rescues it and carries on"],
      ["`failOnNewColumns`", "Stops until you add it"],
      ["`none`", "Drops it. The default with a schema of your own."],
    ],
  },
  {
    title: "When it goes wrong",
    rows: [
      ["Every row twice", "The checkpoint was lost. Reset it and the table together."],
      ["The table stays empty", "It was dropped, and the checkpoint kept. Reset both."],
      ["A correction is ignored", "Files are known by path. Use a new name."],
      ["Values turn null", "Set `rescuedDataColumn`."],
      ["Unknown field", "By design. Define the reader again and restart."],
      ["Metadata mismatch", "Set `mergeSchema` on the writer."],
      ["The load never ends", "Trigger it with `availableNow`."],
    ],
  },
];
