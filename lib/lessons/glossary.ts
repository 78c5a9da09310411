/** The terms that lessons link to, as `/glossary/#id`. In a meaning, `backquotes` mark code. */

export interface Term {
  id: string;
  name: string;
  meaning: string;
  /** The id of the lesson that teaches it. */
  lesson: string;
}

const TERMS_BY_LESSON: Record<string, [name: string, meaning: string][]> = {
  "first-load": [
    [
      "Auto Loader",
      "The Databricks stream source `cloudFiles`. It finds the new files in a folder and reads each one once.",
    ],
    [
      "Bronze",
      "The first layer of tables: data as it arrived, faults included, plus lineage. It is only ever appended to.",
    ],
    ["Catalog", "The first part of a name such as `workspace.default.orders`. A catalog holds schemas."],
    [
      "Checkpoint",
      "The folder where a stream records which files it has taken and which batches it has finished. Each stream needs its own. Without it, everything loads again.",
    ],
    [
      "Delta table",
      "A table stored as Parquet files plus a log that says which of those files count. A change is either all in the log or not in it at all.",
    ],
    ["Idempotent", "Safe to repeat: a second run leaves things as the first run left them."],
    ["Incremental load", "A load that reads only what is new since its last run."],
    [
      "Lineage",
      "Columns that say where a row came from, such as its file and the time of its load. The hidden column `_metadata` describes the file.",
    ],
    [
      "Rescued data",
      "A column of JSON, usually `_rescued_data`, for what did not fit the schema: a value of the wrong type, a name in another case, or an unknown column. It is null when everything fitted.",
    ],
    [
      "Schema",
      "The word has two meanings. One is the names and types of a table's columns. The other is the middle part of `workspace.default.orders`, which holds tables and volumes.",
    ],
    [
      "Trigger",
      "When a stream runs its batches. `availableNow` loads what is there and stops. `processingTime` runs at an interval. With no trigger, a stream runs until you stop it.",
    ],
    ["Version", "The number of one change to a Delta table, counted from 0. `DESCRIBE HISTORY` lists them."],
    ["Volume", "A named place for files, inside a schema. Its path is `/Volumes/catalog/schema/volume`."],
  ],
  "json-inference": [
    [
      "Compute",
      "The machines that run a notebook. Classic compute allows more. Serverless, the only kind in Free Edition, refuses streams that never end, and Free Edition also refuses DBFS paths.",
    ],
    [
      "DBFS",
      "The older Databricks file system, with paths such as `/FileStore` and `/tmp`. Volumes have taken its place.",
    ],
    ["Glob", "A pattern for file names. `*` matches any text, `?` one character, and `{a,b}` either of two."],
    ["Schema hint", "A type that you set for one column while the rest are inferred, with `cloudFiles.schemaHints`."],
    [
      "Schema inference",
      "Working out columns from a sample of the files. Auto Loader makes every CSV and JSON column a string, unless `cloudFiles.inferColumnTypes` is on.",
    ],
    [
      "Schema location",
      "The folder where Auto Loader stores the schema that it inferred, and each later version of it.",
    ],
  ],
  "two-ways": [
    [
      "COPY INTO",
      "A SQL statement that loads the files that a table has not seen. The record of files is kept in the table.",
    ],
  ],
  "schema-evolution": [
    [
      "File discovery",
      "How Auto Loader learns of new files: by listing the folder, or by reading a queue of events from the storage.",
    ],
    [
      "Schema evolution",
      "What a load does when files gain a column. `cloudFiles.schemaEvolutionMode` decides whether it is added, rescued, refused or dropped.",
    ],
    [
      "Streaming table",
      "A table defined by a streaming query in SQL. Each refresh appends what is new, and the table looks after its own checkpoint.",
    ],
  ],
  "break-it": [
    [
      "Delta log",
      "The numbered files in a table's `_delta_log` folder, one for each version. Each says which data files were added or removed.",
    ],
    [
      "Exactly once",
      "Each file's rows reach the table one time, even through crashes and restarts. The same rows in a file with another name load again.",
    ],
    ["Micro-batch", "One unit of a stream's work: some files are chosen, read and committed together."],
  ],
  "bronze-to-silver": [
    [
      "foreachBatch",
      "A way to write a stream with your own function. It gets each micro-batch as a DataFrame, and may get one again after a crash.",
    ],
    ["Gold", "The last layer of tables: totals and summaries, shaped for reports."],
    [
      "MERGE",
      "A statement that matches rows on a key, updates those that match and inserts the others. Each key may appear only once in its source.",
    ],
    ["Quarantine", "A table for rows that failed validation, kept so that someone can look at them."],
    ["Reconcile", "To check that counts add up from one layer to the next, so that no row is lost unnoticed."],
    ["Silver", "The middle layer of tables: typed, valid rows, with one row for each real thing."],
    [
      "Time travel",
      "Reading a Delta table as it was, with `VERSION AS OF`. It works until `VACUUM` removes the old files.",
    ],
  ],
};

export const GLOSSARY: Term[] = Object.entries(TERMS_BY_LESSON)
  .flatMap(([lesson, terms]) =>
    terms.map(([name, meaning]) => ({ id: name.toLowerCase().replaceAll(" ", "-"), name, meaning, lesson })),
  )
  .sort((a, b) => a.id.localeCompare(b.id, "en"));
