/** The names that an expression can see. */
import { sameName, type Field } from "../types/data-type";
import { ambiguousReference, analysisError, quoteName } from "./errors";
import type { Grouper } from "./grouper";
import type { ColumnId, Typed } from "./typed";
import type { Output, Plan } from "./typed-plan";

export interface Attribute extends Field {
  id: ColumnId;
  qualifier?: string[];
  /** The same for each copy of one DataFrame's column, as on the two sides of a self-join. */
  lineage?: string;
  /** Set for a key that USING merged away, which only `table.key` still reaches. */
  needsQualifier?: boolean;
  /** Set when the name is only the text of an expression. */
  isUnnamed?: boolean;
  /** The columns that hold this struct's fields one by one. */
  fieldIds?: ColumnId[];
  /** What the name stands for when it is no column: an alias or a parameter. */
  value?: Typed;
}

export interface Scope {
  columns: Attribute[];
  /** Columns that `*` leaves out. */
  hidden?: Attribute[];
  /** The scope before the last projection. Filters and sorts may still use its columns. */
  below?: Scope;
  /** Set when `below` has been grouped. */
  grouper?: Grouper;
  /** Set when the select list over those groups has a window function. */
  hasWindows?: boolean;
  /** Set for the aliases of the select list being read. */
  isLateral?: boolean;
}

export interface Analyzed {
  plan: Plan;
  scope: Scope;
}

export const EMPTY_SCOPE: Scope = { columns: [] };

export const idsOf = (columns: { id: ColumnId }[]): ColumnId[] => columns.map(({ id }) => id);
export const outputOf = ({ plan, scope }: Analyzed): Output => ({ plan, columns: idsOf(scope.columns) });
export const allColumnsOf = (scope: Scope): Attribute[] => [...scope.columns, ...(scope.hidden ?? [])];
export const fullNameOf = ({ qualifier = [], name }: Attribute): string[] => [...qualifier, name];

export function fieldOf({ name, type, nullable, metadata }: Field): Field {
  return metadata && Object.keys(metadata).length > 0 ? { name, type, nullable, metadata } : { name, type, nullable };
}

/** The scope after a projection of `scope` to `columns`. */
export function projectedScope(scope: Scope, columns: Attribute[]): Scope {
  return { columns, hidden: scope.hidden, below: scope };
}

export function renamed(column: Attribute, name: string): Attribute {
  return { ...fieldOf(column), id: column.id, name };
}

export function withNulls(scope: Scope): Scope {
  const allowNull = (column: Attribute): Attribute => ({ ...column, nullable: true });
  return { columns: scope.columns.map(allowNull), hidden: scope.hidden?.map(allowNull) };
}

export function hasQualifier({ qualifier = [] }: Attribute, wanted: string[]): boolean {
  const skipped = qualifier.length - wanted.length;
  return skipped >= 0 && wanted.every((part, i) => sameName(part, qualifier[skipped + i]));
}

export const isNamed = (column: { name: string }, name: string): boolean =>
  column.name.length === name.length && sameName(column.name, name);

export interface Match {
  column: Attribute;
  /** The column's name as written. */
  name: string;
  /** The fields named after it. */
  path: string[];
}

export function findColumn(scope: Scope, parts: string[]): Match | undefined {
  const aliases = scope.isLateral ? scope.columns.filter((column) => isNamed(column, parts[0])).length : 0;
  if (aliases > 1) {
    throw analysisError(
      "AMBIGUOUS_LATERAL_COLUMN_ALIAS",
      "42702",
      `Lateral column alias ${quoteName(parts[0])} is ambiguous and has ${aliases} matches.`,
    );
  }
  return findAmong(scope.columns, parts) ?? findAmong(scope.hidden ?? [], parts);
}

/** The longest qualifier wins: `a.b` is table a's column before it is struct a's field. */
function findAmong(columns: Attribute[], parts: string[]): Match | undefined {
  for (let length = Math.min(3, parts.length - 1); length >= 0; length--) {
    const qualifier = parts.slice(0, length);
    const name = parts[length];
    const found = columns.filter(
      (column) => isNamed(column, name) && (length > 0 ? hasQualifier(column, qualifier) : !column.needsQualifier),
    );
    if (found.length === 0) continue;
    if (found.some(({ id }) => id !== found[0].id)) throw ambiguousReference(parts, found.map(fullNameOf));
    return { column: found[0], name, path: parts.slice(length + 1) };
  }
  return undefined;
}

export function referTo(column: Attribute, name = column.name): Typed {
  if (column.value) return { ...column.value, name, isAliased: false };
  const { id, type, nullable, metadata } = column;
  return { kind: "reference", id, attribute: column, type, nullable, metadata, name, label: name, children: [] };
}
