/** `CONSTRAINT … EXPECT`: each batch's rows are counted against every condition, then kept, dropped or refused. */
import { sparkError } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import { nodesOf } from "@/lib/sql/analyzer/typed-plan";
import { call, filter, lit, localRelation, project, star } from "@/lib/sql/plan/build";
import type { Expression } from "@/lib/sql/plan/expression";
import type { Relation } from "@/lib/sql/plan/relation";
import type { Expectation } from "@/lib/sql/plan/statement";
import { analyze, collect, stage } from "@/lib/sql/query";
import { field, LONG, STRING, structOf, type StructType } from "@/lib/sql/types/data-type";
import type { Sink } from "@/lib/streaming/sinks/sink";
import type { TableSink } from "@/lib/streaming/sinks/table-sink";

const REPORT = structOf([
  field("expectation", STRING, false),
  field("on_violation", STRING, false),
  field("passed_records", LONG, false),
  field("failed_records", LONG, false),
]);
const ACTIONS = { keep: "WARN", drop: "DROP ROW", fail: "FAIL UPDATE" };

/** A condition that is null has not been met. */
const isMet = ({ condition }: Expectation): Expression => call("<=>", condition, lit(true));
const isViolated = (expectation: Expectation): Expression => call("not", isMet(expectation));

export async function checkExpectations(
  context: Context,
  expectations: Expectation[],
  schema: StructType,
): Promise<void> {
  for (const { name, condition, text } of expectations) {
    const { plan } = await analyze(context, filter(localRelation(schema, []), condition));
    if (nodesOf(plan).some(({ kind }) => kind === "subquery")) {
      throw sparkError("INVALID_EXPECTATION", `The expectation ${name} may not hold a subquery: ${text}`, {
        sqlState: "42K0E",
      });
    }
  }
}

export class Expectations {
  private rows = 0n;
  private readonly failed: bigint[];

  constructor(
    private readonly list: Expectation[],
    private readonly tableName: string,
  ) {
    this.failed = list.map(() => 0n);
  }

  /** The counts of this refresh, when there are expectations. */
  report(): Relation | undefined {
    const rows = this.list.map(({ name, onViolation }, i) => [
      name,
      ACTIONS[onViolation],
      this.rows - this.failed[i],
      this.failed[i],
    ]);
    return rows.length > 0 ? localRelation(REPORT, rows) : undefined;
  }

  around(sink: TableSink): Sink {
    if (this.list.length === 0) return sink;
    return {
      ...sink,
      addBatch: async (batch) => {
        const { context } = batch;
        const staged = await stage(context, await analyze(context, batch.rows));
        try {
          const metrics = await this.count(context, staged);
          const dropping = this.list.filter(({ onViolation }) => onViolation === "drop");
          const rows = dropping.reduce<Relation>((kept, each) => filter(kept, isMet(each)), staged);
          return await sink.addBatch({ ...batch, rows }, metrics);
        } finally {
          context.db.drop(staged.table);
        }
      },
    };
  }

  /** Returns the batch's counts, for the table's history. */
  private async count(context: Context, rows: Relation): Promise<Record<string, number>> {
    const items = [call("count", star()), ...this.list.map((each) => call("count_if", isViolated(each)))];
    const [[total, ...failed]] = (await collect(
      context,
      await analyze(context, { kind: "select", from: rows, items }),
    )) as bigint[][];
    const fatal = this.list.find(({ onViolation }, i) => onViolation === "fail" && failed[i] > 0n);
    if (fatal) await this.refuse(context, rows, fatal);
    this.rows += total;
    failed.forEach((count, i) => (this.failed[i] += count));
    return Object.fromEntries(
      this.list.flatMap(({ name }, i) => [
        [`expectations.${name}.passedRecords`, Number(total - failed[i])],
        [`expectations.${name}.failedRecords`, Number(failed[i])],
      ]),
    );
  }

  private async refuse(context: Context, rows: Relation, expectation: Expectation): Promise<never> {
    const asJson = project(filter(rows, isViolated(expectation)), [call("to_json", call("struct", star()))]);
    const [[example]] = await collect(context, await analyze(context, asJson), 1);
    throw sparkError(
      "EXPECTATION_VIOLATION.VERBOSITY_ALL",
      `Flow '${this.tableName}' failed to meet the expectation. Violated expectations: '${expectation.name}'. ` +
        `Output record: '${String(example)}'.`,
      { exception: "SparkRuntimeException", sqlState: "22000" },
    );
  }
}
