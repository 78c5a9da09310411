/** A streaming table is a stored query with a checkpoint of its own. Each refresh is an `availableNow` run of it. */
import { createTable, setDefinition } from "@/lib/catalog/create-table";
import { exclusively } from "@/lib/catalog/lock";
import { fullName, tableExistsError } from "@/lib/catalog/names";
import { findTable, openTable, type Table, type TableRef } from "@/lib/catalog/tables";
import { writeTable } from "@/lib/catalog/write-table";
import { toField } from "@/lib/commands/define/create-table";
import { restore } from "@/lib/commands/maintain/restore";
import { drop } from "@/lib/commands/objects";
import { notSupported, sparkError, SparkError } from "@/lib/common/errors";
import type { Json } from "@/lib/common/json";
import { isIdentity } from "@/lib/delta/identity";
import type { Context } from "@/lib/session/context";
import { localRelation } from "@/lib/sql/plan/build";
import type { Relation } from "@/lib/sql/plan/relation";
import type { ColumnDefinition, CreateStreamingTable, StatementOf } from "@/lib/sql/plan/statement";
import { asNullable, findField, structOf, type StructType } from "@/lib/sql/types/data-type";
import type { FileChange } from "@/lib/storage/file-store";
import { CRASH_CONDITION } from "@/lib/streaming/crash-switch";
import { explaining } from "@/lib/streaming/failure-notes";
import { streamsOf } from "@/lib/streaming/manager";
import { tableSink } from "@/lib/streaming/sinks/table-sink";
import { claimCheckpoint, launch } from "@/lib/streaming/start";
import { waitUntil } from "@/lib/streaming/stream";
import { isSchemaEvolution } from "./evolution";
import { Expectations } from "./expectations";
import { analyzeFlow, type Flow } from "./flow";
import { adoptDraft, checkpointBackup, managedCheckpoint, withDraftState } from "./managed-state";
import { applyClauses } from "./redefine";

export function createStreamingTable(context: Context, statement: CreateStreamingTable): Promise<Relation | undefined> {
  return explaining(context, async () => {
    checkCompute(context);
    const { name, mode, queryText, expectations, columns } = statement;
    if (queryText === undefined)
      throw notSupported("a streaming table without a query", "Add AS SELECT … FROM STREAM ….");
    const { catalog, schema } = context.session;
    const flow: Flow = {
      queryText,
      namespace: { catalog, schema },
      expectations,
      columns: columns?.map((each) => each.name),
    };

    const existing = await findTable(context, { table: name });
    if (existing && mode === "ifNotExists") return undefined;
    if (existing && (mode === "create" || existing.entry?.kind !== "streamingTable")) {
      throw tableExistsError(fullName(context, "tables", name));
    }
    if (!existing) return createAndLoad(context, statement, flow);
    await applyClauses(context, existing, statement, flow);
    const table = await openTable(context, { table: name });
    const counts = await (mode === "replace" ? refreshInFull : refresh)(context, table, flow);
    await setDefinition(context, existing, flow as unknown as Json);
    return counts;
  });
}

export function refreshStreamingTable(
  context: Context,
  { name, full }: StatementOf<"refresh">,
): Promise<Relation | undefined> {
  return explaining(context, async () => {
    checkCompute(context);
    const table = await openTable(context, { table: name });
    const flow = table.entry?.definition as unknown as Flow;
    return (full && mayReset(context, table) ? refreshInFull : refresh)(context, table, flow);
  });
}

async function createAndLoad(
  context: Context,
  statement: CreateStreamingTable,
  flow: Flow,
): Promise<Relation | undefined> {
  const { name, columns, partitionBy, clusterBy, comment, properties, location } = statement;
  const table = await withDraftState(context.files, async (draft) => {
    const query = await analyzeFlow(context, flow, draft);
    const schema = columns?.length ? listedSchema(columns, query.schema) : asNullable(query.schema);
    const clauses = { partitionBy, clusterBy, comment, properties, location };
    const definition = flow as unknown as Json;
    const created = await createTable(
      context,
      { table: name },
      { ...clauses, schema, mode: "create", kind: "streamingTable", definition },
    );
    await context.files.apply(adoptDraft(context.files, created));
    return created;
  });
  try {
    return await refresh(context, table, flow);
  } catch (error) {
    if (!isCrash(error)) await drop(context, { kind: "drop", target: "table", name, ifExists: true, cascade: false });
    throw error;
  }
}

/** A simulated crash is there to be looked at. Any other failure leaves things as they were. */
const isCrash = (error: unknown): boolean => error instanceof SparkError && error.condition === CRASH_CONDITION;

