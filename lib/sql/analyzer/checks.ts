/** Where each kind of expression may stand, and which types each operation accepts. */
import type { DataType } from "../types/data-type";
import { analysisError, quoteExpression, quoteName, quoteType, typeMismatch, unsupportedFeature } from "./errors";
import type { Attribute } from "./scope";
import { findKind, findNode, type Typed } from "./typed";

export function containsType(type: DataType, kind: DataType["kind"]): boolean {
  if (type.kind === kind) return true;
  if (type.kind === "array") return containsType(type.element, kind);
  if (type.kind === "map") return containsType(type.key, kind) || containsType(type.value, kind);
  return type.kind === "struct" && type.fields.some((field) => containsType(field.type, kind));
}

export function requireOrderable(value: Typed, label: string): void {
  if ((["map", "variant", "calendarInterval"] as const).some((kind) => containsType(value.type, kind))) {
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
    const column = columns.find(({ type }) => containsType(type, kind));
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

/** A generator has no single value for another expression to work on. */
export function rejectNestedGenerator(operand: Typed): void {
  if (operand.kind !== "generator") return;
  throw analysisError(
    "UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS",
    "42K0E",
    `The generator is not supported: nested in expressions ${quoteExpression(operand)}.`,
  );
}

export const findCorrelatedScalar = (value: Typed): Typed | undefined =>
  findNode(value, (node) => node.kind === "subquery" && node.form === "scalar" && node.children.length > 0);

/** For a select list over groups. */
export function rejectCorrelation(value: Typed): void {
  if (findNode(value, (node) => node.kind === "reference" && node.isOuter === true)) {
    throw analysisError(
      "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE",
      "0A000",
      `Unsupported subquery expression: Expressions referencing the outer query are not supported outside of WHERE/HAVING clauses: ${quoteExpression(value)}.`,
    );
  }
  const subquery = findCorrelatedScalar(value);
  if (!subquery) return;
  throw analysisError(
    "SCALAR_SUBQUERY_IS_IN_GROUP_BY_OR_AGGREGATE_FUNCTION",
    "0A000",
    `The correlated scalar subquery ${quoteExpression(subquery)} is neither present in GROUP BY, nor in an aggregate function. Add it to GROUP BY using ordinal position or wrap it in \`first()\` (or \`first_value\`) if you don't care which value you get.`,
  );
}
