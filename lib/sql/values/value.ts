import type { Json } from "@/lib/common/json";

/**
 * One value in the engine. Its `DataType` says how to read it:
 *
 * | Type                            | Value                                   | WireValue                          |
 * | ------------------------------- | --------------------------------------- | ---------------------------------- |
 * | boolean, string                 | boolean, string                         | same                               |
 * | byte, short, int                | number                                  | same                               |
 * | float, double                   | number                                  | same, or "NaN", "[-]Infinity", "-0" |
 * | long                            | bigint                                  | number when safe, else its digits  |
 * | decimal                         | bigint, unscaled                        | plain text, "12.50"                |
 * | date                            | number of days since 1970               | same                               |
 * | timestamp, timestampNtz         | bigint microseconds since 1970, in UTC  | as long                            |
 * | yearMonthInterval               | number of months                        | same                               |
 * | dayTimeInterval                 | bigint microseconds                     | as long                            |
 * | calendarInterval                | [months, days, bigint microseconds]     | as a struct                        |
 * | binary                          | Uint8Array                              | base64                             |
 * | variant                         | JSON text, as variant.ts spells it      | same                               |
 * | array                           | its elements                            | same                               |
 * | struct                          | its fields, by position                 | same                               |
 * | map                             | [key, value] pairs                      | same                               |
 */
export type Value = null | boolean | number | bigint | string | Uint8Array | Value[];

export type Row = Value[];

/** A `Value` as JSON: in plans, between workers and in saved outputs. */
export type WireValue = Json;
