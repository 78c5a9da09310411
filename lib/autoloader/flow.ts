/** The query that fills a streaming table. */
import { modernized } from "@/lib/commands/pipeline-spellings";
import { sparkError, SparkError } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import { parseQuery } from "@/lib/sql/parser/parse";
import type { Expectation } from "@/lib/sql/plan/statement";
import { sameName } from "@/lib/sql/types/data-type";
import { checkOutputMode } from "@/lib/streaming/query-shape";
import { analyzeStream, type StreamingQuery } from "@/lib/streaming/streaming-query";
import { checkExpectations } from "./expectations";
import { findInput } from "./source";

/** As the catalog stores it. */
export interface Flow {
  queryText: string;
  /** Where its unqualified names resolve. */
  namespace: { catalog: string; schema: string };
  expectations: Expectation[];
  /** The names in the table's column list, if it has one. */
  columns?: string[];
}

/** Inferred schemas are kept under `stateFolder`, beside each source's file log. */
export async function analyzeFlow(context: Context, flow: Flow, stateFolder: string): Promise<StreamingQuery> {
  const inNamespace = (each: Context): Context => ({ ...each, session: { ...each.session, ...flow.namespace } });
  let sources = 0;
  const relation = modernized(inNamespace(context), parseQuery(flow.queryText));
  const query = await analyzeStream(inNamespace(context), relation, (leaf, within) =>
    findInput(leaf, within, `${stateFolder}/sources/${sources++}`),
  ).catch((error: unknown) => {
    throw error instanceof SparkError && error.condition === "WRITE_STREAM_NOT_ALLOWED" ? batchQuery() : error;
  });
  checkOutputMode(query.shape, query.shape.hasAggregate ? "complete" : "append");
  checkColumnList(flow, query);
  await checkExpectations(context, flow.expectations, query.schema);
  return { ...query, withSources: (running, batch) => query.withSources(inNamespace(running), batch) };
}

function checkColumnList({ columns = [] }: Flow, { schema }: StreamingQuery): void {
  const unlisted = schema.fields.filter(({ name }) => !columns.some((each) => sameName(each, name)));
  if (columns.length === 0 || unlisted.length === 0) return;
  throw sparkError(
    "STREAMING_TABLE_SCHEMA_MISMATCH",
    "The table has a user-specified schema that is incompatible with the schema inferred from its query. " +
      `The column list lacks: ${unlisted.map(({ name }) => name).join(", ")}.`,
    { sqlState: "42KDG" },
  );
}

function batchQuery(): SparkError {
  return sparkError(
    "CREATE_APPEND_ONCE_FLOW_FROM_BATCH_QUERY_NOT_ALLOWED",
    "Cannot create a streaming table append once flow from a batch query. Add the STREAM keyword to your FROM clause " +
      "to turn it into a streaming query.",
    { sqlState: "42601" },
  );
}
