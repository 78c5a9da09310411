/** One SQL query block: FROM, WHERE, GROUP BY, HAVING, the select list, QUALIFY, DISTINCT. */
import type { Expression } from "../../plan/expression";
import { outerReadGuard, rejectGenerator } from "../checks";
import type { Environment, Site } from "../environment";
import { analysisError } from "../errors";
import { analyzeExpression } from "../expressions/analyze";
import { isStar } from "../expressions/stars";
import { Grouper } from "../grouper";
import { PlanBuilder } from "../lowering";
import { EMPTY_SCOPE, type Analyzed } from "../scope";
import { findKind } from "../typed";
import { ONE_ROW } from "../typed-plan";
import { analyzeRelation, type RelationOf } from "./analyze";
import { analyzeGroups, groupingInput, isOrdinal, starBesideOrdinal } from "./grouping";
import { projectHaving } from "./having";
import { analyzeHint } from "./partitioning";
import {
  analyzeItems,
  hasAggregate,
  markingGeneratedName,
  projectGroups,
  projectItems,
  rejectPipeAggregate,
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
  const items = (await analyzeItems(node.items, site)).map(markingGeneratedName);
  if (node.pipeOperator) rejectPipeAggregate(node.pipeOperator, items);
  const isGrouped = node.groupBy || node.having || hasAggregate(items);
  const projected = isGrouped ? await selectGroups(node, input, items, site) : projectItems(input, items, env);
  const qualified = node.qualify ? await qualify(projected, node.qualify, site) : pastHaving(projected);
  let result = node.distinct ? distinctRows(qualified) : qualified;
  for (const hint of node.hints ?? []) result = await analyzeHint(hint, result, env);
  const { columns, hidden } = result.scope;
  return node.pipeOperator ? { ...result, scope: { columns, hidden } } : result;
}

function pastHaving({ plan, scope }: Analyzed): Analyzed {
  return { plan, scope: scope.cutOff ? { columns: scope.columns, below: scope.cutOff } : scope };
}

async function selectGroups(node: Select, input: Analyzed, items: Item[], site: Site): Promise<Analyzed> {
  const written = node.groupBy && node.groupBy.kind !== "all" ? node.groupBy.keys : [];
  if (node.items.some(isStar) && written.some(isOrdinal)) throw starBesideOrdinal();
  const { keys, sets } = node.groupBy ? await analyzeGroups(node.groupBy, site, items) : { keys: [], sets: undefined };
  const grouper = new Grouper(input, keys, sets, site.env);
  return node.having
    ? projectHaving(node.having, grouper, items, site)
    : projectGroups(grouper, input.scope, items, site.env);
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
