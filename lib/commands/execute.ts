import { exclusively } from "@/lib/catalog/lock";
import { openTable } from "@/lib/catalog/tables";
import { SparkError, sparkError } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import { explain } from "@/lib/sql/explain";
import { mistakeInClauses } from "@/lib/sql/plan/merge-clauses";
import type { Relation } from "@/lib/sql/plan/relation";
import type { Statement, StatementOf } from "@/lib/sql/plan/statement";
import { analyze } from "@/lib/sql/query";
import { cache } from "./cache";
import { insert } from "./change/insert";
import { merge } from "./change/merge";
import { truncate, updateOrDelete } from "./change/update";
import { write } from "./change/write";
import { copyInto } from "./copy-into";
import { alterTable } from "./define/alter-table";
import { createContainer, use } from "./define/containers";
import { cloneTable, createTableCommand } from "./define/create-table";
import { createFunction } from "./define/functions";
import { createMaterializedView, refreshMaterializedView } from "./define/materialized-views";
import { alterView, createView } from "./define/views";
import { describe, describeColumn, describeQuery, lookUpTable } from "./inspect/describe";
import { describeDetail, describeHistory } from "./inspect/history";
import { list, show, showTable } from "./inspect/show";
import { optimize } from "./maintain/optimize";
import { restore } from "./maintain/restore";
import { vacuum } from "./maintain/vacuum";
import { commentOn, drop } from "./objects";
import { resultRows } from "./results";
import { refuseOnServerless } from "./serverless";
import { reset, set } from "./settings";
import { declareVariables, dropVariable, selectInto, setVariables, withoutVariables } from "./variables";
import { createSqlWidget, removeWidget } from "./widgets";

type Result = Promise<Relation | undefined> | Promise<void> | Relation;

/** The statements that a higher layer runs. */
export interface Extensions {
  createStreamingTable(context: Context, statement: StatementOf<"createStreamingTable">): Result;
  refreshStreamingTable(context: Context, statement: StatementOf<"refresh">): Result;
}

/** A query gives its own relation, a command its result rows, and DDL nothing. */
export async function executeStatement(
  context: Context,
  statement: Statement,
  extensions: Extensions,
): Promise<Relation | undefined> {
  try {
    const running = () => run(context, statement, extensions);
    return (await (storesSql(statement) ? withoutVariables(context, running) : running())) ?? undefined;
  } catch (error) {
    throw error instanceof SparkError && error.exception === "AnalysisException" ? error.at(statement.position) : error;
  }
}

/** A MERGE that Python built has not been through the parser. */
function wellFormed(statement: StatementOf<"merge">): StatementOf<"merge"> {
  const mistake = mistakeInClauses(statement, "DELTA_MERGE_MISSING_WHEN");
  if (mistake) throw sparkError(mistake.condition, mistake.text, { sqlState: mistake.sqlState });
  return statement;
}

const STORING_SQL: Statement["kind"][] = ["alterTable", "createMaterializedView", "createStreamingTable", "refresh"];

/** Whether its expressions or its query will run again, in sessions that lack this one's variables. */
const storesSql = (statement: Statement): boolean =>
  STORING_SQL.includes(statement.kind) || (statement.kind === "createTable" && !statement.query);

async function run(context: Context, statement: Statement, extensions: Extensions) {
  switch (statement.kind) {
    case "query":
      return statement.query;
    case "explain":
      return resultRows("plan STRING NOT NULL", [[explain(await analyze(context, statement.query))]]);
    case "use":
      return use(context, statement);
    case "set":
      return set(context, statement);
    case "reset":
      return reset(context, statement);
    case "declareVariables":
      return declareVariables(context, statement);
    case "setVariables":
      return setVariables(context, statement);
    case "selectInto":
      return selectInto(context, statement);
    case "dropVariable":
      return dropVariable(context, statement);
    case "describeColumn":
      return describeColumn(context, statement);
    case "describe":
      return describe(context, statement);
    case "describeHistory":
      return describeHistory(context, statement);
    case "describeDetail":
      return describeDetail(context, statement);
    case "describeQuery":
      return describeQuery(context, statement);
    case "show":
      return show(context, statement);
    case "showTable":
      return showTable(context, statement);
    case "list":
      return list(context, statement);
    case "cache":
      return cache(context, statement);
    case "createWidget":
      return createSqlWidget(context, statement);
    case "removeWidget":
      return removeWidget(context, statement.name);
    case "createStreamingTable":
      return extensions.createStreamingTable(context, statement);
    case "refresh":
      return refresh(context, statement, extensions);
    default:
      return exclusively(context, async (context) => change(context, statement));
  }
}

/** The statements that hold the write lock. */
function change(context: Context, statement: Statement): Result {
  switch (statement.kind) {
    case "createCatalog":
    case "createSchema":
    case "createVolume":
      return createContainer(context, statement);
    case "createTable":
      return createTableCommand(context, statement);
    case "cloneTable":
      return cloneTable(context, statement);
    case "createView":
      return createView(context, statement);
    case "alterView":
      return alterView(context, statement);
    case "createMaterializedView":
      return createMaterializedView(context, statement);
    case "createFunction":
      return createFunction(context, statement);
    case "drop":
      return drop(context, statement);
    case "alterTable":
      return alterTable(context, statement);
    case "comment":
      return commentOn(context, statement);
    case "insert":
      return insert(context, statement);
    case "update":
    case "delete":
      return updateOrDelete(context, statement);
    case "merge":
      return merge(context, wellFormed(statement));
    case "truncate":
      return truncate(context, statement);
    case "restore":
      return restore(context, statement);
    case "optimize":
      return optimize(context, statement);
    case "vacuum":
      return vacuum(context, statement);
    case "copyInto":
      return copyInto(context, statement);
    case "write":
      return write(context, statement);
    default:
      throw new Error(`No command runs ${statement.kind}`);
  }
}

async function refresh(context: Context, statement: StatementOf<"refresh">, extensions: Extensions) {
  const { entry } = await lookUpTable(context, statement.name);
  if (entry?.kind === "streamingTable") return extensions.refreshStreamingTable(context, statement);
  if (entry?.kind !== "materializedView") return refuseOnServerless(context, "REFRESH TABLE");
  return refreshMaterializedView(context, await openTable(context, { table: statement.name }));
}
