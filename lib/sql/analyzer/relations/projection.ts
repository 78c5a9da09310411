/** Select lists: their names, their aliases of one another, and their generators. */
import type { Json } from "@/lib/common/json";
import type { Expression } from "../../plan/expression";
import { requireRowValue } from "../checks";
import { newColumns, siteOf, type Environment, type Site } from "../environment";
import { analysisError, quoteExpression } from "../errors";
import { analyzeExpression, parsed } from "../expressions/analyze";
import { analyzeList } from "../expressions/stars";
import { Grouper } from "../grouper";
import { PlanBuilder } from "../lowering";
import { projectedScope, type Analyzed, type Attribute, type Scope } from "../scope";
import { findKind, type ColumnId, type Typed } from "../typed";
import type { Definition } from "../typed-plan";
import type { RelationOf } from "./analyze";

export interface Item {
  /** The column that it becomes, unless it is a plain column already. */
  id: ColumnId;
  value: Typed;
  /** As aliased. A generator may have several. */
  names?: string[];
}

export const itemOf = (value: Typed, env: Environment): Item => ({ id: env.newId(), value });

export function named(value: Typed, name: string, metadata?: Record<string, Json>): Typed {
  return { ...value, name, isAliased: true, metadata };
}

export function outputName(value: Typed): string {
  return value.name ?? castColumnName(value) ?? value.label;
}

/** `CAST(a AS INT)` is still called `a`. */
function castColumnName(value: Typed): string | undefined {
  if (value.kind !== "cast" || !value.isWritten) return undefined;
  return value.children[0].name ?? castColumnName(value.children[0]);
}

export function analyzeProject(node: RelationOf<"project">, input: Analyzed, env: Environment): Promise<Analyzed> {
  return project(input, node.items, env);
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

export function projectGroups(
  grouper: Grouper,
  input: Scope,
  items: Item[],
  env: Environment,
  having?: Typed,
): Analyzed {
  const grouped = items.map((item) => ({ ...item, value: grouper.rewrite(item.value) }));
  const builder = new PlanBuilder(grouper.plan, env);
  if (having) builder.filter(having);
  const columns = addItems(builder, grouped, env);
  return { plan: builder.plan, scope: { columns, below: input, grouper } };
}

/** Analyzes a select list, in which an item may use the aliases before it. */
export async function analyzeItems(nodes: Expression[], site: Site): Promise<Item[]> {
  const aliases: Scope = { columns: [], isLateral: true };
  const inner = { ...site, scopes: [...site.scopes, aliases] };
  const items: Item[] = [];
  for (const node of nodes.map(parsed)) {
    for (const value of await analyzeList([node], inner)) {
      const item = { ...itemOf(value, site.env), names: node.kind === "alias" ? node.names : undefined };
      items.push(item);
      if (value.isAliased && value.kind !== "generator") aliases.columns.push(lateralAlias(item));
    }
  }
  return items;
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
  items.forEach(({ value }) => rejectNestedGenerator(value));
  // Generators multiply the rows, so they come after windows and before plain values.
  for (const { id, value } of items) {
    if (value.kind === "generator" || isPlainColumn(value)) continue;
    if (findKind(value, "lateralAlias") && findKind(value, "window", "subquery", "pythonUdf", "timeWindows")) flush();
    const lowered = builder.lower(value);
    pending.push({ id, value: lowered });
  }
  if (items.some(({ value }) => value.kind === "generator" && findKind(value, "lateralAlias"))) flush();
  const columns = items.flatMap((item) =>
    item.value.kind === "generator" ? addGenerator(builder, item, env) : [columnOf(item)],
  );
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
  return { id, name, type: value.type, nullable: value.nullable, metadata: value.metadata };
}

function rejectNestedGenerator(value: Typed): void {
  if (!value.children.some((child) => findKind(child, "generator"))) return;
  throw analysisError(
    "UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS",
    "42K0E",
    `The generator is not supported: nested in expressions ${quoteExpression(value)}.`,
  );
}

function addGenerator(builder: PlanBuilder, { value, names }: Item, env: Environment, isOuter = false): Attribute[] {
  const fields = value.type.kind === "struct" ? value.type.fields : [];
  const aliases = names ?? (value.isAliased ? [outputName(value)] : fields.map(({ name }) => name));
  if (aliases.length !== fields.length) {
    throw analysisError(
      "UDTF_ALIAS_NUMBER_MISMATCH",
      "42802",
      `The number of aliases supplied in the AS clause does not match the number of columns output by the UDTF. Expected ${fields.length} aliases, but got ${aliases.join(",")}. Please ensure that the number of aliases provided matches the number of columns output by the UDTF.`,
    );
  }
  const columns = newColumns(
    fields.map((field, i) => ({ ...field, name: aliases[i], nullable: field.nullable || isOuter })),
    env,
  );
  builder.generate(value, columns, isOuter);
  return columns;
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
  rejectNestedGenerator(value);
  value.children.forEach(requireRowValue);
  const builder = new PlanBuilder(input.plan, env);
  const names = node.columns.length > 0 ? node.columns : undefined;
  const added = addGenerator(builder, { ...itemOf(value, env), names }, env, node.isOuter);
  const columns = [...input.scope.columns, ...added.map((column) => ({ ...column, qualifier: [node.name] }))];
  return { plan: builder.plan, scope: { columns, hidden: input.scope.hidden } };
}
