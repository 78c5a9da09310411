/** The piece of SQL that a plan compiles to, and the order of its rows. */
import type { ColumnId, Direction } from "../analyzer/typed";
import { orderKey } from "../functions/operators/comparison";
import type { DataType } from "../types/data-type";

export const columnSql = (id: ColumnId): string => (id < 0 ? `b${-id}` : `a${id}`);

export interface OrderColumn extends Direction {
  name: string;
  type?: DataType;
}

/**
 * DuckDB, on one thread, keeps rows in order through scans, projections and filters. A step that
 * may shuffle them notes in `order` how to restore it, and the sort is paid for only if it shows.
 */
export interface Block {
  /** What can follow FROM. */
  from: string;
  /** The needed columns that it has. */
  columns: ColumnId[];
  order?: OrderColumn[];
  /** How many subqueries deep it is. */
  depth: number;
}

/** What the step above asks of a plan. */
export interface Demand {
  /** May also name columns of other plans. */
  needed: ReadonlySet<ColumnId>;
  isOrdered: boolean;
  /** No more than this many leading rows will be read. */
  limit?: number;
  /** A filter will read these rows, with only projections in between. */
  isFiltered?: boolean;
}

export function selectSql(items: string[], from: string, clauses = ""): string {
  return `SELECT ${items.length > 0 ? items.join(", ") : "1 AS unused"} FROM ${from}${clauses && ` ${clauses}`}`;
}

export interface Step {
  /** New columns by their SQL. */
  added?: [id: ColumnId, sql: string][];
  /** Further items of the select list. */
  extra?: string[];
  clauses?: string;
}

/** One more SELECT, which passes on the `needed` columns of `input` and its order. */
export function select(input: Block, needed: ReadonlySet<ColumnId>, { added = [], extra = [], clauses }: Step): Block {
  const kept = input.columns.filter((id) => needed.has(id));
  const passed = new Set([...kept.map(columnSql), ...(input.order ?? []).map(({ name }) => name)]);
  const items = [...passed, ...added.map(([id, sql]) => `${sql} AS ${columnSql(id)}`), ...extra];
  return {
    from: `(${selectSql(items, input.from, clauses)})`,
    columns: [...kept, ...added.map(([id]) => id)],
    order: input.order,
    depth: input.depth + 1,
  };
}

export const ascending = (name: string): OrderColumn => ({ name, descending: false, nullsFirst: false });

/** `block` with its order written into columns, so that it outlives a step that shuffles. */
export function numbered(block: Block, name: string): Block & { order: OrderColumn[] } {
  if (block.order) return { ...block, order: block.order };
  const extra = [`row_number() OVER () AS ${name}`];
  return { ...select(block, new Set(block.columns), { extra }), order: [ascending(name)] };
}

export function orderClause(order: OrderColumn[] | undefined): string {
  if (!order || order.length === 0) return "";
  let names = 0;
  const namer = { freshName: (): string => `part${++names}` };
  const keys = order.map(({ name, type, descending, nullsFirst }) => {
    const key = type ? orderKey(name, type, namer) : name;
    return `${key} ${descending ? "DESC" : "ASC"} NULLS ${nullsFirst ? "FIRST" : "LAST"}`;
  });
  return `ORDER BY ${keys.join(", ")}`;
}

/** `block` with its rows actually in order. */
export function settled(block: Block): Block {
  if (!block.order) return block;
  return select({ ...block, order: undefined }, new Set(block.columns), { clauses: orderClause(block.order) });
}
