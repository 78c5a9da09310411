/**
 * Spark's sort is stable, except on a single key of fixed size. There it gathers the nulls while it takes the rows
 * in, and makes room for each by moving the earliest other row to the end. That decides which duplicate is kept and
 * how ties fall, so a small input follows it.
 */
import type { Plan } from "../analyzer/typed-plan";
import { readColumn } from "../runtime/arrow-reader";
import { LONG_DIGITS } from "../types/coercion";
import { BOOLEAN, type DataType } from "../types/data-type";
import { ascending, orderClause, select, settled, type Block } from "./block";
import type { Compilation } from "./compilation";
import { flowsFreely, MAX_SMALL_ROWS } from "./small-input";
import { variesInSize } from "./spark-aggregation";

function fitsSortPrefix(type: DataType): boolean {
  if (type.kind === "decimal") return type.precision <= LONG_DIGITS;
  return !variesInSize(type) && type.kind !== "calendarInterval" && type.kind !== "null";
}

/** The place that each row has when the sort begins. */
function placesOf(nulls: boolean[]): number[] {
  const places = nulls.map((_, row) => row);
  const waiting: number[] = [];
  nulls.forEach((isNull, row) => {
    const moved = isNull ? waiting.shift() : row;
    if (moved === undefined) return;
    places[moved] = row;
    waiting.push(moved);
  });
  return places;
}

/** `rows`, which is `plan` compiled, in the order from which a stable sort by `keys` gives Spark's. */
export function inSorterOrder(
  rows: Block,
  plan: Plan,
  keys: { name: string; type?: DataType }[],
  compilation: Compilation,
): Block {
  const [key] = keys;
  if (keys.length !== 1 || !key.type || !fitsSortPrefix(key.type)) return rows;
  if (compilation.correlations > 0 || !flowsFreely(plan.kind === "sort" ? plan.input : plan)) return rows;
  const nullsIn = (order: string): boolean[] => {
    const probe = `SELECT (${key.name}) IS NULL FROM ${rows.from} ${order} LIMIT ${MAX_SMALL_ROWS + 1}`;
    const vector = compilation.context.db.query(probe).getChildAt(0);
    return vector ? readColumn(vector, BOOLEAN).map(Boolean) : [];
  };
  // The first look is unsorted, so that it costs nothing on a large input.
  const unsorted = nullsIn("");
  if (unsorted.length > MAX_SMALL_ROWS || !unsorted.includes(true)) return rows;
  const nulls = rows.order ? nullsIn(orderClause(rows.order)) : unsorted;

  const [position, place] = [compilation.freshName(), compilation.freshName()];
  const columns = new Set(rows.columns);
  const counted = select(rows, columns, { extra: [`row_number() OVER (${orderClause(rows.order)}) AS ${position}`] });
  const extra = [`[${placesOf(nulls).join(", ")}][${position}] AS ${place}`];
  const placed = select({ ...counted, order: [ascending(position)] }, columns, { extra });
  return settled({ ...placed, order: [place, position].map(ascending) });
}
