/**
 * When the aggregates have one DISTINCT argument list, Spark first aggregates the rows of each of its values, and
 * then merges those parts. That shows in the order of a list, in ties and in last digits, so a small input follows it.
 */
import type { Typed, TypedOf } from "../analyzer/typed";
import type { PlanOf } from "../analyzer/typed-plan";
import { anyNull, when } from "../functions/declare/sql";
import { dependsOnOrder } from "./applications";
import { ascending, columnSql, numbered, select, settled, type Block } from "./block";
import type { Compilation } from "./compilation";
import { compileExpression } from "./expressions";
import { measured } from "./small-input";
import { aggregationOf } from "./spark-aggregation";

type Aggregate = TypedOf<"aggregate">;

/** A number for each part that rises in the order in which Spark merges them. `position` numbers the rows. */
function partSql(aggregates: Aggregate[], keys: string[], position: string): string {
  const wrapped = keys.map((key) => `{key: ${key}}`);
  const firstSeen = `min(${position}) OVER (PARTITION BY ${wrapped.join(", ")})`;
  const aggregation = aggregationOf(aggregates);
  if (aggregation === "objectHash") return firstSeen;
  if (aggregation === "sort") {
    return `dense_rank() OVER (ORDER BY ${keys.map((key, i) => `${key} IS NOT NULL, ${wrapped[i]}`).join(", ")})`;
  }
  // Keys with a null go to a second hash map, which is read last.
  return `${firstSeen} + ${when(anyNull(...keys), "count(*) OVER ()", "0")}`;
}

/** `part` names a column that numbers the parts, when the rows were rearranged. */
export function inDistinctOrder(
  input: Block,
  plan: PlanOf<"aggregate">,
  values: Typed[],
  compilation: Compilation,
): { rows: Block; part?: string } {
  const aggregates = values.filter((value) => value.kind === "aggregate");
  const distinct = aggregates.filter((each) => each.distinct);
  const shows = aggregates.some((each) => each.resolution.followsRowOrder || (!each.distinct && dependsOnOrder(each)));
  const signatures = new Set(distinct.map((each) => each.children.map(({ label }) => label).join()));
  if (!shows || plan.sets || signatures.size !== 1 || distinct.some((each) => each.hasFilter)) return { rows: input };
  const { rows, isSmall } = measured(input, plan.input, compilation);
  if (!isSmall) return { rows };

  const [position, all] = [compilation.freshName(), new Set(rows.columns)];
  const keys = [
    ...plan.keys.map(columnSql),
    ...distinct[0].children.map((child) => compileExpression(child, compilation)),
  ];
  const part = compilation.newId();
  const marked = select(numbered(settled(rows), position), all, {
    added: [[part, partSql(aggregates, keys, position)]],
  });
  return { rows: { ...marked, order: [columnSql(part), position].map(ascending) }, part: columnSql(part) };
}
