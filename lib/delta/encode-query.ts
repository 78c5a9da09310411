/** A query's rows as a table's new files. */
import type { Context } from "@/lib/session/context";
import { splitColumns, withHeldColumns } from "@/lib/sql/held-columns";
import { withSql, type Query } from "@/lib/sql/query";
import { sameName, sameType, structOf } from "@/lib/sql/types/data-type";
import { conformRows, hasRowRules, withCheckedRows, type Check } from "./checks";
import { encodeFiles, encodeRows, type NewFile } from "./file-writer";
import { isIdentity, withIdentities } from "./identity";
import type { TableShape } from "./schema";

/** The query's columns bind by the names in its schema. */
export function encodeQuery(
  context: Context,
  shape: TableShape,
  query: Query,
  checks: Check[] = [],
): Promise<NewFile[]> {
  const { fields } = shape.schema;
  const needsWholeRows = checks.length > 0 || hasRowRules(shape) || fields.some(isIdentity);
  const given = fields.map(({ name, type }) =>
    query.schema.fields.findIndex((each) => sameName(each.name, name) && sameType(each.type, type)),
  );
  const split = needsWholeRows ? undefined : splitColumns(query, given);
  if (split) {
    const conform = (sql: string, { schema }: Query, columns: number[]): string =>
      conformRows({ schema, sql }, structOf(columns.map((column) => fields[column])));
    return withHeldColumns(context, split, { fields, conform }, (rows) => encodeRows(context, shape, rows));
  }
  return withSql(context, query, (sql) => {
    const rows = withIdentities(shape, { schema: query.schema, sql });
    return withCheckedRows(context, shape, rows, (checked) => encodeFiles(context, shape, checked), checks);
  });
}
