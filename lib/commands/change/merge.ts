/** MERGE is three joins, one for each kind of clause, so that each clause sees just the columns that it may use. */
import { analyzeBatch } from "@/lib/catalog/create-table";
import { explainingRefusals } from "@/lib/catalog/mistakes";
import { openTableToChange } from "@/lib/catalog/tables";
import { isAutoMerge } from "@/lib/catalog/write-table";
import { sparkError, type SparkError } from "@/lib/common/errors";
import { totalBytes } from "@/lib/delta/actions";
import { defaultOf } from "@/lib/delta/checks";
import type { Clause } from "@/lib/delta/clauses";
import { commit, type Operation } from "@/lib/delta/commit";
import { isIdentity } from "@/lib/delta/identity";
import type { Snapshot } from "@/lib/delta/log";
import { mergeSchemas } from "@/lib/delta/merge-schemas";
import { isEnabled, PROPERTY } from "@/lib/delta/properties";
import { Rewrite, type Rewritten } from "@/lib/delta/rewrite";
import { FIELD_KEY, fieldText, finishShape, type TableShape } from "@/lib/delta/schema";
import type { Context } from "@/lib/session/context";
import { join } from "@/lib/sql/plan/build";
import type { Relation } from "@/lib/sql/plan/relation";
import type { Assignment, MergeAction, StatementOf } from "@/lib/sql/plan/statement";
import { collect } from "@/lib/sql/query";
import { findField, sameName, sameType, structOf, type StructType } from "@/lib/sql/types/data-type";
import { assignedPath, columnOf, isDefault, resolveAssignments } from "./assignments";
import { SOURCE_ID, withSettledSource } from "./merge-source";
import { resultCounts } from "../results";
import { counted } from "../table-queries";
import { conditionText, predicateOf, qualifierOf, timeMetrics } from "./update";

type Merge = StatementOf<"merge">;
type Clauses = Record<"matched" | "notMatched" | "notMatchedBySource", Clause[]>;

export async function merge(context: Context, statement: Merge): Promise<Relation> {
  const table = await openTableToChange(context, statement.table, "MERGE");
  const { snapshot } = table;
  const qualifier = qualifierOf(table, statement.alias);
  const startedAt = Date.now();
  return withSettledSource(context, statement.source, async (source) => {
    const materializeSourceTimeMs = Date.now() - startedAt;
    const { schema } = await analyzeBatch(context, source);
    const evolves = statement.withSchemaEvolution || isAutoMerge(context);
    const shape = evolves
      ? await explainingRefusals(context, async () => evolvedShape(snapshot, schema, statement, qualifier))
      : snapshot;
    const toClause = (action: MergeAction): Clause =>
      clauseOf(action, { table: shape.schema, source: schema, qualifier, evolves });
    const clauses: Clauses = {
      matched: statement.matched.map(toClause),
      notMatched: statement.notMatched.map(toClause),
      notMatchedBySource: statement.notMatchedBySource.map(toClause),
    };
    const result = await Rewrite.run(context, { snapshot, shape, qualifier }, async (rewrite) => {
      await rewrite.apply(join(rewrite.target, source, "inner", statement.on), clauses.matched);
      if (clauses.matched.length > 0 && rewrite.hasRepeats()) {
        // Deleting a row twice is not ambiguous.
        if (clauses.matched.some(({ action, condition }) => action !== "delete" || condition))
          throw multipleMatches(context);
        rewrite.dropRepeats();
      }
      await rewrite.apply(join(source, rewrite.target, "anti", statement.on), clauses.notMatched);
      await rewrite.apply(join(rewrite.target, source, "anti", statement.on), clauses.notMatchedBySource);
    });
    const [[numSourceRows]] = await collect(context, await analyzeBatch(context, counted(source)));
    const counts = rowMetrics(clauses, result);
    const metrics = {
      numSourceRows: Number(numSourceRows),
      ...counts,
      ...fileMetrics(result),
      materializeSourceTimeMs,
      ...timeMetrics(startedAt, result.scannedAt),
    };
    const operation = { name: "MERGE", parameters: parametersOf(statement), metrics };
    await commit(context, table.log, { ...result, operation });
    const { numTargetRowsUpdated: updated, numTargetRowsDeleted: deleted, numTargetRowsInserted: inserted } = counts;
    return resultCounts({
      num_affected_rows: updated + deleted + inserted,
      num_updated_rows: updated,
      num_deleted_rows: deleted,
      num_inserted_rows: inserted,
    });
  });
}

function evolvedShape(snapshot: Snapshot, source: StructType, statement: Merge, qualifier: string[]): TableShape {
  const actions = [...statement.matched, ...statement.notMatched].filter(({ action }) => action !== "delete");
  const isWritten = (name: string): boolean =>
    actions.some(
      ({ assignments }) => assignments?.some((each) => sameName(assignedPath(each, qualifier)[0], name)) ?? true,
    );
  const written = structOf(source.fields.filter(({ name }) => isWritten(name)));
  const widens = isEnabled(snapshot.properties, PROPERTY.typeWidening);
  const schema = mergeSchemas(snapshot.schema, written, { casts: "any", evolves: true, widens });
  return sameType(schema, snapshot.schema) ? snapshot : finishShape({ ...snapshot, schema }, snapshot);
}

