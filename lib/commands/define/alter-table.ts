import { clustered } from "@/lib/catalog/create-table";
import { explainingRefusals } from "@/lib/catalog/mistakes";
import { openTableToChange, type Table } from "@/lib/catalog/tables";
import { notSupported, sparkError } from "@/lib/common/errors";
import { commit, type Operation } from "@/lib/delta/commit";
import {
  canonicalKey,
  CONSTRAINT_PREFIX,
  hasColumnMapping,
  normalizeProperties,
  PROPERTY,
} from "@/lib/delta/properties";
import { finishShape, type TableShape } from "@/lib/delta/schema";
import type { Context } from "@/lib/session/context";
import { parseExpression } from "@/lib/sql/parser/parse";
import { call, col, project } from "@/lib/sql/plan/build";
import type { StatementOf, TableChange } from "@/lib/sql/plan/statement";
import { lookUp } from "@/lib/sql/session";
import { addColumns, alterColumn, dropColumns, renameColumn } from "./alter-columns";
import { rename } from "../objects";
import { countRows, schemaOf, whereNot } from "../table-queries";

export interface Alteration {
  operation: Operation;
  shape: TableShape;
  description?: string;
}

type ChangeOf<Kind> = TableChange & { kind: Kind };

export async function alterTable(context: Context, { name, change }: StatementOf<"alterTable">): Promise<void> {
  if (change.kind === "rename") return rename(context, name, change.to);
  const table = await openTableToChange(context, name, "ALTER TABLE");
  const alteration = await alterationFor(context, table, change);
  if (!alteration) return;
  const shape = await explainingRefusals(context, async () => finishShape(alteration.shape, table.snapshot));
  if (hasColumnMapping(table.snapshot.properties) && !hasColumnMapping(shape.properties)) {
    throw notSupported("turning column mapping off");
  }
  await commit(context, table.log, { ...alteration, shape, isBlindAppend: true });
}

async function alterationFor(
  context: Context,
  table: Table,
  change: Exclude<TableChange, { kind: "rename" }>,
): Promise<Alteration | undefined> {
  const { snapshot } = table;
  switch (change.kind) {
    case "addColumns":
      return addColumns(snapshot, change);
    case "dropColumns":
      return dropColumns(snapshot, change);
    case "renameColumn":
      return renameColumn(snapshot, change);
    case "alterColumn":
      if (change.nullable === false) await checkNoNulls(context, table, change.column);
      return alterColumn(snapshot, change);
    case "addConstraint":
      return addConstraint(context, table, change);
    case "dropConstraint":
      return dropConstraint(table, change);
    case "setProperties":
      return setProperties(snapshot, change);
    case "unsetProperties":
      return unsetProperties(table, change);
    case "clusterBy": {
      const parameters = { newClusteringColumns: change.columns.join(",") };
      return { operation: { name: "CLUSTER BY", parameters }, shape: clustered(snapshot, change.columns) };
    }
  }
}

async function checkNoNulls(context: Context, table: Table, path: string[]): Promise<void> {
  const count = await countRows(context, table, (rows) => whereNot(rows, call("isnotnull", col(...path))));
  if (count === 0) return;
  const text = `${count} rows in ${table.label} violate the new NOT NULL constraint on ${path.join(".")}.`;
  throw sparkError("DELTA_NEW_NOT_NULL_VIOLATION", text, { sqlState: "23512" });
}

async function addConstraint(
  context: Context,
  table: Table,
  { name, text }: ChangeOf<"addConstraint">,
): Promise<Alteration> {
  const { snapshot, label } = table;
  const key = CONSTRAINT_PREFIX + name.toLowerCase();
  if (lookUp(snapshot.properties, key) !== undefined) {
    const message = `Constraint '${name}' already exists. Please delete the old constraint first.\nOld constraint:\n${snapshot.properties[key]}`;
    throw sparkError("DELTA_CONSTRAINT_ALREADY_EXISTS", message, { sqlState: "42710" });
  }
  const condition = parseExpression(text);
  const { fields } = await schemaOf(context, table, (rows) => project(rows, [condition]));
  if (fields[0].type.kind !== "boolean") {
    throw sparkError(
      "DELTA_NON_BOOLEAN_CHECK_CONSTRAINT",
      `CHECK constraint '${name}' (${text}) should be a boolean expression.`,
      {
        sqlState: "42621",
      },
    );
  }
  const count = await countRows(context, table, (rows) => whereNot(rows, condition));
  if (count > 0) {
    const message = `${count} rows in ${label} violate the new CHECK constraint (${text}).`;
    throw sparkError("DELTA_NEW_CHECK_CONSTRAINT_VIOLATION", message, { sqlState: "23512" });
  }
  return {
    operation: { name: "ADD CONSTRAINT", parameters: { name, expr: text } },
    shape: { ...snapshot, properties: { ...snapshot.properties, [key]: text } },
  };
}

function dropConstraint(
  { snapshot, label }: Table,
  { name, ifExists }: ChangeOf<"dropConstraint">,
): Alteration | undefined {
  const { [CONSTRAINT_PREFIX + name.toLowerCase()]: expr, ...properties } = snapshot.properties;
  if (expr !== undefined) {
    return {
      operation: { name: "DROP CONSTRAINT", parameters: { name, expr, existed: true } },
      shape: { ...snapshot, properties },
    };
  }
  if (ifExists) return undefined;
  const text = `Cannot drop nonexistent constraint ${name} from table ${label}. To avoid throwing an error, provide the parameter IF EXISTS. Bronze Lab does not store primary and foreign keys.`;
  throw sparkError("DELTA_CONSTRAINT_DOES_NOT_EXIST", text, { sqlState: "42704" });
}

function setProperties(shape: TableShape, { properties: given }: ChangeOf<"setProperties">): Alteration {
  const { comment, ...added } = normalizeProperties(given);
  return {
    operation: { name: "SET TBLPROPERTIES", parameters: { properties: given } },
    shape: { ...shape, properties: { ...shape.properties, ...added } },
    description: comment,
  };
}

function unsetProperties(
  { snapshot, label }: Table,
  { keys: spelled, ifExists }: ChangeOf<"unsetProperties">,
): Alteration {
  const keys = spelled.map(canonicalKey).filter((key) => key !== PROPERTY.maxColumnId);
  const missing = keys.find((key) => lookUp(snapshot.properties, key) === undefined);
  if (missing !== undefined && !ifExists) {
    const text = `Attempted to unset non-existent property '${missing}' in table ${label}.`;
    throw sparkError("DELTA_UNSET_NON_EXISTENT_PROPERTY", text, { sqlState: "42616" });
  }
  const properties = Object.fromEntries(Object.entries(snapshot.properties).filter(([key]) => !keys.includes(key)));
  return {
    operation: { name: "UNSET TBLPROPERTIES", parameters: { properties: keys, ifExists } },
    shape: { ...snapshot, properties },
  };
}
