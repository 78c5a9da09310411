/**
 * The two operators that remember earlier batches. An aggregation keeps the columns that it reads
 * and is computed afresh, so every aggregate function works as it does in a batch query.
 * `dropDuplicates` keeps the keys that it has let through.
 */
import type { Json } from "@/lib/common/json";
import { addColumnsOf } from "@/lib/sql/analyzer/typed";
import { slotsOf, type Plan, type PlanOf, type Slot } from "@/lib/sql/analyzer/typed-plan";
import { partOf, type Query } from "@/lib/sql/query";
import type { Database } from "@/lib/sql/runtime/database";
import { columnName } from "@/lib/sql/runtime/physical";
import { field, structOf, type StructType } from "@/lib/sql/types/data-type";
import type { OutputMode } from "../sinks/sink";

type StatefulNode = PlanOf<"aggregate" | "deduplicate">;

export interface Operator {
  node: StatefulNode;
  /** Its share of one batch, keys first. */
  input: Query;
  keyCount: number;
  /** Keys first. */
  stateSchema: StructType;
  /** `added` selects the rows that join the state. `replacement` is read once they have. */
  run(db: Database, fresh: string, state: string, mode: OutputMode): { added: string; replacement: Plan };
  progress(db: Database, fresh: string, state: string): Json;
}

export const isStateful = (node: Plan): node is StatefulNode =>
  node.kind === "aggregate" || node.kind === "deduplicate";

export function operatorFor(node: StatefulNode): Operator {
  const available = slotsOf(node.input);
  const keys = [...new Set(node.keys)].flatMap((key) => available.find(({ id }) => id === key) ?? []);
  const others = available.filter((slot) => !keys.includes(slot));
  return node.kind === "aggregate" ? aggregation(node, keys, others) : deduplication(node, keys, others);
}

function aggregation(node: PlanOf<"aggregate">, keys: Slot[], others: Slot[]): Operator {
  const read = new Set<number>();
  for (const { value } of node.results) addColumnsOf(value, read);
  const distinctKeys = (table: string): string => `(SELECT DISTINCT ${keyList(keys)} FROM ${table})`;
  const output = [...keys, ...others.filter(({ id }) => read.has(id))];
  return {
    node,
    input: partOf(node.input, output),
    keyCount: keys.length,
    stateSchema: schemaOf(output),
    run(_, fresh, state, mode) {
      const touched = `(SELECT * FROM ${state} WHERE ${hasKeyIn(state, fresh, keys)} ORDER BY rowid)`;
      const table = mode === "update" && keys.length > 0 ? touched : state;
      return { added: `SELECT * FROM ${fresh}`, replacement: { ...node, input: { kind: "staged", table, output } } };
    },
    progress: (db, fresh, state) => progressOf(db, "stateStoreSave", distinctKeys(fresh), distinctKeys(state)),
  };
}

function deduplication(node: PlanOf<"deduplicate">, keys: Slot[], others: Slot[]): Operator {
  const output = [...keys, ...others];
  return {
    node,
    input: partOf(node, output),
    keyCount: keys.length,
    stateSchema: schemaOf(keys),
    run(db, fresh, state) {
      db.execute(`DELETE FROM ${fresh} WHERE ${hasKeyIn(fresh, state, keys)}`);
      return { added: `SELECT ${keyList(keys)} FROM ${fresh}`, replacement: { kind: "staged", table: fresh, output } };
    },
    progress: (db, fresh, state) => progressOf(db, "dedupe", fresh, state),
  };
}

const schemaOf = (slots: Slot[]): StructType => structOf(slots.map(({ type }) => field("", type)));

const keyList = (keys: Slot[]): string => keys.map((_, i) => columnName(i)).join(", ") || "NULL";

function hasKeyIn(table: string, other: string, keys: Slot[]): string {
  const matches = keys.map((_, i) => `${table}.${columnName(i)} IS NOT DISTINCT FROM ${other}.${columnName(i)}`);
  return `EXISTS (SELECT 1 FROM ${other} WHERE ${matches.join(" AND ") || "true"})`;
}

function progressOf(db: Database, operatorName: string, updatedKeys: string, allKeys: string): Json {
  const [numRowsTotal, numRowsUpdated] = [db.count(allKeys), db.count(updatedKeys)];
  return { operatorName, numRowsTotal, numRowsUpdated, numRowsRemoved: 0, numRowsDroppedByWatermark: 0 };
}
