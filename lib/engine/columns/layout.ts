/**
 * How a column crosses between the engine and Python: in the parts from which Python makes its
 * own objects most cheaply. The first has a byte for each row, 0 for null, and is empty when no
 * row is null. The rest hold only the values that are present, and are left out if there are none.
 *
 * | Type                               | Parts                                                      |
 * | ---------------------------------- | ---------------------------------------------------------- |
 * | boolean, numbers, date, intervals  | one array, as in `NUMBER_ARRAYS`                           |
 * | string, variant, decimal           | texts                                                      |
 * | timestamp, timestampNtz            | an array for each of `CLOCK_FIELDS`                        |
 * | binary                             | lengths, then all the bytes                                |
 * | array                              | lengths, then a column of all the elements                 |
 * | map                                | lengths, then a column of all the keys and one of the values |
 * | struct                             | a column for each field                                    |
 *
 * Python has no values for the other types, so they have no further parts.
 */
export const NUMBER_ARRAYS = {
  boolean: Uint8Array,
  byte: Int8Array,
  short: Int16Array,
  int: Int32Array,
  date: Int32Array,
  long: BigInt64Array,
  dayTimeInterval: BigInt64Array,
  float: Float64Array,
  double: Float64Array,
};

export const CLOCK_FIELDS = ["year", "month", "day", "hour", "minute", "second", "micro"] as const;
