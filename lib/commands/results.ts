import { resolveSchemaSpec } from "@/lib/sql/parser/parse";
import { localRelation } from "@/lib/sql/plan/build";
import type { Relation } from "@/lib/sql/plan/relation";
import { field, LONG, structOf } from "@/lib/sql/types/data-type";
import type { Row } from "@/lib/sql/values/value";

/** `columns` is DDL text. */
export const resultRows = (columns: string, rows: Row[]): Relation => localRelation(resolveSchemaSpec(columns), rows);

/** One row of BIGINT columns. */
export function resultCounts(counts: Record<string, number>): Relation {
  const schema = structOf(Object.keys(counts).map((name) => field(name, LONG)));
  return localRelation(schema, [Object.values(counts).map(BigInt)]);
}

export function sortedEntries<T>(entries: Record<string, T>): [string, T][] {
  return Object.entries(entries).sort(([a], [b]) => (a < b ? -1 : 1));
}

/** A commit's metrics as a result: `numRemovedFiles` is the column `num_removed_files`. */
export function metricsRow(metrics: Record<string, number>): Relation {
  const toSnakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return resultCounts(Object.fromEntries(Object.entries(metrics).map(([name, value]) => [toSnakeCase(name), value])));
}
