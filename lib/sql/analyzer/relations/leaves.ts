/** Where rows come from: tables, views, files and lists. */
import { sparkError } from "@/lib/common/errors";
import { parseName, resolveSchemaSpec } from "../../parser/parse";
import { lit } from "../../plan/build";
import type { Expression } from "../../plan/expression";
import type { ExternalRelation, Relation } from "../../plan/relation";
import { lookUp } from "../../session";
import type { Source, View } from "../../source";
import { widerTypeOf, widerTypeWithoutStrings } from "../../types/coercion";
import { newColumns, siteOf, type Environment } from "../environment";
import { analysisError, quoteExpression, quoteName } from "../errors";
import { analyzeEach, analyzeExpression } from "../expressions/analyze";
import { coerce } from "../expressions/casts";
import { constantOf } from "../expressions/literals";
import { enter } from "../expressions/user-functions";
import type { Analyzed } from "../scope";
import { findKind, isVolatile, type Typed } from "../typed";
import type { ScanPlan } from "../typed-plan";
import { analyzeRelation, type RelationOf } from "./analyze";
import { qualified } from "./columns";

export async function analyzeTable(node: RelationOf<"table">, env: Environment): Promise<Analyzed> {
  const name = parseName(node.name);
  const key = name.join(".").toLowerCase();
  const common = name.length === 1 ? env.commonTables.get(key) : undefined;
  const isTemporaryName = name.length === (key.startsWith("global_temp.") ? 2 : 1);
  const view = isTemporaryName ? lookUp(env.context.session.temporaryViews, key) : undefined;
  if ((common || view) && node.asOf) {
    throw analysisError(
      "UNSUPPORTED_FEATURE.TIME_TRAVEL",
      "0A000",
      `The feature is not supported: Time travel on the relation: ${quoteName(name)}.`,
    );
  }
  if (common) return common();
  if (view) return expandView(view, name, env);
  const asOf =
    node.asOf && "timestamp" in node.asOf ? { timestamp: await folded(node.asOf.timestamp, env) } : node.asOf;
  return analyzeExternal({ ...node, name, asOf }, env);
}

export function analyzeRead(node: RelationOf<"read">, env: Environment): Promise<Analyzed> {
  return analyzeExternal(node, env);
}

/** An argument of a source, as a literal. */
export async function folded(node: Expression, env: Environment): Promise<Expression> {
  const typed = await analyzeExpression(node, siteOf(env));
  const value = constantOf(typed, env);
  if (value !== undefined) return lit(value, typed.type);
  throw analysisError("NON_FOLDABLE_ARGUMENT", "42K08", `The argument ${quoteExpression(typed)} must be a constant.`);
}

export async function analyzeExternal(relation: ExternalRelation, env: Environment): Promise<Analyzed> {
  const found = await env.context.resolve(relation, env.context);
  return found.kind === "source" ? scanOf(found, relation, env) : expandStoredView(found, env);
}

function scanOf(source: Source, relation: ExternalRelation, env: Environment): Analyzed {
  const columns = newColumns(source.schema.fields, env, source.qualifier);
  const fields: ScanPlan["fields"] = [];
  const hidden = newColumns(source.hidden ?? [], env, source.qualifier).map((struct, i) => {
    if (struct.type.kind !== "struct") return struct;
    const own = struct.type.fields.map(({ name, type }, index) => ({
      id: env.newId(),
      name,
      type,
      column: columns.length + i,
      index,
    }));
    fields.push(...own);
    return { ...struct, fieldIds: own.map(({ id }) => id) };
  });
  return {
    plan: { kind: "scan", source, relation, output: [...columns, ...hidden], fields },
    scope: { columns, hidden },
  };
}

function expandStoredView({ query, qualifier, namespace }: View, env: Environment): Promise<Analyzed> {
  const session = { ...env.context.session, ...namespace, temporaryViews: {}, temporaryFunctions: {} };
  return expandView(query, qualifier, { ...env, variables: {}, context: { ...env.context, session } });
}

