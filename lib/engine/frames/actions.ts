/** What a DataFrame's actions ask for. */
import { limitExceeded, LIMITS } from "@/lib/common/limits";
import { countOf } from "@/lib/common/text";
import type { Context } from "@/lib/session/context";
import { withQuantilesAsShown } from "@/lib/sql/functions/aggregate/quantile-text";
import { aggregate, call, limit, star } from "@/lib/sql/plan/build";
import type { Relation } from "@/lib/sql/plan/relation";
import { analyze, collect, stage, toArrow, toTableData } from "@/lib/sql/query";
import { readColumn } from "@/lib/sql/runtime/arrow-reader";
import { showText, type ShowOptions } from "@/lib/sql/show";
import type { TableData } from "@/lib/sql/table-data";
import { packColumn } from "../columns/pack";
import { PartWriter } from "../columns/parts";
import { towardsPython } from "./jvm-values";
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
  const query = await analyze(context, limit(relation, LIMITS.collectRows + 1), collectedAt);
  const table = await toArrow(context, query);
  if (table.numRows > LIMITS.collectRows)
    throw limitExceeded("The result of collect()", countOf(LIMITS.collectRows, "row"));
  const parts = new PartWriter();
  parts.addText(JSON.stringify({ collectedAt, schema: query.schema, count: table.numRows }));
  query.schema.fields.forEach(({ type }, i) => {
    const vector = table.getChildAt(i);
    packColumn(parts, towardsPython(context.session, vector ? readColumn(vector, type) : [], type), type);
  });
  return parts.finish();
}

export async function countRows(context: Context, { relation }: Frame): Promise<number> {
  const query = await analyze(context, aggregate(relation, [], [call("count", star())]));
  const [[count]] = await collect(context, query);
  return Number(count);
}

/** The `noop` format: every value is computed, and none is kept. */
export async function discardRows(context: Context, { relation }: Frame): Promise<null> {
  context.db.drop((await stage(context, await analyze(context, relation))).table);
  return null;
}

export async function showRows(context: Context, { relation, ...options }: Frame & ShowOptions): Promise<string> {
  const count = Math.min(Math.max(options.count, 0), LIMITS.collectRows);
  const query = await analyze(context, relation);
  return showText(...withQuantilesAsShown(query, await collect(context, query, count + 1)), { ...options, count });
}

export async function displayRows(context: Context, { relation }: Frame): Promise<TableData> {
  return toTableData(context, await analyze(context, relation), LIMITS.gridRows);
}
