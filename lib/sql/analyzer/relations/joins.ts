import { illegalArgument, notSupported } from "@/lib/common/errors";
import type { Expression } from "../../plan/expression";
import type { JoinType, Relation } from "../../plan/relation";
import { outerReadGuard, rejectCorrelatedScalar, requireRowValue, unsupportedSubquery } from "../checks";
import { siteOf, type Environment } from "../environment";
import { analysisError, quoteExpression, quoteName, quoteNames, quoteType, unsupportedFeature } from "../errors";
import { analyzeExpression } from "../expressions/analyze";
import { applyFunction } from "../expressions/apply";
import { analyzeInner } from "../expressions/subqueries";
import { PlanBuilder } from "../lowering";
import { allColumnsOf, idsOf, isNamed, referTo, withNulls, type Analyzed, type Attribute, type Scope } from "../scope";
import { addColumnsOf, conjunctsOf, findKind, isVolatile, mapChildren, type Typed } from "../typed";
import { nodesOf, ONE_ROW, type Plan } from "../typed-plan";
import { analyzeRelation, type RelationOf } from "./analyze";
import { addItems, itemOf, named } from "./projection";

type Join = RelationOf<"join">;
type RightSide = Analyzed & { outerColumns?: Typed[] };

export async function analyzeJoin(node: Join, env: Environment): Promise<Analyzed> {
  const { type } = node;
  if (node.isNatural && (type === "semi" || type === "anti"))
    throw illegalArgument(
      `requirement failed: Unsupported natural join type ${type === "semi" ? "LeftSemi" : "LeftAnti"}`,
    );
  const left = await analyzeSide(node.left, type !== "right" && type !== "full", env);
  const right = node.isLateral
    ? await analyzeLateral(node, left, env)
    : await analyzeSide(node.right, type === "inner" || type === "cross" || type === "right", env);

  const keyNames = node.isNatural ? sharedNames(left.scope, right.scope) : node.using;
  if (keyNames) return joinUsing(node, left, right, keyNames, env);

  const conditions = node.on ? conjunctsOf(await analyzeCondition(node.on, left.scope, right.scope, env)) : [];
  return {
    plan: joinPlan(node, left, right, conditions, env),
    scope: sideBySide(...sidesAfter(node.type, left.scope, right.scope)),
  };
}

async function analyzeSide(side: Relation, mayReadOuter: boolean, env: Environment): Promise<Analyzed> {
  const rejectOuterReads = outerReadGuard(env);
  const analyzed = await analyzeRelation(side, env);
  if (!mayReadOuter) rejectOuterReads("on this side of an outer, semi or anti join");
  return analyzed;
}

async function analyzeLateral(node: Join, left: Analyzed, env: Environment): Promise<RightSide> {
  const { volatileCalls } = env.tally;
  const right = await analyzeInner(node.right, siteOf(env, left.scope));
  if (env.tally.volatileCalls > volatileCalls && right.outerColumns.length > 0) {
    throw unsupportedSubquery("NON_DETERMINISTIC_LATERAL_SUBQUERIES", "A lateral subquery must be deterministic.");
  }
  if (node.type === "left" && !node.on && onlyGenerates(right.plan)) {
    // Spark 4.1 drops the rows that generate nothing, against the rule for a left join.
    throw notSupported("LEFT JOIN LATERAL over a generator without ON", "Add ON true, or use explode_outer.");
  }
  return right;
}

function onlyGenerates(plan: Plan): boolean {
  const steps = nodesOf(plan).filter((step) => step !== ONE_ROW && step.kind !== "extend");
  return (
    steps.length === 1 &&
    steps[0].kind === "generate" &&
    steps[0].list.kind === "generator" &&
    !steps[0].list.function.endsWith("_outer")
  );
}

function sideBySide(left: Scope, right: Scope): Scope {
  return { columns: [...left.columns, ...right.columns], hidden: [...(left.hidden ?? []), ...(right.hidden ?? [])] };
}

function sidesAfter(type: JoinType, left: Scope, right: Scope): [Scope, Scope] {
  if (type === "semi" || type === "anti") return [left, { columns: [] }];
  return [
    type === "right" || type === "full" ? withNulls(left) : left,
    type === "left" || type === "full" ? withNulls(right) : right,
  ];
}

async function analyzeCondition(node: Expression, left: Scope, right: Scope, env: Environment): Promise<Typed> {
  const condition = await analyzeExpression(node, { env, scopes: [sideBySide(left, right)], join: { left, right } });
  requireRowValue(condition);
  rejectCorrelatedScalar(condition);
  if (isVolatile(condition)) {
    const text = `The operator expects a deterministic expression, but the actual expression is ${quoteExpression(condition)}.`;
    throw analysisError("INVALID_NON_DETERMINISTIC_EXPRESSIONS", "42K0E", text);
  }
  if (condition.type.kind === "boolean") return condition;
  throw analysisError(
    "JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE",
    "42K0E",
    `The join condition ${quoteExpression(condition)} has the invalid type ${quoteType(condition.type)}, expected "BOOLEAN".`,
  );
}

