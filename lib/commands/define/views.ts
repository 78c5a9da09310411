import { putEntry, readEntry } from "@/lib/catalog/entries";
import { fullName, quoted, requireSchema, tableExistsError } from "@/lib/catalog/names";
import { boundTo } from "@/lib/catalog/source";
import { temporaryViewKey } from "@/lib/catalog/tables";
import { sparkError, SparkError } from "@/lib/common/errors";
import { nodesOf } from "@/lib/delta/plans";
import type { Context } from "@/lib/session/context";
import { columnExists } from "@/lib/sql/analyzer/errors";
import { GENERATED_NAME } from "@/lib/sql/analyzer/scope";
import { parseName, parseQuery } from "@/lib/sql/parser/parse";
import { col, table } from "@/lib/sql/plan/build";
import type { Name, Relation, TableRelation } from "@/lib/sql/plan/relation";
import type { ColumnDefinition, StatementOf } from "@/lib/sql/plan/statement";
import { analyze, describe } from "@/lib/sql/query";
import { lookUp } from "@/lib/sql/session";
import { sameName, structOf, type StructType } from "@/lib/sql/types/data-type";
import { lookUpTable } from "../inspect/describe";
import { toField } from "./create-table";
import { refuseOnServerless } from "../serverless";

type CreateView = StatementOf<"createView">;

export function createView(context: Context, statement: CreateView): Promise<void> {
  return statement.scope === "catalog"
    ? createCatalogView(context, statement)
    : createTemporaryView(context, statement);
}

export async function alterView(context: Context, { name, query, queryText }: StatementOf<"alterView">): Promise<void> {
  const view = { kind: "createView", name, query, queryText, mode: "replace" } as const;
  const key = temporaryViewKey(context, name);
  if (key) {
    const scope = key.startsWith("global_temp.") ? "globalTemporary" : "temporary";
    return createView(context, { ...view, name: parseName(name).slice(-1), scope });
  }
  const { entry, comment } = await lookUpTable(context, name);
  if (entry?.kind === "view") return createView(context, { ...view, scope: "catalog", comment });
  const text = `'ALTER VIEW ... AS' expects a view but ${quoted(parseName(name))} is a table.`;
  throw sparkError("EXPECT_VIEW_NOT_TABLE.NO_ALTERNATIVE", text, { sqlState: "42809" });
}

function parseViewName(name: CreateView["name"]): string[] {
  try {
    return parseName(name);
  } catch (cause) {
    if (!(cause instanceof SparkError) || cause.exception !== "ParseException") throw cause;
    throw sparkError("_LEGACY_ERROR_TEMP_1321", `Invalid view name: ${name}.`, { cause });
  }
}

async function createTemporaryView(context: Context, statement: CreateView): Promise<void> {
  const { session } = context;
  const { scope, mode, columns, queryText } = statement;
  if (scope === "globalTemporary") refuseOnServerless(context, "GLOBAL TEMPORARY VIEW");
  const parts = parseViewName(statement.name);
  if (parts.length > 1) {
    const text = `CREATE TEMPORARY VIEW or the corresponding Dataset APIs only accept single-part view names, but got: ${quoted(parts)}.`;
    throw sparkError("TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", text, { sqlState: "428EK" });
  }
  const key = `${scope === "globalTemporary" ? "global_temp." : ""}${parts[0].toLowerCase()}`;
  if (lookUp(session.temporaryViews, key) && mode !== "replace") {
    throw sparkError(
      "TEMP_TABLE_OR_VIEW_ALREADY_EXISTS",
      `Cannot create the temporary view ${quoted(parts)} because it already exists.\n` +
        "Choose a different name, drop or replace the existing view.",
      { sqlState: "42P07", parameters: { relationName: quoted(parts) } },
    );
  }
  const query = queryText === undefined ? statement.query : qualified(context, statement.query);
  const itself = ["__view"];
  const trial = { ...session, temporaryViews: { ...session.temporaryViews, [key]: table(itself) } };
  const schema = await schemaOfView(
    { ...context, session: trial },
    query,
    parts,
    (name) => String(name) === String(itself),
  );
  const bound = queryText === undefined ? query : boundTo(query, boundColumns(schema, columns));
  const view = withComments(withColumnList(bound, schema, parts, columns), columns);
  session.temporaryViews = { ...session.temporaryViews, [key]: view };
}

function withComments(input: Relation, definitions: ColumnDefinition[] = []): Relation {
  const columns = definitions
    .filter(({ comment }) => comment !== undefined)
    .map((column) => ({ name: column.name, value: col(column.name), metadata: toField(column).metadata }));
  return columns.length > 0 ? { kind: "withColumns", input, columns } : input;
}

async function createCatalogView(
  context: Context,
  { name: given, mode, columns, comment, queryText = "" }: CreateView,
): Promise<void> {
  const { catalog, schema } = context.session;
  const name = fullName(context, "tables", given);
  requireSchema(context, name);
  const earlier = await readEntry(context.files, "tables", name);
  if (earlier && mode === "ifNotExists") return;
  if (earlier && (mode === "create" || earlier.kind !== "view")) throw tableExistsError(name);
  const query = parseQuery(queryText);
  checkNoTemporaryViews(context, name, query);
  const isItself = (leaf: Name, inner: Context): boolean =>
    !String(leaf).includes("/") && String(fullName(inner, "tables", leaf)) === String(name);
  const found = await schemaOfView(context, query, name, earlier ? isItself : () => false);
  await checkNoVariables(context, name, query);
  await checkNamed(context, name, query);
  withColumnList(query, found, name, columns);
  const entry = {
    kind: "view",
    createdAt: Date.now(),
    comment,
    queryText,
    schema: columns ? listedSchema(found, columns) : found,
    queryColumns: boundColumns(found, columns),
    namespace: { catalog, schema },
  } as const;
  await context.files.apply([putEntry("tables", name, entry)]);
}

