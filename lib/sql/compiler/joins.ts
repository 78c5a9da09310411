import type { TypedOf } from "../analyzer/typed";
import type { PlanOf } from "../analyzer/typed-plan";
import type { JoinType } from "../plan/relation";
import { sqlString } from "../runtime/literal";
import { raiseSql } from "../runtime/raise";
import { columnSql, numbered, select, type Block, type Demand } from "./block";
import type { Compilation } from "./compilation";
import { compilePlan, neededWith } from "./compile";
import { compileExpression } from "./expressions";
import { conditionSql } from "./rows";

const KEYWORDS: Record<JoinType, string> = {
  inner: "JOIN",
  cross: "JOIN",
  left: "LEFT JOIN",
  right: "RIGHT JOIN",
  full: "FULL JOIN",
  semi: "SEMI JOIN",
  anti: "ANTI JOIN",
};

export async function compileJoin(plan: PlanOf<"join">, demand: Demand, compilation: Compilation): Promise<Block> {
  const { isOrdered } = demand;
  const keepsRight = plan.type !== "semi" && plan.type !== "anti";
  const needed = neededWith(demand.needed, [...plan.conditions, ...plan.outerColumns]);
  const inOrder = (block: Block, wanted: boolean): Block => (wanted ? numbered(block, compilation.freshName()) : block);
  const left = inOrder(await compilePlan(plan.left, { needed, isOrdered }, compilation), isOrdered);
  const isLateral = plan.outerColumns.length > 0;
  const rightDemand = { needed, isOrdered: isOrdered && keepsRight };
  const right = inOrder(
    await compilation.correlated(isLateral, () => compilePlan(plan.right, rightDemand, compilation)),
    rightDemand.isOrdered,
  );

  const orders = [left.order ?? [], right.order ?? []];
  const joined: Block = {
    from: `${left.from} ${KEYWORDS[plan.type]} ${isLateral ? "LATERAL " : ""}${right.from} ON ${conditionSql(plan.conditions, compilation)}`,
    columns: keepsRight ? [...left.columns, ...right.columns] : left.columns,
    order: isOrdered ? (plan.type === "right" ? orders.toReversed() : orders).flat() : undefined,
    depth: Math.max(left.depth, right.depth) + 1,
  };
  return select(joined, demand.needed, {});
}

export async function compileSubquery(
  plan: PlanOf<"subquery">,
  demand: Demand,
  compilation: Compilation,
): Promise<Block> {
  const { id, value } = plan;
  if (!demand.needed.has(id)) return compilePlan(plan.input, demand, compilation);
  const rows = await compilePlan(
    plan.input,
    { ...demand, needed: neededWith(demand.needed, value.children) },
    compilation,
  );
  const isCorrelated = value.children.length > (value.form === "scalar" ? 0 : value.columns.length);
  const innerDemand = { needed: new Set(value.columns), isOrdered: false };
  const inner = await compilation.correlated(isCorrelated, () => compilePlan(value.plan, innerDemand, compilation));
  // DuckDB runs a subquery as a join.
  const input = demand.isOrdered ? numbered(rows, compilation.freshName()) : rows;
  const block = select(input, demand.needed, { added: [[id, subquerySql(value, inner.from, compilation)]] });
  return { ...block, depth: Math.max(block.depth, inner.depth + 2) };
}

function subquerySql(
  { form, columns, children, nullable }: TypedOf<"subquery">,
  from: string,
  compilation: Compilation,
): string {
  if (form === "exists") return `EXISTS (SELECT 1 FROM ${from})`;
  const names = columns.map(columnSql);
  if (form === "scalar") {
    const text = sqlString("More than one row returned by a subquery used as an expression.");
    const tooMany = raiseSql("SCALAR_SUBQUERY_TOO_MANY_ROWS", text, {
      exception: children.length > 0 ? "SparkRuntimeException" : "SparkException",
      sqlState: "21000",
    });
    return `(SELECT CASE WHEN count(*) > 1 THEN ${tooMany} ELSE first(${names[0]}) END FROM ${from})`;
  }
  const values = names.map((_, i) => compileExpression(children[i], compilation));
  const isUndecidedIn = form === "maybeIn" && nullable;
  if (names.length === 1) return `coalesce((${values[0]}) IN (SELECT ${names[0]} FROM ${from}), ${isUndecidedIn})`;

  // DuckDB's IN over several columns takes any null for undecided, even beside a column that differs.
  const allEqual = names.map((name, i) => `${name} = ${values[i]}`).join(" AND ");
  const exists = (condition: string): string => `EXISTS (SELECT 1 FROM ${from} WHERE ${condition})`;
  if (!isUndecidedIn) return exists(allEqual);
  const mayBeEqual = (side: string[]): string =>
    exists(`(${side.map((sql) => `${sql} IS NULL`).join(" OR ")}) AND (${allEqual}) IS NOT FALSE`);
  return `(${exists(allEqual)} OR ${mayBeEqual(names)} OR ${mayBeEqual(values)})`;
}
