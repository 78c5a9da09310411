/** One SQL query block: FROM, WHERE, GROUP BY, HAVING, the select list, QUALIFY, DISTINCT. */
import type { Expression } from "../../plan/expression";
import { outerReadGuard, rejectGenerator, rejectWindow } from "../checks";
import type { Environment, Site } from "../environment";
import { analysisError } from "../errors";
import { analyzeExpression } from "../expressions/analyze";
import { unresolvedIn } from "../expressions/columns";
import { isStar } from "../expressions/stars";
import { Grouper } from "../grouper";
import { PlanBuilder } from "../lowering";
import { allColumnsOf, EMPTY_SCOPE, type Analyzed } from "../scope";
import { signatureOf } from "../signature";
import { findKind, type Typed } from "../typed";
import { ONE_ROW } from "../typed-plan";
import { analyzeRelation, type RelationOf } from "./analyze";
import { analyzeGroups, groupingInput, ordinalOf } from "./grouping";
import {
  aliasScope,
  analyzeItems,
  hasAggregate,
  outputName,
  projectGroups,
  projectItems,
  type Item,
} from "./projection";
import { asCondition, distinctRows, filterRows } from "./rows";

type Select = RelationOf<"select">;

export async function analyzeSelect(node: Select, env: Environment): Promise<Analyzed> {
  const rejectOuterReads = outerReadGuard(env);
  const from = node.from ? await analyzeRelation(node.from, env) : { plan: ONE_ROW, scope: EMPTY_SCOPE };
  const filtered = node.where ? await filterRows(from, node.where, env) : from;
  if (node.groupBy && !["plain", "all"].includes(node.groupBy.kind))
    rejectOuterReads("under ROLLUP, CUBE or GROUPING SETS");
  const input = node.groupBy ? await groupingInput(filtered, node.groupBy, env) : filtered;
  const site: Site = { env, scopes: [input.scope], windows: node.windows };
  const items = await analyzeItems(node.items, site);
  if (node.pipeOperator && hasAggregate(items)) {
    const text = `Non-grouping expression is provided as an argument to the |> ${node.pipeOperator} pipe operator but contains an aggregate function; use |> AGGREGATE instead.`;
    throw analysisError("PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION", "0A000", text);
  }
  const isGrouped = node.groupBy || node.having || hasAggregate(items);
  const projected = isGrouped ? await selectGroups(node, input, items, site) : projectItems(input, items, env);
  const result = node.qualify ? await qualify(projected, node.qualify, site) : projected;
  return node.distinct ? distinctRows(result) : result;
}

async function selectGroups(node: Select, input: Analyzed, items: Item[], site: Site): Promise<Analyzed> {
  const written = node.groupBy && node.groupBy.kind !== "all" ? node.groupBy.keys : [];
  if (node.items.some(isStar) && written.some((key) => ordinalOf(key) !== undefined)) {
    throw analysisError(
      "STAR_GROUP_BY_POS",
      "0A000",
      "Star (*) is not allowed in a select list when GROUP BY an ordinal position is used.",
    );
  }
  const { keys, sets } = node.groupBy ? await analyzeGroups(node.groupBy, site, items) : { keys: [], sets: undefined };
  const grouper = new Grouper(input, keys, sets, site.env);
  if (!node.having) return projectGroups(grouper, input.scope, items, site.env);

  const keyColumns = { columns: allColumnsOf(input.scope).filter(({ id }) => grouper.isKey(id)) };
  // Windows are computed after HAVING.
  const scopes = [keyColumns, aliasScope(items.filter(({ value }) => !findKind(value, "window"))), input.scope];
  const having = await analyzeExpression(node.having, {
    ...site,
    scopes,
    aggregateScopes: [input.scope, aliasScope(items)],
  });
  rejectWindow(having, "HAVING");
  rejectGenerator(having);
  const shown = {
    columns: items.map(({ id, value }) => ({ id, name: outputName(value), type: value.type, nullable: true })),
  };
  const condition = (): Typed => grouper.rewrite(asCondition(having), (column) => unresolvedIn(shown, [column.label]));
  const { plan, scope } = projectGroups(grouper, input.scope, items, site.env, condition);
  // Spark drops what only HAVING needed in a step of its own, past which ORDER BY sees nothing but the keys.
  const isCutOff = !node.qualify && readsMore(having, new Set(items.map(({ value }) => signatureOf(value))));
  return { plan, scope: isCutOff ? { columns: scope.columns, below: keyColumns } : scope };
}

function readsMore(value: Typed, selected: Set<string>): boolean {
  if (selected.has(signatureOf(value))) return false;
  if (value.kind === "aggregate" || (value.kind === "reference" && !value.isOuter)) return true;
  return value.children.some((child) => readsMore(child, selected));
}

async function qualify({ plan, scope }: Analyzed, node: Expression, site: Site): Promise<Analyzed> {
  const { grouper } = scope;
  const [input] = site.scopes;
  const scopes = grouper ? [scope, input] : [input, scope];
  const written = asCondition(await analyzeExpression(node, { ...site, scopes, aggregateScopes: [input] }));
  rejectGenerator(written);
  if (!grouper && findKind(written, "aggregate")) {
    throw analysisError(
      "_LEGACY_ERROR_TEMP_DBR_0010",
      undefined,
      "Aggregate functions are not supported in the QUALIFY clause.",
    );
  }
  const builder = new PlanBuilder(plan, site.env);
  builder.filter(grouper ? grouper.rewrite(written) : written);
  return { plan: builder.plan, scope };
}
