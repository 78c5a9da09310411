import type { ColumnId } from "../analyzer/typed";
import type { PlanOf, Slot } from "../analyzer/typed-plan";
import { tableFromRows } from "../runtime/arrow-table";
import { sqlLiteral } from "../runtime/literal";
import { columnName, fieldName } from "../runtime/physical";
import { field, structOf } from "../types/data-type";
import { fromWire } from "../values/wire";
import { select, type Block, type Demand } from "./block";
import type { Compilation } from "./compilation";
import { compileExpression } from "./expressions";

/** Above this many values, loading Arrow is quicker than parsing SQL. */
const MAX_INLINE_VALUES = 120;

type Added = [id: ColumnId, sql: string][];

function neededOf(output: Slot[], needed: ReadonlySet<ColumnId>): Added {
  return output.flatMap(({ id }, i): Added => (needed.has(id) ? [[id, columnName(i)]] : []));
}

/** Reads `from`, whose columns `c0, c1…` are `output`. */
export function positional(from: string, output: Slot[], needed: ReadonlySet<ColumnId>, depth = 0): Block {
  return select({ from, columns: [], depth }, needed, { added: neededOf(output, needed) });
}

export async function compileScan(
  plan: PlanOf<"scan">,
  { needed, limit, isFiltered }: Demand,
  compilation: Compilation,
): Promise<Block> {
  const columns = new Set(plan.output.flatMap(({ id }, i) => (needed.has(id) ? [i] : [])));
  const parts = plan.fields.filter(({ id }) => needed.has(id));
  const fields = new Map<number, Set<number>>();
  for (const { column, index } of parts.filter((part) => !columns.has(part.column))) {
    fields.set(column, (fields.get(column) ?? new Set<number>()).add(index));
  }
  const scan = await plan.source.scan(new Set([...columns, ...fields.keys()]), fields, { limit, isFiltered });
  compilation.onRelease(() => scan.release?.());
  const extracted = parts.map(({ id, column, index }): Added[number] => [
    id,
    `struct_extract(${columnName(column)}, '${fieldName(index)}')`,
  ]);
  return select({ from: scan.sql, columns: [], depth: 1 }, needed, {
    added: [...neededOf(plan.output, needed), ...extracted],
  });
}

export function compileStaged({ table, output }: PlanOf<"staged">, { needed }: Demand): Block {
  return positional(table, output, needed);
}

export function compileRange({ start, end, step, id }: PlanOf<"range">, { needed }: Demand): Block {
  const from = `range(${start}, ${end}, ${step})`;
  return select({ from, columns: [], depth: 0 }, needed, { added: needed.has(id) ? [[id, "range"]] : [] });
}

function inlineRows(rows: string[][], output: Slot[], needed: ReadonlySet<ColumnId>): Block {
  if (output.length === 0) return positional(`range(${rows.length})`, [], needed);
  const names = output.map((_, i) => columnName(i)).join(", ");
  const listed = rows.length > 0 ? rows : [output.map(({ type }) => sqlLiteral(null, type))];
  const values = `VALUES ${listed.map((row) => `(${row.join(", ")})`).join(", ")}${rows.length > 0 ? "" : " LIMIT 0"}`;
  return positional(`(${values}) AS listed(${names})`, output, needed);
}

export function compileLocal(plan: PlanOf<"local">, { needed, limit }: Demand, compilation: Compilation): Block {
  const indexes = plan.output.flatMap(({ id }, i) => (needed.has(id) ? [i] : []));
  const output = indexes.map((i) => plan.output[i]);
  const rows = plan.rows.slice(0, limit).map((row) => indexes.map((index, i) => fromWire(row[index], output[i].type)));
  if (rows.length * output.length <= MAX_INLINE_VALUES) {
    return inlineRows(
      rows.map((row) => row.map((value, i) => sqlLiteral(value, output[i].type))),
      output,
      needed,
    );
  }
  const { db } = compilation.context;
  const schema = structOf(output.map(({ type }) => field("", type)));
  const table = db.createTable(schema, tableFromRows(schema, rows));
  compilation.onRelease(() => db.drop(table));
  return positional(table, output, needed);
}

export function compileValues(plan: PlanOf<"values">, { needed }: Demand, compilation: Compilation): Block {
  const isNeeded = (_: unknown, i: number): boolean => needed.has(plan.output[i].id);
  const rows = plan.rows.map((row) => row.filter(isNeeded).map((value) => compileExpression(value, compilation)));
  return inlineRows(rows, plan.output.filter(isNeeded), needed);
}
