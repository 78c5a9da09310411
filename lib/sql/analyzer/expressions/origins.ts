/**
 * Columns taken from a DataFrame, as in `orders["id"]`. In a self-join, classic compute refuses
 * any that may mean the right side, while serverless (Spark Connect) takes the nearest DataFrame.
 */
import type { Call, Expression } from "../../plan/expression";
import type { Database } from "../../runtime/database";
import type { Environment, Site } from "../environment";
import { analysisError, quoteName } from "../errors";
import { allColumnsOf, findColumn, isNamed, type Attribute, type Match, type Scope } from "../scope";
import type { Typed } from "../typed";
import { parsed } from "./analyze";
import { findInSite, unresolvedIn } from "./columns";

const REMEMBERED_FRAMES = 200;

/** A column may come from a DataFrame that is not part of the query, but shares an ancestor with it. */
const recentFrames = new WeakMap<Database, Map<number, Scope>>();

/** Notes that `scope` is what the DataFrame `id` yields. */
export function recordFrame(id: number, scope: Scope, env: Environment): Scope {
  const trace = (column: Attribute, i: number): Attribute =>
    column.lineage ? column : { ...column, lineage: `${id}.${i}` };
  const traced = {
    ...scope,
    columns: scope.columns.map(trace),
    hidden: scope.hidden?.map((column, i) => trace(column, -1 - i)),
  };
  env.frames.set(id, [...(env.frames.get(id) ?? []), { scope: traced, depth: env.depth }]);
  if (env.depth <= 1 || (env.depth <= 2 && !recentFrames.get(env.context.db)?.has(id)))
    remember(id, traced, env.context.db);
  return traced;
}

function remember(id: number, { columns, hidden }: Scope, db: Database): void {
  const frames = recentFrames.get(db) ?? new Map<number, Scope>();
  recentFrames.set(db, frames);
  frames.delete(id);
  frames.set(id, { columns, hidden });
  if (frames.size > REMEMBERED_FRAMES) frames.delete([...frames.keys()][0]);
}

export function frameScope(origin: number, env: Environment): Scope | undefined {
  return env.frames.get(origin)?.[0].scope ?? recentFrames.get(env.context.db)?.get(origin);
}

export function findByOrigin(parts: string[], origin: number, site: Site, takeFirst = false): Typed {
  const value = tryOrigin(parts, origin, site, takeFirst);
  if (value) return value;
  const available = site.scopes[0]?.columns ?? [];
  const name = parts[parts.length - 1];
  if (site.env.context.session.compute === "serverless") {
    throw analysisError(
      "CANNOT_RESOLVE_DATAFRAME_COLUMN",
      "42704",
      `Cannot resolve dataframe column "${name}". It's probably because of illegal references like \`df1.select(df2.col("a"))\`.`,
    );
  }
  const start = `Resolved attribute(s) "${name}" missing from ${available.map((each) => `"${each.name}"`).join(", ")}.`;
  if (!available.some((column) => isNamed(column, name))) {
    throw analysisError("MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_MISSING_FROM_INPUT", "XX000", start);
  }
  throw analysisError(
    "MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_APPEAR_IN_OPERATION",
    "XX000",
    `${start} Attribute(s) with the same name appear in the operation: "${name}". Please check if the right attribute(s) are used.`,
  );
}

export function tryOrigin(parts: string[], origin: number, site: Site, takeFirst = false): Typed | undefined {
  const own = frameScope(origin, site.env);
  if (!own) return undefined;
  const wanted = findColumn(own, parts);
  if (!wanted) throw unresolvedIn(own, parts);
  return findInSite(site, (scope) => findCopy(wanted, origin, scope, site, takeFirst));
}

function findCopy(wanted: Match, origin: number, scope: Scope, site: Site, takeFirst: boolean): Match | undefined {
  const copies = allColumnsOf(scope).filter(({ lineage }) => lineage === wanted.column.lineage);
  if (copies.length === 0) return undefined;
  const shown = copies.filter((copy) => !copy.needsQualifier);
  const isServerless = site.env.context.session.compute === "serverless";
  const rivals = isServerless || shown.length === 0 ? copies : shown;
  if (takeFirst || rivals.every(({ id }) => id === rivals[0].id)) return { ...wanted, column: rivals[0] };

  const owned = (site.env.frames.get(origin) ?? []).flatMap(({ scope: own, depth }) =>
    rivals.filter((copy) => allColumnsOf(own).some(({ id }) => id === copy.id)).map((column) => ({ column, depth })),
  );
  if (isServerless) {
    const [nearest, next] = owned.sort((a, b) => a.depth - b.depth);
    if (nearest && nearest.depth !== next?.depth) return { ...wanted, column: nearest.column };
    throw analysisError(
      "AMBIGUOUS_COLUMN_REFERENCE",
      "42702",
      `Column "${wanted.name}" is ambiguous. It's because you joined several DataFrame together, and some of these DataFrames are the same. ${ADVICE}`,
    );
  }
  if (owned.every(({ column }) => column.id === rivals[0].id)) return { ...wanted, column: rivals[0] };
  throw analysisError(
    "_LEGACY_ERROR_TEMP_1182",
    undefined,
    `Column ${quoteName(wanted.name)} are ambiguous. It's probably because you joined several Datasets together, and some of these Datasets are the same. ${ADVICE}`,
  );
}

const ADVICE =
  'Give each DataFrame a name before joining them, and use it in the columns: df.alias("a").join(df.alias("b"), col("a.id") > col("b.id")).';

/** In a join's condition, `df.id == df.id` compares the left side with the right. */
export function selfJoinOperands(node: Call, site: Site): Typed[] | undefined {
  const { join, env } = site;
  if (!join || (node.name !== "=" && node.name !== "<=>") || node.args.length !== 2) return undefined;
  const operands = node.args.map(parsed);
  const [first, second] = operands.map((operand) => lineageOf(operand, env));
  if (first === undefined || first !== second) return undefined;
  const values = [join.left, join.right].flatMap((scope, i) => {
    const operand = operands[i];
    if (operand.kind !== "column" || operand.origin === undefined) return [];
    return tryOrigin(operand.parts, operand.origin, { env, scopes: [scope] }, true) ?? [];
  });
  return values.length === 2 ? values : undefined;
}

function lineageOf(node: Expression, env: Environment): string | undefined {
  if (node.kind !== "column" || node.origin === undefined) return undefined;
  const scope = frameScope(node.origin, env);
  const match = scope && findColumn(scope, node.parts);
  return match?.path.length === 0 ? match.column.lineage : undefined;
}
