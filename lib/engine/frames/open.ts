/** The first plan of a DataFrame: a read, a table, or the result of a statement. */
import type { Context } from "@/lib/session/context";
import { parseTable } from "@/lib/sql/parser/parse";
import type { Relation } from "@/lib/sql/plan/relation";
import type { Statement } from "@/lib/sql/plan/statement";
import { describe } from "@/lib/sql/query";
import type { Variables } from "@/lib/sql/session";
import { structOf, type StructType } from "@/lib/sql/types/data-type";
import { execute } from "../execute";
import { bindNames, pinReads } from "./bind";

export interface Analysis {
  schema: StructType;
  isStreaming: boolean;
}

export interface OpenedFrame {
  relation: Relation;
  /** Absent where serverless compute leaves it for later. */
  analysis?: Analysis;
}

/** Serverless compute looks at a DataFrame's names each time it is used; classic compute, when it is built. */
export const isEager = ({ session }: Context): boolean => session.compute === "classic";

/** The variables that a DataFrame built now keeps for life, if there are any. */
export function keptVariables(context: Context): Variables | undefined {
  const { variables } = context.session;
  return isEager(context) && Object.keys(variables).length > 0 ? variables : undefined;
}

export const withVariables = (context: Context, relation: Relation): Relation => ({
  variables: keptVariables(context),
  ...relation,
});

export async function openFrame(
  context: Context,
  relation: Relation,
  isChecked = isEager(context),
): Promise<OpenedFrame> {
  if (relation.kind === "table" && typeof relation.name === "string") {
    const { name, asOf } = parseTable(relation.name);
    Object.assign(relation, { name, asOf });
  }
  await pinReads(context, relation);
  const analysis = isChecked ? await describe(context, relation) : undefined;
  return {
    relation: isEager(context) ? withVariables(context, bindNames(context.session, relation)) : relation,
    analysis,
  };
}

export async function openResult(context: Context, statement: Statement): Promise<OpenedFrame> {
  const relation = await execute(context, statement);
  if (relation) return openFrame(context, relation, statement.kind === "query");
  const schema = structOf([]);
  return { relation: { kind: "local", schema, rows: [] }, analysis: { schema, isStreaming: false } };
}
