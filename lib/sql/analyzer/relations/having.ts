/** HAVING, and what ORDER BY can see past it. */
import type { Expression } from "../../plan/expression";
import { rejectAliasInAggregate, rejectGenerator, rejectWindow } from "../checks";
import type { Site } from "../environment";
import { analyzeExpression } from "../expressions/analyze";
import { unresolvedIn } from "../expressions/columns";
import type { Grouper } from "../grouper";
import { allColumnsOf, isNamed, type Analyzed, type Scope } from "../scope";
import { signatureOf } from "../signature";
import { findKind, type Typed } from "../typed";
import { aliasScope, outputName, projectGroups, type Item } from "./projection";
import { asCondition } from "./rows";

export async function projectHaving(node: Expression, grouper: Grouper, items: Item[], site: Site): Promise<Analyzed> {
  const [input] = site.scopes;
  const keyColumns = { columns: allColumnsOf(input).filter(({ id }) => grouper.isKey(id)) };
  const shown = {
    columns: items.map(({ id, value }) => ({ id, name: outputName(value), type: value.type, nullable: true })),
  };
  // Windows are computed after HAVING.
  const scopes = [keyColumns, aliasScope(items.filter(({ value }) => !findKind(value, "window"))), input];
  const having = await analyzeExpression(node, { ...site, scopes, aggregateScopes: [input, shown] });
  rejectWindow(having, "HAVING");
  rejectGenerator(having);
  rejectAliasInAggregate(having, input);
  const selected = new Set(items.map(({ value }) => signatureOf(value)));
  if (grouper.plan.sets) requireSelectedKeys(having, items, shown, grouper);

  const condition = (): Typed => grouper.rewrite(asCondition(having), (column) => unresolvedIn(shown, [column.label]));
  const { plan, scope } = projectGroups(grouper, input, items, site.env, condition);
  const isCutOff = readsMore(having, selected) && !grouper.plan.sets;
  // Spark drops what only HAVING needed in a step of its own, past which ORDER BY sees nothing but the keys.
  return { plan, scope: isCutOff ? { ...scope, cutOff: keyColumns } : scope };
}

function readsMore(value: Typed, selected: Set<string>): boolean {
  if (selected.has(signatureOf(value))) return false;
  if (value.kind === "aggregate" || (value.kind === "reference" && !value.isOuter)) return true;
  return value.children.some((child) => readsMore(child, selected));
}

/** Here Spark looks for the argument of `grouping` among the columns of the result. */
function requireSelectedKeys(node: Typed, items: Item[], shown: Scope, grouper: Grouper): void {
  if (node.kind !== "grouping")
    return node.children.forEach((each) => requireSelectedKeys(each, items, shown, grouper));
  for (const key of node.children) {
    if (
      items.some(
        ({ value }) => value.kind === "reference" && !value.isAliased && signatureOf(value) === signatureOf(key),
      )
    )
      continue;
    const { label } = findKind(key, "reference") ?? key;
    throw shown.columns.some((column) => isNamed(column, label)) ? grouper.notAKey(node) : unresolvedIn(shown, [label]);
  }
}