function mayReset(context: Context, { snapshot }: Table): boolean {
  if (snapshot.properties["pipelines.reset.allowed"]?.toLowerCase() !== "false") return true;
  const text = "`pipelines.reset.allowed` is false on this table, so it kept its rows and loaded only new input.";
  context.note({ id: "reset-not-allowed", text });
  return false;
}

function listedSchema(columns: ColumnDefinition[], query: StructType): StructType {
  return structOf(
    columns.map((column) => {
      const { name, type = findField(query, name)?.type } = column;
      if (!type)
        throw sparkError("UNRESOLVED_COLUMN.WITHOUT_SUGGESTION", `The query has no column \`${name}\`.`, {
          sqlState: "42703",
        });
      return toField({ ...column, type });
    }),
  );
}

/** Returns the expectations' counts. A new column restarts the run by itself, as it does in a pipeline. */
async function refresh(context: Context, table: Table, flow: Flow): Promise<Relation | undefined> {
  const expectations = new Expectations(flow.expectations, table.label);
  const running: Context = {
    ...context,
    note: (note) => note.id !== "schema-evolved" && context.note(note),
    emit: (event) => event.kind !== "stream" && context.emit(event),
  };
  for (;;) {
    const failure = await runFlow(running, table, flow, expectations);
    if (!failure) return expectations.report();
    if (!isSchemaEvolution(failure)) throw failure;
  }
}

/** A reload that fails is undone: the earlier rows come back together with the checkpoint that goes with them. */
async function refreshInFull(context: Context, table: Table, flow: Flow): Promise<Relation | undefined> {
  const backup = checkpointBackup(context.files, table);
  await empty(context, table, flow, backup.keep);
  try {
    return await refresh(context, table, flow);
  } catch (error) {
    const earlier = { table: table.name ?? [], asOf: { version: table.snapshot.version } };
    const unstoppable = { ...context, checkStopped() {} };
    if (!isCrash(error)) await exclusively(unstoppable, (holding) => restore(holding, earlier, backup.putBack));
    throw error;
  } finally {
    await context.files.apply(backup.discard);
  }
}

/** The rows and the file memory go in one commit. The table then takes the columns that the query has now. */
function empty(context: Context, table: Table, flow: Flow, first: FileChange[]): Promise<void> {
  return withDraftState(context.files, async (draft) => {
    const query = await analyzeFlow(context, flow, draft);
    const { schema, partitionColumns } = table.snapshot;
    await writeTable(context, refTo(table), {
      rows: localRelation(
        flow.columns?.length ? structOf(schema.fields.filter((each) => !isIdentity(each))) : query.schema,
        [],
      ),
      mode: "overwrite",
      overwriteSchema: !flow.columns?.length,
      partitionBy: partitionColumns,
      operation: () => ({ name: "DLT REFRESH", parameters: { fullRefresh: "true" }, metrics: {} }),
      alongside: [...first, ...adoptDraft(context.files, table)],
    });
  });
}

const refTo = ({ name = [] }: Table): TableRef => ({ table: name });

async function runFlow(
  context: Context,
  table: Table,
  flow: Flow,
  expectations: Expectations,
): Promise<SparkError | undefined> {
  const path = managedCheckpoint(table);
  const query = await analyzeFlow(context, flow, path);
  const outputMode = query.shape.hasAggregate ? "complete" : "append";
  const writer = tableSink(table, refTo(table), { outputMode, mergeSchema: true });
  const stream = await launch(context, {
    kind: "streamingTable",
    query,
    outputMode,
    schedule: { kind: "availableNow" },
    checkpoint: await claimCheckpoint(context, path),
    sink: expectations.around(writer),
    dropsRows: flow.expectations.some(({ onViolation }) => onViolation === "drop"),
    stopping: new AbortController(),
  });
  streamsOf(context).forget(stream);
  // A bounded stream sees Stop by itself, and must have ended before the statement does.
  await waitUntil([stream], () => !stream.isActive, { checkStopped() {} });
  context.checkStopped();
  return stream.cause;
}

function checkCompute({ session }: Context): void {
  if (session.compute !== "serverless") return;
  throw sparkError(
    "STREAMING_TABLE_OPERATION_NOT_ALLOWED.ST_NOT_ENABLED_ON_SERVERLESS_GENERIC_COMPUTE",
    "The operation is not allowed: streaming tables are not enabled on serverless notebook compute. " +
      "Use a SQL warehouse or a pipeline.",
    { sqlState: "42601" },
  );
}
