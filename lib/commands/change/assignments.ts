/** The two sides of `column = value`, in INSERT, UPDATE and MERGE. */
import { quoted } from "@/lib/catalog/names";
import { sparkError } from "@/lib/common/errors";
import { rankBySimilarity } from "@/lib/common/suggest";
import { defaultOf } from "@/lib/delta/checks";
import type { Clause } from "@/lib/delta/clauses";
import { parseName } from "@/lib/sql/parser/parse";
import { lit } from "@/lib/sql/plan/build";
import type { Expression } from "@/lib/sql/plan/expression";
import type { Assignment } from "@/lib/sql/plan/statement";
import { findField, sameName, structOf, type Field, type StructType } from "@/lib/sql/types/data-type";
import { quoteName } from "@/lib/sql/types/text";

/** The column, or the field within one, at `path`. */
export function columnOf(schema: StructType, path: string[]): Field {
  const found = findField(schema, path[0]);
  if (found)
    return path.length === 1
      ? found
      : columnOf(found.type.kind === "struct" ? found.type : structOf([]), path.slice(1));
  const likely = rankBySimilarity(
    path[0],
    schema.fields.map(({ name }) => name),
  ).slice(0, 5);
  throw sparkError(
    "UNRESOLVED_COLUMN.WITH_SUGGESTION",
    `A column, variable, or function parameter with name ${quoted(path)} cannot be resolved. ` +
      `Did you mean one of the following? [${likely.map(quoteName).join(", ")}].`,
    { sqlState: "42703" },
  );
}

export const isDefault = (value: Expression): boolean =>
  value.kind === "column" && value.parts.length === 1 && sameName(value.parts[0], "DEFAULT");

/** `value`, or the column's default where it is the word DEFAULT. */
export function orDefault(value: Expression, field: Field): Expression {
  return isDefault(value) ? (defaultOf(field) ?? lit(null)) : value;
}

/** An assigned column's name without the table's `qualifier`, or any end of it, before it. */
export function assignedPath({ column }: Assignment, qualifier: string[]): string[] {
  const parts = parseName(column);
  const isQualifiedBy = (length: number): boolean =>
    parts.length > length && qualifier.slice(-length).every((part, i) => sameName(part, parts[i]));
  return parts.slice([3, 2, 1].find((length) => length <= qualifier.length && isQualifiedBy(length)) ?? 0);
}

export function resolveAssignments(
  schema: StructType,
  qualifier: string[],
  assignments: Assignment[],
): Clause["assignments"] {
  const resolved = assignments.map((assignment) => {
    const path = assignedPath(assignment, qualifier);
    const [{ value }, field] = [assignment, columnOf(schema, path)];
    return { path, value: findField(schema, "default") ? value : orDefault(value, field) };
  });
  const contains = (outer: string[], inner: string[]): boolean =>
    outer.every((part, i) => sameName(part, inner[i] ?? ""));
  const conflict = resolved.find((one) => resolved.some((other) => other !== one && contains(one.path, other.path)));
  if (!conflict) return resolved;
  throw sparkError(
    "DELTA_CONFLICT_SET_COLUMN",
    `There is a conflict from these SET columns: ${quoted(conflict.path)}.`,
    {
      sqlState: "42701",
    },
  );
}
