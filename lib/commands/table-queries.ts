/** Questions that a command asks of the table that it is about to change. */
import type { Table } from "@/lib/catalog/tables";
import { tableSource } from "@/lib/delta/scan";
import type { Context } from "@/lib/session/context";
import { aggregate, call, filter, lit, star, table } from "@/lib/sql/plan/build";
import type { Expression } from "@/lib/sql/plan/expression";
import type { Relation } from "@/lib/sql/plan/relation";
import { analyze, collect, type Query } from "@/lib/sql/query";
import type { StructType } from "@/lib/sql/types/data-type";
import type { Row } from "@/lib/sql/values/value";

type Question = (rows: Relation) => Relation;

/** The rows for which `condition` is false or NULL. */
export function whereNot(rows: Relation, condition: Expression): Relation {
  return filter(rows, call("not", call("<=>", condition, lit(true))));
}

function ask(context: Context, { snapshot }: Table, question: Question): Promise<Query> {
  const resolve: Context["resolve"] = async (leaf, inner) =>
    leaf.kind === "table" && String(leaf.name) === "__table"
      ? tableSource(context, snapshot)
      : context.resolve(leaf, inner);
  return analyze({ ...context, resolve }, question(table(["__table"])));
}

export async function schemaOf(context: Context, table: Table, question: Question): Promise<StructType> {
  return (await ask(context, table, question)).schema;
}

export async function rowsOf(context: Context, table: Table, question: Question): Promise<Row[]> {
  return collect(context, await ask(context, table, question));
}

export const counted = (rows: Relation): Relation => aggregate(rows, [], [call("count", star())]);

export async function countRows(context: Context, table: Table, question: Question): Promise<number> {
  const [[count]] = await rowsOf(context, table, (rows) => counted(question(rows)));
  return Number(count);
}
