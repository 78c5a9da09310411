/** Looking through plans, which are JSON. */
import type { Expression } from "@/lib/sql/plan/expression";
import type { Relation } from "@/lib/sql/plan/relation";

/** Every relation and expression of a plan, at any depth. */
export function* nodesOf(plan: unknown): Generator<Relation | Expression> {
  if (typeof plan !== "object" || plan === null) return;
  if ("kind" in plan) yield plan as Relation | Expression;
  for (const [key, child] of Object.entries(plan)) {
    const isData = key === "pinned" || ("kind" in plan && plan.kind === "local");
    if (!isData) yield* nodesOf(child);
  }
}

export function columnsUsedBy(expression: Expression): string[][] {
  return [...nodesOf(expression)].flatMap((node) => (node.kind === "column" ? [node.parts] : []));
}
