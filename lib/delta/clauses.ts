/** The WHEN clauses of a MERGE. An UPDATE or a DELETE is one such clause. */
import { sparkError } from "@/lib/common/errors";
import { conformSql } from "@/lib/formats/parquet/conform";
import type { Plan } from "@/lib/sql/analyzer/typed-plan";
import { call, caseWhen, col, filter, lit } from "@/lib/sql/plan/build";
import type { Expression } from "@/lib/sql/plan/expression";
import type { Relation } from "@/lib/sql/plan/relation";
import { fieldName } from "@/lib/sql/runtime/physical";
import { sameName, type DataType, type Field } from "@/lib/sql/types/data-type";
import { checkAssignable } from "./merge-schemas";

const CHOSEN = "__merge_clause";

export interface Clause {
  action: "update" | "delete" | "insert";
  condition?: Expression;
  /** Each `path` is a column of the table, or a field within one. */
  assignments: { path: string[]; value: Expression }[];
}

interface Assigned {
  path: string[];
  sql: string;
  type: DataType;
}

/** The rows that some clause takes, and the number of the first one whose condition holds. */
export function chooseClauses(
  from: Relation,
  clauses: Clause[],
  numberOf: (clause: Clause) => number,
): { taken: Relation; chosen: Expression } {
  const [first] = clauses;
  if (clauses.length === 1) return { taken: filter(from, first.condition ?? lit(true)), chosen: lit(numberOf(first)) };
  const branches = clauses.map((clause) => ({ when: clause.condition ?? lit(true), then: lit(numberOf(clause)) }));
  const numbered: Relation = {
    kind: "withColumns",
    input: from,
    columns: [{ name: CHOSEN, value: caseWhen(branches) }],
  };
  return { taken: filter(numbered, call("isnotnull", col(CHOSEN))), chosen: col(CHOSEN) };
}

/** `plan` works out the new values, above the filter that takes the rows. */
export function checkRowForRow(plan: Plan): void {
  if (plan.kind === "filter" || !("input" in plan)) return;
  if (plan.kind !== "generate" && plan.kind !== "window") return checkRowForRow(plan.input);
  const text = "A column cannot be set to a window function or a generator such as explode. Work it out in a subquery.";
  throw sparkError("UNSUPPORTED_EXPR_FOR_OPERATOR", text, { sqlState: "42K0E" });
}

/** The value of a column or field after the assignments to it, or to fields within it. */
export function assignedSql(target: Field, old: string, assignments: Assigned[]): string {
  const { name, type } = target;
  const own = assignments
    .filter(({ path }) => sameName(path[0], name))
    .map((each) => ({ ...each, path: each.path.slice(1) }));
  if (own.length === 0) return old;
  if (type.kind !== "struct" || own[0].path.length === 0) {
    checkAssignable(target, own[0].type);
    return conformSql(own[0].sql, own[0].type, type);
  }
  const fields = type.fields.map(
    (each, i) => `${fieldName(i)} := ${assignedSql(each, `(${old}).${fieldName(i)}`, own)}`,
  );
  return `struct_pack(${fields.join(", ")})`;
}
