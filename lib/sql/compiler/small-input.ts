/** Finds out whether an input is small enough to aggregate in exactly Spark's order. */
import { isVolatile } from "../analyzer/typed";
import { nodesOf, type Plan } from "../analyzer/typed-plan";
import type { Block } from "./block";
import type { Compilation } from "./compilation";

export const MAX_SMALL_ROWS = 1000;

const LEAVES = new Set<Plan["kind"]>(["scan", "staged", "local", "values", "range"]);

function flows(node: Plan): boolean {
  if (node.kind === "extend") return !node.definitions.some(({ value }) => isVolatile(value));
  return node.kind === "filter" ? !isVolatile(node.condition) : LEAVES.has(node.kind);
}

/** Whether the first rows cost next to nothing, and reading them twice changes nothing. */
export const flowsFreely = (plan: Plan): boolean => nodesOf(plan).every(flows);

/** `rows` is `plan` compiled. If a look at them means computing them all, they are kept. */
export function measured(rows: Block, plan: Plan, compilation: Compilation): { rows: Block; isSmall: boolean } {
  if (compilation.correlations > 0) return { rows, isSmall: false };
  const kept = flowsFreely(plan) ? rows : { ...rows, from: compilation.store(`SELECT * FROM ${rows.from}`), depth: 0 };
  const beyond = compilation.context.db.query(`SELECT 1 FROM ${kept.from} LIMIT 1 OFFSET ${MAX_SMALL_ROWS}`);
  return { rows: kept, isSmall: beyond.numRows === 0 };
}
