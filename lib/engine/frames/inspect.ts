/** What a DataFrame can tell about its own plan and values. */
import type { Context } from "@/lib/session/context";
import { nodesOf } from "@/lib/sql/analyzer/typed-plan";
import { murmur3 } from "@/lib/sql/functions/hash/algorithms";
import { aggregate, call, col } from "@/lib/sql/plan/build";
import type { Relation } from "@/lib/sql/plan/relation";
import { analyze, isRandom, toTableData } from "@/lib/sql/query";
import { field, structOf, type DataType } from "@/lib/sql/types/data-type";
import type { WireValue } from "@/lib/sql/values/value";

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

/** The Misra-Gries summary: it has every value that is frequent enough, and may have others. */
function frequentValues(values: WireValue[], size: number): WireValue[] {
  const counts = new Map<string, number>();
  for (const key of values.map((value) => JSON.stringify(value))) {
    counts.set(key, (counts.get(key) ?? 0) + 1);
    if (counts.size <= size) continue;
    for (const [other, count] of counts) {
      if (count === 1) counts.delete(other);
      else counts.set(other, count - 1);
    }
  }
  return [...counts.keys()].map((key) => JSON.parse(key) as WireValue);
}

/** Spark counts in a hash map, which orders its keys as the set of `collect_set` does. */
async function inHashOrder(context: Context, values: WireValue[], type: DataType): Promise<WireValue[]> {
  const input: Relation = {
    kind: "local",
    schema: structOf([field("item", type)]),
    rows: values.map((value) => [value]),
  };
  const { rows } = await toTableData(
    context,
    await analyze(context, aggregate(input, [], [call("collect_set", col("item"))])),
  );
  return [...values.filter((value) => value === null), ...rows[0].flat()];
}

export async function frequentItems(
  context: Context,
  { relation, names, support }: { relation: Relation; names: string[]; support: number },
): Promise<Relation> {
  const { schema, rows } = await toTableData(context, await analyze(context, relation));
  const fields = schema.fields.map(({ type, nullable }, i) =>
    field(`${names[i]}_freqItems`, { kind: "array", element: type, containsNull: nullable }, false),
  );
  const items: WireValue[] = [];
  for (const [i, { type }] of schema.fields.entries()) {
    items.push(
      await inHashOrder(
        context,
        frequentValues(
          rows.map((row) => row[i]),
          Math.floor(1 / support),
        ),
        type,
      ),
    );
  }
  return { kind: "local", schema: structOf(fields), rows: [items] };
}
