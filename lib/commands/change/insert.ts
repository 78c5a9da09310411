import { quoted } from "@/lib/catalog/names";
import { openTableToChange, type Table } from "@/lib/catalog/tables";
import { isAutoMerge, writeTable, type Written } from "@/lib/catalog/write-table";
import { notSupported, sparkError } from "@/lib/common/errors";
import type { Operation } from "@/lib/delta/commit";
import { checkMayInsert, isIdentity } from "@/lib/delta/identity";
import { FIELD_KEY, fieldText, isPartitionColumn } from "@/lib/delta/schema";
import { overwritesDynamically } from "@/lib/files/save-mode";
import type { Context } from "@/lib/session/context";
import { alias, call, cast, col, project, star } from "@/lib/sql/plan/build";
import type { Relation } from "@/lib/sql/plan/relation";
import type { StatementOf } from "@/lib/sql/plan/statement";
import { structOf, type DataType, type Field, type StructType } from "@/lib/sql/types/data-type";
import { columnOf, isDefault, orDefault } from "./assignments";
import { noteRereading } from "./rereading";
import { resultCounts } from "../results";

type Insert = StatementOf<"insert">;

export function writeOperation(
  mode: "append" | "overwrite",
  partitionBy: string[],
  predicate?: string,
): (written: Written) => Operation {
  return ({ files, rows, bytes }) => ({
    name: "WRITE",
    parameters: { mode: mode === "append" ? "Append" : "Overwrite", statsOnLoad: false, partitionBy, predicate },
    metrics: { numFiles: files, numOutputRows: rows, numOutputBytes: bytes },
  });
}

export async function insert(context: Context, statement: Insert, mergeSchema = false): Promise<Relation> {
  const table = await openTableToChange(context, statement.table, "INSERT");
  const { schema } = table.snapshot;
  const fixed = fixedPartitions(table, statement);
  const listed = statement.columns?.map((name) => columnOf(schema, [name]));
  const { query, targets } = withDefaults(
    statement.query,
    listed ?? schema.fields.filter((field) => !fixed.some((each) => each.field === field)),
  );
  const rows =
    fixed.length > 0 ? project(query, [star(), ...fixed.map(({ field, value }) => alias(value, field.name))]) : query;
  const mode = statement.overwrite || statement.replaceWhere ? "overwrite" : "append";
  const inPartition = fixed.map(({ field, value }) => call("<=>", col(field.name), value));
  const isDynamic = overwritesDynamically(context) && !statement.replaceWhere;
  const rereading = mode === "append" ? noteRereading(context, table.snapshot, query) : undefined;

  const { rows: count } = await writeTable(
    context,
    { table: statement.table },
    {
      rows,
      mode,
      mergeSchema,
      bind: ({ fields }) => {
        const [given, added] = [
          fields.slice(0, fields.length - fixed.length),
          fields.slice(fields.length - fixed.length),
        ];
        if (statement.byName) return structOf(fields);
        checkArity(table, targets, given, {
          isListed: listed !== undefined,
          evolves: mergeSchema || isAutoMerge(context),
        });
        return structOf([...namedLike(structOf(given), structOf(targets)).fields, ...added]);
      },
      replaceWhere:
        statement.replaceWhere ??
        (isDynamic || fixed.length === 0 ? undefined : inPartition.reduce((a, b) => call("and", a, b))),
      replacesPartitions: isDynamic,
      operation: writeOperation(mode, []),
      readFiles: rereading?.files,
    },
  );
  rereading?.note();
  return resultCounts({ num_affected_rows: count, num_inserted_rows: count });
}

function fixedPartitions({ snapshot }: Table, { partition = {} }: Insert) {
  return Object.entries(partition).flatMap(([name, value]) => {
    const field = columnOf(snapshot.schema, [name]);
    if (isPartitionColumn(snapshot, field)) return value ? { field, value: cast(value, field.type) } : [];
    throw sparkError(
      "NON_PARTITION_COLUMN",
      `PARTITION clause cannot contain the non-partition column: ${quoted([name])}.`,
      {
        sqlState: "42000",
      },
    );
  });
}

/** An identity column that is given as DEFAULT is left out, for the table to number. */
function withDefaults(query: Relation, targets: Field[]): { query: Relation; targets: Field[] } {
  if (query.kind !== "values") return { query, targets };
  const isNumbered = targets.map((field, i) => {
    const defaults = isIdentity(field) ? query.rows.filter((row) => row[i] && isDefault(row[i])).length : 0;
    if (defaults === 0 || (defaults === query.rows.length && targets.length > 1)) return defaults > 0;
    checkMayInsert(field);
    throw notSupported("DEFAULT for an identity column in only some rows, or as the only value");
  });
  const kept = <T>(items: T[]): T[] => items.filter((_, i) => !isNumbered[i]);
  const rows = query.rows.map((row) =>
    kept(row.map((value, i) => (targets[i] ? orDefault(value, targets[i]) : value))),
  );
  return { query: { ...query, rows }, targets: kept(targets) };
}

function checkArity(
  { label }: Table,
  targets: Field[],
  given: Field[],
  { isListed, evolves }: { isListed: boolean; evolves: boolean },
): void {
  const fillsItself = (field: Field): boolean =>
    isIdentity(field) || (fieldText(field, FIELD_KEY.default) ?? fieldText(field, FIELD_KEY.generated)) !== undefined;
  const isShort = given.length < targets.length;
  if (
    given.length === targets.length ||
    (!isListed && (isShort ? targets.slice(given.length).every(fillsItself) : evolves))
  )
    return;
  const text = `Cannot write to '${label}', ${isShort ? "not enough" : "too many"} data columns; target table has ${targets.length} column(s) but the inserted data has ${given.length} column(s).`;
  if (!isListed) throw sparkError("DELTA_INSERT_COLUMN_ARITY_MISMATCH", text, { sqlState: "42802" });
  throw sparkError(`INSERT_COLUMN_ARITY_MISMATCH.${isShort ? "NOT_ENOUGH" : "TOO_MANY"}_DATA_COLUMNS`, text, {
    sqlState: "21S01",
  });
}

/** `given` with the names that `target` has in the same positions, at every depth. */
function namedLike(given: StructType, target: StructType): StructType;
function namedLike(given: DataType, target: DataType): DataType;
function namedLike(given: DataType, target: DataType): DataType {
  if (given.kind === "array" && target.kind === "array")
    return { ...given, element: namedLike(given.element, target.element) };
  if (given.kind === "map" && target.kind === "map") {
    return { ...given, key: namedLike(given.key, target.key), value: namedLike(given.value, target.value) };
  }
  if (given.kind !== "struct" || target.kind !== "struct") return given;
  return structOf(
    given.fields.map((field, i) => {
      const other = target.fields[i];
      return other ? { ...field, name: other.name, type: namedLike(field.type, other.type) } : field;
    }),
  );
}
