/** Select lists: their names, their aliases of one another, and their generators. */
import type { Json } from "@/lib/common/json";
import type { Expression } from "../../plan/expression";
import { rejectCorrelation, requireRowValue } from "../checks";
import { newColumns, siteOf, type Environment, type Site } from "../environment";
import { analysisError, quoteExpression, quoteName, unsupportedFeature } from "../errors";
import { analyzeExpression, parsed } from "../expressions/analyze";
import { analyzeList } from "../expressions/stars";
import { Grouper } from "../grouper";
import { PlanBuilder } from "../lowering";
import { GENERATED_NAME, projectedScope, type Analyzed, type Attribute, type Scope } from "../scope";
import { findKind, findNode, isVolatile, type ColumnId, type Typed } from "../typed";
import type { Definition } from "../typed-plan";
import type { RelationOf } from "./analyze";

export interface Item {
  /** The column that it becomes, unless it is a plain column already. */
  id: ColumnId;
  value: Typed;
  /** The columns of a generator. */
  generated?: Attribute[];
}

export const itemOf = (value: Typed, env: Environment): Item => ({ id: env.newId(), value });

export function named(value: Typed, name: string, metadata?: Record<string, Json>): Typed {
  return { ...value, name, isAliased: true, metadata };
}

export function outputName(value: Typed): string {
  return value.name ?? value.castName ?? value.label;
}

const onlyExtracts = (node: Typed): boolean =>
  node.kind === "reference" ||
  node.kind === "literal" ||
  ((node.kind === "field" || (node.kind === "call" && node.function === "[]")) && node.children.every(onlyExtracts));

/** In SQL and in `agg`, Spark marks a column that it had to name after its expression. */
export function markingGeneratedName(item: Item): Item {
  const { value } = item;
  const isNamed = (value.name ?? value.castName) !== undefined || value.kind === "generator" || onlyExtracts(value);
  return isNamed ? item : { ...item, value: { ...value, metadata: { ...value.metadata, [GENERATED_NAME]: "true" } } };
}

const innerCastName = (value: Typed): string | undefined =>
  value.kind === "cast" ? (value.castName ?? innerCastName(value.children[0])) : undefined;

/** Only a DataFrame's `select` keeps a column's name through a second cast. */
export async function analyzeProject(
  node: RelationOf<"project">,
  input: Analyzed,
  env: Environment,
): Promise<Analyzed> {
  const items = await analyzeItems(node.items, siteOf(env, input.scope));
  const renamed = items.map((item) => ({ ...item, value: { ...item.value, castName: innerCastName(item.value) } }));
  return projectItems(input, renamed, env);
}

export async function project(input: Analyzed, nodes: Expression[], env: Environment): Promise<Analyzed> {
  return projectItems(input, await analyzeItems(nodes, siteOf(env, input.scope)), env);
}

/** A list with an aggregate in it makes one group of all the rows. */
export function projectItems(input: Analyzed, items: Item[], env: Environment): Analyzed {
  if (hasAggregate(items)) return projectGroups(new Grouper(input, [], undefined, env), input.scope, items, env);
  const builder = new PlanBuilder(input.plan, env);
  const columns = addItems(builder, items, env);
  return { plan: builder.plan, scope: projectedScope(input.scope, columns) };
}

export const hasAggregate = (items: { value: Typed }[]): boolean =>
  items.some(({ value }) => findKind(value, "aggregate"));

export function rejectPipeAggregate(operator: string, items: Item[]): void {
  if (!hasAggregate(items)) return;
  const text = `An aggregate function is not allowed in the pipe operator |> ${operator}. Use |> AGGREGATE instead.`;
  throw analysisError("PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION", "0A000", text);
}

export function projectGroups(
  grouper: Grouper,
  input: Scope,
  items: Item[],
  env: Environment,
  having?: () => Typed,
): Analyzed {
  const grouped = items.map((item) => ({ ...item, value: grouper.rewrite(item.value) }));
  grouper.requireRowKeys();
  grouped.forEach(({ value }) => rejectCorrelation(value));
  const builder = new PlanBuilder(grouper.plan, env);
  if (having) builder.filter(having());
  const columns = addItems(builder, grouped, env);
  const hasWindows = items.some(({ value }) => findKind(value, "window"));
  return { plan: builder.plan, scope: { columns, below: input, grouper, hasWindows } };
}

/** Analyzes a select list, in which an item may use the aliases before it. */
export async function analyzeItems(nodes: Expression[], site: Site): Promise<Item[]> {
  const aliases: Scope = { columns: [], isLateral: true };
  const inner = { ...site, scopes: [...site.scopes, aliases] };
  const items: Item[] = [];
  for (const node of nodes.map(parsed)) {
    for (const value of await analyzeList([node], inner)) {
      rejectAliasInWindow(value);
      const item = itemOf(value, site.env);
      if (value.kind === "generator")
        item.generated = generatedColumns(value, node.kind === "alias" ? node.names : [], site.env);
      items.push(item);
      if (value.isAliased) aliases.columns.push(...(item.generated ?? [lateralAlias(item)]));
    }
  }
  return items;
}

