const mixed = (reason: string, names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [`mixed/${name}`, reason]));

/**
 * Cases that the lab does not print as Spark does, each with its reason. They still run,
 * and one that starts to pass fails until it leaves this list.
 */
export const KNOWN_DIFFERENCES: Record<string, string> = {
  "file-readers/failfast-with-filter":
    "FAILFAST on a malformed record under a filter is refused by name: Spark may skip that row.",
  "file-readers/json-broken-deeper":
    "Spark's parser may stumble on past a syntax error and keep more of the record. Here the rest is null.",
  "file-readers/json-map-repeated-key": "A map that holds a key twice is refused by name.",
  "siblings/streaming-watermark-closes-windows": "Watermarks are refused by name.",
  "siblings/streaming-partitioned-parquet-sink": "A stream writes Delta by default, as on Databricks.",
  ...mixed("Refused by name.", ["streaming-limit", "types-session-zone"]),
  ...mixed("The error has Databricks' condition, where Spark's has a numbered one.", ["streaming-no-checkpoint"]),
  ...mixed("`getdate` exists, as it does on Databricks.", ["errors-other-dialects"]),
  ...mixed("SHOW has the columns that it has on Databricks.", ["sql-show-tables"]),
  ...mixed("`numInputRows` includes rows that Spark's reader filters out first.", ["streaming-progress-fields"]),
  "dataframe-forms/refused": "Refused by name: Spark loses values, shows its partitions, or has what the lab lacks.",
  "dataframe-forms/accidental-errors": "Classic PySpark fails by accident on these arguments, under another class.",
  "dataframe-forms/python-objects": "These show PySpark's own objects: a Row's class, a Column's text, raw bytes.",
  "dataframe-forms/unpromised-order": "Spark promises no order of ties or of a map's keys, and no gaps between ids.",
  "dataframe-forms/evaluation-across-steps":
    "Spark promises no order of evaluation, so either engine may meet a bad value first.",
  "sql-forms/refused": "Refused by name.",
  "sql-forms/sort-and-having-corners": "Spark's analyzer resolves a few more, and a few fewer, of these forms.",
  "sql-forms/malformed": "The two parsers read this malformed text differently.",
  "sql-forms/other-dialects": "QUALIFY works, as it does on Databricks.",
  "departures/refused": "Refused by name: Spark fails internally, loses rows, or has what the lab lacks.",
  "table-functions/empty-table": "Spark fails internally on a table argument without rows. The lab gives no rows.",
  "table-functions/lateral": "A Python table function of another table's columns is refused by name.",
  "departures/observe-a-stream": "`observe` on a stream is refused by name.",
  "departures/unordered-rows": "Spark promises no order without a sort.",
  "departures/order-of-evaluation":
    "Spark promises no order of evaluation, so either engine may meet a bad value first.",
  "departures/change-a-temporary-view":
    "UPDATE and DELETE on a temporary view are refused by name: Databricks can pass them on.",
  "departures/varchar-in-local-rows": "VARCHAR in `createDataFrame` is refused by name: Spark fails internally.",
  "departures/unchecked-values": "Refused by name: Spark turns these values into null.",
  "departures/execute-into-checks-first":
    "Spark runs the command before it rejects INTO. Here a failure changes nothing.",
  "functions-edges/sine-rounding": "The lab gives the nearest double, and the JVM now and then its neighbour.",
  "functions-edges/large-window-digits":
    "Over more than 1,000 rows, a window's ties and last digits do not follow Spark's order.",
  "functions-edges/spread-of-large-group": "The last digits of a spread follow Spark's only up to 100,000 rows.",
  "functions-edges/beside-distinct-large":
    "The order of rows beside a DISTINCT aggregate is Spark's only up to 1,000 rows.",
  "functions-edges/beside-distinct-null-key":
    "Spark's sort moves equal rows about when a key has nulls, which changes a last digit.",
  "functions-edges/distinct-collision":
    "Keys that collide in Spark's hash map are added last, which changes a last digit.",
  "functions-edges/estimate-with-own-deviation":
    "Refused by name: the lab has the bias table of the default `rsd` only.",
  "functions-edges/decimal-quantile-text":
    "The number is the same. Whether Spark's cast to text keeps its final zeros depends on the plan.",
  "functions-edges/repeated-group": "Refused by name: JavaScript forgets a group's text at each repetition around it.",
  "corners/csv-windows-1252": "The lab reads every character set that the browser knows, and Spark 4 only a few.",
  "corners/json-map-of-structs-with-duplicates": "A map that holds a key twice is refused by name.",
  "corners/display-command-result-is-empty": "The session's zone is spelled `Etc/UTC`, as on Databricks.",
  "corners/functions-to-json-options": "Nested map keys are refused by name: Spark prints its internal objects.",
  "corners/types-infer-rows-with-other-fields": "Refused by name: Spark turns values into null.",
  "corners/types-integer-too-big-for-long": "Refused by name: Spark turns the value into null.",
  "corners/python-values-timedelta-beyond-64-bits": "Refused by name: Spark turns the value into null.",
  "corners/python-values-timedelta-beyond-64-bits-from-udf": "Refused by name: Spark turns the value into null.",
  "corners/types-parquet-round-trip": "INTERVAL columns in Parquet files are refused by name.",
};
