import type { StructType } from "./types/data-type";
import type { WireValue } from "./values/value";

/** Rows on their way to Python or to the grid. */
export interface TableData {
  schema: StructType;
  rows: WireValue[][];
  /** Whether the query has more rows than these. */
  isTruncated: boolean;
}