const needsOwnStep = (node: Typed): boolean =>
  findKind(node, "subquery", "pythonUdf", "let", "timeWindows", "sessionWindow") !== undefined;

function joinPlan({ type }: Join, left: Analyzed, right: RightSide, written: Typed[], env: Environment): Plan {
  const sides = [left, right].map(({ plan, scope }) => ({
    builder: new PlanBuilder(plan, env),
    ids: new Set(idsOf(allColumnsOf(scope))),
  }));
  if (right.outerColumns?.length) {
    // DuckDB takes any condition inside a lateral subquery, but few on the join itself.
    written.forEach((condition) => sides[1].builder.filter(condition));
    return {
      kind: "join",
      left: left.plan,
      right: sides[1].builder.plan,
      type,
      conditions: [],
      outerColumns: [...right.outerColumns, ...written],
    };
  }
  const lowerOnOneSide = (node: Typed): Typed => {
    if (!needsOwnStep(node)) return node;
    const reads = [...addColumnsOf(node, new Set())];
    const side = sides.find(({ ids }) => reads.every((id) => ids.has(id)));
    return side ? side.builder.lower(node) : mapChildren(node, lowerOnOneSide);
  };
  const lowered = written.map(lowerOnOneSide);
  const conditions = lowered.filter((condition) => !needsOwnStep(condition));
  const joined = new PlanBuilder(
    { kind: "join", left: sides[0].builder.plan, right: sides[1].builder.plan, type, conditions, outerColumns: [] },
    env,
  );
  for (const condition of lowered.filter(needsOwnStep)) {
    if (type !== "inner" && type !== "cross") {
      if (!findKind(condition, "pythonUdf"))
        throw unsupportedSubquery(
          "UNSUPPORTED_CORRELATED_EXPRESSION_IN_JOIN_CONDITION",
          "Correlated subqueries in the join predicate cannot reference both join inputs.",
        );
      throw unsupportedFeature(
        "PYTHON_UDF_IN_ON_CLAUSE",
        `Python UDF in the ON clause of a ${type.toUpperCase()} JOIN. In case of an INNER JOIN consider rewriting to a CROSS JOIN with a WHERE clause.`,
      );
    }
    joined.filter(condition);
  }
  return joined.plan;
}

/** Here alone, Spark compares names with their case. */
function sharedNames(left: Scope, right: Scope): string[] {
  return left.columns.map(({ name }) => name).filter((name) => right.columns.some((column) => column.name === name));
}

function keyColumn(scope: Scope, name: string, side: string): Attribute {
  const column = scope.columns.find((candidate) => isNamed(candidate, name));
  if (column) return column;
  const columns = scope.columns.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  throw analysisError(
    "UNRESOLVED_USING_COLUMN_FOR_JOIN",
    "42703",
    `USING column ${quoteName(name)} cannot be resolved on the ${side} side of the join. The ${side}-side columns: [${quoteNames(columns)}].`,
  );
}

/** The keys come first, once each. */
function joinUsing(node: Join, left: Analyzed, right: RightSide, names: string[], env: Environment): Analyzed {
  const pairs = names.map((name) => [keyColumn(left.scope, name, "left"), keyColumn(right.scope, name, "right")]);
  const conditions = pairs.map((pair) =>
    applyFunction(
      "=",
      pair.map((key) => referTo(key)),
      env,
    ),
  );
  const builder = new PlanBuilder(joinPlan(node, left, right, conditions, env), env);

  const joined = sideBySide(...sidesAfter(node.type, left.scope, right.scope));
  const after = (key: Attribute): Attribute => joined.columns.find(({ id }) => id === key.id) ?? key;
  const keys = pairs.map((pair) => {
    if (node.type !== "full") return after(pair[node.type === "right" ? 1 : 0]);
    const merged = applyFunction(
      "coalesce",
      pair.map((key) => referTo(after(key))),
      env,
    );
    return addItems(builder, [itemOf(named(merged, pair[0].name), env)], env)[0];
  });
  const keyIds = new Set(idsOf(pairs.flat()));
  const mergedAway = joined.columns.filter((column) => keyIds.has(column.id) && !keys.includes(column));
  const columns = [...keys, ...joined.columns.filter(({ id }) => !keyIds.has(id))];
  const hidden = [...mergedAway.map((column) => ({ ...column, needsQualifier: true })), ...(joined.hidden ?? [])];
  return { plan: builder.plan, scope: { columns, hidden } };
}
