/** A query over streams. Each micro-batch runs it as a batch query, with that batch's rows at its streaming leaves. */
import { sparkError } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import type { ExternalRelation, Relation } from "@/lib/sql/plan/relation";
import { analyze } from "@/lib/sql/query";
import type { Source } from "@/lib/sql/source";
import type { StructType } from "@/lib/sql/types/data-type";
import type { FindInput, StreamInput } from "./input";
import { shapeOf, type QueryShape } from "./query-shape";

export interface StreamingQuery {
  relation: Relation;
  schema: StructType;
  shape: QueryShape;
  inputs: StreamInput[];
  /** A context in which each streaming leaf reads the source at the same place as its input. */
  withSources(context: Context, sources: Source[]): Context;
}

/** A leaf that occurs twice, as in a union with itself, is one input. */
const keyOf = (leaf: ExternalRelation): string =>
  JSON.stringify(leaf, (name, value: unknown) =>
    name === "position" && typeof value === "object" ? undefined : value,
  );

export async function analyzeStream(
  context: Context,
  relation: Relation,
  findInput: FindInput,
): Promise<StreamingQuery> {
  const inputs = new Map<string, StreamInput>();
  const finding = withStreams(context, async (leaf, within) => {
    const input = inputs.get(keyOf(leaf)) ?? (await findInput(leaf, within));
    inputs.set(keyOf(leaf), input);
    return withoutRows(input);
  });
  const query = await analyze(finding, relation);
  if (!query.isStreaming) {
    throw sparkError("WRITE_STREAM_NOT_ALLOWED", "`writeStream` can be called only on streaming Dataset/DataFrame.", {
      sqlState: "42601",
    });
  }
  const keys = [...inputs.keys()];
  return {
    relation,
    schema: query.schema,
    shape: shapeOf(query),
    inputs: [...inputs.values()],
    withSources: (running, sources) =>
      withStreams(running, async (leaf) => {
        const index = keys.indexOf(keyOf(leaf));
        const { qualifier } = [...inputs.values()][index].columns;
        return { ...sources[index], qualifier };
      }),
  };
}

function withStreams(
  context: Context,
  resolveStream: (leaf: ExternalRelation, context: Context) => Promise<Source>,
): Context {
  return {
    ...context,
    renewsSeeds: true,
    resolve: (leaf, within) => (leaf.isStreaming ? resolveStream(leaf, within) : context.resolve(leaf, within)),
  };
}

/** An input outside any batch: it can be described, but not read. */
export function withoutRows({ columns }: StreamInput): Source {
  return {
    ...columns,
    scan: () => Promise.reject(new Error("A stream was scanned outside a micro-batch.")),
  };
}
