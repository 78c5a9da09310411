import { notSupported } from "@/lib/common/errors";
import type { FunctionDefinition } from "../../functions/definition";
import { findFunction, requireFunction } from "../../functions/registry";
import type { Call, Expression } from "../../plan/expression";
import { isTableFunction, lookUp } from "../../session";
import { BOOLEAN, INT } from "../../types/data-type";
import { readsOuterColumn, rejectNestedGenerator, unsupportedSubquery } from "../checks";
import type { Site } from "../environment";
import { analysisError, quoteExpression, quoteName, unknownParameter } from "../errors";
import { hasQualifier } from "../scope";
import { findKind, type Typed } from "../typed";
import { analyzeEach, analyzeExpression, parsed } from "./analyze";
import { applyFunction, type Applied, type Modifiers } from "./apply";
import { coerce } from "./casts";
import { fieldsOf } from "./fields";
import { analyzeLambda } from "./lambdas";
import { literal } from "./literals";
import { selfJoinOperands } from "./origins";
import { analyzeSortKeys } from "./sort-keys";
import { findSpecialForm } from "./special-forms";
import { analyzeList, isStar } from "./stars";
import { outerAggregate, readsOnlyOuterColumns, underNot } from "./subqueries";
import { callUserFunction, findCatalogFunction } from "./user-functions";

export async function analyzeCall(node: Call, site: Site): Promise<Typed> {
  const value = await analyzeCallee(node, site);
  if (value.kind === "windowFunction") {
    throw analysisError(
      "WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE",
      "42601",
      `Window function ${quoteExpression(value)} requires an OVER clause.`,
    );
  }
  if (node.isRow) {
    const members = fieldsOf(value).map(({ name }, i) => `${name}, ${value.children[i].label}`);
    return { ...value, label: `named_struct(${members.join(", ")})` };
  }
  if (!node.shownAs) return value;
  const shown = await analyzeExpression(node.shownAs.value, site);
  return { ...value, nullable: true, label: `${node.shownAs.name}(${shown.label})` };
}

/** A call that may stand before OVER. */
export async function analyzeCallee(node: Call, site: Site, isWindowed = false): Promise<Typed> {
  const name = node.name.toLowerCase();
  const temporary = lookUp(site.env.context.session.temporaryFunctions, name);
  if (temporary && !isTableFunction(temporary)) return callUserFunction(temporary, node, site);
  const special = findSpecialForm(name);
  if (special) return special(node, site);
  if (!findFunction(name)) {
    const stored = await findCatalogFunction(node.name, site);
    if (stored) return callUserFunction(stored, node, site);
  }
  const definition = requireFunction(node.name);
  const scopes = definition.family === "aggregate" && !isWindowed ? site.aggregateScopes : undefined;
  const usedBefore = site.env.outer?.used.length;
  const value = await analyzeBuiltIn(definition, { ...node, name }, scopes ? { ...site, scopes } : site);
  if (!site.env.outer || value.kind !== "aggregate" || isWindowed || !readsOuterColumn(value)) return value;
  if (!readsOnlyOuterColumns(value)) {
    throw unsupportedSubquery(
      "AGGREGATE_FUNCTION_MIXED_OUTER_LOCAL_REFERENCES",
      `Found an aggregate function in a correlated predicate that has both outer and local references, which is not supported: ${value.label}.`,
    );
  }
  site.env.outer.used.splice(usedBefore ?? 0);
  return outerAggregate(node, site.env.outer);
}

async function analyzeBuiltIn(definition: FunctionDefinition, written: Call, site: Site): Promise<Applied> {
  const node = withCollectionInPlace(written);
  requireKnownSyntax(definition, node);
  const args = selfJoinOperands(node, site) ?? (await analyzeArguments(definition, node, site));
  const modifiers: Modifiers = {
    distinct: node.distinct,
    ignoreNulls: node.ignoreNulls,
    withinGroup: node.withinGroup && (await analyzeSortKeys(node.withinGroup, site)),
    filter: node.filter && (await analyzeAggregateFilter(node.filter, site)),
  };
  const { seed } = node;
  const env = seed !== undefined && site.env.nextSeed ? { ...site.env, nextSeed: () => seed } : site.env;
  return applyFunction(node.name, definition.name === "not" ? args.map(underNot) : args, env, modifiers);
}

