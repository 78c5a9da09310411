import { notSupported } from "@/lib/common/errors";
import { call } from "../../plan/build";
import { hasJvm } from "../../session";
import { sameName } from "../../types/data-type";
import { parseColumnName } from "../column-name";
import type { Environment, Site } from "../environment";
import { analysisError, unresolvedColumn } from "../errors";
import { findColumn, fullNameOf, referTo, type Match, type Scope } from "../scope";
import type { Typed } from "../typed";
import { aliased, analyzeExpression, type ExpressionOf } from "./analyze";
import { extractField } from "./fields";
import { findByOrigin } from "./origins";
import { findVariable } from "./variables";

/** The functions that SQL lets you call without parentheses. */
const BARE_FUNCTIONS = new Map([
  ["current_date", "current_date"],
  ["current_timestamp", "current_timestamp"],
  ["current_user", "current_user"],
  ["session_user", "current_user"],
  ["user", "current_user"],
  ["grouping__id", "grouping_id"],
]);

export async function analyzeColumn({ parts, origin }: ExpressionOf<"column">, site: Site): Promise<Typed> {
  const found =
    origin === undefined ? findInSite(site, (scope) => findColumn(scope, parts)) : findByOrigin(parts, origin, site);
  // Classic Spark resolves `df["s.a"]` at once, to `s.a AS a`.
  const isOwnField = origin !== undefined && found?.kind === "field" && hasJvm(site.env.context.session);
  if (found) return isOwnField ? aliased(found, parts[parts.length - 1]) : found;
  if (parts.length === 1 && sameName(parts[0], "current_time")) throw notSupported("the TIME type");
  const bare = parts.length === 1 ? BARE_FUNCTIONS.get(parts[0].toLowerCase()) : undefined;
  if (bare) {
    const value = await analyzeExpression(call(bare), site);
    return bare === "grouping_id" ? { ...value, name: parts[0] } : value;
  }
  const variable = findVariable(parts, site.env);
  if (variable) return variable;
  // Spark offers equally close names in the order of their characters.
  const columns = [...(site.scopes[0]?.columns ?? [])].sort(
    (a, b) => Number(a.name > b.name) - Number(a.name < b.name),
  );
  throw unresolvedIn({ columns }, parts);
}

export function unresolvedIn(scope: Scope | undefined, parts: string[]): Error {
  return unresolvedColumn(parts, scope?.columns.map(fullNameOf) ?? []);
}

/** Searches the lambdas' parameters, the site's scopes, and then the query just around it. */
export function findInSite(site: Site, find: (scope: Scope) => Match | undefined, level = 0): Typed | undefined {
  for (const scope of level <= 1 || site.isFunctionBody ? [...(site.lambdas ?? []), ...site.scopes] : []) {
    const match = find(scope);
    if (match) return valueOf(match, site.env);
  }
  const { outer } = site.env;
  const value = outer && findInSite(outer.site, find, level + 1);
  return value && asOuter(value, outer.used);
}

function asOuter(node: Typed, used: Typed[]): Typed {
  if (node.kind === "lateralAlias") return asOuter(node.children[0], used);
  if (node.kind === "reference") {
    used.push(node);
    return {
      ...node,
      isOuter: true,
      label: `outer(${node.attribute ? fullNameOf(node.attribute).join(".") : node.label})`,
    };
  }
  const whole: Typed = node.kind === "field" ? { ...node, column: undefined } : node;
  return { ...whole, children: node.children.map((child) => asOuter(child, used)) };
}

function valueOf({ column, name, path }: Match, env: Environment): Typed {
  const value = path.reduce((parent, field) => extractField(parent, field, env), referTo(column, name));
  return path.length > 0 ? { ...value, name: path[path.length - 1] } : value;
}

/** A column that a DataFrame method names with a string. */
export function namedColumn(scope: Scope, text: string, env: Environment): Typed {
  const parts = parseColumnName(text);
  const match = findColumn(scope, parts);
  if (!match) throw unresolvedIn({ columns: scope.columns.map((column) => ({ ...column, qualifier: [] })) }, parts);
  return valueOf(match, env);
}

export function missingAmong(name: string, scope: Scope): Error {
  return analysisError(
    "_LEGACY_ERROR_TEMP_1201",
    undefined,
    `Cannot resolve column name "${name}" among (${scope.columns.map((column) => column.name).join(", ")}).`,
  );
}
