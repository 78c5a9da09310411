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
};
