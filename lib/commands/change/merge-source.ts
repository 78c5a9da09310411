import { analyzeBatch } from "@/lib/catalog/create-table";
import type { Context } from "@/lib/session/context";
import { parseName } from "@/lib/sql/parser/parse";
import { aliasRelation } from "@/lib/sql/plan/build";
import type { Relation } from "@/lib/sql/plan/relation";
import { stage, type Query } from "@/lib/sql/query";

/** DataFrames have positive ids, and the target has -1. */
export const SOURCE_ID = -2;

/**
 * Every join of a MERGE must see the same source rows, even when they are random or have ties.
 * So a source that is not simply stored rows is run once, and keeps the name and ids that it had.
 */
export async function withSettledSource<T>(
  context: Context,
  source: Relation,
  use: (source: Relation) => Promise<T>,
): Promise<T> {
  const query = await analyzeBatch(context, source);
  if (isStored(query)) return use(identified(source, SOURCE_ID));
  const staged = await stage(context, query);
  try {
    const steps = stepsOf(source);
    const name = steps.flatMap((step) => nameOf(step) ?? [])[0] ?? "__source";
    const ids = [...steps.flatMap(({ id }) => id ?? []), SOURCE_ID];
    return await use(ids.reduce(identified, aliasRelation(staged, name)));
  } finally {
    context.db.drop(staged.table);
  }
}

const identified = (input: Relation, id: number): Relation => ({ kind: "passThrough", input, expressions: [], id });

const isStored = ({ plan }: Query): boolean =>
  plan.kind === "staged" || (plan.kind === "scan" && plan.source.qualifier !== undefined);

/** The relation, and then the one that each was made from. */
function stepsOf(relation: Relation): Relation[] {
  const earlier = "input" in relation ? relation.input : relation.kind === "with" ? relation.body : undefined;
  return [relation, ...(earlier ? stepsOf(earlier) : [])];
}

function nameOf(step: Relation): string | undefined {
  if (step.kind === "table") return parseName(step.name).at(-1);
  return step.kind === "alias" ? step.name : undefined;
}
