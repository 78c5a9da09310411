/** `dropna`, `fillna` and `replace`. */
import { sparkError } from "@/lib/common/errors";
import { BOOLEAN, DOUBLE, INT, isFloating, isNumeric, type DataType } from "../../types/data-type";
import { siteOf, type Environment } from "../environment";
import { analyzeEach, analyzeExpression } from "../expressions/analyze";
import { applyFunction, combine } from "../expressions/apply";
import { castModeOf, coerce, writtenCast } from "../expressions/casts";
import { namedColumn } from "../expressions/columns";
import { caseOf, type Branch } from "../expressions/conditionals";
import { literal } from "../expressions/literals";
import { PlanBuilder } from "../lowering";
import { isNamed, referTo, type Analyzed, type Attribute, type Scope } from "../scope";
import type { Typed } from "../typed";
import type { RelationOf } from "./analyze";
import { itemOf, named, projectItems } from "./projection";

function chosenColumns(scope: Scope, subset: string[] | undefined, env: Environment): Typed[] {
  return subset ? subset.map((name) => namedColumn(scope, name, env)) : scope.columns.map((column) => referTo(column));
}

const isAmong = (values: Typed[], { id }: Attribute): boolean =>
  values.some((value) => value.kind === "reference" && value.id === id);

/** These methods count NaN as missing too. */
function withoutNaN(value: Typed, env: Environment): Typed {
  return isFloating(value.type) ? applyFunction("nanvl", [value, literal(null, value.type)], env) : value;
}

export function analyzeDropNulls(node: RelationOf<"dropNulls">, { plan, scope }: Analyzed, env: Environment): Analyzed {
  const columns = chosenColumns(scope, node.subset, env);
  // Spark looks up even its own columns by name here: a repeated one is ambiguous, and a dot means a field.
  for (const { name } of node.subset ? [] : scope.columns) namedColumn(scope, name, env);
  const needed = node.threshold ?? (node.how === "any" ? columns.length : 1);
  if (!node.subset && needed === columns.length && scope.columns.some((column) => isNamed(column, "_rescued_data"))) {
    env.context.note({
      id: "dropna-rescued",
      text: '`dropna()` removes each row that has a null in any column, and `_rescued_data` is null in every good row. Name the columns that matter, as in `dropna(subset=["id"])`.',
    });
  }
  const tests = columns.map((column) => applyFunction("isnotnull", [withoutNaN(column, env)], env));
  const builder = new PlanBuilder(plan, env);
  builder.filter(atLeast(needed, tests, env));
  return { plan: builder.plan, scope };
}

function atLeast(needed: number, tests: Typed[], env: Environment): Typed {
  if (needed <= 0 || needed > tests.length) return literal(needed <= 0, BOOLEAN);
  if (needed === 1 && tests.length > 1) return combine("or", tests, env);
  // A sum reads every column, as Spark does. AND would hide a cast that fails in a row with an earlier null.
  const count = combine(
    "+",
    tests.map((test) => coerce(test, INT, env)),
    env,
  );
  return applyFunction(">=", [count, literal(needed, INT)], env);
}

const suits = (value: DataType, column: DataType): boolean =>
  isNumeric(value) ? isNumeric(column) : value.kind === column.kind;

function rejectNestedColumns(chosen: Typed[]): void {
  const nested = chosen.find(({ kind }) => kind !== "reference");
  if (!nested) return;
  const text = `The feature is not supported: The replace function does not support nested column ${nested.label}.`;
  throw sparkError("UNSUPPORTED_FEATURE.REPLACE_NESTED_COLUMN", text, {
    exception: "UnsupportedOperationException",
    sqlState: "0A000",
  });
}

function changeColumns(input: Analyzed, env: Environment, change: (column: Attribute) => Typed | undefined): Analyzed {
  const items = input.scope.columns.map((column) => {
    const value = change(column);
    return itemOf(value ? named(value, column.name) : referTo(column), env);
  });
  return projectItems(input, items, env);
}

export async function analyzeFillNulls(
  node: RelationOf<"fillNulls">,
  input: Analyzed,
  env: Environment,
): Promise<Analyzed> {
  const byColumn = node.byColumn ?? [];
  const chosen = chosenColumns(
    input.scope,
    node.byColumn ? byColumn.map(([name]) => name) : node.subset?.filter((name) => name !== "*"),
    env,
  );
  if (node.byColumn) rejectNestedColumns(chosen);
  const values = await analyzeEach(
    byColumn.map(([, value]) => value),
    siteOf(env),
  );
  const common = node.value && (await analyzeExpression(node.value, siteOf(env)));
  return changeColumns(input, env, (column) => {
    const index = chosen.findIndex((each) => isAmong([each], column));
    const value = common && suits(common.type, column.type) ? common : values[index];
    if (index < 0 || !value) return undefined;
    // One number for all columns reaches Spark as a double, whose cast to an integer may be null.
    const filler = writtenCast(
      value === common && isNumeric(value.type) ? coerce(value, DOUBLE, env) : value,
      column.type,
      castModeOf(env),
    );
    return applyFunction("coalesce", [withoutNaN(referTo(column), env), filler], env);
  });
}

export async function analyzeReplace(
  node: RelationOf<"replace">,
  input: Analyzed,
  env: Environment,
): Promise<Analyzed> {
  const chosen = chosenColumns(input.scope, node.subset, env);
  rejectNestedColumns(chosen);
  const pairs: Typed[][] = [];
  for (const pair of node.replacements) pairs.push(await analyzeEach(pair, siteOf(env)));
  return changeColumns(input, env, (column) => {
    if (pairs.length === 0 || !isAmong(chosen, column) || !suits(pairs[0][0].type, column.type)) return undefined;
    const branches = pairs.map(([from, to]): Branch => ({
      when: applyFunction("=", [referTo(column), from], env),
      then: writtenCast(to, column.type, castModeOf(env)),
    }));
    return caseOf(branches, referTo(column), env);
  });
}
