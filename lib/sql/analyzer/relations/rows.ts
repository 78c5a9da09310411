/** The operations that choose and order rows, and leave the columns alone. */
import { SparkError } from "@/lib/common/errors";
import type { Expression } from "../../plan/expression";
import {
  rejectAliasInAggregate,
  rejectCorrelatedScalar,
  rejectGenerator,
  rejectOuterColumns,
  rejectWindow,
  requireComparableRows,
  requireRowValue,
  unsupportedSubquery,
} from "../checks";
import { siteOf, type Environment, type Site } from "../environment";
import { analysisError, placed, quoteExpression, quoteType, typeMismatch } from "../errors";
import { analyzeExpression } from "../expressions/analyze";
import { missingAmong, unresolvedIn } from "../expressions/columns";
import { constantOf } from "../expressions/literals";
import { analyzeSortKeys, directionOf, sortKey } from "../expressions/sort-keys";
import type { Grouper } from "../grouper";
import { PlanBuilder } from "../lowering";
import { idsOf, isNamed, referTo, type Analyzed, type Scope } from "../scope";
import { findKind, findNode, type Typed } from "../typed";
import { readsStream } from "../typed-plan";
import type { RelationOf } from "./analyze";
import { ordinalOf } from "./grouping";

/** Analyzes a filter's or a sort's expression, which may reach below the projections under it. */
export async function analyzeAbove(scope: Scope, node: Expression, env: Environment): Promise<Typed> {
  const { grouper, below } = scope;
  const site: Site = siteOf(env, scope);
  if (grouper && below) site.scopes.push(grouper.plan.sets ? withoutKeys(below, grouper) : below);
  for (let level = scope; level.below && !level.grouper; level = level.below) site.scopes.push(level.below);
  const value = await analyzeExpression(node, site);
  if (!grouper || !below) return value;
  // Spark cannot place an aggregate over a select list that has a window.
  if (scope.hasWindows && findKind(value, "aggregate")) requireRowValue(value);
  rejectAliasInAggregate(value, below);
  const loose = grouper.plan.sets && findInputColumn(value, grouper);
  if (loose) throw unresolvedIn(scope, [loose.label]);
  return grouper.rewrite(value, (column) => unresolvedIn(scope, [column.label]));
}

/** Above grouping sets, Spark finds a key only as a column of the result. */
function withoutKeys({ columns }: Scope, grouper: Grouper): Scope {
  return { columns: columns.filter(({ id }) => !grouper.isKey(id)) };
}

function findInputColumn(node: Typed, grouper: Grouper): Typed | undefined {
  if (node.kind === "reference") return grouper.isInput(node.id) && !grouper.isKey(node.id) ? node : undefined;
  return node.kind === "aggregate"
    ? undefined
    : node.children.map((each) => findInputColumn(each, grouper)).find(Boolean);
}

export function asCondition(value: Typed): Typed {
  if (value.type.kind === "boolean") return value;
  throw typeMismatch(
    "FILTER_NOT_BOOLEAN",
    value.label,
    `Filter expression ${quoteExpression(value)} of type ${quoteType(value.type)} is not a boolean.`,
  );
}

export function analyzeFilter(node: RelationOf<"filter">, input: Analyzed, env: Environment): Promise<Analyzed> {
  const scope = node.isPipe ? { columns: input.scope.columns, hidden: input.scope.hidden } : input.scope;
  return filterRows({ ...input, scope }, node.condition, env);
}

export async function filterRows({ plan, scope }: Analyzed, node: Expression, env: Environment): Promise<Analyzed> {
  const condition = await analyzeAbove(scope, node, env);
  rejectWindow(condition, "WHERE");
  rejectGenerator(condition);
  const aggregate = findKind(condition, "aggregate");
  if (aggregate && findNode(condition, (node) => node.kind === "let" && node.children[0] === aggregate)) {
    throw unsupportedSubquery(
      "CORRELATED_REFERENCE",
      `An aggregate of the outer query can only be used under HAVING: ${aggregate.label}.`,
    );
  }
  if (aggregate) {
    throw analysisError(
      "INVALID_WHERE_CONDITION",
      "42903",
      `The WHERE condition ${quoteExpression(condition)} contains invalid expressions: ${aggregate.label}.\nRewrite the query to avoid window functions, aggregate functions, and generator functions in the WHERE clause.`,
    );
  }
  const builder = new PlanBuilder(plan, env);
  builder.filter(asCondition(condition));
  return { plan: builder.plan, scope };
}

