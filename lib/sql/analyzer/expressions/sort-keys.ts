import { notSupported } from "@/lib/common/errors";
import type { Expression } from "../../plan/expression";
import { requireOrderable } from "../checks";
import type { Site } from "../environment";
import type { Direction, Typed } from "../typed";
import type { SortKey } from "../typed-plan";
import { analyzeExpression, parsed } from "./analyze";

export function directionOf({ descending, nulls }: { descending: boolean; nulls?: "first" | "last" }): Direction {
  return { descending, nullsFirst: nulls ? nulls === "first" : !descending };
}

export function sortKeyLabel({ value, descending, nullsFirst }: SortKey): string {
  return `${value.label} ${descending ? "DESC" : "ASC"} NULLS ${nullsFirst ? "FIRST" : "LAST"}`;
}

export function sortKey(value: Typed, direction: Direction = directionOf({ descending: false })): SortKey {
  const key = { value, ...direction };
  requireOrderable(value, sortKeyLabel(key));
  return key;
}

export async function analyzeSortKeys(
  nodes: Expression[],
  site: Site,
  analyzeValue = analyzeExpression,
): Promise<SortKey[]> {
  const keys: SortKey[] = [];
  for (const node of nodes.map(parsed)) {
    const child = node.kind === "sortOrder" ? parsed(node.child) : node;
    if (child.kind === "sortOrder")
      throw notSupported("two directions for one sort key", "Use either desc() or ascending=False.");
    keys.push(sortKey(await analyzeValue(child, site), node.kind === "sortOrder" ? directionOf(node) : undefined));
  }
  return keys;
}