interface Sides {
  table: StructType;
  source: StructType;
  qualifier: string[];
  evolves: boolean;
}

function clauseOf({ action, condition, assignments: given }: MergeAction, sides: Sides): Clause {
  if (action === "delete") return { action, condition, assignments: [] };
  const isNumbered = (each: Assignment): boolean =>
    action === "insert" &&
    isDefault(each.value) &&
    isIdentity(columnOf(sides.table, assignedPath(each, sides.qualifier)));
  const explicit = given?.filter((each) => !isNumbered(each));
  const assignments = explicit
    ? resolveAssignments(sides.table, sides.qualifier, explicit)
    : everyColumn(action, sides);
  const defaults = (action === "insert" ? sides.table.fields : []).flatMap((field) => {
    const value = defaultOf(field);
    return value && !assignments.some(({ path }) => sameName(path[0], field.name)) ? { path: [field.name], value } : [];
  });
  return { action, condition, assignments: [...assignments, ...defaults] };
}

/** `SET *` and `INSERT *`. */
function everyColumn(action: string, { table, source, evolves }: Sides): Clause["assignments"] {
  return table.fields.flatMap((field) => {
    const { name } = field;
    if (findField(source, name)) return { path: [name], value: { kind: "column", parts: [name], origin: SOURCE_ID } };
    if (evolves || fieldText(field, FIELD_KEY.generated) !== undefined) return [];
    const columns = source.fields.map((each) => each.name).join(", ");
    const text = `Cannot resolve ${name} in ${action.toUpperCase()} clause given columns ${columns}.`;
    throw sparkError("DELTA_MERGE_UNRESOLVED_EXPRESSION", text, { sqlState: "42601" });
  });
}

function multipleMatches(context: Context): SparkError {
  context.note({
    id: "merge-multiple-matches",
    text:
      "A key appears more than once in the source, so MERGE cannot tell which row should win. Keep one row for each " +
      "key first: `row_number() OVER (PARTITION BY key ORDER BY time DESC) = 1` keeps the latest, and `dropDuplicates` any one.",
  });
  return sparkError(
    "DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE",
    "Cannot perform Merge as multiple source rows matched and attempted to modify the same target row in the Delta " +
      "table in possibly conflicting ways. You can preprocess the source table to eliminate the possibility of multiple matches.",
    { exception: "UnsupportedOperationException", sqlState: "21506" },
  );
}

function parametersOf({ on, matched, notMatched, notMatchedBySource }: Merge): Operation["parameters"] {
  const described = (actions: MergeAction[]): unknown[] =>
    actions.map(({ action, condition }) => ({ predicate: condition && conditionText(condition), actionType: action }));
  return {
    predicate: predicateOf(on),
    matchedPredicates: described(matched),
    notMatchedPredicates: described(notMatched),
    notMatchedBySourcePredicates: described(notMatchedBySource),
    statsOnLoad: false,
  };
}

function rowMetrics({ matched, notMatched, notMatchedBySource }: Clauses, { rowsOf, copiedRows }: Rewritten) {
  const count = (clauses: Clause[], action: Clause["action"]): number =>
    clauses.reduce((sum, clause) => sum + (clause.action === action ? rowsOf(clause) : 0), 0);
  const existing = [...matched, ...notMatchedBySource];
  return {
    numOutputRows: copiedRows + count(existing, "update") + count(notMatched, "insert"),
    numTargetRowsInserted: count(notMatched, "insert"),
    numTargetRowsUpdated: count(existing, "update"),
    numTargetRowsDeleted: count(existing, "delete"),
    numTargetRowsCopied: copiedRows,
    numTargetRowsMatchedUpdated: count(matched, "update"),
    numTargetRowsMatchedDeleted: count(matched, "delete"),
    numTargetRowsNotMatchedBySourceUpdated: count(notMatchedBySource, "update"),
    numTargetRowsNotMatchedBySourceDeleted: count(notMatchedBySource, "delete"),
  };
}

function fileMetrics({ written, removed, changeData }: Rewritten): Record<string, number> {
  return {
    numTargetFilesAdded: written.length,
    numTargetFilesRemoved: removed.length,
    numTargetBytesAdded: totalBytes(written.map(({ add }) => add)),
    numTargetBytesRemoved: totalBytes(removed),
    numTargetChangeFilesAdded: changeData.length,
    numTargetDeletionVectorsAdded: 0,
    numTargetDeletionVectorsRemoved: 0,
    numTargetDeletionVectorsUpdated: 0,
  };
}
