/** Spark computes constants while it plans, so a bad one fails the query even if no row would reach it. */
import { isConstant, type Typed } from "../analyzer/typed";
import type { Database } from "../runtime/database";
import { isIntegral } from "../types/data-type";
import type { Demand } from "./block";
import { Compilation } from "./compilation";
import { compileExpression } from "./expressions";
import { isStrict } from "./guards";

const REMEMBERED_CONSTANTS = 500;

/** A failure inside these waits until a row takes that branch, or is caught. */
const DEFERRING = /^(?:if|coalesce|nvl2?|ifnull|nullif|nanvl|decode|try_\w+)$/;
const OVERFLOWING = /^[-+*]$/;
const NEVER_FOLDED = /^(?:raise_error|assert_true)$/;

const validByDatabase = new WeakMap<Database, Set<string>>();

function canFail(constant: Typed): boolean {
  if (constant.kind === "cast" && constant.children[0].type.kind === "string") return constant.mode === "ansi";
  if (constant.kind === "call" && OVERFLOWING.test(constant.function) && isIntegral(constant.type)) return true;
  return isStrict(constant) || constant.children.some(canFail);
}

const isFoldable = (node: Typed): boolean =>
  isConstant(node) && !(node.kind === "call" && NEVER_FOLDED.test(node.function)) && node.children.every(isFoldable);

function constantsIn(node: Typed): Typed[] {
  if (isFoldable(node)) return canFail(node) ? [node] : [];
  const defers = node.kind === "case" || (node.kind === "call" && DEFERRING.test(node.function));
  return defers ? [] : node.children.flatMap(constantsIn);
}

export function requireValidConstants(values: Typed[], { limit }: Demand, { context }: Compilation): void {
  if (limit === 0) return;
  const valid = validByDatabase.get(context.db) ?? new Set<string>();
  validByDatabase.set(context.db, valid);
  // A compilation of its own gives a constant the same SQL each time.
  const constants = values.flatMap(constantsIn).map((node) => compileExpression(node, new Compilation(context)));
  const unchecked = constants.filter((sql) => !valid.has(sql));
  if (unchecked.length === 0) return;
  context.db.query(`SELECT ${unchecked.join(", ")}`);
  if (valid.size > REMEMBERED_CONSTANTS) valid.clear();
  for (const sql of unchecked) valid.add(sql);
}
