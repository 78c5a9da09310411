/** Constructors for the plans that the engine writes by itself. */
import { BOOLEAN, DOUBLE, INT, LONG, NULL, STRING, type DataType, type StructType } from "../types/data-type";
import type { Row, Value } from "../values/value";
import { toWire } from "../values/wire";
import type { Call, Expression, TypeSpec } from "./expression";
import type { JoinType, Name, Relation } from "./relation";

/** A column by the exact parts of its name: `col("t", "a.b")` is ``t.`a.b` ``. */
export const col = (...parts: string[]): Expression => ({ kind: "column", parts });
export const star = (...qualifier: string[]): Expression =>
  qualifier.length > 0 ? { kind: "star", qualifier } : { kind: "star" };

export function lit(value: Value, type: DataType = typeOf(value)): Expression {
  return { kind: "literal", type, value: toWire(value, type) };
}

function typeOf(value: Value): DataType {
  if (value === null) return NULL;
  if (typeof value === "string") return STRING;
  if (typeof value === "boolean") return BOOLEAN;
  if (typeof value === "bigint") return LONG;
  if (typeof value === "number") return Object.is(value, value | 0) ? INT : DOUBLE;
  throw new Error("This literal needs its type.");
}

export const call = (name: string, ...args: Expression[]): Call => ({ kind: "call", name, args });
export const alias = (child: Expression, name: string): Expression => ({ kind: "alias", child, names: [name] });

export function cast(child: Expression, type: TypeSpec, isTry = false): Expression {
  return { kind: "cast", child, type, isTry };
}

export function caseWhen(branches: { when: Expression; then: Expression }[], otherwise?: Expression): Expression {
  return { kind: "case", branches, otherwise };
}

export const table = (name: Name): Relation => ({ kind: "table", name });
export const project = (input: Relation, items: Expression[]): Relation => ({ kind: "project", input, items });
export const filter = (input: Relation, condition: Expression): Relation => ({ kind: "filter", input, condition });
export const limit = (input: Relation, count: number): Relation => ({ kind: "limit", input, count: lit(count) });
export const sort = (input: Relation, order: Expression[]): Relation => ({ kind: "sort", input, order });

export function aliasRelation(input: Relation, name: string, columns?: string[]): Relation {
  return { kind: "alias", input, name, columns };
}

/** The keys come first in the result. */
export function aggregate(input: Relation, keys: Expression[], items: Expression[]): Relation {
  return { kind: "aggregate", input, grouping: { kind: "plain", keys }, items };
}

export function join(left: Relation, right: Relation, type: JoinType, on?: Expression): Relation {
  return { kind: "join", left, right, type, on };
}

export function unionAll(left: Relation, right: Relation): Relation {
  return { kind: "setOperation", operator: "union", left, right, all: true };
}

export function localRelation(schema: StructType, rows: Row[]): Relation {
  return { kind: "local", schema, rows: rows.map((row) => schema.fields.map(({ type }, i) => toWire(row[i], type))) };
}
