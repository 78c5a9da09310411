import { RecordBatchReader, type Data } from "apache-arrow";
import type { Field } from "../types/data-type";
import type { Database } from "./database";
import { exactColumns } from "./physical";

/**
 * Rows that can be read once, before anything else is awaited: batches of columns, or a query's result
 * as DuckDB makes it. That is Arrow IPC, which can reach a file without being decoded.
 */
export type ResultRows = { batches: Iterable<Data[]> } | { messages: Generator<Uint8Array> };

/** `sql` is a query with the positional columns `fields`. */
export const resultOf = (db: Database, sql: string, fields: Field[]): ResultRows => ({
  messages: db.queryStream(`SELECT ${exactColumns(fields)} FROM (${sql})`),
});

export function* batchesOf(rows: ResultRows): Generator<Data[]> {
  if ("batches" in rows) return yield* rows.batches;
  for (const { data } of RecordBatchReader.from(rows.messages)) if (data.length > 0) yield data.children;
}