async function checkNamed(context: Context, name: string[], query: Relation): Promise<void> {
  const unnamed = (await describe(context, query)).schema.fields.find(({ metadata }) => metadata?.[GENERATED_NAME]);
  if (!unnamed) return;
  const text = `Not allowed to create the permanent view ${quoted(name)} without explicitly assigning an alias for the expression "${unnamed.name}".`;
  throw sparkError("CREATE_PERMANENT_VIEW_WITHOUT_ALIAS", text, { sqlState: "0A000" });
}

/** The names that keep a view's columns as they are now. Repeated ones can only be told apart by position. */
function boundColumns({ fields }: StructType, columns: ColumnDefinition[] | undefined): string[] | undefined {
  const repeatIn = (all: { name: string }[]): string | undefined =>
    all.find(({ name }, i) => all.findIndex((each) => sameName(each.name, name)) < i)?.name;
  const repeated = repeatIn(columns ?? fields);
  if (repeated === undefined) return repeatIn(fields) === undefined ? fields.map(({ name }) => name) : undefined;
  throw columnExists(repeated);
}

async function schemaOfView(
  context: Context,
  query: Relation,
  name: string[],
  isItself: (leaf: Name, context: Context) => boolean,
): Promise<StructType> {
  const resolve: Context["resolve"] = (leaf, inner) => {
    if (leaf.kind !== "table" || !isItself(leaf.name, inner)) return context.resolve(leaf, inner);
    throw sparkError("RECURSIVE_VIEW", `Recursive view ${quoted(name)} detected: its query reads the view itself.`, {
      sqlState: "42K0H",
    });
  };
  return (await analyze({ ...context, resolve }, query)).schema;
}

export function withColumnList(
  query: Relation,
  { fields }: StructType,
  name: string[],
  columns?: ColumnDefinition[],
): Relation {
  const names = (columns ?? fields).map((each) => each.name);
  if (names.length !== fields.length)
    throw arityMismatch(
      name,
      names,
      fields.map((each) => each.name),
    );
  return columns ? { kind: "toDF", input: query, names } : query;
}

export function listedSchema({ fields }: StructType, columns: ColumnDefinition[]): StructType {
  return structOf(columns.map((column, i) => toField({ ...column, type: column.type ?? fields[i].type })));
}

function arityMismatch(view: string[], listed: string[], found: string[]): SparkError {
  const [kind, reason] = listed.length > found.length ? ["NOT_ENOUGH", "not enough"] : ["TOO_MANY", "too many"];
  return sparkError(
    `CREATE_VIEW_COLUMN_ARITY_MISMATCH.${kind}_DATA_COLUMNS`,
    `Cannot create view ${quoted(view)}, the reason is ${reason} data columns:\nView columns: ${listed.join(", ")}.\nData columns: ${found.join(", ")}.`,
    { sqlState: "21S01" },
  );
}

/** The tables and views that a query names, without its own common tables. */
function namedTables(query: Relation): TableRelation[] {
  const nodes = [...nodesOf(query)];
  const common = nodes.flatMap((node) => (node.kind === "with" ? node.tables : []));
  const isCommon = (parts: string[]): boolean =>
    parts.length === 1 && common.some(({ name }) => sameName(name, parts[0]));
  return nodes.filter((node) => node.kind === "table").filter(({ name }) => !isCommon(parseName(name)));
}

export function checkNoTemporaryViews(context: Context, name: string[], query: Relation): void {
  const temporary = namedTables(query).find((each) => temporaryViewKey(context, each.name));
  if (!temporary) return;
  throw sparkError(
    "INVALID_TEMP_OBJ_REFERENCE",
    `Cannot create the persistent object ${quoted(name)} of the type VIEW because it references to the temporary ` +
      `object ${quoted(parseName(temporary.name))} of the type VIEW.`,
    { sqlState: "42K0F" },
  );
}

/** For a query that is valid in this session, and will be stored. */
export async function checkNoVariables(context: Context, name: string[], query: Relation): Promise<void> {
  if (Object.keys(context.session.variables).length === 0) return;
  try {
    await analyze({ ...context, session: { ...context.session, variables: {} } }, query);
  } catch (cause) {
    if (!(cause instanceof SparkError) || !cause.condition.startsWith("UNRESOLVED_COLUMN")) throw cause;
    const text = `Cannot create the persistent object ${quoted(name)} because it references to a temporary object of the type VARIABLE.`;
    throw sparkError("INVALID_TEMP_OBJ_REFERENCE", text, { sqlState: "42K0F", cause });
  }
}

/** A view's tables stay the same after USE. */
function qualified(context: Context, query: Relation): Relation {
  const copy = structuredClone(query);
  for (const leaf of namedTables(copy)) {
    const isPath = String(leaf.name).includes("/");
    if (!isPath && !temporaryViewKey(context, leaf.name)) leaf.name = fullName(context, "tables", leaf.name);
  }
  return copy;
}
