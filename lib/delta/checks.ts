/** What every row passes through on its way into a table: its columns' types, defaults and constraints. */
import { sparkError } from "@/lib/common/errors";
import { conformSql } from "@/lib/formats/parquet/conform";
import type { Context } from "@/lib/session/context";
import { parseExpression } from "@/lib/sql/parser/parse";
import { call, cast, col } from "@/lib/sql/plan/build";
import type { Expression } from "@/lib/sql/plan/expression";
import type { Relation } from "@/lib/sql/plan/relation";
import { analyze, withSql } from "@/lib/sql/query";
import { sqlLiteral, sqlString } from "@/lib/sql/runtime/literal";
import { columnName, fieldName } from "@/lib/sql/runtime/physical";
import { raiseSql } from "@/lib/sql/runtime/raise";
import { asNullable, findField, sameName, STRING, type Field, type StructType } from "@/lib/sql/types/data-type";
import { columnsUsedBy } from "./plans";
import { checkConstraints } from "./properties";
import { FIELD_KEY, fieldText, visibleSchema, type TableShape } from "./schema";

/** A DuckDB query with the positional columns of `schema`. */
export interface Rows {
  schema: StructType;
  sql: string;
}

/** A condition that must be true of every row; NULL breaks it. */
export interface Check {
  condition: Expression;
  error: string;
  sqlState: string;
  text: string;
}

/** The rows in the columns of `schema`, bound by name. */
export function conformRows({ schema: given, sql }: Rows, schema: StructType): string {
  const items = schema.fields.map(({ name, type }, index) => {
    const at = given.fields.findIndex((each) => sameName(each.name, name));
    const value = at < 0 ? sqlLiteral(null, type) : conformSql(columnName(at), given.fields[at].type, type);
    return `${value} AS ${columnName(index)}`;
  });
  return `SELECT ${items.join(", ")} FROM (${sql})`;
}

export function defaultOf(field: Field): Expression | undefined {
  const text = fieldText(field, FIELD_KEY.default);
  return text === undefined ? undefined : cast(parseExpression(text), field.type);
}

function generationOf(field: Field): Expression | undefined {
  const text = fieldText(field, FIELD_KEY.generated);
  return text === undefined ? undefined : cast(parseExpression(text), field.type);
}

/** Whether the table does anything to a row beyond giving it its columns' types. */
export function hasRowRules(shape: TableShape): boolean {
  const isRuled = (field: Field): boolean =>
    [FIELD_KEY.default, FIELD_KEY.sizedType].some((key) => fieldText(field, key) !== undefined) ||
    nullTests(field, "", "", "").length > 0;
  return shape.schema.fields.some(isRuled) || checksOf(shape).length > 0;
}

/** Gives `use` SQL for the rows as the table will hold them. It fails at the first row that breaks a rule. */
export async function withCheckedRows<T>(
  context: Context,
  shape: TableShape,
  rows: Rows,
  use: (sql: string) => T | Promise<T>,
  extraChecks: Check[] = [],
): Promise<T> {
  const { schema } = shape;
  const conformed = sized(conformRows(rows, schema), schema);
  const checks = [...checksOf(shape), ...extraChecks];
  const defaults = schema.fields.flatMap((field) => {
    const value = findField(rows.schema, field.name) ? undefined : defaultOf(field);
    return value ? { name: field.name, value } : [];
  });
  if (checks.length === 0 && defaults.length === 0) return use(guarded(conformed, schema, []));

  const generated = schema.fields.flatMap((field) => {
    const value = generationOf(field);
    return value ? { name: field.name, value: call("coalesce", col(field.name), value) } : [];
  });
  const input = [defaults, generated].reduce<Relation>(
    (input, columns) => (columns.length > 0 ? { kind: "withColumns", input, columns } : input),
    { kind: "staged", table: `(${conformed})`, schema: asNullable(visibleSchema(schema)) },
  );
  const items: Expression[] = [{ kind: "star" }, ...checks.map(({ condition }) => condition)];
  const query = await analyze(context, { kind: "project", input, items });
  checks.forEach((check, index) => checkIsBoolean(check, query.schema.fields[schema.fields.length + index]));
  return withSql(context, query, (sql) => use(guarded(sql, schema, checks)));
}

