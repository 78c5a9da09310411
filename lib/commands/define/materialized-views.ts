/** A materialized view is a Delta table that each refresh fills again from its query. */
import { createTable, storableSchema } from "@/lib/catalog/create-table";
import type { Namespace } from "@/lib/catalog/entries";
import { fullName } from "@/lib/catalog/names";
import type { Table } from "@/lib/catalog/tables";
import { notSupported, sparkError } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import { parseQuery } from "@/lib/sql/parser/parse";
import { filter, limit } from "@/lib/sql/plan/build";
import type { Relation } from "@/lib/sql/plan/relation";
import type { Expectation, StatementOf } from "@/lib/sql/plan/statement";
import { analyze, collect } from "@/lib/sql/query";
import { modernized } from "../pipeline-spellings";
import { whereNot } from "../table-queries";
import { checkNoTemporaryViews, listedSchema, withColumnList } from "./views";

type Definition = Omit<StatementOf<"createMaterializedView">, "query" | "name"> & { namespace: Namespace };

export async function createMaterializedView(
  context: Context,
  { query, name: given, ...statement }: StatementOf<"createMaterializedView">,
): Promise<void> {
  const { catalog, schema } = context.session;
  const name = fullName(context, "tables", given);
  checkNoTemporaryViews(context, name, query);
  await fill(context, name, { ...statement, namespace: { catalog, schema } });
}

export function refreshMaterializedView(context: Context, { name = [], entry }: Table): Promise<void> {
  return fill(context, name, { ...(entry?.definition as unknown as Definition), mode: "replace" });
}

async function fill(outer: Context, name: string[], definition: Definition): Promise<void> {
  if (outer.session.compute === "serverless") {
    throw sparkError(
      "MATERIALIZED_VIEW_OPERATION_NOT_ALLOWED.MV_NOT_ENABLED_ON_SERVERLESS_GENERIC_COMPUTE",
      "The materialized view operation is not allowed on serverless notebook compute. It needs a SQL warehouse or a pipeline.",
      { sqlState: "42601" },
    );
  }
  const { namespace, columns, expectations, mode } = definition;
  if (columns?.some((each) => each.identity ?? each.generatedText ?? each.defaultText))
    throw notSupported("identity, generated and default columns in a materialized view");
  const context = { ...outer, session: { ...outer.session, ...namespace, temporaryViews: {} } };
  const query = modernized(context, parseQuery(definition.queryText));
  const found = storableSchema((await analyze(context, query)).schema);
  const rows = await meetingExpectations(context, withColumnList(query, found, name, columns), expectations);
  await createTable(
    context,
    { table: name },
    {
      ...definition,
      kind: "materializedView",
      mode: mode === "refresh" ? "replace" : mode,
      schema: columns && listedSchema(found, columns),
      rows,
      definition: JSON.parse(JSON.stringify(definition)),
    },
  );
}

async function meetingExpectations(context: Context, rows: Relation, expectations: Expectation[]): Promise<Relation> {
  for (const { name, text, condition, onViolation } of expectations) {
    const violations = await analyze(context, limit(whereNot(rows, condition), 1));
    if (onViolation !== "fail" || (await collect(context, violations)).length === 0) continue;
    const message = `The refresh failed to meet the expectation '${name}' (${text}).`;
    throw sparkError("EXPECTATION_VIOLATION.VERBOSITY_ALL", message, {
      exception: "SparkException",
      sqlState: "22000",
    });
  }
  const dropping = expectations.filter(({ onViolation }) => onViolation === "drop");
  return dropping.reduce((input, { condition }) => filter(input, condition), rows);
}
