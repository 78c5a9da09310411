/** The operations that add, rename and drop columns. */
import type { Expression } from "../../plan/expression";
import { siteOf, type Environment } from "../environment";
import { analysisError, quoteName, requireDistinctNames } from "../errors";
import { parsed } from "../expressions/analyze";
import { tryOrigin } from "../expressions/origins";
import {
  findColumn,
  isNamed,
  projectedScope,
  referTo,
  renamed,
  type Analyzed,
  type Attribute,
  type Scope,
} from "../scope";
import type { Typed } from "../typed";
import type { RelationOf } from "./analyze";
import { invalidInlineTable } from "./leaves";
import { analyzeItems, itemOf, projectItems, rejectPipeAggregate, type Item } from "./projection";

export function qualified({ columns, hidden }: Scope, qualifier: string[]): Scope {
  const qualify = (column: Attribute): Attribute => ({ ...column, qualifier });
  return { columns: columns.map(qualify), hidden: hidden?.filter((column) => !column.needsQualifier).map(qualify) };
}

export function withNames(scope: Scope, names: string[] | undefined): Scope {
  if (!names) return scope;
  if (names.length !== scope.columns.length) {
    throw analysisError(
      "ASSIGNMENT_ARITY_MISMATCH",
      "42802",
      `The number of columns or variables assigned or aliased: ${names.length} does not match the number of source expressions: ${scope.columns.length}.`,
    );
  }
  return { columns: scope.columns.map((column, i) => renamed(column, names[i])) };
}

export function analyzeAlias(node: RelationOf<"alias">, { plan, scope }: Analyzed, env: Environment): Analyzed {
  const { input, columns } = node;
  if (columns && columns.length > 0 && columns.length !== scope.columns.length && input.kind === "tableFunction") {
    throw analysisError(
      "NUM_TABLE_VALUE_ALIASES_MISMATCH",
      "42826",
      `Number of given aliases does not match number of output columns. Function name: ${quoteName(input.name)}; number of aliases: ${columns.length}; number of output columns: ${scope.columns.length}.`,
    );
  }
  if (columns && columns.length !== scope.columns.length && input.kind === "values") {
    throw invalidInlineTable(
      "NUM_COLUMNS_MISMATCH",
      `Inline table expected ${columns.length} columns but found ${scope.columns.length} columns in row 0.`,
    );
  }
  // Only an alias of the source itself keeps its hidden columns.
  const visible = plan.kind === "scan" && !scope.below ? scope : { columns: scope.columns };
  const separate = columns?.length ? withOwnIds({ plan, scope: visible }, env) : { plan, scope: visible };
  const qualifier = node.schemaName === undefined ? [node.name] : [node.schemaName, node.name];
  return { plan: separate.plan, scope: qualified(withNames(separate.scope, columns), qualifier) };
}

/** Gives a column that is selected twice a second number, so that its copies can be told apart. */
function withOwnIds(input: Analyzed, env: Environment): Analyzed {
  const { columns } = input.scope;
  if (new Set(columns.map(({ id }) => id)).size === columns.length) return input;
  const items = columns.map((column, i) => {
    const isCopy = columns.findIndex(({ id }) => id === column.id) < i;
    return itemOf({ ...referTo(column), isAliased: isCopy }, env);
  });
  return projectItems(input, items, env);
}

export async function analyzeWithColumns(
  node: RelationOf<"withColumns">,
  input: Analyzed,
  env: Environment,
): Promise<Analyzed> {
  requireDistinctNames(node.columns.map(({ name }) => name));
  const aliases = node.columns.map(({ name, value, metadata }): Expression => ({
    kind: "alias",
    child: value,
    names: [name],
    metadata,
  }));
  const added = await analyzeItems(aliases, siteOf(env, input.scope));
  if (node.isPipe) rejectPipeAggregate("SET", added);
  const unused = new Set(added);
  const items = input.scope.columns.map((column): Item => {
    const replacement = added[node.columns.findIndex(({ name }) => isNamed(column, name))];
    if (!replacement) return { id: column.id, value: referTo(column) };
    return unused.delete(replacement) ? replacement : { ...replacement, id: env.newId() };
  });
  return projectItems(input, [...items, ...unused], env);
}

export function analyzeRenameColumns({ renames }: RelationOf<"renameColumns">, { plan, scope }: Analyzed): Analyzed {
  const columns = renames.reduce(
    (before, [from, to]) => before.map((column) => (isNamed(column, from) ? renamed(column, to) : column)),
    scope.columns,
  );
  return { plan, scope: projectedScope(scope, columns) };
}

export function analyzeDrop(node: RelationOf<"drop">, { plan, scope }: Analyzed, env: Environment): Analyzed {
  const dropped = new Set<Attribute>();
  for (const target of node.columns) {
    const value = typeof target === "string" ? undefined : findDropped(parsed(target), scope, env);
    const isTarget = (column: Attribute): boolean =>
      typeof target === "string" ? isNamed(column, target) : value?.kind === "reference" && value.id === column.id;
    scope.columns.filter(isTarget).forEach((column) => dropped.add(column));
  }
  return {
    plan,
    scope: projectedScope(
      scope,
      scope.columns.filter((column) => !dropped.has(column)),
    ),
  };
}

/** Dropping a column that is not there does nothing. */
function findDropped(node: Expression, scope: Scope, env: Environment): Typed | undefined {
  if (node.kind !== "column") return undefined;
  if (node.origin !== undefined) return tryOrigin(node.parts, node.origin, siteOf(env, scope), true);
  const match = findColumn(scope, node.parts);
  return match?.path.length === 0 ? referTo(match.column) : undefined;
}

export function analyzeToDF({ names }: RelationOf<"toDF">, input: Analyzed, env: Environment): Analyzed {
  const { plan, scope } = withOwnIds(input, env);
  return { plan, scope: projectedScope(scope, withNames(scope, names).columns) };
}

export function analyzeCheckpoint({ origins }: RelationOf<"checkpoint">, { plan, scope }: Analyzed): Analyzed {
  return { plan, scope: { columns: scope.columns.map((column, i) => ({ ...column, ...origins[i] })) } };
}
