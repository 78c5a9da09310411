/** UPDATE, DELETE and TRUNCATE. */
import { openTableToChange, type Table } from "@/lib/catalog/tables";
import { totalBytes } from "@/lib/delta/actions";
import type { Clause } from "@/lib/delta/clauses";
import { commit } from "@/lib/delta/commit";
import { Rewrite, type Rewritten } from "@/lib/delta/rewrite";
import type { Context } from "@/lib/session/context";
import { filter } from "@/lib/sql/plan/build";
import type { Expression } from "@/lib/sql/plan/expression";
import { expressionText } from "@/lib/sql/plan/expression-text";
import type { Relation } from "@/lib/sql/plan/relation";
import type { StatementOf } from "@/lib/sql/plan/statement";
import { resolveAssignments } from "./assignments";
import { resultCounts } from "../results";

/** The name that the table's columns go by in the statement. */
export function qualifierOf(table: Table, alias: string | undefined): string[] {
  return alias === undefined ? (table.name ?? []) : [alias];
}

/** As history shows a condition, with each operator between its operands. */
export function conditionText(condition: Expression): string {
  const isInfix =
    condition.kind === "call" && condition.args.length === 2 && /^(\W+|and|or|like)$/.test(condition.name);
  return isInfix
    ? `(${condition.args.map(conditionText).join(` ${condition.name.toUpperCase()} `)})`
    : expressionText(condition);
}

export const predicateOf = (condition: Expression | undefined): string[] =>
  condition ? [conditionText(condition)] : [];

export function timeMetrics(startedAt: number, scannedAt: number): Record<string, number> {
  const now = Date.now();
  return { executionTimeMs: now - startedAt, scanTimeMs: scannedAt - startedAt, rewriteTimeMs: now - scannedAt };
}

export async function updateOrDelete(context: Context, statement: StatementOf<"update" | "delete">): Promise<Relation> {
  const { kind: action, where } = statement;
  const name = action.toUpperCase();
  const table = await openTableToChange(context, statement.table, name);
  const { snapshot } = table;
  const qualifier = qualifierOf(table, statement.alias);
  const assignments =
    statement.kind === "update" ? resolveAssignments(snapshot.schema, qualifier, statement.assignments) : [];
  const clause: Clause = { action, assignments };
  const startedAt = Date.now();
  const takesAll = action === "delete" && !where && !Number.isNaN(snapshot.rowCount);
  const { rowsOf, copiedRows, scannedAt, ...files }: Rewritten = takesAll
    ? {
        written: [],
        removed: snapshot.files(),
        changeData: [],
        copiedRows: 0,
        scannedAt: startedAt,
        rowsOf: () => snapshot.rowCount,
      }
    : await Rewrite.run(context, { snapshot, qualifier }, (rewrite) =>
        rewrite.apply(where ? filter(rewrite.target, where) : rewrite.target, [clause]),
      );
  const metrics = {
    [action === "update" ? "numUpdatedRows" : "numDeletedRows"]: rowsOf(clause),
    numCopiedRows: copiedRows,
    numAddedFiles: files.written.length,
    numRemovedFiles: files.removed.length,
    numAddedBytes: totalBytes(files.written.map(({ add }) => add)),
    numRemovedBytes: totalBytes(files.removed),
    numAddedChangeFiles: files.changeData.length,
    numDeletionVectorsAdded: 0,
    numDeletionVectorsRemoved: 0,
    numDeletionVectorsUpdated: 0,
    ...timeMetrics(startedAt, scannedAt),
  };
  await commit(context, table.log, {
    ...files,
    operation: { name, parameters: { predicate: predicateOf(where) }, metrics },
  });
  return resultCounts({ num_affected_rows: rowsOf(clause) });
}

export async function truncate(context: Context, statement: StatementOf<"truncate">): Promise<void> {
  const startedAt = Date.now();
  const { log, snapshot } = await openTableToChange(context, statement.table, "TRUNCATE");
  const metrics = { numRemovedFiles: snapshot.fileCount, executionTimeMs: Date.now() - startedAt };
  await commit(context, log, { operation: { name: "TRUNCATE", metrics }, removed: snapshot.files() });
}