function rejectAliasInWindow(value: Typed): void {
  const window = findNode(value, (node) => node.kind === "window" && findKind(node, "lateralAlias") !== undefined);
  const alias = window && findKind(window, "lateralAlias");
  if (!alias) return;
  throw unsupportedFeature(
    "LATERAL_COLUMN_ALIAS_IN_WINDOW",
    `Referencing a lateral column alias ${quoteName(outputName(alias))} in window expression ${quoteExpression(window)}.`,
  );
}

function lateralAlias({ id, value }: Item): Attribute {
  const { type, nullable } = value;
  const name = outputName(value);
  const label = `lateralAliasReference(${name})`;
  return { id, name, type, nullable, value: { kind: "lateralAlias", id, type, nullable, label, children: [value] } };
}

/** The aliases of a select list, for the clauses that may name them. */
export function aliasScope(items: Item[]): Scope {
  const columns = items
    .filter(({ value }) => value.kind !== "generator" && (value.isAliased || value.kind !== "reference"))
    .map(({ id, value }) => {
      const name = outputName(value);
      return { id, name, type: value.type, nullable: value.nullable, value: { ...value, label: name } };
    });
  return { columns };
}

/** Computes the items, and returns them as columns. */
export function addItems(builder: PlanBuilder, items: Item[], env: Environment): Attribute[] {
  let pending: Definition[] = [];
  const flush = (): void => {
    builder.extend(pending);
    pending = [];
  };
  // Generators multiply the rows, so they come after windows, and before random values and row ids.
  const hasGenerator = items.some(({ value }) => value.kind === "generator");
  const mayWait = hasGenerator && !items.some(({ value }) => findKind(value, "lateralAlias"));
  const late = items.filter(
    ({ value }) => mayWait && value.kind !== "generator" && isVolatile(value) && !findKind(value, "window"),
  );
  for (const item of items) {
    const { id, value } = item;
    if (value.kind === "generator" || isPlainColumn(value) || late.includes(item)) continue;
    if (
      findKind(value, "lateralAlias") &&
      findKind(value, "window", "subquery", "pythonUdf", "timeWindows", "sessionWindow")
    )
      flush();
    const lowered = builder.lower(value);
    pending.push({ id, value: lowered });
  }
  if (items.some(({ value }) => value.kind === "generator" && findKind(value, "lateralAlias"))) flush();
  const columns = items.flatMap((item) => {
    if (item.value.kind !== "generator") return [columnOf(item)];
    const generated = item.generated ?? generatedColumns(item.value, [], env);
    builder.generate(item.value, generated);
    return generated;
  });
  for (const { id, value } of late) builder.define(value, id);
  flush();
  return columns;
}

const isPlainColumn = (value: Typed): boolean =>
  value.kind === "reference" && value.attribute !== undefined && !value.isAliased && !value.isOuter;

function columnOf({ id, value }: Item): Attribute {
  const name = outputName(value);
  if (value.kind === "reference" && value.attribute && isPlainColumn(value)) {
    const { attribute } = value;
    return attribute.name === name && !attribute.needsQualifier
      ? attribute
      : { ...attribute, name, needsQualifier: false };
  }
  const isUnnamed = value.name === undefined && value.castName === undefined;
  return { id, name, type: value.type, nullable: value.nullable, metadata: value.metadata, isUnnamed };
}

function generatedColumns(value: Typed, names: string[], env: Environment): Attribute[] {
  const fields = value.type.kind === "struct" ? value.type.fields : [];
  const aliases = names.length > 0 ? names : fields.map(({ name }) => name);
  if (aliases.length !== fields.length) {
    throw analysisError(
      "UDTF_ALIAS_NUMBER_MISMATCH",
      "42802",
      `The number of aliases supplied in the AS clause does not match the number of columns output by the UDTF. Expected ${fields.length} aliases, but got ${aliases.join(",")}. Please ensure that the number of aliases provided matches the number of columns output by the UDTF.`,
    );
  }
  return newColumns(
    fields.map((field, i) => ({ ...field, name: aliases[i] })),
    env,
  );
}

export async function analyzeLateralView(
  node: RelationOf<"lateralView">,
  input: Analyzed,
  env: Environment,
): Promise<Analyzed> {
  const value = await analyzeExpression(node.generator, siteOf(env, input.scope));
  if (value.kind !== "generator") {
    throw analysisError(
      "UNSUPPORTED_GENERATOR.NOT_GENERATOR",
      "42K0E",
      `The generator is not supported: ${quoteExpression(value)} is expected to be a generator.`,
    );
  }
  value.children.forEach(requireRowValue);
  const builder = new PlanBuilder(input.plan, env);
  const added = generatedColumns(value, node.columns, env).map((column) => ({
    ...column,
    qualifier: [node.name],
    nullable: column.nullable || node.isOuter,
  }));
  builder.generate(value, added, node.isOuter);
  const columns = [...input.scope.columns, ...added];
  return { plan: builder.plan, scope: { columns, hidden: input.scope.hidden } };
}
