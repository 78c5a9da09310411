const mixed = (reason: string, names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [`mixed/${name}`, reason]));

/**
 * Cases that the lab does not print as Spark does, each with its reason. They still run,
 * and one that starts to pass fails until it leaves this list.
 */
export const KNOWN_DIFFERENCES: Record<string, string> = {
  "relations/sample-replacement": "A seed for sampling with replacement is refused: the rows would not be Spark's.",
  "file-readers/failfast-with-filter":
    "FAILFAST on a malformed record under a filter is refused by name: Spark may skip that row.",
  "file-readers/json-broken-late":
    "A syntax error inside a nested object breaks the whole record; Spark keeps earlier fields.",
  "file-readers/json-map-repeated-key": "A map holds each key once, so the last value of a repeated JSON name counts.",
  "siblings/streaming-watermark-closes-windows": "Watermarks are refused by name.",
  "siblings/sql-show-views-and-columns": "SHOW VIEWS has the columns that it has on Databricks.",
  "siblings/streaming-partitioned-parquet-sink": "A stream writes Delta by default, as on Databricks.",
  ...mixed("Refused by name.", ["streaming-limit", "types-session-zone"]),
  ...mixed("The error has Databricks' condition, where Spark's has a numbered one.", ["streaming-no-checkpoint"]),
  ...mixed("`getdate` exists, as it does on Databricks.", ["errors-other-dialects"]),
  ...mixed("SHOW has the columns that it has on Databricks.", ["sql-show-views", "sql-show-tables"]),
  ...mixed("`numInputRows` includes rows that Spark's reader filters out first.", ["streaming-progress-fields"]),
};
