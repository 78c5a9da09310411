/** SQL functions. The catalog keeps their text, and the analyzer puts it in place of each call. */
import { putEntry, removeEntry } from "@/lib/catalog/entries";
import { exists } from "@/lib/catalog/listing";
import { fullName, quoted, requireSchema } from "@/lib/catalog/names";
import { sparkError, type SparkError } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import { findFunction } from "@/lib/sql/functions/registry";
import { parseExpression, parseName } from "@/lib/sql/parser/parse";
import { aliasRelation, cast, lit, localRelation, project } from "@/lib/sql/plan/build";
import type { Relation } from "@/lib/sql/plan/relation";
import type { StatementOf } from "@/lib/sql/plan/statement";
import { analyze } from "@/lib/sql/query";
import { lookUp, type SqlFunction } from "@/lib/sql/session";
import { field, structOf } from "@/lib/sql/types/data-type";
import { quoteIfNeeded } from "@/lib/sql/types/text";
import { checkNoVariables } from "./views";

export async function createFunction(context: Context, statement: StatementOf<"createFunction">): Promise<void> {
  const { session, files } = context;
  const { isTemporary, mode, parameters, returnType, table, bodyText } = statement;
  const name = fullName(context, "functions", statement.name);
  if (!isTemporary) requireSchema(context, name);
  if (
    mode !== "replace" &&
    (isTemporary ? lookUp(session.temporaryFunctions, name[2]) : exists(files, "functions", name))
  ) {
    if (mode === "ifNotExists") return;
    const text = `Cannot create the routine ${quoted(parseName(statement.name))} because a routine of that name already exists.`;
    throw sparkError("ROUTINE_ALREADY_EXISTS", text, { sqlState: "42723" });
  }
  const definition = { parameters, returnType, table, bodyText };
  const trial = { ...context, session: { ...session, temporaryFunctions: { ...session.temporaryFunctions } } };
  if (table) trial.session.temporaryFunctions[name[2]] = definition;
  const query = trialQuery(name[2], definition);
  await analyze(trial, query);
  if (!isTemporary) await checkNoVariables(trial, name, query);
  if (isTemporary) session.temporaryFunctions = { ...session.temporaryFunctions, [name[2]]: definition };
  else await files.apply([putEntry("functions", name, { ...definition, createdAt: Date.now() })]);
}

/** A query that is valid if the function's body is. */
function trialQuery(name: string, { parameters, returnType, table, bodyText }: SqlFunction): Relation {
  const row = localRelation(structOf(parameters.map((each) => field(each.name, each.type))), []);
  if (table) {
    const args = parameters.map(({ type }) => lit(null, type));
    return { kind: "tableFunction", name: quoteIfNeeded(name), args, namedArgs: {} };
  }
  const body = parseExpression(bodyText);
  return project(aliasRelation(row, name), [returnType ? cast(body, returnType) : body]);
}

export async function dropFunction(context: Context, { name: given, ifExists }: StatementOf<"drop">): Promise<void> {
  const { session, files } = context;
  const name = fullName(context, "functions", given);
  if (parseName(given).length === 1 && lookUp(session.temporaryFunctions, name[2])) {
    Reflect.deleteProperty(session.temporaryFunctions, name[2]);
  } else if (exists(files, "functions", name)) {
    await files.apply([removeEntry("functions", name)]);
  } else if (parseName(given).length === 1 && findFunction(name[2])) {
    throw sparkError("_LEGACY_ERROR_TEMP_1255", `Cannot drop built-in function '${name[2]}'.`);
  } else if (!ifExists) {
    throw routineNotFound(name);
  }
}

function routineNotFound(name: string[]): SparkError {
  const text = `The routine ${quoted(name)} cannot be found. Verify the spelling and correctness of the schema and catalog.`;
  return sparkError("ROUTINE_NOT_FOUND", text, { sqlState: "42883" });
}
