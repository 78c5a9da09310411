/** Help for the part of PySpark and `dbutils` that ingestion code uses. Functions come from the engine's registry. */

/** A signature without brackets is a property. `gives` is the type that the next dot continues from. */
export type Member = [signature: string, help: string, gives?: ApiType];

export type ApiType =
  | "global"
  | "session"
  | "conf"
  | "catalog"
  | "streams"
  | "reader"
  | "streamReader"
  | "writer"
  | "streamWriter"
  | "query"
  | "dataFrame"
  | "grouped"
  | "column"
  | "functions"
  | "dbutils"
  | "fs"
  | "widgets"
  | "notebook";

const settings = (self: ApiType): Member[] => [
  ["format(source)", "Names the format, such as `csv`, `json`, `delta` or `cloudFiles` for Auto Loader.", self],
  ["option(key, value)", "Sets one option.", self],
  ["options(**options)", "Sets several options at once.", self],
];

const reader = (self: ApiType): Member[] => [
  ...settings(self),
  ["schema(schema)", "Gives the columns as a `StructType` or as text, such as `id INT, name STRING`.", self],
  ["load(path)", "Reads the files at this path in the chosen format.", "dataFrame"],
  ["table(tableName)", "Reads a table.", "dataFrame"],
  ["csv(path, **options)", "Reads CSV files.", "dataFrame"],
  ["json(path, **options)", "Reads JSON files, one record on each line unless `multiLine` is set.", "dataFrame"],
  ["parquet(path)", "Reads Parquet files.", "dataFrame"],
  ["text(path)", "Reads each line of the files into a `value` column.", "dataFrame"],
];

const DATA_FRAME: Member[] = [
  ["select(*cols)", "Keeps these columns or expressions.", "dataFrame"],
  ["selectExpr(*expr)", "Keeps these SQL expressions.", "dataFrame"],
  ["withColumn(colName, col)", "Adds a column, or replaces the one of that name.", "dataFrame"],
  ["withColumns(colsMap)", "Adds or replaces several columns.", "dataFrame"],
  ["withColumnRenamed(existing, new)", "Renames a column.", "dataFrame"],
  ["drop(*cols)", "Leaves out these columns.", "dataFrame"],
  ["filter(condition)", "Keeps the rows for which a Column or SQL text is true.", "dataFrame"],
  ["where(condition)", "The same as `filter`.", "dataFrame"],
  ["groupBy(*cols)", "Groups rows for `agg` or `count`.", "grouped"],
  ["agg(*exprs)", "Aggregates all rows into one.", "dataFrame"],
  ["orderBy(*cols, ascending=True)", "Sorts the rows.", "dataFrame"],
  ["limit(num)", "Keeps at most this many rows.", "dataFrame"],
  ["distinct()", "Keeps one of each set of equal rows.", "dataFrame"],
  ["dropDuplicates(subset=None)", "Keeps one row for each combination of these columns.", "dataFrame"],
  ["join(other, on=None, how=None)", "Pairs rows with those of another DataFrame.", "dataFrame"],
  ["union(other)", "Appends another DataFrame's rows, matching columns by position.", "dataFrame"],
  ["unionByName(other, allowMissingColumns=False)", "Appends rows, matching columns by name.", "dataFrame"],
  ["exceptAll(other)", "Removes the rows that another DataFrame has.", "dataFrame"],
  ["fillna(value, subset=None)", "Replaces nulls.", "dataFrame"],
  ["dropna(how='any', thresh=None, subset=None)", "Leaves out rows that have nulls.", "dataFrame"],
  ["alias(alias)", "Names the DataFrame, to tell its columns apart in a join.", "dataFrame"],
  ["toDF(*cols)", "Renames all of the columns in order.", "dataFrame"],
  ["transform(func)", "Passes the DataFrame to a function, within a chain.", "dataFrame"],
  ["describe(*cols)", "Count, mean, deviation, least and greatest of each column.", "dataFrame"],
  ["count()", "The number of rows."],
  ["first()", "The first `Row`, or None."],
  ["take(num)", "The first rows, as a list."],
  ["collect()", "All of the rows, as a list."],
  ["isEmpty()", "Whether there are no rows."],
  ["show(n=20, truncate=True, vertical=False)", "Prints the first rows as text."],
  ["display()", "Shows the rows in a grid."],
  ["printSchema()", "Prints the columns and their types as a tree."],
  ["createOrReplaceTempView(name)", "Lets SQL in this notebook query the DataFrame by this name."],
  ["columns", "The names of the columns."],
  ["dtypes", "Each column's name and type."],
  ["schema", "The columns as a `StructType`."],
  ["isStreaming", "Whether the rows come from a stream."],
  ["write", "Begins a write that happens once.", "writer"],
  ["writeStream", "Begins a streaming write.", "streamWriter"],
];

