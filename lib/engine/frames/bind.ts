/** Fixes what a new DataFrame reads, so that it keeps its meaning when the session changes. */
import type { Context } from "@/lib/session/context";
import { parseName } from "@/lib/sql/parser/parse";
import type { ExternalRelation, Relation } from "@/lib/sql/plan/relation";
import { lookUp, type Session } from "@/lib/sql/session";
import { pinRelation } from "../resolve";

const LEAVES = ["table", "read", "tableFunction"];
const WITHOUT_LEAVES = ["local", "staged", "literal"];

/** Every leaf of `plan`, in subqueries too, with the lower-case names of the CTEs that it can see. */
function* leavesOf(plan: unknown, commonTables: string[] = []): Generator<[ExternalRelation, string[]]> {
  if (typeof plan !== "object" || plan === null) return;
  const node = plan as Relation;
  if (WITHOUT_LEAVES.includes(node.kind)) return;
  if (LEAVES.includes(node.kind)) {
    yield [node as ExternalRelation, commonTables];
  } else if (node.kind === "with") {
    const names = node.tables.map(({ name }) => name.toLowerCase());
    for (const [i, { query }] of node.tables.entries()) {
      yield* leavesOf(query, [...commonTables, ...names.slice(0, node.isRecursive ? i + 1 : i)]);
    }
    yield* leavesOf(node.body, [...commonTables, ...names]);
  } else {
    for (const child of Object.values(node)) yield* leavesOf(child, commonTables);
  }
}

function hasLiteralArguments(leaf: ExternalRelation): boolean {
  if (leaf.kind !== "tableFunction") return true;
  return [...leaf.args, ...Object.values(leaf.namedArgs)].every(({ kind }) => kind === "literal");
}

/** Has each read of files in `relation` find its schema now, once. */
export async function pinReads(context: Context, relation: Relation): Promise<void> {
  for (const [leaf] of leavesOf(relation)) {
    if (leaf.kind === "table" || leaf.pinned !== undefined || !hasLiteralArguments(leaf)) continue;
    leaf.pinned = (await pinRelation(leaf, context)) ?? undefined;
  }
}

/**
 * A copy of `relation` with temporary views replaced by their plans, and tables named in full.
 * So `spark.sql("… FROM v").createOrReplaceTempView("v")` works, as it does on classic compute.
 */
export function bindNames(session: Session, relation: Relation): Relation {
  const copy = structuredClone(relation);
  for (const [leaf, commonTables] of [...leavesOf(copy)]) {
    if (leaf.kind !== "table") continue;
    const parts = parseName(leaf.name);
    const key = parts.join(".").toLowerCase();
    if (commonTables.includes(key) || parts.some((part) => part.includes("/"))) continue;
    const view = lookUp(session.temporaryViews, key);
    if (!view) leaf.name = [...[session.catalog, session.schema].slice(0, Math.max(0, 3 - parts.length)), ...parts];
    else if (!leaf.isStreaming)
      Object.assign(leaf, {
        kind: "alias",
        name: parts.at(-1),
        schemaName: parts.at(-2),
        input: bindNames(session, view),
      });
  }
  return copy;
}
