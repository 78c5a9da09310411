/** What a DataFrame can tell about its own plan. */
import type { Context } from "@/lib/session/context";
import { nodesOf } from "@/lib/sql/analyzer/typed-plan";
import { murmur3 } from "@/lib/sql/functions/hash/algorithms";
import type { Relation } from "@/lib/sql/plan/relation";
import { analyze, isRandom } from "@/lib/sql/query";

export async function inputFiles(context: Context, { relation }: { relation: Relation }): Promise<string[]> {
  const { plan } = await analyze(context, relation);
  const paths = nodesOf(plan).flatMap((node) => (node.kind === "scan" ? (node.source.filePaths?.() ?? []) : []));
  return [...new Set(paths)].map((path) => `dbfs:${path}`);
}

/** Equal for DataFrames that were built by the same steps. */
export async function semantics(
  context: Context,
  { relation }: { relation: Relation },
): Promise<{ text: string; hash: number }> {
  const keepsSeeds = await isRandom(context, relation);
  const ids = new Map<unknown, number>();
  const text = JSON.stringify(relation, function (this: object, key, value: unknown) {
    const isId = "kind" in this ? key === "id" || key === "origin" : "plan" in this && key === "id";
    if (isId) return ids.get(value) ?? ids.set(value, ids.size).size - 1;
    const isIncidental = "kind" in this && (key === "position" || (key === "frameSeed" && !keepsSeeds));
    return isIncidental ? undefined : value;
  });
  return { text, hash: murmur3(new TextEncoder().encode(text), 0) | 0 };
}
