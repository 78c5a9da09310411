import type { Data } from "apache-arrow";
import { notSupported } from "@/lib/common/errors";
import { awaitedLater } from "@/lib/common/promises";
import type { PlanOf } from "../analyzer/typed-plan";
import { tableFromColumns } from "../runtime/arrow-table";
import { readColumn } from "../runtime/arrow-reader";
import { columnName } from "../runtime/physical";
import { field, structOf } from "../types/data-type";
import { select, selectSql, settled, type Block, type Demand } from "./block";
import type { Compilation } from "./compilation";
import { compilePlan, neededWith } from "./compile";
import { compileExpression } from "./expressions";

const BATCH_ROWS = 50_000;

/** Stores the input, sends the arguments to Python in batches, and sets the answers beside their rows. */
export async function compilePythonUdf(
  plan: PlanOf<"pythonUdf">,
  demand: Demand,
  compilation: Compilation,
): Promise<Block> {
  const { id, value } = plan;
  if (!demand.needed.has(id)) return compilePlan(plan.input, demand, compilation);
  if (compilation.correlations > 0) throw notSupported("a Python UDF inside a correlated subquery");
  const { context } = compilation;
  const needed = neededWith(demand.needed, value.children);
  const rows = settled(await compilePlan(plan.input, { ...demand, needed }, compilation));
  const input = compilation.stored(
    demand.limit === undefined ? rows : select(rows, needed, { clauses: `LIMIT ${demand.limit}` }),
  );

  const schema = structOf([field("", value.type)]);
  const answers = context.db.createTable(schema);
  compilation.onRelease(() => context.db.drop(answers));
  const types = value.children.map(({ type }) => type);
  const args = context.db.query(
    selectSql(
      value.children.map((child) => compileExpression(child, compilation)),
      input.from,
    ),
  );
  const send = (start: number): Promise<Data> | undefined => {
    if (start >= args.numRows) return undefined;
    context.checkStopped();
    const batch = args.slice(start, start + BATCH_ROWS);
    const columns = types.flatMap((type, i) => {
      const vector = batch.getChildAt(i);
      return vector ? [readColumn(vector, type)] : [];
    });
    return awaitedLater(
      context.callUdf(value.udf, { types, columns, rowCount: batch.numRows, returnType: value.type }),
    );
  };
  // One batch is always on its way, so that Python works while the engine stores the last answers.
  for (let start = 0, results = send(0); results;) {
    const next = send((start += BATCH_ROWS));
    context.db.insert(answers, schema, tableFromColumns([await results]));
    results = next;
  }
  const paired = { ...input, from: `${input.from} POSITIONAL JOIN ${answers}` };
  return select(paired, demand.needed, { added: [[id, columnName(0)]] });
}
