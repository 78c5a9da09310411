/** CREATE OR REFRESH on a streaming table that exists: its clauses may have changed along with its query. */
import { exclusively } from "@/lib/catalog/lock";
import type { Table } from "@/lib/catalog/tables";
import { alterTable } from "@/lib/commands/define/alter-table";
import { notSupported } from "@/lib/common/errors";
import { clusteringColumns, normalizeProperties } from "@/lib/delta/properties";
import { FIELD_KEY, fieldText } from "@/lib/delta/schema";
import type { Context } from "@/lib/session/context";
import type { CreateStreamingTable, TableChange } from "@/lib/sql/plan/statement";
import { findField, sameName, sameType } from "@/lib/sql/types/data-type";
import { analyzeFlow, type Flow } from "./flow";
import { managedCheckpoint } from "./managed-state";

export async function applyClauses(
  context: Context,
  table: Table,
  statement: CreateStreamingTable,
  flow: Flow,
): Promise<void> {
  const changes = changesFor(table, statement);
  if (changes.length === 0) return;
  // A query that makes no sense must fail before the table changes.
  await analyzeFlow(context, flow, managedCheckpoint(table));
  await exclusively(context, async (holding) => {
    for (const change of changes) await alterTable(holding, { kind: "alterTable", name: statement.name, change });
  });
}

function changesFor({ snapshot }: Table, statement: CreateStreamingTable): TableChange[] {
  const { columns = [], partitionBy, clusterBy, comment } = statement;
  const refusal = (what: string) => notSupported(`changing ${what} of a streaming table`, "Drop the table first.");
  if (partitionBy && !sameName(String(partitionBy), String(snapshot.partitionColumns))) throw refusal("the partitions");

  const changes: TableChange[] = [];
  const properties = Object.entries(normalizeProperties(statement.properties)).filter(
    ([key, value]) => snapshot.properties[key] !== value,
  );
  if (comment !== undefined && comment !== snapshot.metadata.description) properties.push(["comment", comment]);
  if (properties.length > 0) changes.push({ kind: "setProperties", properties: Object.fromEntries(properties) });

  const added = columns.filter(({ name, type }) => type && !findField(snapshot.schema, name));
  if (added.length > 0) changes.push({ kind: "addColumns", columns: added });
  for (const column of columns) {
    const field = findField(snapshot.schema, column.name);
    if (!field) continue;
    if (column.type && !sameType(column.type, field.type)) throw refusal("a column's type");
    if (column.comment !== undefined && column.comment !== fieldText(field, FIELD_KEY.comment))
      changes.push({ kind: "alterColumn", column: [column.name], comment: column.comment });
  }
  if (clusterBy && !sameName(String(clusterBy), String(clusteringColumns(snapshot.properties))))
    changes.push({ kind: "clusterBy", columns: clusterBy });
  return changes;
}
