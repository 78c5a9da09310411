import type { TableData } from "@/lib/sql/table-data";
import type { DataType } from "@/lib/sql/types/data-type";
import type { WireValue } from "@/lib/sql/values/value";
import { fromWire } from "@/lib/sql/values/wire";
import { displayText } from "./value-text";

export interface Sorting {
  column: number;
  direction: "ascending" | "descending";
}

type SortKey = number | bigint | string | null;

/** The positions of the table's rows in sorted order. As in Spark, null is the least value and NaN the greatest. */
export function sortedOrder({ schema, rows }: TableData, sorting: Sorting | undefined): number[] {
  const order = rows.map((_, index) => index);
  const field = sorting && schema.fields.at(sorting.column);
  if (!sorting || !field) return order;
  const keys = rows.map((row) => sortKey(row[sorting.column], field.type));
  const sign = sorting.direction === "ascending" ? 1 : -1;
  return order.sort((a, b) => sign * compare(keys[a], keys[b]));
}

function sortKey(wire: WireValue, type: DataType): SortKey {
  const value = fromWire(wire, type);
  if (value === null || typeof value === "number" || typeof value === "bigint") return value;
  return displayText(wire, type);
}

function compare(a: SortKey, b: SortKey): number {
  if (a === null || b === null) return Number(b === null) - Number(a === null);
  if (Number.isNaN(a) || Number.isNaN(b)) return Number(Number.isNaN(a)) - Number(Number.isNaN(b));
  return a < b ? -1 : Number(a > b);
}
