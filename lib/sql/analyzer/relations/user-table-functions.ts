/** Functions made by CREATE FUNCTION … RETURNS TABLE. Each call is its body, with the arguments in place. */
import { notSupported } from "@/lib/common/errors";
import { parseName, parseQuery } from "../../parser/parse";
import type { SqlFunction } from "../../session";
import { sameName, type Field } from "../../types/data-type";
import { siteOf, type Environment } from "../environment";
import { analysisError, quoteName } from "../errors";
import { castModeOf, coerce, writtenCast } from "../expressions/casts";
import { analyzeInner } from "../expressions/subqueries";
import { analyzeUserArguments, enter } from "../expressions/user-functions";
import { referTo, type Analyzed, type Attribute } from "../scope";
import { isVolatile } from "../typed";
import type { RelationOf } from "./analyze";
import { qualified } from "./columns";
import { itemOf, named, projectItems } from "./projection";

export async function callTableFunction(
  callee: SqlFunction,
  node: RelationOf<"tableFunction">,
  env: Environment,
): Promise<Analyzed> {
  const name = parseName(node.name);
  if (!callee.table) {
    const text = `${quoteName(name)} appears as a table function here, but the function was defined as a scalar function. Move the call out of the FROM clause.`;
    throw analysisError("NOT_A_TABLE_FUNCTION", "42887", text);
  }
  const args = await analyzeUserArguments(callee, { ...node, kind: "call" }, siteOf(env));
  if (args.some(isVolatile)) throw notSupported("a random argument of a table function");
  const qualifier = name.slice(-1);
  const columns = callee.parameters.map((parameter, i): Attribute => {
    const value = coerce(args[i], parameter.type, env);
    return { id: env.newId(), name: parameter.name, type: value.type, nullable: value.nullable, qualifier, value };
  });
  const inside = { ...siteOf(enter(`function ${node.name.toLowerCase()}`, env), { columns }), isFunctionBody: true };
  const query = parseQuery(callee.bodyText);
  env.views.push(query);
  const body = await analyzeInner(query, inside);
  const { plan, scope } = returning(callee.table.columns ?? ownColumns(body), body, env);
  return { plan, scope: qualified({ columns: scope.columns }, qualifier) };
}

const invalidFunction = (subclass: string, reason: string): Error =>
  analysisError(`USER_DEFINED_FUNCTIONS.${subclass}`, "42601", `User defined function is invalid: ${reason}`);

function ownColumns({ scope }: Analyzed): Field[] {
  if (!scope.columns.some(({ isUnnamed }) => isUnnamed)) return scope.columns;
  throw invalidFunction(
    "SQL_TABLE_UDF_MISSING_COLUMN_NAMES",
    "every column of the query needs a name, unless RETURNS TABLE lists the columns.",
  );
}

function returning(fields: Field[], body: Analyzed, env: Environment): Analyzed {
  const { columns } = body.scope;
  if (fields.length !== columns.length) {
    throw invalidFunction(
      "RETURN_COLUMN_COUNT_MISMATCH",
      `the RETURN clause gives ${columns.length} columns, but RETURNS TABLE lists ${fields.length}.`,
    );
  }
  const repeated = fields.find(({ name }, i) => fields.findIndex((other) => sameName(other.name, name)) < i);
  if (repeated) {
    const text = `Found duplicate column(s) in the RETURNS clause column list: ${quoteName(repeated.name)}.`;
    throw analysisError("DUPLICATE_ROUTINE_RETURNS_COLUMNS", "42711", text);
  }
  const values = fields.map(({ name, type }, i) =>
    named(writtenCast(referTo(columns[i]), type, castModeOf(env)), name),
  );
  return projectItems(
    body,
    values.map((value) => itemOf(value, env)),
    env,
  );
}
