/** Loads that must put every row into their table once, whichever storage operation fails. */
import { messageOf } from "@/lib/common/errors";
import type { Options } from "@/lib/sql/plan/relation";
import type { CrashStep } from "@/lib/streaming/crash-switch";
import type { Fault } from "./failing-backend";
import { IN, streamLab, type StreamLab } from "./streams";

const HEADER = { header: "true" };
const SMALL_BATCHES = { "cloudFiles.maxFilesPerTrigger": "2" };
const MERGE = (source: string): string =>
  `MERGE INTO bronze USING ${source} AS s ON bronze.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *`;

const declared = async (lab: StreamLab, options?: Options) =>
  lab.cloudFiles({ ...HEADER, ...SMALL_BATCHES, ...options }, "id STRING");

/** Each is what a learner would run again after a failure. */
export const LOADS = {
  autoLoader: async (lab) => lab.load(await declared(lab)),

  fileEvents: async (lab) => lab.load(await declared(lab, { "cloudFiles.useManagedFileEvents": "true" })),

  deduplication: async (lab) => lab.load({ kind: "distinct", input: await declared(lab) }),

  async schemaEvolution(lab): Promise<unknown> {
    const stream = await lab.cloudFiles({ ...SMALL_BATCHES, "cloudFiles.inferColumnTypes": "false" });
    return lab.load(stream, { options: { mergeSchema: "true" } }).catch((error: unknown) => {
      if (!messageOf(error).includes("UNKNOWN_FIELD_EXCEPTION")) throw error;
      return LOADS.schemaEvolution(lab);
    });
  },

  copyInto: (lab) =>
    lab.sql(`CREATE TABLE IF NOT EXISTS bronze; COPY INTO bronze FROM '${IN}' FILEFORMAT = CSV
      FORMAT_OPTIONS ('header' = 'true', 'mergeSchema' = 'true') COPY_OPTIONS ('mergeSchema' = 'true')`),

  async mergeInForeachBatch(lab) {
    await lab.sql("CREATE TABLE IF NOT EXISTS bronze (id STRING)");
    lab.callbacks.set(1, async (batch) => {
      lab.context.session.temporaryViews.batch = batch;
      return (await lab.sql(MERGE("batch"))).length;
    });
    return lab.load(await declared(lab), { target: undefined, foreachBatch: 1 });
  },

  merge: (lab) =>
    lab.sql(`CREATE TABLE IF NOT EXISTS bronze (id STRING);
      ${MERGE(`read_files('${IN}', format => 'csv', header => true, schema => 'id STRING')`)}`),

  streamingTable: (lab) =>
    lab.sql(`CREATE OR REFRESH STREAMING TABLE bronze AS
      SELECT * FROM STREAM read_files('${IN}', format => 'csv', inferColumnTypes => false, maxFilesPerTrigger => 2)`),
} satisfies Record<string, (lab: StreamLab) => Promise<unknown>>;

export type LoadName = keyof typeof LOADS;

export type Step =
  | { kind: "land"; rows: number; addsColumn: boolean }
  | { kind: "load"; fault?: Fault; crashAt?: CrashStep }
  | { kind: "reopen" };

const PROVOKED = /The tab has crashed|LAB_STORAGE_FULL|LAB_SIMULATED_CRASH|Disk full/;

export interface Ending {
  landed: string[];
  loaded: string[];
  /** How many of the armed storage faults were reached. */
  faults: number;
}

/** Plays `steps`, then loads once more on sound storage and opens every version of the table. */
export async function simulate(name: LoadName, steps: Step[]): Promise<Ending> {
  let lab = await streamLab();
  const { backend } = lab;
  const landed: string[] = [];
  const columns = ["id"];
  let faults = 0;

  for (const [index, step] of steps.entries()) {
    if (step.kind === "land") {
      if (step.addsColumn) columns.push(`extra${index}`);
      const ids = Array.from({ length: step.rows }, (_, row) => `${index}-${row}`);
      await lab.land({ [`${index}.csv`]: [columns, ...ids.map((id) => columns.map(() => id))].join("\n") });
      landed.push(...ids);
      continue;
    }
    if (step.kind === "load") {
      await lab.request("armCrash", { step: step.crashAt ?? null });
      backend.fail(step.fault);
      await LOADS[name](lab).catch((error: unknown) => {
        if (!PROVOKED.test(messageOf(error))) throw error;
      });
      const hasCrashed = backend.hasFailed && step.fault?.kind !== "full";
      if (backend.hasFailed) faults++;
      backend.fail(undefined);
      if (!hasCrashed) continue;
    }
    lab = await reopen(lab);
  }

  await lab.request("armCrash", { step: null });
  await LOADS[name](lab);
  const reopened = await reopen(lab);
  for (const [version] of await reopened.sql("DESCRIBE HISTORY bronze")) {
    const hasColumns = !(name === "copyInto" && version === 0);
    if (hasColumns) await reopened.sql(`SELECT * FROM bronze VERSION AS OF ${version}`);
  }
  const loaded = (await reopened.sql("SELECT id FROM bronze")).map(([id]) => String(id));
  discard(reopened);
  return { landed: landed.sort(), loaded: loaded.sort(), faults };
}

function reopen(lab: StreamLab): Promise<StreamLab> {
  discard(lab);
  return streamLab({ backend: lab.backend });
}

/** Test engines share one DuckDB, which thousands of schedules would fill. */
function discard({ context: { db } }: StreamLab): void {
  db.execute(`DROP SCHEMA ${db.query("SELECT current_schema()").getChildAt(0)?.get(0)} CASCADE`);
}