/** Spark reports a sort key that names two columns as naming none. */
function asUnresolved(error: unknown, key: Expression, scope: Scope): unknown {
  const isAmbiguous = error instanceof SparkError && error.condition === "AMBIGUOUS_REFERENCE" && key.kind === "column";
  return isAmbiguous ? placed(unresolvedIn(scope, key.parts), key.position) : error;
}

export async function analyzeSort(
  { order }: RelationOf<"sort">,
  { plan, scope }: Analyzed,
  env: Environment,
): Promise<Analyzed> {
  const analyzeKey = async (node: Expression): Promise<Typed> => {
    const position = ordinalOf(node);
    if (position === undefined)
      return analyzeAbove(scope, node, env).catch((error: unknown) => {
        throw asUnresolved(error, node, scope);
      });
    const size = scope.columns.length;
    if (position >= 1 && position <= size) return referTo(scope.columns[position - 1]);
    const text = `ORDER BY position ${position} is not in select list (valid range is [1, ${size}]).`;
    throw placed(analysisError("ORDER_BY_POS_OUT_OF_RANGE", "42805", text), node.position);
  };
  const written = Array.isArray(order)
    ? await analyzeSortKeys(order, siteOf(env, scope), analyzeKey)
    : scope.columns.map((column) => sortKey(referTo(column), directionOf(order)));
  const builder = new PlanBuilder(plan, env);
  const keys = written.map((key) => {
    rejectGenerator(key.value);
    requireRowValue(key.value);
    rejectOuterColumns(key.value);
    rejectCorrelatedScalar(key.value);
    if (findNode(key.value, (node) => node.kind === "subquery" && node.form !== "scalar")) {
      throw unsupportedSubquery(
        "UNSUPPORTED_IN_EXISTS_SUBQUERY",
        "IN/EXISTS predicate subqueries cannot be used in ORDER BY.",
      );
    }
    return { ...key, value: builder.lower(key.value) };
  });
  return { plan: keys.length > 0 ? { kind: "sort", input: builder.plan, keys } : plan, scope };
}

const MAX_INT = 2 ** 31 - 1;

export async function analyzeLimit(
  node: RelationOf<"limit" | "offset" | "tail">,
  input: Analyzed,
  env: Environment,
): Promise<Analyzed> {
  const value = await analyzeExpression(node.count, siteOf(env, input.scope));
  const count = constantOf(value, env);
  const invalid = (subclass: string, reason: string): Error =>
    analysisError(
      `INVALID_LIMIT_LIKE_EXPRESSION.${subclass}`,
      "42K0E",
      `The limit like expression ${quoteExpression(value)} is invalid. The ${node.kind} expression ${reason}.`,
    );
  if (count === undefined) throw invalid("IS_UNFOLDABLE", "must evaluate to a constant value");
  if (value.type.kind !== "int") throw invalid("DATA_TYPE", `must be integer type, but got ${quoteType(value.type)}`);
  if (typeof count !== "number") throw invalid("IS_NULL", "must not be null");
  if (count < 0) throw invalid("IS_NEGATIVE", `must be equal to or greater than 0, but got ${count}`);
  if (node.kind === "limit" && input.plan.kind === "offset" && count + input.plan.count > MAX_INT) {
    throw analysisError(
      "SUM_OF_LIMIT_AND_OFFSET_EXCEEDS_MAX_INT",
      "22003",
      `The sum of LIMIT and OFFSET must not be greater than ${MAX_INT}.`,
    );
  }
  return { plan: { kind: node.kind, input: input.plan, count }, scope: input.scope };
}

export function distinctRows({ plan, scope: { columns } }: Analyzed): Analyzed {
  requireComparableRows(columns);
  return { plan: { kind: "deduplicate", input: plan, keys: idsOf(columns) }, scope: { columns } };
}

export function analyzeDistinct({ subset }: RelationOf<"distinct">, { plan, scope }: Analyzed): Analyzed {
  const keys = (subset ?? []).flatMap((name) => {
    const found = scope.columns.filter((column) => isNamed(column, name));
    if (found.length === 0) throw missingAmong(name, scope);
    return found;
  });
  if (!subset) keys.push(...scope.columns);
  requireComparableRows(keys);
  return { plan: { kind: "deduplicate", input: plan, keys: idsOf(keys), isStreaming: readsStream(plan) }, scope };
}
