/** DECLARE, SET VAR and DROP TEMPORARY VARIABLE. A statement changes all of its variables, or none. */
import { quoted } from "@/lib/catalog/names";
import { sparkError, type SparkError } from "@/lib/common/errors";
import { nodesOf } from "@/lib/delta/plans";
import type { Context } from "@/lib/session/context";
import { variableKey } from "@/lib/sql/analyzer/expressions/variables";
import { cast, lit } from "@/lib/sql/plan/build";
import type { Expression } from "@/lib/sql/plan/expression";
import type { StatementOf } from "@/lib/sql/plan/statement";
import { analyze, collect } from "@/lib/sql/query";
import { lookUp, type Variables } from "@/lib/sql/session";
import { toWire } from "@/lib/sql/values/wire";

type Literal = Expression & { kind: "literal" };

export async function evaluate(context: Context, expression: Expression): Promise<Literal> {
  const query = await analyze(context, { kind: "select", items: [expression] });
  const [{ type }] = query.schema.fields;
  const [row] = await collect(context, query, 1);
  return { kind: "literal", type, value: toWire(row?.[0] ?? null, type) };
}

export const hasSubquery = (expression: Expression): boolean =>
  [...nodesOf(expression)].some(({ kind }) => kind === "scalarSubquery" || kind === "exists" || kind === "inSubquery");

function unresolved(name: string[]): SparkError {
  const text = `Cannot resolve variable ${quoted(name)} on search path \`SYSTEM\`.\`SESSION\`.`;
  return sparkError("UNRESOLVED_VARIABLE", text, { sqlState: "42883" });
}

function keyOf(name: string[]): string {
  const key = variableKey(name);
  if (key === undefined) throw unresolved(name);
  return key;
}

const repeatIn = (keys: string[]): string | undefined => keys.find((key, i) => keys.indexOf(key) < i);

export async function declareVariables(context: Context, statement: StatementOf<"declareVariables">): Promise<void> {
  const { session } = context;
  const { names, orReplace, type, defaultValue = lit(null) } = statement;
  const keys = names.map(keyOf);
  const repeated = repeatIn(keys);
  if (repeated !== undefined) {
    const text = `Found duplicate variable ${quoted([repeated])} in the declare variable list.`;
    throw sparkError("DUPLICATE_VARIABLE_NAME_INSIDE_DECLARE", text, { sqlState: "42734" });
  }
  if (hasSubquery(defaultValue)) {
    const text = `The DEFAULT value of ${quoted(names[0])} contains a subquery. Assign it with SET VAR instead.`;
    throw sparkError("INVALID_DEFAULT_VALUE.SUBQUERY_EXPRESSION", text, { sqlState: "42623" });
  }
  const taken = keys.find((key) => lookUp(session.variables, key));
  if (taken !== undefined && !orReplace) {
    const text = `Cannot create the variable ${quoted(["system", "session", taken])} because it already exists. Choose a different name, or drop or replace the existing variable.`;
    throw sparkError("VARIABLE_ALREADY_EXISTS", text, { sqlState: "42723" });
  }
  const first = await evaluate(context, type ? cast(defaultValue, type) : defaultValue);
  const variable = { type: first.type, value: first.value, defaultValue };
  session.variables = { ...session.variables, ...Object.fromEntries(keys.map((key) => [key, variable])) };
}

function declaredKeys(variables: Variables, names: string[][]): string[] {
  const missing = names.find((name) => !lookUp(variables, keyOf(name)));
  if (missing) throw unresolved(missing);
  const keys = names.map(keyOf);
  const repeated = repeatIn(keys);
  if (repeated === undefined) return keys;
  const text = `The columns or variables ${quoted([repeated])} appear more than once as assignment targets.`;
  throw sparkError("DUPLICATE_ASSIGNMENTS", text, { sqlState: "42701" });
}

/** Each value sees the assignments before it. */
async function assign(context: Context, keys: string[], values: (Expression | undefined)[]): Promise<void> {
  const session = { ...context.session };
  for (const [i, key] of keys.entries()) {
    const variable = session.variables[key];
    const { value } = await evaluate({ ...context, session }, cast(values[i] ?? variable.defaultValue, variable.type));
    session.variables = { ...session.variables, [key]: { ...variable, value } };
  }
  context.session.variables = session.variables;
}

export function setVariables(context: Context, { assignments }: StatementOf<"setVariables">): Promise<void> {
  const keys = declaredKeys(
    context.session.variables,
    assignments.map(({ name }) => name),
  );
  return assign(
    context,
    keys,
    assignments.map(({ value }) => value),
  );
}

export async function selectInto(context: Context, statement: StatementOf<"selectInto">): Promise<void> {
  const keys = declaredKeys(context.session.variables, statement.names);
  const query = await analyze(context, statement.query);
  const { fields } = query.schema;
  if (fields.length !== keys.length) {
    const text = `The number of columns or variables assigned or aliased: ${keys.length} does not match the number of source expressions: ${fields.length}.`;
    throw sparkError("ASSIGNMENT_ARITY_MISMATCH", text, { sqlState: "42802" });
  }
  const [row, another] = await collect(context, query, 2);
  if (another) {
    const text = "More than one row returned by a subquery used as a row.";
    throw sparkError("ROW_SUBQUERY_TOO_MANY_ROWS", text, { exception: "SparkException", sqlState: "21000" });
  }
  return assign(
    context,
    keys,
    fields.map(({ type }, i) => lit(row?.[i] ?? null, type)),
  );
}

export function dropVariable({ session }: Context, { name, ifExists }: StatementOf<"dropVariable">): void {
  const key = keyOf(name);
  if (!ifExists && !lookUp(session.variables, key)) {
    const text = `The variable ${quoted(["system", "session", key])} cannot be found. Use DROP TEMPORARY VARIABLE IF EXISTS to tolerate that.`;
    throw sparkError("VARIABLE_NOT_FOUND", text, { sqlState: "42883" });
  }
  session.variables = Object.fromEntries(Object.entries(session.variables).filter(([each]) => each !== key));
}

export async function withoutVariables<T>({ session }: Context, run: () => Promise<T>): Promise<T> {
  const { variables } = session;
  session.variables = {};
  try {
    return await run();
  } finally {
    session.variables = variables;
  }
}
