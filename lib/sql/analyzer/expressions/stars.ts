/** `*`, `table.*`, `struct.*`, `* EXCEPT (…)` and `colRegex`. */
import { illegalArgument, SparkError } from "@/lib/common/errors";
import { javaRegex } from "../../functions/regex/java-regex";
import type { Expression } from "../../plan/expression";
import { hasJvm } from "../../session";
import { sameName } from "../../types/data-type";
import type { Environment, Site } from "../environment";
import { analysisError, placed, quoteName, quoteNames, quoteType } from "../errors";
import { EMPTY_SCOPE, findColumn, hasQualifier, referTo } from "../scope";
import { standingFor, type Typed } from "../typed";
import { aliased, analyzeExpression, parsed, type ExpressionOf } from "./analyze";
import { findInSite, unresolvedIn } from "./columns";
import { extractField, fieldAt, fieldsOf, structFrom } from "./fields";
import { findByOrigin, frameScope } from "./origins";

type Star = ExpressionOf<"star" | "columnPattern">;

export const isStar = (node: Expression): node is Star => node.kind === "star" || node.kind === "columnPattern";

/** Analyzes expressions among which a star stands for many. */
export async function analyzeList(nodes: Expression[], site: Site): Promise<Typed[]> {
  const values: Typed[] = [];
  for (const node of nodes.map(parsed)) {
    if (isStar(node)) values.push(...expandStar(node, site));
    else values.push(await analyzeExpression(node, site));
  }
  return values;
}

export function analyzeLoneStar(node: Star, site: Site): Typed {
  const values = expandStar(node, site);
  if (values.length === 1) return values[0];
  throw misplacedStar();
}

export function misplacedStar(): Error {
  return analysisError("INVALID_USAGE_OF_STAR_OR_REGEX", "42000", "Invalid usage of '*' in this expression.");
}

export function expandStar(node: Star, site: Site): Typed[] {
  if (node.kind === "columnPattern") return matching(node, site);
  try {
    const values = valuesOf(node, site);
    return node.except ? without(values, node.except, site.env) : values;
  } catch (error) {
    throw placed(error, node.position);
  }
}

function matching({ pattern, qualifier }: ExpressionOf<"columnPattern">, site: Site): Typed[] {
  const [scope = EMPTY_SCOPE] = site.scopes;
  const whole = wholeNamePattern(pattern);
  return scope.columns
    .filter((column) => column.name.search(whole) >= 0 && hasQualifier(column, qualifier ? [qualifier] : []))
    .map((column) => referTo(column));
}

function wholeNamePattern(pattern: string): RegExp {
  try {
    return javaRegex(`(?i)\\A(?:${pattern})\\z`).expression;
  } catch (error) {
    const isInvalid = error instanceof SparkError && error.condition === "INVALID_PARAMETER_VALUE.PATTERN";
    throw isInvalid ? illegalArgument(`The pattern of colRegex is not valid: ${pattern}`) : error;
  }
}

function valuesOf({ qualifier, origin }: ExpressionOf<"star">, site: Site): Typed[] {
  const [scope = EMPTY_SCOPE] = site.scopes;
  if (!qualifier) {
    const own = origin === undefined ? undefined : frameScope(origin, site.env);
    if (!own || origin === undefined) return scope.columns.map((column) => referTo(column));
    const isWhole = own.columns.map(({ id }) => id).join() === scope.columns.map(({ id }) => id).join();
    // Classic Spark does not check `df["*"]` for ambiguity in a self-join.
    const takeFirst = hasJvm(site.env.context.session);
    return own.columns.map((column) =>
      isWhole ? referTo(column) : findByOrigin([column.name], origin, site, takeFirst),
    );
  }
  const keys = scope.hidden?.filter((column) => column.needsQualifier) ?? [];
  const columns = [...keys, ...scope.columns].filter((column) => hasQualifier(column, qualifier));
  if (columns.length > 0) return columns.map((column) => referTo({ ...column, needsQualifier: false }));

  const struct =
    origin === undefined
      ? findInSite({ ...site, lambdas: [] }, (each) => findColumn(each, qualifier))
      : findByOrigin(qualifier, origin, site);
  if (!struct) {
    throw analysisError(
      "CANNOT_RESOLVE_STAR_EXPAND",
      "42704",
      `Cannot resolve ${quoteName(qualifier)}.* given input columns ${quoteNames(scope.columns)}. Please check that the specified table or struct exists and is accessible in the input columns.`,
    );
  }
  if (struct.type.kind !== "struct") {
    throw analysisError(
      "_LEGACY_ERROR_TEMP_1050",
      undefined,
      `Can only star expand struct data types. Attribute: ${quoteName(qualifier)}; found ${quoteType(struct.type)}.`,
    );
  }
  const parent =
    struct.kind === "field" && !struct.isAliased ? aliased(struct, qualifier[qualifier.length - 1]) : struct;
  return struct.type.fields.map(({ name }, i) => aliased(fieldAt(parent, i), name));
}

function without(values: Typed[], excepted: string[][], env: Environment): Typed[] {
  const columns = values.map((value, id) => ({
    id,
    name: value.name ?? value.label,
    type: value.type,
    nullable: value.nullable,
    qualifier: value.kind === "reference" ? value.attribute?.qualifier : undefined,
  }));
  const matches = excepted.map((parts) => {
    const match = findColumn({ columns }, parts);
    if (!match) throw unresolvedIn({ columns }, parts);
    match.path.reduce((parent, name) => extractField(parent, name, env), values[match.column.id]);
    return match;
  });
  return values.flatMap((value, id) =>
    withoutPaths(
      value,
      matches.filter(({ column }) => column.id === id).map(({ path }) => path),
      env,
    ),
  );
}

function withoutPaths(value: Typed, paths: string[][], env: Environment): Typed[] {
  if (paths.length === 0) return [value];
  if (paths.some((path) => path.length === 0)) {
    if (paths.length === 1) return [];
    throw analysisError(
      "EXCEPT_OVERLAPPING_COLUMNS",
      "42702",
      `Columns in an EXCEPT list must be distinct and non-overlapping, but ${quoteName(value.name ?? value.label)} is there twice.`,
    );
  }
  if (value.type.kind !== "struct") {
    throw analysisError(
      "EXCEPT_NESTED_COLUMN_INVALID_TYPE",
      "428H2",
      `EXCEPT column ${quoteName(value.name ?? value.label)} was resolved and expected to be StructType, but found type ${quoteType(value.type)}.`,
    );
  }
  const kept = fieldsOf(value).flatMap((field) => {
    const inside = paths.filter(([name]) => sameName(name, field.name ?? "")).map((path) => path.slice(1));
    return withoutPaths(field, inside, env);
  });
  return [standingFor(value, structFrom(kept))];
}
