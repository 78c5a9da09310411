/** What a DataFrame's actions ask for. */
import { limitExceeded, LIMITS } from "@/lib/common/limits";
import { countOf } from "@/lib/common/text";
import type { Context } from "@/lib/session/context";
import { literal } from "@/lib/sql/parser/literals";
import type { Relation } from "@/lib/sql/plan/relation";
import { analyze, collect, toArrow, toTableData } from "@/lib/sql/query";
import { readColumn } from "@/lib/sql/runtime/arrow-reader";
import { showText, type ShowOptions } from "@/lib/sql/show";
import type { TableData } from "@/lib/sql/table-data";
import { INT } from "@/lib/sql/types/data-type";
import { packColumn } from "../columns/pack";
import { PartWriter } from "../columns/parts";
import { isEager } from "./open";

interface Frame {
  relation: Relation;
}

/** A header of JSON, then the columns. */
export async function collectColumns(
  context: Context,
  { relation, firstCollectedAt }: Frame & { firstCollectedAt?: number },
): Promise<Uint8Array> {
  // On classic compute, collect() plans a DataFrame once, and its clock stops then.
  const collectedAt = (isEager(context) ? firstCollectedAt : undefined) ?? Date.now();
  const count = literal(LIMITS.collectRows + 1, INT);
  const query = await analyze(context, { kind: "limit", input: relation, count }, collectedAt);
  const table = await toArrow(context, query);
  if (table.numRows > LIMITS.collectRows)
    throw limitExceeded("The result of collect()", countOf(LIMITS.collectRows, "row"));
  const parts = new PartWriter();
  parts.addText(JSON.stringify({ collectedAt, schema: query.schema, count: table.numRows }));
  query.schema.fields.forEach(({ type }, i) => {
    const vector = table.getChildAt(i);
    packColumn(parts, vector ? readColumn(vector, type) : [], type);
  });
  return parts.finish();
}

export async function countRows(context: Context, { relation }: Frame): Promise<number> {
  const query = await analyze(context, {
    kind: "aggregate",
    input: relation,
    grouping: { kind: "plain", keys: [] },
    items: [{ kind: "call", name: "count", args: [literal(1, INT)] }],
  });
  const [[count]] = await collect(context, query);
  return Number(count);
}

export async function showRows(context: Context, { relation, ...options }: Frame & ShowOptions): Promise<string> {
  const count = Math.min(Math.max(options.count, 0), LIMITS.collectRows);
  const query = await analyze(context, relation);
  return showText(query.schema, await collect(context, query, count + 1), { ...options, count });
}

export async function displayRows(context: Context, { relation }: Frame): Promise<TableData> {
  return toTableData(context, await analyze(context, relation), LIMITS.gridRows);
}
