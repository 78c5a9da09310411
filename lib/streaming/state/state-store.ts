/** An operator's state. `state/0/N.delta` holds the rows that batch N added, in Arrow's format. */
import { tableFromIPC, tableToIPC } from "apache-arrow";
import * as z from "zod";
import { sparkError, type SparkError } from "@/lib/common/errors";
import type { Workspace } from "@/lib/delta/log";
import type { StructType } from "@/lib/sql/types/data-type";
import { simpleString } from "@/lib/sql/types/text";
import type { FileChange, FileStore } from "@/lib/storage/file-store";
import { damagedCheckpoint, readRecord, record } from "../records";
import type { Operator } from "./operators";

export class StateStore {
  readonly table: string;

  constructor(
    private readonly workspace: Workspace,
    private readonly folder: string,
    private readonly schema: StructType,
  ) {
    this.table = workspace.db.createTable(schema);
  }

  /** Takes in what the batches before `batchId` added. */
  async restore(batchId: number): Promise<void> {
    const { db, files } = this.workspace;
    const paths = Array.from({ length: batchId }, (_, id) => this.pathOf(id));
    const missing = paths.find((path) => !files.stat(path));
    if (missing) throw damagedCheckpoint(`${missing} is missing.`);
    const contents = await Promise.all(paths.map((path) => files.read(path)));
    try {
      const [first, ...rest] = contents.map((bytes) => tableFromIPC(bytes));
      if (first) db.insert(this.table, this.schema, first.concat(...rest));
    } catch {
      throw damagedCheckpoint(`The files in ${this.folder} cannot be read.`);
    }
  }

  /** Adds the rows of `sql`, and gives the file that keeps them. */
  add(batchId: number, sql: string): FileChange {
    const { db } = this.workspace;
    const bytes = tableToIPC(db.query(sql), "stream");
    db.execute(`INSERT INTO ${this.table} ${sql}`);
    return { kind: "write", path: this.pathOf(batchId), bytes, overwrite: true };
  }

  close(): void {
    this.workspace.db.drop(this.table);
  }

  private pathOf(batchId: number): string {
    return `${this.folder}/${batchId}.delta`;
  }
}

const layoutShape = z.array(z.object({ operator: z.string(), keys: z.string(), values: z.string() }));

/** Refuses state that another query left. For a first batch, gives the record that describes this query's. */
export async function checkStateLayout(
  files: FileStore,
  folder: string,
  operators: Operator[],
  batchId: number,
): Promise<FileChange[]> {
  const path = `${folder}/metadata`;
  const layout = operators.map(({ node, keyCount, stateSchema }) => {
    const types = stateSchema.fields.map(({ type }) => simpleString(type));
    return { operator: node.kind, keys: types.slice(0, keyCount).join(", "), values: types.slice(keyCount).join(", ") };
  });
  if (batchId === 0) return layout.length > 0 || files.stat(path) ? [record(path, layout, { overwrite: true })] : [];

  const stored = files.stat(path) ? await readRecord(files, path, layoutShape) : [];
  const [before, now] = [stored, layout].map((each) => each.map(({ operator }) => operator).join(", "));
  if (before !== now) {
    throw mismatch(
      "STREAMING_STATEFUL_OPERATOR_NOT_MATCH_IN_STATE_METADATA",
      "stateful operators",
      before,
      now,
      "42K03",
    );
  }
  for (const [i, { keys, values }] of layout.entries()) {
    if (keys !== stored[i].keys)
      throw mismatch("STATE_STORE_KEY_SCHEMA_NOT_COMPATIBLE", "key schema", stored[i].keys, keys);
    if (values !== stored[i].values)
      throw mismatch("STATE_STORE_VALUE_SCHEMA_NOT_COMPATIBLE", "value schema", stored[i].values, values);
  }
  return [];
}

function mismatch(condition: string, what: string, before: string, now: string, sqlState = "XXKST"): SparkError {
  const text = `The query does not match the state in its checkpoint. Existing ${what}: [${before}]. New ${what}: [${now}].`;
  return sparkError(condition, text, { exception: "SparkException", sqlState });
}
