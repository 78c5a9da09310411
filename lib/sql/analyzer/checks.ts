/** Where each kind of expression may stand, and which types each operation accepts. */
import { isOrderable } from "../functions/declare/arguments";
import { containsKind } from "../types/data-type";
import type { Environment } from "./environment";
import { analysisError, quoteExpression, quoteName, quoteType, typeMismatch, unsupportedFeature } from "./errors";
import { allColumnsOf, isNamed, type Attribute, type Scope } from "./scope";
import { findKind, findNode, type Typed } from "./typed";

export function requireOrderable(value: Typed, label: string): void {
  if (!isOrderable(value.type)) {
    throw typeMismatch(
      "INVALID_ORDERING_TYPE",
      label,
      `The \`sortorder\` does not support ordering on type ${quoteType(value.type)}.`,
    );
  }
}

/** DISTINCT, INTERSECT and EXCEPT compare whole rows. */
export function requireComparableRows(columns: Attribute[]): void {
  for (const kind of ["map", "variant"] as const) {
    const column = columns.find(({ type }) => containsKind(type, kind));
    if (!column) continue;
    throw unsupportedFeature(
      `SET_OPERATION_ON_${kind.toUpperCase()}_TYPE`,
      `Cannot have ${kind.toUpperCase()} type columns in DataFrame which calls set operations (INTERSECT, EXCEPT, etc.), but the type of column ${quoteName(column.name)} is ${quoteType(column.type)}.`,
    );
  }
}

export function rejectGenerator(value: Typed): void {
  const generator = findKind(value, "generator");
  if (!generator) return;
  throw analysisError(
    "UNSUPPORTED_GENERATOR.OUTSIDE_SELECT",
    "42K0E",
    `The generator is not supported: outside the SELECT clause, found: ${quoteExpression(generator)}.`,
  );
}

export function rejectWindow(value: Typed, clause: "WHERE" | "HAVING"): void {
  if (!findKind(value, "window")) return;
  throw analysisError(
    "_LEGACY_ERROR_TEMP_1034",
    undefined,
    `It is not allowed to use window functions inside ${clause} clause.`,
  );
}

/** For the places that take a plain value of each row. */
export function requireRowValue(value: Typed): void {
  const invalid = findKind(value, "aggregate", "window", "generator");
  if (!invalid) return;
  throw analysisError(
    "UNSUPPORTED_EXPR_FOR_OPERATOR",
    "42K0E",
    `A query operator contains one or more unsupported expressions. Consider to rewrite it to avoid window functions, aggregate functions, and generator functions in the WHERE clause. Invalid expressions: [${quoteExpression(invalid)}]`,
  );
}

/** In HAVING and ORDER BY, an aggregate can read only the `input` of the groups. */
export function rejectAliasInAggregate(value: Typed, input: Scope): void {
  const columns = allColumnsOf(input);
  const isAlias = (node: Typed): boolean =>
    node.kind === "reference" && !node.isOuter && !columns.some(({ id }) => id === node.id);
  const aggregate = findNode(value, (node) => node.kind === "aggregate" && findNode(node, isAlias) !== undefined);
  const alias = aggregate && findNode(aggregate, isAlias);
  if (!alias) return;
  const hidesColumn = columns.some((column) => isNamed(column, alias.label));
  throw analysisError(
    `MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_${hidesColumn ? "APPEAR_IN_OPERATION" : "MISSING_FROM_INPUT"}`,
    "XX000",
    `Resolved attribute(s) ${quoteExpression(alias)} missing from the input of ${quoteExpression(aggregate)}: here, that name means the column of the result. Use the name alone, or rename the column.`,
  );
}

/** A generator has no single value for another expression to work on. */
export function rejectNestedGenerator(operand: Typed): void {
  if (operand.kind !== "generator") return;
  throw analysisError(
    "UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS",
    "42K0E",
    `The generator is not supported: nested in expressions ${quoteExpression(operand)}.`,
  );
}

const findCorrelatedScalar = (value: Typed): Typed | undefined =>
  findNode(value, (node) => node.kind === "subquery" && node.form === "scalar" && node.children.length > 0);

export function unsupportedSubquery(subclass: string, reason: string): Error {
  return analysisError(
    `UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.${subclass}`,
    "0A000",
    `Unsupported subquery expression: ${reason}`,
  );
}

export const readsOuterColumn = (value: Typed): boolean =>
  findNode(value, (node) => node.kind === "reference" && node.isOuter === true) !== undefined;

/** For the keys of groups and sorts, and for windows. */
export function rejectOuterColumns(value: Typed): void {
  if (!readsOuterColumn(value)) return;
  throw unsupportedSubquery(
    "CORRELATED_REFERENCE",
    `Expressions referencing the outer query are not supported outside of WHERE/HAVING clauses: ${quoteExpression(value)}.`,
  );
}

/** Call before analyzing a part of a query. The result fails if that part has read a column of the outer query. */
export function outerReadGuard({ outer }: Environment): (place: string) => void {
  const reads = outer?.used.length;
  return (place) => {
    if (outer?.used.length === reads) return;
    throw unsupportedSubquery(
      "ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED",
      `Accessing outer query column is not allowed ${place}.`,
    );
  };
}

export function rejectCorrelatedScalar(value: Typed): void {
  if (!findCorrelatedScalar(value)) return;
  throw unsupportedSubquery(
    "UNSUPPORTED_CORRELATED_SCALAR_SUBQUERY",
    "Correlated scalar subqueries can only be used in filters, aggregations, projections, and UPDATE/MERGE/DELETE commands.",
  );
}

/** For a select list over groups. */
export function rejectCorrelation(value: Typed): void {
  rejectOuterColumns(value);
  const subquery = findCorrelatedScalar(value);
  if (!subquery) return;
  throw analysisError(
    "SCALAR_SUBQUERY_IS_IN_GROUP_BY_OR_AGGREGATE_FUNCTION",
    "0A000",
    `The correlated scalar subquery ${quoteExpression(subquery)} is neither present in GROUP BY, nor in an aggregate function. Add it to GROUP BY using ordinal position or wrap it in \`first()\` (or \`first_value\`) if you don't care which value you get.`,
  );
}