const COLUMN: Member[] = [
  ["alias(name)", "Names the result.", "column"],
  ["cast(dataType)", "Converts to another type. A value that does not fit is an error in ANSI mode.", "column"],
  ["try_cast(dataType)", "Converts to another type. A value that does not fit becomes null.", "column"],
  ["isNull()", "True where the value is null.", "column"],
  ["isNotNull()", "True where the value is not null.", "column"],
  ["isin(*values)", "True where the value is one of these.", "column"],
  ["between(lowerBound, upperBound)", "True between the bounds, both included.", "column"],
  ["contains(other)", "True where the text contains this.", "column"],
  ["startswith(other)", "True where the text begins with this.", "column"],
  ["endswith(other)", "True where the text ends with this.", "column"],
  ["like(other)", "Matches a SQL pattern with `%` and `_`.", "column"],
  ["rlike(other)", "Matches a regular expression.", "column"],
  ["getField(name)", "A field of a struct.", "column"],
  ["getItem(key)", "An element of an array, or a value of a map.", "column"],
  ["when(condition, value)", "A further case after `when`.", "column"],
  ["otherwise(value)", "The value when no case of `when` holds.", "column"],
  ["over(window)", "Applies an aggregate or ranking function over a window.", "column"],
  ["asc()", "Sorts from least to greatest.", "column"],
  ["desc()", "Sorts from greatest to least.", "column"],
];

