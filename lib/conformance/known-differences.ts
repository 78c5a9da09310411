const mixed = (reason: string, names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [`mixed/${name}`, reason]));

/**
 * Cases that the lab does not print as Spark does, each with its reason. They still run,
 * and one that starts to pass fails until it leaves this list.
 */
export const KNOWN_DIFFERENCES: Record<string, string> = {
  "relations/sample-replacement": "A seed for sampling with replacement is refused: the rows would not be Spark's.",
  "file-readers/failfast-with-filter":
    "Files are read in full, so FAILFAST also fails on a row that a filter leaves out.",
  "file-readers/failfast-first-row":
    "Files are read in full, so FAILFAST also fails on a row after the ones asked for.",
  "file-readers/json-broken-late":
    "A syntax error inside a nested object breaks the whole record; Spark keeps earlier fields.",
  "file-readers/json-map-repeated-key": "A map holds each key once, so the last value of a repeated JSON name counts.",
  ...mixed("`cache()` keeps no rows, and only `cacheTable` counts for `isCached`.", [
    "csv-cached-survives-overwrite",
    "csv-cached-sees-spark-writes",
    "dataframe-cached-clock",
    "dataframe-cache-keeps-random",
    "sql-cache-table",
    "sql-cache-as-select",
    "sql-cached-frame-as-view",
    "streaming-cache-refused",
  ]),
  ...mixed("Random values without a seed are drawn again at each action.", [
    "dataframe-random-is-stable",
    "dataframe-uuid-is-stable",
  ]),
  ...mixed("Refused by name.", [
    "dataframe-to-json",
    "dataframe-input-files",
    "dataframe-observe",
    "functions-session-window",
    "sql-variables",
    "sql-execute-immediate",
    "streaming-limit",
    "dataframe-frequent-items",
    "dataframe-same-semantics",
    "dataframe-list-functions",
    "functions-more-strings",
    "functions-encodings",
    "functions-weekly-window",
    "json-parse-shapes",
    "sql-table-function",
    "streaming-foreach-row",
    "types-year-month",
    "types-session-zone",
  ]),
  ...mixed("The error has a condition, where Spark's has none or a numbered one.", [
    "csv-enforce-schema-off",
    "csv-bad-header-flag",
    "errors-collections",
    "errors-udf-raises",
    "errors-unknown-format",
    "errors-view-name",
    "streaming-no-checkpoint",
    "streaming-memory-needs-name",
    "streaming-same-name-twice",
  ]),
  ...mixed("The error has another class or condition.", [
    "errors-arguments",
    "errors-extraction",
    "errors-agg-of-names",
    "errors-other-dialects",
  ]),
  ...mixed("Equally close suggestions come in another order.", ["errors-error-details"]),
  ...mixed("A column's generated name, or the text of a Column, differs.", [
    "display-column-reprs",
    "display-more-column-reprs",
    "display-window-repr",
    "display-tiny-decimals",
    "display-names-literals",
    "display-names-predicates",
    "sql-like-any",
    "functions-more-aggregates",
    "functions-udf-type-hints",
  ]),
  ...mixed("The lab answers where Spark fails.", [
    "display-schema-ddl",
    "json-prefers-decimal",
    "sql-share-of-total",
    "errors-text-constants",
    "types-nested-widening",
  ]),
  ...mixed("`collect_set` is sorted; Spark promises no order.", [
    "functions-list-aggregates",
    "functions-collect-set-order",
  ]),
  ...mixed("Inference fails on JSON names that differ only in case; Spark can keep the first spelling.", [
    "json-case-clash",
    "json-case-clash-nested",
  ]),
  ...mixed("SHOW has the columns that it has on Databricks.", ["sql-show-views", "sql-show-tables"]),
  ...mixed("A temporary view keeps no column comments.", ["sql-view-columns"]),
  ...mixed("`numInputRows` includes rows that Spark's reader filters out first.", ["streaming-progress-fields"]),
  ...mixed("A percentile of decimals keeps its trailing zeros in `summary`.", ["display-summary-of-types"]),
  ...mixed("A list that a UDF returns as a string has Python's quotes.", ["functions-udf-returns"]),
};
