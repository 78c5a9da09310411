/** SQL functions. The catalog keeps their text, and the analyzer puts it in place of each call. */
import { putEntry, removeEntry } from "@/lib/catalog/entries";
import { exists } from "@/lib/catalog/listing";
import { fullName, quoted, requireSchema } from "@/lib/catalog/names";
import { sparkError, type SparkError } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import { parseExpression, parseName } from "@/lib/sql/parser/parse";
import { cast, localRelation, project } from "@/lib/sql/plan/build";
import type { StatementOf } from "@/lib/sql/plan/statement";
import { analyze } from "@/lib/sql/query";
import { lookUp } from "@/lib/sql/session";
import { field, structOf } from "@/lib/sql/types/data-type";

export async function createFunction(context: Context, statement: StatementOf<"createFunction">): Promise<void> {
  const { session, files } = context;
  const { isTemporary, mode, parameters, returnType, bodyText } = statement;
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
  const body = parseExpression(bodyText);
  const row = localRelation(structOf(parameters.map((each) => field(each.name, each.type))), []);
  const input = { kind: "alias", input: row, name: name[2] } as const;
  await analyze(context, project(input, [returnType ? cast(body, returnType) : body]));
  const definition = { parameters, returnType, bodyText };
  if (isTemporary) session.temporaryFunctions = { ...session.temporaryFunctions, [name[2]]: definition };
  else await files.apply([putEntry("functions", name, { ...definition, createdAt: Date.now() })]);
}

export async function dropFunction(context: Context, { name: given, ifExists }: StatementOf<"drop">): Promise<void> {
  const { session, files } = context;
  const name = fullName(context, "functions", given);
  if (parseName(given).length === 1 && lookUp(session.temporaryFunctions, name[2])) {
    Reflect.deleteProperty(session.temporaryFunctions, name[2]);
  } else if (exists(files, "functions", name)) {
    await files.apply([removeEntry("functions", name)]);
  } else if (!ifExists) {
    throw routineNotFound(name);
  }
}

export function routineNotFound(name: string[]): SparkError {
  const text = `The routine ${quoted(name)} cannot be found. Verify the spelling and correctness of the schema and catalog.`;
  return sparkError("ROUTINE_NOT_FOUND", text, { sqlState: "42883" });
}