export const PYTHON_API: Record<ApiType, Member[]> = {
  global: [
    ["spark", "The session: where reading, SQL and streams begin.", "session"],
    ["dbutils", "Databricks' utilities for files, widgets and notebooks.", "dbutils"],
    ["display(df)", "Shows a DataFrame, a stream or a list of rows in a grid."],
    ["displayHTML(html)", "Shows HTML under the cell."],
  ],
  session: [
    ["sql(sqlQuery, args=None)", "Runs one SQL statement.", "dataFrame"],
    ["table(tableName)", "The rows of a table or view.", "dataFrame"],
    ["read", "Begins a read of everything that is there now.", "reader"],
    ["readStream", "Begins a read that takes only what is new on each run.", "streamReader"],
    ["createDataFrame(data, schema=None)", "A DataFrame from Python values.", "dataFrame"],
    ["range(start, end=None, step=1)", "A DataFrame of whole numbers in an `id` column.", "dataFrame"],
    ["streams", "The streams of this notebook.", "streams"],
    ["conf", "The session's settings.", "conf"],
    ["catalog", "Questions about tables and schemas.", "catalog"],
  ],
  conf: [
    ["get(key, default=None)", "Reads a setting."],
    ["set(key, value)", "Changes a setting for this session."],
  ],
  catalog: [
    ["tableExists(tableName)", "Whether there is such a table or view."],
    ["listTables(dbName=None)", "The tables and views of a schema."],
    ["currentCatalog()", "The catalog that short names refer to."],
    ["currentDatabase()", "The schema that short names refer to."],
  ],
  streams: [
    ["active", "The streams that are running."],
    ["awaitAnyTermination(timeout=None)", "Waits until any stream ends."],
  ],
  reader: reader("reader"),
  streamReader: reader("streamReader"),
  writer: [
    ...settings("writer"),
    ["mode(saveMode)", "What to do when the target exists: `append`, `overwrite`, `ignore` or `error`.", "writer"],
    ["partitionBy(*cols)", "Keeps a folder for each value of these columns.", "writer"],
    ["saveAsTable(name)", "Writes the rows to a table."],
    ["insertInto(tableName)", "Adds the rows to a table, matching columns by position."],
    ["save(path)", "Writes files in the chosen format."],
    ["csv(path, **options)", "Writes CSV files."],
    ["json(path, **options)", "Writes JSON files."],
    ["parquet(path)", "Writes Parquet files."],
  ],
  streamWriter: [
    ...settings("streamWriter"),
    ["outputMode(outputMode)", "`append` for new rows; `complete` or `update` for aggregates.", "streamWriter"],
    [
      "trigger(availableNow=None, processingTime=None, once=None)",
      "`availableNow=True` loads what is waiting and then stops. `processingTime` keeps checking.",
      "streamWriter",
    ],
    ["queryName(queryName)", "Names the stream.", "streamWriter"],
    ["partitionBy(*cols)", "Keeps a folder for each value of these columns.", "streamWriter"],
    ["foreachBatch(func)", "Calls `func(batch_df, batch_id)` for each micro-batch.", "streamWriter"],
    ["toTable(tableName)", "Starts the stream into a table, and returns without waiting.", "query"],
    ["start(path=None)", "Starts the stream, and returns without waiting.", "query"],
  ],
  query: [
    ["awaitTermination(timeout=None)", "Waits for the stream to end, and raises its failure if it has one."],
    ["processAllAvailable()", "Waits until the stream has loaded everything that has arrived."],
    ["stop()", "Stops the stream. Its checkpoint stays."],
    ["exception()", "Why the stream failed, or None."],
    ["isActive", "Whether the stream is running."],
    ["status", "What the stream is doing now."],
    ["lastProgress", "Figures for the latest micro-batch."],
    ["recentProgress", "Figures for each recent micro-batch."],
    ["id", "The stream's identity, which its checkpoint keeps from run to run."],
  ],
  dataFrame: DATA_FRAME,
  grouped: [
    ["agg(*exprs)", "One row for each group, with these aggregates.", "dataFrame"],
    ["count()", "The number of rows in each group.", "dataFrame"],
    ["sum(*cols)", "The total in each group.", "dataFrame"],
    ["avg(*cols)", "The mean in each group.", "dataFrame"],
    ["min(*cols)", "The least value in each group.", "dataFrame"],
    ["max(*cols)", "The greatest value in each group.", "dataFrame"],
    ["pivot(pivot_col, values=None)", "Turns the values of a column into columns.", "grouped"],
  ],
  column: COLUMN,
  functions: [
    ["col(col)", "The column of this name.", "column"],
    ["lit(col)", "A constant.", "column"],
    ["expr(str)", "A SQL expression.", "column"],
    ["when(condition, value)", "The first case of a choice; continue with `when` or `otherwise`.", "column"],
  ],
  dbutils: [
    ["fs", "Files in volumes.", "fs"],
    ["widgets", "Inputs at the top of the notebook.", "widgets"],
    ["notebook", "Runs or ends a notebook.", "notebook"],
  ],
  fs: [
    ["ls(path)", "Lists a folder."],
    [
      "put(file, contents, overwrite=False)",
      "Writes text to a file. Without `overwrite`, an existing file is an error.",
    ],
    ["head(file, max_bytes=65536)", "The start of a file, as text."],
    ["mkdirs(dir)", "Makes a folder and its parents."],
    ["cp(src, dst, recurse=False)", "Copies a file, or a folder with `recurse`."],
    ["mv(src, dst, recurse=False)", "Moves a file, or a folder with `recurse`."],
    ["rm(dir, recurse=False)", "Deletes a file, or a folder with `recurse`."],
  ],
  widgets: [
    ["text(name, defaultValue, label=None)", "Adds a text box."],
    ["dropdown(name, defaultValue, choices, label=None)", "Adds a list to choose one value from."],
    ["combobox(name, defaultValue, choices, label=None)", "Adds a text box with suggestions."],
    ["multiselect(name, defaultValue, choices, label=None)", "Adds a list to choose several values from."],
    ["get(name)", "A widget's value, as text."],
    ["remove(name)", "Removes a widget."],
    ["removeAll()", "Removes every widget."],
  ],
  notebook: [
    ["run(path, timeout_seconds, arguments=None)", "Runs another notebook apart from this one."],
    ["exit(value)", "Ends the notebook with this value."],
  ],
};

export const nameOfMember = ([signature]: Member): string => signature.replace(/\(.*/, "");
