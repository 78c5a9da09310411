/** Python UDFs, and functions made by CREATE FUNCTION. */
import { limitExceeded, LIMITS } from "@/lib/common/limits";
import { parseExpression, parseName, parseQuery, resolveTypeSpec } from "../../parser/parse";
import type { Call, Expression, PythonUdf } from "../../plan/expression";
import type { SqlFunction } from "../../session";
import { sameName } from "../../types/data-type";
import { rejectNestedGenerator } from "../checks";
import { siteOf, type Environment, type Site } from "../environment";
import { analysisError, quoteName, unknownParameter } from "../errors";
import { idsOf, type Attribute } from "../scope";
import { findKind, mapChildren, type Typed } from "../typed";
import { analyzeOperand, type ExpressionOf } from "./analyze";
import { castModeOf, coerce, writtenCast } from "./casts";
import { requireArity } from "./special-forms";
import { analyzeList } from "./stars";

export async function analyzePythonUdf(
  { udf, args }: Pick<ExpressionOf<"pythonUdf">, "udf" | "args">,
  site: Site,
): Promise<Typed> {
  const children = await analyzeList(args, site);
  children.forEach(rejectNestedGenerator);
  const { keywords = [] } = udf;
  const positional = children.length - keywords.length;
  const labels = children.map(({ label }, i) => (i < positional ? label : `${keywords[i - positional]} => ${label}`));
  const label = `${udf.name}(${labels.join(", ")})`;
  return { kind: "pythonUdf", udf, type: resolveTypeSpec(udf.returnType), nullable: true, label, children };
}

export function findCatalogFunction(name: string, { env: { context } }: Site): Promise<SqlFunction | undefined> {
  return context.findFunction(parseName(name), context);
}

export async function callUserFunction(callee: SqlFunction | PythonUdf, node: Call, site: Site): Promise<Typed> {
  if ("callback" in callee) {
    const { args, namedArgs = {} } = node;
    return analyzePythonUdf(
      { udf: { ...callee, keywords: Object.keys(namedArgs) }, args: [...args, ...Object.values(namedArgs)] },
      site,
    );
  }
  if (callee.table) {
    const text = `${quoteName(parseName(node.name))} appears as a scalar expression here, but the function was defined as a table function. Move the call into the FROM clause.`;
    throw analysisError("NOT_A_SCALAR_FUNCTION", "42887", text);
  }
  const { env } = site;
  const args = await analyzeUserArguments(callee, node, site);
  const values = args.map((arg, i) => coerce(arg, callee.parameters[i].type, env));
  const qualifier = parseName(node.name).slice(-1);
  const columns = callee.parameters.map(({ name, type }, i): Attribute => ({
    id: env.newId(),
    name,
    type,
    nullable: values[i].nullable,
    qualifier,
  }));
  const inside = { ...siteOf(enter(`function ${node.name.toLowerCase()}`, env), { columns }), isFunctionBody: true };
  const body = await analyzeOperand(parseBody(callee.bodyText), inside);
  const result = callee.returnType ? coerce(body, callee.returnType, env) : body;
  const written = args.slice(0, node.args.length + Object.keys(node.namedArgs ?? {}).length);
  const names = { label: `${node.name}(${written.map(({ label }) => label).join(", ")})`, nullable: result.nullable };
  if (findKind(result, "subquery")) {
    return { kind: "let", ids: idsOf(columns), type: result.type, children: [...values, result], ...names };
  }
  const inline = (each: Typed): Typed =>
    (each.kind === "reference" && values[columns.findIndex(({ id }) => id === each.id)]) || mapChildren(each, inline);
  const inlined = inline(result);
  return { kind: "cast", mode: castModeOf(env), type: inlined.type, children: [inlined], ...names };
}

/** One for each parameter, in their order. */
export async function analyzeUserArguments(callee: SqlFunction, node: Call, site: Site): Promise<Typed[]> {
  const args: Typed[] = [];
  for (const [i, arg] of argumentsInOrder(callee, node).entries()) {
    args.push(await analyzeOperand(arg, site));
    // Checks that the argument can become the parameter's type.
    writtenCast(args[i], callee.parameters[i].type, castModeOf(site.env));
  }
  return args;
}

function parseBody(text: string): Expression {
  return /^\s*(select|with)\b/i.test(text)
    ? { kind: "scalarSubquery", query: parseQuery(text) }
    : parseExpression(text);
}

/** The environment inside a view or a function, which sees nothing of the query that uses it. */
export function enter(name: string, env: Environment): Environment {
  if (env.expanding.length >= LIMITS.sqlDepth) {
    throw limitExceeded(`The nesting of ${name}, which may refer to itself,`, `${LIMITS.sqlDepth} levels`);
  }
  return { ...env, outer: undefined, commonTables: new Map(), expanding: [...env.expanding, name] };
}

function argumentsInOrder({ parameters }: SqlFunction, node: Call): Expression[] {
  const named = Object.entries(node.namedArgs ?? {});
  const required = parameters.filter(({ defaultText }) => defaultText === undefined).length;
  requireArity(node, named.length > 0 ? 0 : required, parameters.length);
  const routine = quoteName(parseName(node.name));
  for (const [name] of named) {
    const index = parameters.findIndex((parameter) => sameName(parameter.name, name));
    if (index < 0) throw unknownParameter(parseName(node.name), name);
    if (index < node.args.length) {
      throw analysisError(
        "DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.BOTH_POSITIONAL_AND_NAMED",
        "4274K",
        `Call to routine ${routine} is invalid because it includes multiple argument assignments to the same parameter name ${quoteName(name)}.`,
      );
    }
  }
  return parameters.map(({ name, defaultText }, i) => {
    const given = node.args[i] ?? named.find(([candidate]) => sameName(candidate, name))?.[1];
    if (given) return given;
    if (defaultText !== undefined) return parseExpression(defaultText);
    throw analysisError(
      "REQUIRED_PARAMETER_NOT_FOUND",
      "4274K",
      `Cannot invoke routine ${routine} because the parameter named ${quoteName(name)} is required, but the routine call did not supply a value.`,
    );
  });
}
