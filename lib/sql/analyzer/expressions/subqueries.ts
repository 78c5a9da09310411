import type { Call } from "../../plan/expression";
import type { Relation } from "../../plan/relation";
import { BOOLEAN } from "../../types/data-type";
import type { OuterQuery, Site } from "../environment";
import { analysisError, quoteType, typeMismatch } from "../errors";
import { PlanBuilder } from "../lowering";
import { analyzeRelation } from "../relations/analyze";
import { idsOf, referTo, type Analyzed } from "../scope";
import { signatureOf } from "../signature";
import { findNode, mapChildren, referenceTo, type Typed } from "../typed";
import { analyzeEach, analyzeExpression, type ExpressionOf } from "./analyze";
import { applyFunction } from "./apply";
import { fieldsOf } from "./fields";

/** Analyzes a query that may read the columns of `site`, and tells which ones it does. */
export async function analyzeInner(query: Relation, site: Site): Promise<Analyzed & { outerColumns: Typed[] }> {
  const used: Typed[] = [];
  const analyzed = await analyzeRelation(query, { ...site.env, outer: { site, used } });
  return { ...analyzed, outerColumns: [...new Map(used.map((column) => [signatureOf(column), column])).values()] };
}

const labelsOf = (values: Typed[]): string => values.map(({ label }) => label).join(", ");

export async function analyzeSubquery(node: ExpressionOf<"scalarSubquery" | "exists">, site: Site): Promise<Typed> {
  const { query } = node;
  const { plan, scope, outerColumns: children } = await analyzeInner(query, site);
  if (node.kind === "exists") {
    const label = `exists(${labelsOf(children)})`;
    return {
      kind: "subquery",
      form: "exists",
      query,
      plan,
      columns: [],
      type: BOOLEAN,
      nullable: false,
      label,
      children,
    };
  }
  if (scope.columns.length !== 1) {
    throw analysisError(
      "INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN",
      "42823",
      `Invalid subquery: Scalar subquery must return only one column, but got ${scope.columns.length}.`,
    );
  }
  const [{ type }] = scope.columns;
  const label = `scalarsubquery(${labelsOf(children)})`;
  return {
    kind: "subquery",
    form: "scalar",
    query,
    plan,
    columns: idsOf(scope.columns),
    type,
    nullable: true,
    label,
    children,
  };
}

export async function analyzeInSubquery(node: ExpressionOf<"inSubquery">, site: Site): Promise<Typed> {
  const { env } = site;
  const written = await analyzeEach(node.values, site);
  const { plan, scope, outerColumns } = await analyzeInner(node.query, site);
  const isRow = written.length === 1 && written[0].type.kind === "struct" && scope.columns.length > 1;
  const values = isRow ? fieldsOf(written[0]) : written;
  const named = values.map(({ name, label }) => `${name ?? label}, ${label}`).join(", ");
  const label = `(${values.length > 1 ? `named_struct(${named})` : labelsOf(values)} IN (listquery(${labelsOf(outerColumns)})))`;
  if (values.length !== scope.columns.length) {
    throw typeMismatch(
      "IN_SUBQUERY_LENGTH_MISMATCH",
      label,
      `The number of columns in the left hand side of an IN subquery (${values.length}) does not match the number of columns in the output of subquery (${scope.columns.length}).`,
    );
  }
  const pairs = values.map((value, i) => {
    const column = referTo(scope.columns[i]);
    try {
      return applyFunction("=", [value, column], env).children;
    } catch {
      throw typeMismatch(
        "IN_SUBQUERY_DATA_TYPE_MISMATCH",
        label,
        `The data type of one or more elements in the left hand side of an IN subquery is not compatible with the data type of the output of the subquery: ${quoteType(value.type)} and ${quoteType(column.type)}.`,
      );
    }
  });
  const inner = new PlanBuilder(plan, env);
  const columns = pairs.map(([, column]) => inner.columnOf(column));
  const nullable = pairs.flat().some((side) => side.nullable);
  const children = [...pairs.map(([value]) => value), ...outerColumns];
  return {
    kind: "subquery",
    form: "in",
    query: node.query,
    plan: inner.plan,
    columns,
    type: BOOLEAN,
    nullable,
    label,
    children,
  };
}

/** The operand of NOT, in which an IN that nulls leave undecided must count the other way. */
export function underNot(node: Typed): Typed {
  if (node.kind === "call" && ["and", "or", "not"].includes(node.function)) return mapChildren(node, underNot);
  if (node.kind !== "subquery" || node.form === "scalar" || node.form === "exists") return node;
  return { ...node, form: node.form === "in" ? "maybeIn" : "in" };
}

export function readsOnlyOuterColumns(value: Typed): boolean {
  const reads = (isOuter: boolean): boolean =>
    findNode(value, (node) => node.kind === "reference" && (node.isOuter ?? false) === isOuter) !== undefined;
  return reads(true) && !reads(false);
}

/** An aggregate of the outer query's columns is computed there, as in HAVING EXISTS (… = min(outer.x)). */
export async function outerAggregate(node: Call, outer: OuterQuery): Promise<Typed> {
  const value = await analyzeExpression(node, outer.site);
  const id = outer.site.env.newId();
  const { type, nullable, label } = value;
  outer.used.push({ kind: "let", ids: [id], type, nullable, label, children: [value, referenceTo(id, value)] });
  return { kind: "reference", id, isOuter: true, type, nullable, label: `outer(${label})`, children: [] };
}
