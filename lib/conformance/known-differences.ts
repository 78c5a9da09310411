/**
 * Cases that the lab does not print as Spark does, each with its reason. They still run,
 * and one that starts to pass fails until it leaves this list.
 */
export const KNOWN_DIFFERENCES: Record<string, string> = {
  "file-readers/json-broken-late":
    "A syntax error inside a nested object breaks the whole record; Spark keeps earlier fields.",
  "file-readers/json-map-repeated-key": "A map holds each key once, so the last value of a repeated JSON name counts.",
};
