/** Expressions after analysis: every node knows its Spark type, and columns are numbers. */
import type { Json } from "@/lib/common/json";
import type { CastMode } from "../functions/cast/cast";
import type { Resolution } from "../functions/definition";
import type { PythonUdf } from "../plan/expression";
import type { Relation } from "../plan/relation";
import type { DataType } from "../types/data-type";
import type { Value } from "../values/value";
import type { Attribute } from "./scope";
import type { Plan } from "./typed-plan";

/** Numbers one column of one query. No two computed columns share a number. */
export type ColumnId = number;

export interface Direction {
  descending: boolean;
  nullsFirst: boolean;
}

export interface Frame {
  unit: "rows" | "range";
  start: FrameEdge;
  end: FrameEdge;
}

export type FrameEdge =
  | { kind: "unboundedPreceding" | "currentRow" | "unboundedFollowing" }
  /** `shown` is the whole edge in a column's name, where that is not `label` and the kind. */
  | { kind: "preceding" | "following"; offset: Value; type: DataType; label: string; shown?: string };

/** A registry function. The children are its arguments, its WITHIN GROUP keys, then its FILTER. */
interface Application {
  function: string;
  resolution: Resolution;
  argumentCount: number;
  distinct?: boolean;
  ignoreNulls?: boolean;
  hasFilter?: boolean;
  isVolatile?: boolean;
}

type Node =
  | { kind: "literal"; value: Value }
  | { kind: "reference"; id: ColumnId; attribute?: Attribute; isOuter?: boolean }
  /** An alias from earlier in the same select list. The child is what it stands for. */
  | { kind: "lateralAlias"; id: ColumnId }
  /** `place` is the same for the parameters of two lambdas that are written alike. */
  | { kind: "parameter"; id: ColumnId; place: string }
  | { kind: "lambda"; parameters: ColumnId[] }
  | { kind: "cast"; mode: CastMode }
  /** `column` holds this field by itself, so that a source need not make the whole struct. */
  | { kind: "field"; index: number; column?: ColumnId }
  | { kind: "struct" }
  /** Pairs of a condition and a value, then perhaps one more value. */
  | { kind: "case" }
  | ({ kind: "call" } & Application)
  | ({ kind: "aggregate" } & Application)
  | ({ kind: "windowFunction" } & Application)
  | ({ kind: "generator" } & Application)
  /** The children are the function, the partition keys, then the order keys. */
  | { kind: "window"; directions: Direction[]; frame: Frame }
  | { kind: "rowId" }
  /** A field of the scanned file's `_metadata`. The child stands in for rows that come from no file. */
  | { kind: "fileProperty"; field: string }
  | { kind: "grouping"; isId: boolean }
  /** The list of the windows that hold the child, a timestamp. Lengths are in microseconds. */
  | { kind: "timeWindows"; duration: bigint; slide: bigint; offset: bigint }
  /** The children are the period from one row's time to the end of its gap, and whether that is not empty. */
  | { kind: "sessionWindow" }
  /**
   * The children are the values that IN looks for, then the outer columns that the plan reads.
   * Spark runs IN as a join, so it is never null: `in` needs a match, and `maybeIn` (under NOT) no mismatch.
   */
  | { kind: "subquery"; form: "scalar" | "exists" | "in" | "maybeIn"; query: Relation; plan: Plan; columns: ColumnId[] }
  | { kind: "pythonUdf"; udf: PythonUdf }
  /** Computes the leading children as the columns `ids`, which the last child reads. */
  | { kind: "let"; ids: ColumnId[] };

export type Typed = Node & {
  type: DataType;
  nullable: boolean;
  children: Typed[];
  /** How Spark prints it in a column name. */
  label: string;
  /** The name of the column, field or alias, when it is one. */
  name?: string;
  isAliased?: boolean;
  /** The name of the column under a cast: `CAST(a AS INT)` is still called `a`. */
  castName?: string;
  /** The `k` of `m["k"]`, which names it inside a struct. */
  keyName?: string;
  metadata?: Record<string, Json>;
};

export type TypedOf<Kind extends Typed["kind"]> = Extract<Typed, { kind: Kind }>;

export function referenceTo(
  id: ColumnId,
  { type, nullable, label }: Pick<Typed, "type" | "nullable" | "label">,
): Typed {
  return { kind: "reference", id, type, nullable, label, children: [] };
}

/** `replacement` under the names of `original`. */
export function standingFor(original: Typed, replacement: Typed): Typed {
  const { label, name, isAliased, castName, metadata } = original;
  return { ...replacement, label, name, isAliased, castName, metadata };
}

export function mapChildren<T extends Typed>(node: T, change: (child: Typed) => Typed): T {
  const children = node.children.map(change);
  return children.every((child, i) => child === node.children[i]) ? node : { ...node, children };
}

export function findNode(node: Typed, test: (node: Typed) => boolean): Typed | undefined {
  if (test(node)) return node;
  if (node.kind === "lateralAlias") return undefined;
  for (const child of node.children) {
    const found = findNode(child, test);
    if (found) return found;
  }
  return undefined;
}

export function findKind(node: Typed, ...kinds: Typed["kind"][]): Typed | undefined {
  return findNode(node, ({ kind }) => kinds.includes(kind));
}

export function isConstant(node: Typed): boolean {
  if (node.kind === "call") return !node.isVolatile && node.children.every(isConstant);
  return ["literal", "cast", "field", "struct", "case"].includes(node.kind) && node.children.every(isConstant);
}

export function isVolatile(node: Typed): boolean {
  return (
    findNode(node, (each) => each.kind === "rowId" || (each.kind === "call" && each.isVolatile === true)) !== undefined
  );
}

/** Adds the columns that `node` reads to `ids`. */
export function addColumnsOf(node: Typed, ids: Set<ColumnId>): Set<ColumnId> {
  if (node.kind === "reference") return ids.add(node.id);
  if (node.kind === "field" && node.column !== undefined) return ids.add(node.column);
  for (const child of node.children) addColumnsOf(child, ids);
  return ids;
}

/** The operands of a chain of one operator. */
export function operandsOf(node: Typed, operator: string): Typed[] {
  return node.kind === "call" && node.function === operator
    ? node.children.flatMap((child) => operandsOf(child, operator))
    : [node];
}

export const conjunctsOf = (condition: Typed): Typed[] => operandsOf(condition, "and");
