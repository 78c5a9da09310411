/** The cause and the fix, beside the errors that learners meet most in streams. */
import { SparkError } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import { lookUp } from "@/lib/sql/session";

const ONE_CHECKPOINT_EACH =
  "A checkpoint belongs to one query, and this one was made by a query of another shape. " +
  "Give each query its own `checkpointLocation`, and a new one when you change its sources or its grouping.";

const APPEND_ONLY =
  "A stream can only follow a table that is appended to, and this one has had rows changed or deleted. " +
  'Keep it append-only, or set `.option("skipChangeCommits", "true")` on the reader to pass over such versions.';

const ADVICE: Record<string, string> = {
  CLOUDFILES_SCHEMA_LOCATION_REQUIRED:
    "With no declared schema Auto Loader infers one, and needs a folder to keep it in. " +
    'Set `.option("cloudFiles.schemaLocation", …)` on the reader. Only a pipeline manages that folder for you.',
  CF_EMPTY_DIR_FOR_SCHEMA_INFERENCE:
    "The schema is inferred from files, and none has landed at that path yet. " +
    "Check the path, land a file first, or declare the columns with `.schema(…)`.",
  STREAMING_CHECKPOINT_LOCATION_NOT_SPECIFIED:
    "A stream records what it has loaded in a checkpoint folder. " +
    'Set `.option("checkpointLocation", …)` after `.writeStream`: on the reader it does nothing.',
  INFINITE_STREAMING_TRIGGER_NOT_SUPPORTED:
    "With no trigger, or a timed one, a stream never ends, and serverless compute does not allow that. " +
    "Add `.trigger(availableNow=True)` to load what is there and stop.",
  DELTA_SOURCE_TABLE_IGNORE_CHANGES: APPEND_ONLY,
  CREATE_APPEND_ONCE_FLOW_FROM_BATCH_QUERY_NOT_ALLOWED:
    "A streaming table needs a query that streams. Put `STREAM` before the source: `FROM STREAM read_files(…)`.",
  DELTA_SOURCE_IGNORE_DELETE: APPEND_ONLY,
  STREAMING_SOURCES_CHANGED: ONE_CHECKPOINT_EACH,
  STATE_STORE_KEY_SCHEMA_NOT_COMPATIBLE: ONE_CHECKPOINT_EACH,
  STATE_STORE_VALUE_SCHEMA_NOT_COMPATIBLE: ONE_CHECKPOINT_EACH,
  STREAMING_STATEFUL_OPERATOR_NOT_MATCH_IN_STATE_METADATA: ONE_CHECKPOINT_EACH,
  CONCURRENT_STREAM_LOG_UPDATE: ONE_CHECKPOINT_EACH,
  DIFFERENT_DELTA_TABLE_READ_BY_STREAMING_SOURCE:
    "The checkpoint remembers a place in another table: the source was dropped and made again, or this is another " +
    "query's checkpoint. Use a new `checkpointLocation`, and empty the target so that rows are not loaded twice.",
};

export function explainFailure(context: Pick<Context, "note">, error: unknown): void {
  if (!(error instanceof SparkError)) return;
  const [condition] = error.condition.split(".");
  const text = lookUp(ADVICE, condition);
  if (text) context.note({ id: condition.toLowerCase().replaceAll("_", "-"), text });
}

export async function explaining<T>(context: Pick<Context, "note">, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    explainFailure(context, error);
    throw error;
  }
}