async function analyzeArguments(definition: FunctionDefinition, node: Call, site: Site): Promise<Typed[]> {
  const written = node.args.map(parsed);
  if (definition.family === "operator" && definition.name !== "in") return analyzeEach(written, site);
  if (definition.name === "count" && written.length === 1 && !node.distinct && isStar(written[0])) {
    const [star] = written;
    if (star.kind === "star" && !star.qualifier && !star.except) return [literal(1, INT)];
    if (
      star.kind === "star" &&
      site.scopes[0]?.columns.some((column) => hasQualifier(column, star.qualifier ?? [""]))
    ) {
      throw analysisError(
        "_LEGACY_ERROR_TEMP_1021",
        undefined,
        "count(table.*) is not allowed. Please use count(*) or expand the columns manually, e.g. count(col1, col2).",
      );
    }
  }
  const args: Typed[] = [];
  for (const arg of written) {
    if (arg.kind === "lambda" && definition.lambdaParameters)
      args.push(await analyzeLambda(arg, definition, args, site));
    else args.push(...(await analyzeList([arg], site)));
  }
  args.forEach(rejectNestedGenerator);
  return args;
}

/** `explode(collection => …)` and its kin. */
function withCollectionInPlace(node: Call): Call {
  const named = Object.entries(node.namedArgs ?? {});
  if (named.length === 0 || !/^((pos|variant_)?explode|inline)(_outer)?$/.test(node.name)) return node;
  const parameter = /^(inline|variant)/.test(node.name) ? "input" : "collection";
  const [unknown] = named.find(([name]) => name !== parameter) ?? [];
  if (unknown !== undefined) throw unknownParameter(node.name, unknown);
  return { ...node, args: [...node.args, ...named.map(([, value]) => value)], namedArgs: undefined };
}

function requireKnownSyntax({ family }: FunctionDefinition, node: Call): void {
  if (Object.keys(node.namedArgs ?? {}).length > 0) {
    if (node.name === "mask") throw notSupported(`named arguments of ${node.name}`);
    throw analysisError(
      "NAMED_PARAMETERS_NOT_SUPPORTED",
      "4274K",
      `Named parameters are not supported for function ${quoteName(node.name)}; please retry the query with positional arguments to the function call instead.`,
    );
  }
  const clauses = {
    DISTINCT: node.distinct && family !== "aggregate",
    "FILTER CLAUSE": node.filter && family !== "aggregate",
    "WITHIN GROUP (ORDER BY ...)": node.withinGroup && family !== "aggregate",
    "IGNORE NULLS": node.ignoreNulls && family !== "aggregate" && family !== "window",
  };
  const [clause] = Object.entries(clauses).find(([, isMisplaced]) => isMisplaced) ?? [];
  if (clause) {
    throw analysisError(
      "INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX",
      "42000",
      `Invalid SQL syntax: The function ${quoteName(node.name)} does not support ${clause}.`,
    );
  }
}

async function analyzeAggregateFilter(node: Expression, site: Site): Promise<Typed> {
  const filter = await analyzeExpression(node, site);
  const invalid = (subclass: string, reason: string): Error =>
    analysisError(
      `INVALID_AGGREGATE_FILTER.${subclass}`,
      "42903",
      `The FILTER expression ${quoteExpression(filter)} in an aggregate function is invalid. ${reason}`,
    );
  if (filter.type.kind !== "boolean") throw invalid("NOT_BOOLEAN", "Expected a FILTER expression of the BOOLEAN type.");
  if (findKind(filter, "aggregate"))
    throw invalid("CONTAINS_AGGREGATE", "Expected a FILTER expression without an aggregation.");
  if (findKind(filter, "window"))
    throw invalid("CONTAINS_WINDOW_FUNCTION", "Expected a FILTER expression without a window function.");
  return coerce(filter, BOOLEAN, site.env);
}
