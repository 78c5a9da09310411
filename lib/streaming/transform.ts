/** From one batch's input to the rows for the sink, by way of whatever earlier batches left in the state. */
import type { Json } from "@/lib/common/json";
import type { Context } from "@/lib/session/context";
import type { Plan } from "@/lib/sql/analyzer/typed-plan";
import type { Relation } from "@/lib/sql/plan/relation";
import { analyze, replacing, stage, type Query } from "@/lib/sql/query";
import type { FileChange } from "@/lib/storage/file-store";
import type { Checkpoint } from "./checkpoint";
import type { InputRows } from "./input";
import { streamingNodes } from "./query-shape";
import type { OutputMode } from "./sinks/sink";
import { isStateful, operatorFor, type Operator } from "./state/operators";
import { checkStateLayout, StateStore } from "./state/state-store";
import type { StreamingQuery } from "./streaming-query";

export interface BatchRows {
  context: Context;
  rows: Relation;
  /** The state that this batch adds, to be stored with its commit. */
  records: FileChange[];
}

export class Transform {
  /** `stateOperators` of the newest batch. */
  stateProgress: Json[] = [];
  private stores?: StateStore[];
  private scratchTables: string[] = [];

  constructor(
    private readonly context: Context,
    private readonly query: StreamingQuery,
    private readonly checkpoint: Checkpoint,
    private readonly outputMode: OutputMode,
  ) {}

  async apply(batchId: number, inputs: InputRows[]): Promise<BatchRows> {
    const { relation, shape } = this.query;
    const context = this.query.withSources(
      this.context,
      inputs.map((input) => input.source),
    );
    const query = shape.isStateful ? await analyze(context, relation) : undefined;
    const operators = query ? [...streamingNodes(query.plan)].filter(isStateful).map(operatorFor) : [];
    const records = this.stores ? [] : await this.openState(operators, batchId);
    if (!query) return { context, rows: relation, records };

    const replacements = new Map<Plan, Plan>();
    const current = (part: Query): Query => replacing(part, (node) => replacements.get(node));
    this.stateProgress = [];
    for (const [index, operator] of operators.entries()) {
      const store = (this.stores ?? [])[index];
      const fresh = await this.staged(context, current(operator.input));
      const step = operator.run(context.db, fresh.table, store.table, this.outputMode);
      replacements.set(operator.node, step.replacement);
      records.push(store.add(batchId, step.added));
      this.stateProgress.push(operator.progress(context.db, fresh.table, store.table));
    }
    return { context, rows: await this.staged(context, current(query)), records };
  }

  endBatch(): void {
    for (const table of this.scratchTables.splice(0)) this.context.db.drop(table);
  }

  close(): void {
    for (const store of this.stores?.splice(0) ?? []) store.close();
  }

  private async openState(operators: Operator[], batchId: number): Promise<FileChange[]> {
    const folder = `${this.checkpoint.path}/state`;
    const records = await checkStateLayout(this.context.files, folder, operators, batchId);
    this.stores = [];
    for (const [index, { stateSchema }] of operators.entries()) {
      const store = new StateStore(this.context, `${folder}/${index}`, stateSchema);
      this.stores.push(store);
      await store.restore(batchId);
    }
    return records;
  }

  private async staged(context: Context, query: Query): ReturnType<typeof stage> {
    const staged = await stage(context, query);
    this.scratchTables.push(staged.table);
    return staged;
  }
}