async function expandView(query: Relation, name: string[], env: Environment): Promise<Analyzed> {
  const key = `view ${name.join(".").toLowerCase()}`;
  if (env.expanding.includes(key)) {
    throw analysisError("RECURSIVE_VIEW", "42K0H", `Recursive view ${quoteName(name)} detected.`);
  }
  env.views.push(query);
  const { plan, scope } = await analyzeRelation(query, enter(key, env));
  return { plan, scope: qualified({ columns: scope.columns }, name) };
}

export function analyzeStaged({ table, schema }: RelationOf<"staged">, env: Environment): Analyzed {
  const columns = newColumns(schema.fields, env);
  return { plan: { kind: "staged", table, output: columns }, scope: { columns } };
}

export function analyzeLocal({ schema, rows }: RelationOf<"local">, env: Environment): Analyzed {
  const columns = newColumns(resolveSchemaSpec(schema).fields, env);
  return { plan: { kind: "local", rows, output: columns }, scope: { columns } };
}

export async function analyzeValues(node: RelationOf<"values">, env: Environment): Promise<Analyzed> {
  const written: Typed[][] = [];
  for (const row of node.rows) written.push(await analyzeEach(row, siteOf(env)));
  const isPlain = !node.rows.flat().some(callsFunction);
  written.forEach((row, i) => requireInlineRow(row, i, written[0].length, isPlain));
  const fields = written[0].map((_, i) => {
    const name = `col${i + 1}`;
    const types = written.map((row) => row[i].type);
    const type = widerTypeOf(types, env.ansi, widerTypeWithoutStrings);
    if (!type)
      throw invalidInlineTable(
        "INCOMPATIBLE_TYPES_IN_INLINE_TABLE",
        `Found incompatible types in the column ${quoteName(name)} for inline table.`,
        isPlain,
      );
    return { name, type, nullable: written.some((row) => row[i].nullable) };
  });
  const columns = newColumns(fields, env);
  const rows = written.map((row) => row.map((value, i) => coerce(value, fields[i].type, env)));
  return { plan: { kind: "values", rows, output: columns }, scope: { columns } };
}

function callsFunction(node: Expression): boolean {
  if (node.kind === "cast") return callsFunction(node.child);
  return node.kind === "call" && (/^\w+$/.test(node.name) || node.args.some(callsFunction));
}

function requireInlineRow(row: Typed[], index: number, width: number, isPlain: boolean): void {
  if (row.length !== width) {
    throw invalidInlineTable(
      "NUM_COLUMNS_MISMATCH",
      `Inline table expected ${width} columns but found ${row.length} columns in row ${index}.`,
      isPlain,
    );
  }
  if (row.some((value) => findKind(value, "subquery"))) {
    throw analysisError(
      "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.SCALAR_SUBQUERY_IN_VALUES",
      "0A000",
      "Unsupported subquery expression: Scalar subqueries in the VALUES clause.",
    );
  }
  const invalid = row.find(
    (value) =>
      isVolatile(value) ||
      findKind(
        value,
        "reference",
        "aggregate",
        "window",
        "generator",
        "pythonUdf",
        "grouping",
        "timeWindows",
        "sessionWindow",
      ),
  );
  if (invalid) {
    throw invalidInlineTable(
      "CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE",
      `Cannot evaluate the expression ${quoteExpression(invalid)} in inline table definition.`,
      false,
    );
  }
}

export function invalidInlineTable(subclass: string, reason: string, isPlain = true): Error {
  // Spark checks rows that call no function while it parses them.
  const exception = isPlain ? "ParseException" : "AnalysisException";
  return sparkError(`INVALID_INLINE_TABLE.${subclass}`, `Invalid inline table. ${reason}`, {
    exception,
    sqlState: "42000",
  });
}