/** Text longer than a VARCHAR or a CHAR fails unless the excess is spaces, and is then cut. */
function sized(sql: string, { fields }: StructType): string {
  const items = fields.flatMap((field, index) => {
    const [declared, length] = /^(?:var)?char\((\d+)\)$/.exec(fieldText(field, FIELD_KEY.sizedType) ?? "") ?? [];
    if (!declared) return [];
    const name = columnName(index);
    const text = `${sqlString(`Exceeds char/varchar type length limitation. Column ${field.name} is ${declared}. Value: `)} || ${name}`;
    const error = raiseSql("DELTA_EXCEED_CHAR_VARCHAR_LIMIT", text, { exception: "SparkException", sqlState: "22001" });
    return `CASE WHEN length(rtrim(${name}, ' ')) > ${length} THEN ${error} ELSE left(${name}, ${length}) END AS ${name}`;
  });
  return items.length > 0 ? `SELECT * REPLACE (${items.join(", ")}) FROM (${sql})` : sql;
}

function checkIsBoolean({ text }: Check, { type }: Field): void {
  if (type.kind === "boolean") return;
  throw sparkError("DELTA_NON_BOOLEAN_CHECK_CONSTRAINT", `The condition must be a boolean expression: ${text}`, {
    sqlState: "42621",
  });
}

function checksOf({ schema, properties }: TableShape): Check[] {
  const constraint = (name: string, text: string, condition: Expression): Check => ({
    condition,
    error: "DELTA_VIOLATE_CONSTRAINT_WITH_VALUES",
    sqlState: "23001",
    text: `CHECK constraint ${name} (${text}) violated by row with values:`,
  });
  return [
    ...checkConstraints(properties).map(({ name, text }) => constraint(name, text, parseExpression(text))),
    ...schema.fields.flatMap((field) => {
      const value = generationOf(field);
      const text = `${field.name} <=> ${fieldText(field, FIELD_KEY.generated)}`;
      return value ? constraint("Generated Column", text, call("<=>", col(field.name), value)) : [];
    }),
  ];
}

/** The tests ride on a column: as a filter, DuckDB could run them on rows that the query goes on to drop. */
function guarded(sql: string, schema: StructType, checks: Check[]): string {
  const { fields } = schema;
  const tests = [
    ...fields.flatMap((field, index) => nullTests(field, field.name, columnName(index), "TRUE")),
    ...checks.map(
      (check, index) => `WHEN ${columnName(fields.length + index)} IS NOT TRUE THEN ${violationSql(check, schema)}`,
    ),
  ];
  if (tests.length === 0) return sql;
  const carrier = Math.max(
    0,
    fields.findIndex(({ type }) => type.kind !== "null"),
  );
  const items = fields.map((_, index) => {
    const name = columnName(index);
    return index === carrier ? `CASE ${tests.join(" ")} ELSE ${name} END AS ${name}` : name;
  });
  return `SELECT ${items.join(", ")} FROM (${sql})`;
}

function nullTests({ type, nullable }: Field, path: string, sql: string, parentExists: string): string[] {
  const text = sqlString(`NOT NULL constraint violated for column: ${path}.`);
  const error = raiseSql("DELTA_NOT_NULL_CONSTRAINT_VIOLATED", text, {
    exception: "SparkException",
    sqlState: "23502",
  });
  const inner = (type.kind === "struct" ? type.fields : []).flatMap((field, index) =>
    nullTests(field, `${path}.${field.name}`, `${sql}.${fieldName(index)}`, `${sql} IS NOT NULL`),
  );
  return nullable ? inner : [`WHEN ${parentExists} AND ${sql} IS NULL THEN ${error}`, ...inner];
}

function violationSql({ condition, error, sqlState, text }: Check, { fields }: StructType): string {
  const used = columnsUsedBy(condition);
  const values = fields.flatMap(({ name, type }, index) =>
    used.some(([first]) => sameName(first, name))
      ? [sqlString(`\n - ${name} : `), `coalesce(${conformSql(columnName(index), type, STRING)}, 'null')`]
      : [],
  );
  return raiseSql(error, `concat(${[sqlString(text), ...values].join(", ")})`, {
    exception: "SparkException",
    sqlState,
  });
}
